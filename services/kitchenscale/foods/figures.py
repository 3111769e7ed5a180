"""The ten figures of a line or a total: grams as bought, grams eaten, and each nutrient."""

from collections import deque
from collections.abc import Sequence
from itertools import repeat
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from kitchenscale.foods.entries import NUTRIENTS
from kitchenscale_client.foods import Interval, Nutrition

Z80 = 1.2816  # standard deviations to either end of an 80% interval
EATEN, KCAL = 1, 2  # places among the figures
FIGURES = 2 + len(NUTRIENTS)

Spans = NDArray[np.float64]
"""The last two axes are the figures, with the nutrients in their usual order, and then value, low and high."""

Frozen = TypeVar("Frozen", Interval, Nutrition)


class Span(NamedTuple):
    value: float
    low: float
    high: float

    def times(self, factor: float) -> "Span":
        return Span(self.value * factor, self.low * factor, self.high * factor)


class Figures(NamedTuple):
    """Each list has an item for each line or total."""

    grams: list[Interval]
    eaten: list[Interval]
    nutrition: list[Nutrition]


def figures_of(spans: Spans) -> Figures:
    """Rounded to thousandths, which a pinch of saffron needs."""
    intervals = _many(Interval, (np.rint(spans.reshape(-1, 3).T * 1000) / 1000).tolist())
    grams, eaten, *nutrients = (intervals[place::FIGURES] for place in range(FIGURES))
    return Figures(grams, eaten, _many(Nutrition, nutrients))


def _many(kind: type[Frozen], columns: Sequence[Sequence[Any]]) -> list[Frozen]:
    """As `map(kind, *columns)`, in a third of the time: a recipe has over a hundred intervals, and freezing is slow."""
    made = list(map(object.__new__, repeat(kind, len(columns[0]))))
    for field, column in zip(kind.__match_args__, columns, strict=True):
        deque(map(getattr(kind, field).__set__, made, column), maxlen=0)
    return made
