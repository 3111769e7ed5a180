"""The paper's data: one ingredient of each recipe, drawn once, among its two types and 14 units."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

import torch

from kitchenscale.errors import SetupError
from kitchenscale.measures.units import ESTIMATE_UNITS, UNITS, VOLUME, WEIGHT
from kitchenscale.model.bins import EXPONENTS, LOWEST_EXPONENT
from kitchenscale.model.layouts.paper import PaperComposer
from kitchenscale.model.layouts.token_rows import TokenRow, pad
from kitchenscale.model.queries import Query, QueryLine, Target
from kitchenscale_export.data.examples import Example
from kitchenscale_export.training.batches import Batch

PAPER_TYPES = [VOLUME, WEIGHT]
PAPER_UNITS = [unit for unit in ESTIMATE_UNITS if unit not in ("l", "piece")]
SMALLEST, LARGEST = 10.0**LOWEST_EXPONENT, 10.0 ** (LOWEST_EXPONENT + EXPONENTS)


class Instance(NamedTuple):
    query: Query  # its one target has the true type
    unit: str
    amount: float

    @property
    def type(self) -> str:
        return UNITS[self.unit].type

    def given(self, kind: str | None) -> "Instance":
        """The same instance, told another type or none."""
        return self._replace(query=self.query._replace(targets=[self.query.targets[0]._replace(type=kind)]))


class Composed(NamedTuple):
    row: TokenRow
    instance: Instance


def draw_instances(examples: Iterable[Example], seed: int) -> list[Instance]:
    """A recipe gives none if it has no line in those units. A pack's size is no measure."""
    chance, instances = Random(seed), []
    for example in examples:
        usable = [
            (index, line.unit, line.amount)
            for index, line in enumerate(example.lines)
            if line.unit in PAPER_UNITS and not line.packed and line.amount and SMALLEST <= line.amount < LARGEST
        ]
        if usable:
            index, unit, amount = chance.choice(usable)
            lines = [QueryLine(line.name, heading=line.heading) for line in example.lines]
            query = Query(example.title, example.tags, example.servings, lines, [Target(index, UNITS[unit].type)])
            instances.append(Instance(query, unit, amount))
    if not instances:
        raise SetupError("the paper's method needs volumes or weights, in both the training and validation recipes")
    return instances


def compose(instance: Instance, composer: PaperComposer, task: str) -> Composed:
    return Composed(composer.compose((instance.given(None) if task == "type" else instance).query)[0], instance)


def collate(composed: Sequence[Composed]) -> Batch:
    inputs = pad([each.row for each in composed])
    instances = [each.instance for each in composed]
    return {name: torch.from_numpy(inputs[name]) for name in ("input_ids", "attention_mask", "type_ids")} | {
        "type": torch.tensor([PAPER_TYPES.index(each.type) for each in instances]),
        "unit": torch.tensor([PAPER_UNITS.index(each.unit) for each in instances]),
        "quantity": torch.tensor([each.amount for each in instances], dtype=torch.float64),
    }
