"""Measures how far a bundle's answers lie from those of the torch model that it came from."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np
import torch

from kitchenscale.bins import STEPS
from kitchenscale.bundle import TASKS, Bundle
from kitchenscale.composer import Row, pad
from kitchenscale.predicting.module import Hardware, load_module
from kitchenscale.queries import Query, QueryLine, Target
from kitchenscale.units import UNITS
from kitchenscale_export.checkpoint import Description
from kitchenscale_export.model import Model

_PROBES = 64
_DISHES = ("chicken stew", "lemon cake", "tomato soup", "bean salad", "fruit punch", "seeded bread", "")
_PANTRY = ("flour", "sugar", "salt", "butter", "milk", "eggs", "olive oil", "garlic cloves", "onions", "black pepper",
           "chicken thighs", "rice", "baking powder", "lemon juice", "chopped parsley", "ground cumin", "water",
           "grated cheese", "carrots", "dark chocolate")  # fmt: skip


class Drift(NamedTuple):
    type: float  # the mean total variation between the two distributions
    unit: float
    quantity: float  # the mean earth mover's distance, in log10


def measure_drift(about: Description, model: Model, bundle: Bundle) -> Drift:
    composer = about.composer()
    rows = [row for query in _probes(about) for row in composer.compose(query)]
    wanted = [_torch_answers(model, row) for row in rows]
    distances = []
    for index, task in enumerate(TASKS):
        outputs = load_module(bundle, task, Hardware("cpu")).run(rows)
        gap = np.exp(np.concatenate(outputs)) - np.concatenate([answers[index] for answers in wanted])
        each = np.abs(gap.cumsum(1)).sum(1) / STEPS if task == "quantity" else np.abs(gap).sum(1) / 2
        distances.append(round(float(each.mean()), 5))
    return Drift(*distances)


def _torch_answers(model: Model, row: Row) -> list[np.ndarray]:
    with torch.no_grad():
        outputs = model({name: torch.from_numpy(array) for name, array in pad([row]).items()})
    return [output[0].exp().numpy() for output in outputs]


def _probes(about: Description) -> Iterator[Query]:
    """Made-up recipes that use every input: known amounts, servings, and each type."""
    chance = Random(0)
    for _ in range(_PROBES):
        lines = [QueryLine(name) for name in chance.sample(_PANTRY, chance.randint(3, 14))]
        for index in chance.sample(range(len(lines)), chance.randrange(len(lines))):
            unit = chance.choice(about.units[:6])
            lines[index] = lines[index]._replace(unit=unit, amount=UNITS[unit].size * chance.choice((0.5, 1, 2)))
        targets = [Target(n, chance.choice(about.types)) for n, line in enumerate(lines) if not line.unit]
        yield Query(chance.choice(_DISHES), (), chance.choice((None, 2, 4, 12)), lines, targets)
