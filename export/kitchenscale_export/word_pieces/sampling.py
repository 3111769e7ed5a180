"""Turns an example into one training query: which lines are known, and how the recipe is disturbed."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch

from kitchenscale.measures.units import UNITS
from kitchenscale.model.bins import to_bin
from kitchenscale.model.layouts.token_rows import pad
from kitchenscale.model.layouts.word_pieces import WordPieceComposer
from kitchenscale.model.queries import Query, QueryLine, Target
from kitchenscale_export.data.examples import Example, ExampleLine
from kitchenscale_export.training.batches import Batch
from kitchenscale_export.training.network import SERVINGS_RANGE

_FACTORS = (0.25, 0.5, 0.5, 2, 2, 2, 2, 3, 3, 4, 4, 5, 6, 8, 10, 12, 15, 20, 25, 50)


class Sample(NamedTuple):
    query: Query
    answers: list[ExampleLine]  # one for each target
    rescaled: bool = False  # the written units no longer suit the amounts


def ask(example: Example, hidden: set[int], unplaced: int | None = None) -> Sample:
    """Hide the given lines' amounts and ask for them. An unplaced line moves to the front."""
    order = sorted(range(len(example.lines)), key=lambda index: index != unplaced)
    lines, targets, answers = [], [], []
    for place, index in enumerate(order):
        line = example.lines[index]
        if index in hidden and line.unit:
            lines.append(QueryLine(line.name, unplaced=index == unplaced))
            targets.append(Target(place, UNITS[line.unit].type))
            answers.append(line)
        else:
            lines.append(QueryLine(line.name, line.unit, line.amount, line.heading))
    return Sample(Query(example.title, example.tags, example.servings, lines, targets), answers)


def labelled(example: Example) -> list[int]:
    return [index for index, line in enumerate(example.lines) if line.amount]


def draw_sample(example: Example, chance: Random, rescale_share: float) -> Sample:
    example = _thin(example, chance)
    indexes = labelled(example)
    # Half the time nothing is known; otherwise any share is, and at least one line is left to learn from.
    hide = len(indexes) if chance.random() < 0.5 else 1 + int(chance.random() ** 1.3 * len(indexes))
    hidden = set(chance.sample(indexes, hide))
    known = [index for index in indexes if index not in hidden]
    factor = chance.choice(_FACTORS) if chance.random() < rescale_share else 1
    servings = example.servings and example.servings * factor
    if not (SERVINGS_RANGE[0] <= servings <= SERVINGS_RANGE[1] if servings else known and factor <= 10):
        factor, servings = 1, example.servings
    if (known or factor == 1) and chance.random() < (0.08 if factor == 1 else 0.25):
        servings = None
    lines = [_times(line, factor) for line in example.lines] if factor != 1 else example.lines.copy()
    if known and chance.random() < 0.08:  # one wrong amount must not mislead the checks of the others
        wrong = chance.choice(known)
        lines[wrong] = _times(lines[wrong], chance.uniform(3, 16) ** chance.choice((-1, 1)))
    unplaced = chance.choice(sorted(hidden)) if chance.random() < 0.25 else None
    sample = ask(example._replace(servings=servings, lines=lines), hidden, unplaced)
    return sample._replace(rescaled=factor != 1)


def collate(samples: Sequence[Sample], composer: WordPieceComposer, units: Sequence[str]) -> Batch:
    """The model's inputs, and for each slot its labels. `asked` marks the slots in use."""
    pairs = [(sample, row) for sample in samples for row in composer.compose(sample.query)]
    inputs = pad([row for _, row in pairs])
    unit_ids = {unit: n for n, unit in enumerate(units)}
    labels = np.zeros((5, *inputs["slots"].shape), np.int64)
    for n, (sample, row) in enumerate(pairs):
        scale = composer.scale(sample.query)
        answers = [sample.answers[target] for target in row.targets]
        labels[:, n, : len(answers)] = (
            [1] * len(answers),
            [line.packed for line in answers],
            [line.unit in unit_ids and not sample.rescaled for line in answers],
            [unit_ids.get(line.unit or "", 0) for line in answers],
            [to_bin((line.amount or 1) / scale) for line in answers],
        )
    named = dict(zip(("asked", "packed", "has_unit", "unit", "bin"), labels, strict=True))
    return {name: torch.from_numpy(array) for name, array in (inputs | named).items()}


def _thin(example: Example, chance: Random) -> Example:
    """Callers leave out tags, titles and lines, and do not always keep a cook's order."""
    lines = example.lines
    if chance.random() < 0.15:
        keep, share = chance.choice(labelled(example)), chance.uniform(0.3, 1)
        lines = [line for index, line in enumerate(lines) if index == keep or chance.random() < share]
    if chance.random() < 0.03:
        lines = chance.sample(lines, len(lines))
    if chance.random() < 0.3:  # a typed name often lacks its preparation
        lines = [line._replace(name=line.name.partition(",")[0]) if chance.random() < 0.4 else line for line in lines]
    return example._replace(
        title="" if chance.random() < 0.08 else example.title,
        tags=[] if chance.random() < 0.25 else example.tags,
        lines=lines,
    )


def _times(line: ExampleLine, factor: float) -> ExampleLine:
    return line._replace(amount=line.amount * factor) if line.amount else line
