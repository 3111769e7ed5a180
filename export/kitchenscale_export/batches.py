"""Packs lessons into tensors, in batches of like length."""

from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from torch.utils.data import Dataset

from kitchenscale.bins import to_bin
from kitchenscale.composer import Composer, pad
from kitchenscale_export.corpus import Example
from kitchenscale_export.lessons import Lesson, draw_lesson

Batch = dict[str, torch.Tensor]
_SORTED_TOGETHER = 40  # batches


def collate(lessons: Sequence[Lesson], composer: Composer, units: Sequence[str]) -> Batch:
    """The model's inputs, and for each slot its labels. `asked` marks the slots in use."""
    pairs = [(lesson, row) for lesson in lessons for row in composer.compose(lesson.query)]
    inputs = pad([row for _, row in pairs], length_step=8)
    unit_ids = {unit: n for n, unit in enumerate(units)}
    labels = np.zeros((5, *inputs["slots"].shape), np.int64)
    for n, (lesson, row) in enumerate(pairs):
        scale = composer.scale(lesson.query)
        answers = [lesson.answers[target] for target in row.targets]
        labels[:, n, : len(answers)] = (
            [1] * len(answers),
            [line.packed for line in answers],
            [line.unit in unit_ids and not lesson.rescaled for line in answers],
            [unit_ids.get(line.unit or "", 0) for line in answers],
            [to_bin((line.amount or 1) / scale) for line in answers],
        )
    named = dict(zip(("asked", "packed", "has_unit", "unit", "bin"), labels, strict=True))
    return {name: torch.from_numpy(array) for name, array in (inputs | named).items()}


class TrainingBatches(Dataset[Batch]):
    """Every step of a run. A batch depends only on the seed and its step, whichever worker builds it."""

    def __init__(
        self,
        examples: list[Example],
        composer: Composer,
        units: Sequence[str],
        *,
        epochs: int,
        size: int,
        rescale_share: float,
        seed: int,
    ) -> None:
        self._examples, self._composer, self._units = examples, composer, units
        self._rescale_share, self._seed = rescale_share, seed
        lengths = [
            sum(len(composer.tokens(text)) + 1 for text in (e.title, *e.tags[:10], *(line.name for line in e.lines)))
            for e in examples
        ]
        chance = Random(seed)
        self._steps = [step for _ in range(epochs) for step in _epoch(lengths, size, chance)]

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, step: int) -> Batch:
        chance = Random(f"{self._seed} {step}")
        lessons = [draw_lesson(self._examples[n], chance, self._rescale_share) for n in self._steps[step]]
        return collate(lessons, self._composer, self._units)


def _epoch(lengths: list[int], size: int, chance: Random) -> list[list[int]]:
    order = chance.sample(range(len(lengths)), len(lengths))
    span = size * _SORTED_TOGETHER
    order = [n for at in range(0, len(order), span) for n in sorted(order[at : at + span], key=lengths.__getitem__)]
    steps = [order[at : at + size] for at in range(0, len(order), size)]
    chance.shuffle(steps)
    return steps
