"""Teaches the network each line's food, so that all the names of one food, in any language, get like vectors.

Only training asks for the food. A served network knows it from the words, and pays for no look-up.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional

from kitchenscale.foods import FoodLine, load_table
from kitchenscale.foods.identifying import identify
from kitchenscale.model.feature_table import VECTOR_WIDTH
from kitchenscale.model.layouts.lines import HEADER, WINDOW
from kitchenscale_export.data.examples import Example
from kitchenscale_export.lines.arrays import NO_FOOD

_FOODS = 1536  # the commonest, with NO_FOOD
_LINES_A_STEP = 400  # so many labels are costly, so a sample of a batch's lines is asked


def number_foods(examples: Sequence[Example]) -> list[int]:
    """Give each line that `encode` keeps the number of its food, or NO_FOOD if that is unknown or rare."""
    food_of = cache(lambda name, language: identify(load_table(), FoodLine(name, name), language).entry.id)
    foods = [
        "" if line.heading else food_of(line.name, example.language)
        for example in examples
        for line in example.lines[: WINDOW - HEADER]
    ]
    commonest = Counter(filter(None, foods)).most_common(_FOODS - 1)
    numbers = {food: number for number, (food, _) in enumerate(commonest, NO_FOOD + 1)}
    return [numbers.get(food, NO_FOOD) for food in foods]


class FoodHead(nn.Module):
    """Names the food of a position from its pooled vector. No bundle holds it."""

    def __init__(self) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(torch.zeros(_FOODS, VECTOR_WIDTH)), nn.Parameter(torch.zeros(_FOODS))
        self.register_load_state_dict_pre_hook(_keep_if_absent)  # type: ignore[no-untyped-call]

    def forward(self, vectors: Tensor, foods: Tensor) -> Tensor:
        """Give the mean cross-entropy of the first positions that have a food. A batch's recipes are in no order."""
        asked = (foods != NO_FOOD).nonzero()[:_LINES_A_STEP, 0]
        logits = functional.linear(vectors.index_select(0, asked), self.weight, self.bias).float()
        return functional.cross_entropy(logits, foods[asked], reduction="sum") / max(len(asked), 1)


def _keep_if_absent(head: nn.Module, stored: dict[str, Tensor], prefix: str, *_: object) -> None:
    for name, weights in head.state_dict(prefix=prefix).items():
        stored.setdefault(name, weights)
