"""Scores a model in torch during training, and calibrates its intervals."""

from collections.abc import Iterator
from random import Random

import torch
from torch import Tensor

from kitchenscale.measures.units import COUNT
from kitchenscale.model.bins import STEPS
from kitchenscale.model.layouts.word_pieces import WordPieceComposer
from kitchenscale_export.data.examples import Example
from kitchenscale_export.training.batches import Batch
from kitchenscale_export.training.calibration import calibrated_tail
from kitchenscale_export.training.network import Metadata
from kitchenscale_export.word_pieces.loss import loss
from kitchenscale_export.word_pieces.network import WordPieceNetwork
from kitchenscale_export.word_pieces.sampling import ask, collate, labelled


class PieceValidation:
    """Volume and weight lines that are not packs, with the true type fed forward and before the converter."""

    def __init__(
        self, examples: list[Example], composer: WordPieceComposer, metadata: Metadata, distance_weight: float
    ) -> None:
        self._distance_weight = distance_weight
        chance = Random(0)
        examples = sorted(examples, key=lambda example: sum(len(line.name) for line in example.lines))
        blank = [ask(example, set(labelled(example))) for example in examples]
        gap = [ask(example, {chance.choice(labelled(example))}) for example in examples]
        self._blank, self._gap = (
            [collate(samples[at : at + 64], composer, metadata.units) for at in range(0, len(samples), 64)]
            for samples in (blank, gap)
        )
        self._count = metadata.types.index(COUNT)

    def score(self, model: WordPieceNetwork) -> dict[str, float]:
        """The figures, and the tail to cut from each side so that intervals cover 80% of the amounts.

        The loss is over all lines, with nothing known.
        """
        cost, kind, unit, error, surprise, tail = map(torch.cat, zip(*self._lines(model, self._blank), strict=True))
        _, _, _, gap_error, _, _ = map(torch.cat, zip(*self._lines(model, self._gap), strict=True))
        figures = {"loss": cost, "type": kind, "unit": unit, "lmae": error, "nll": surprise, "gap_lmae": gap_error}
        means = {name: round(values.float().mean().item(), 4) for name, values in figures.items() if len(values)}
        return means | calibrated_tail(tail)

    def _lines(self, model: WordPieceNetwork, batches: list[Batch]) -> Iterator[tuple[Tensor, ...]]:
        device = next(model.parameters()).device
        for stored in batches:
            batch = {name: tensor.to(device) for name, tensor in stored.items()}
            chosen = (batch["asked"] * (1 - batch["packed"])).bool() & (batch["type_ids"] != self._count)
            with torch.no_grad():
                outputs = model(batch)
            kinds, units, bins = (output[chosen].exp() for output in outputs)
            kinds[:, self._count] = 0
            truth = batch["bin"][chosen].unsqueeze(1)
            below = bins.cumsum(1)
            at, up_to = bins.gather(1, truth)[:, 0], below.gather(1, truth)[:, 0]
            yield (
                loss(outputs, batch, self._distance_weight).expand(len(chosen)),
                kinds.argmax(1) == batch["type_ids"][chosen],
                units.argmax(1) == batch["unit"][chosen],
                ((below < 0.5).sum(1) - truth[:, 0]).abs() / STEPS,
                -at.clamp(min=1e-9).log(),
                torch.minimum(up_to, 1 - up_to + at),
            )
