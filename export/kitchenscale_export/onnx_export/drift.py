"""Measures how far a bundle's answers lie from those of the torch model that it came from."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np
import torch

from kitchenscale.measures.units import UNITS
from kitchenscale.model.bins import EXPONENTS, STEPS
from kitchenscale.model.bundle import TASKS, Bundle
from kitchenscale.model.layouts import open_composer
from kitchenscale.model.layouts.paper import PAPER_LAYOUT
from kitchenscale.model.layouts.word_pieces import pad
from kitchenscale.model.queries import Query, QueryLine, Target
from kitchenscale.predictors.backends.backend import Hardware, load_module
from kitchenscale_export.paper.network import PaperModel
from kitchenscale_export.training.checkpoint import Description
from kitchenscale_export.word_pieces.network import Model

MOST_DRIFT = {"int8": 0.03, "fp16": 0.005, "fp32": 0.0005}
_PROBES = 64
_DISHES = ("chicken stew", "lemon cake", "tomato soup", "bean salad", "fruit punch", "seeded bread", "")
_PANTRY = ("flour", "sugar", "salt", "butter", "milk", "eggs", "olive oil", "garlic cloves", "onions", "black pepper",
           "chicken thighs", "rice", "baking powder", "lemon juice", "chopped parsley", "ground cumin", "water",
           "grated cheese", "carrots", "dark chocolate")  # fmt: skip


class Drift(NamedTuple):
    type: float  # the mean total variation between the two distributions
    unit: float
    quantity: float  # the mean earth mover's distance, in log10


def measure_drift(about: Description, model: Model | PaperModel, bundle: Bundle, probes: int = _PROBES) -> Drift:
    composer = open_composer(bundle)
    queries = list(islice(_probes(about), probes))
    if about.layout == PAPER_LAYOUT:  # each target takes a pass of its own
        queries = [query._replace(targets=query.targets[:1]) for query in queries]
    rows = [row for query in queries for row in composer.compose(query)]
    inputs = [{name: torch.from_numpy(array) for name, array in pad([row]).items()} for row in rows]
    distances = []
    for task in TASKS:
        trunk, head = model.served(task)
        with torch.no_grad():
            wanted = torch.cat([head(trunk(each), each["type_ids"])[0] for each in inputs]).numpy()
        served = np.concatenate(load_module(bundle, task, Hardware("cpu")).run(rows))
        distances.append(round(float(_distance(served, wanted, task, about.layout).mean()), 5))
    return Drift(*distances)


def _distance(served: np.ndarray, wanted: np.ndarray, task: str, layout: str) -> np.ndarray:
    gap = np.exp(served) - np.exp(wanted)
    if task != "quantity":
        return np.abs(gap).sum(1) / 2  # type: ignore[no-any-return]
    if layout != PAPER_LAYOUT:
        return np.abs(gap.cumsum(1)).sum(1) / STEPS  # type: ignore[no-any-return]
    mantissas = np.exp(wanted[:, :EXPONENTS]) * np.abs(served - wanted)[:, EXPONENTS:] / np.log(10)
    return (np.abs(gap[:, :EXPONENTS].cumsum(1)) + mantissas).sum(1)  # type: ignore[no-any-return]


def _probes(about: Description) -> Iterator[Query]:
    """Made-up recipes that use every input: known amounts, servings, and each type."""
    chance = Random(0)
    while True:
        lines = [QueryLine(name) for name in chance.sample(_PANTRY, chance.randint(3, 14))]
        for index in chance.sample(range(len(lines)), chance.randrange(len(lines))):
            unit = chance.choice(about.units[:6])
            lines[index] = lines[index]._replace(unit=unit, amount=UNITS[unit].size * chance.choice((0.5, 1, 2)))
        targets = [Target(n, chance.choice(about.types)) for n, line in enumerate(lines) if not line.unit]
        yield Query(chance.choice(_DISHES), (), chance.choice((None, 2, 4, 12)), lines, targets)
