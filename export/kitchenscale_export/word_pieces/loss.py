"""The training objective."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from kitchenscale.model.bins import STEPS
from kitchenscale_export.training.batches import Batch

# A pack's size says how a food is sold, and little about how a cook would measure it.
_PACK_TYPE_WEIGHT = 0.15
_TEACHER_SHARE = 0.75


def loss(outputs: Sequence[Tensor], batch: Batch, distance_weight: float, soft_labels: Sequence[Tensor] = ()) -> Tensor:
    """Cross-entropy for each head, and for the quantity the ranked probability score too.

    Cross-entropy alone finds the round amounts but takes no account of how far off a miss is.
    `soft_labels` holds the teachers' probabilities, which soften the labels.
    """
    labels = batch["type_ids"], batch["unit"], batch["bin"]
    wanted = [one_hot(label, output.shape[-1]).float() for label, output in zip(labels, outputs, strict=True)]
    if soft_labels:
        wanted = [torch.lerp(hard, soft, _TEACHER_SHARE) for hard, soft in zip(wanted, soft_labels, strict=True)]
    kind, unit, quantity = (-(want * output).sum(-1) for want, output in zip(wanted, outputs, strict=True))
    distance = (outputs[2].exp() - wanted[2]).cumsum(-1).square().sum(-1) / STEPS
    kind = kind * (1 - (1 - _PACK_TYPE_WEIGHT) * batch["packed"])
    each = 2 * kind + unit * batch["has_unit"] + quantity + distance_weight * distance
    # By rows, not by labels, so that a line counts the same in a batch of long recipes as in one of short.
    return (each * batch["asked"]).sum() / (8 * len(each))
