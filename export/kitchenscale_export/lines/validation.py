"""Scores a line network during training, and calibrates its intervals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from kitchenscale.measures.units import COUNT
from kitchenscale.model.bins import STEPS
from kitchenscale.model.layouts.lines import FIRST_UNIT_STATE, PIECES
from kitchenscale_export.lines.arrays import Arrays
from kitchenscale_export.lines.batches import blank_questions, collate
from kitchenscale_export.lines.loss import loss, true_bins
from kitchenscale_export.lines.network import LineNetwork
from kitchenscale_export.training.batches import Batch
from kitchenscale_export.training.calibration import calibrated_tail

_BATCH = 128
_GAP_EVERY = 6  # lines


class _Scores(NamedTuple):
    """A loss for each batch, and the rest for each line."""

    loss: Tensor
    type: Tensor
    unit: Tensor
    error: Tensor
    surprise: Tensor
    tail: Tensor


class Validation:
    """Volume and weight lines that are not packs, with the true type fed forward and before the converter."""

    def __init__(self, arrays: Arrays, types: Sequence[str], distance_weight: float) -> None:
        self._count, self._distance_weight = types.index(COUNT), distance_weight
        self._told: list[Batch] = []
        self._blank: list[Batch] = []
        self._gap: list[Batch] = []
        order = np.argsort(arrays.recipes["lines"], kind="stable")
        for at in range(0, len(order), _BATCH):
            recipes = order[at : at + _BATCH]
            questions = blank_questions(arrays, recipes)
            self._told.append(collate(arrays, questions))
            questions.hide_method(np.ones(len(recipes), np.bool_))
            questions.hide_size(questions.recipes["size_state"] == PIECES)
            self._blank.append(collate(arrays, questions))
            questions.asked &= (questions.asked.cumsum(1) + recipes[:, None]) % _GAP_EVERY == 0
            questions.known = questions.labelled & ~questions.asked
            self._gap.append(collate(arrays, questions))

    def score(self, network: LineNetwork) -> dict[str, float]:
        """The figures, and the tail to cut from each side so that intervals cover 80% of the amounts."""
        blank, told, gap = (self._score(network, batches) for batches in (self._blank, self._told, self._gap))
        figures = {
            "loss": torch.cat([blank.loss, told.loss]),
            "type": blank.type,
            "unit": blank.unit,
            "lmae": blank.error,
            "nll": blank.surprise,
            "told_lmae": told.error,
            "gap_lmae": gap.error,
        }
        means = {name: round(values.float().mean().item(), 4) for name, values in figures.items() if len(values)}
        return means | calibrated_tail(blank.tail)

    @torch.no_grad()
    def _score(self, network: LineNetwork, batches: list[Batch]) -> _Scores:
        device, parts = next(network.parameters()).device, []
        for stored in batches:
            batch = {name: tensor.to(device) for name, tensor in stored.items()}
            outputs = network(batch)
            chosen = ~batch["packed"] & (outputs.type_ids != self._count)
            kinds, bins = outputs.types[chosen].exp(), outputs.bins[chosen].exp()
            kinds[:, self._count] = 0
            truth, below = true_bins(outputs, batch)[chosen, None], bins.cumsum(1)
            at, up_to = bins.gather(1, truth)[:, 0], below.gather(1, truth)[:, 0]
            scores = _Scores(
                loss=loss(outputs, batch, self._distance_weight).expand(len(outputs.conflicts)),
                type=kinds.argmax(1) == outputs.type_ids[chosen],
                unit=(outputs.units.argmax(1) == batch["unit_states"] - FIRST_UNIT_STATE)[chosen],
                error=((below < 0.5).sum(1) - truth[:, 0]).abs() / STEPS,
                surprise=-at.clamp(min=1e-9).log(),
                tail=torch.minimum(up_to, 1 - up_to + at),
            )
            parts.append(scores)
        return _Scores(*map(torch.cat, zip(*parts, strict=True)))
