"""Turns lines' grams into nutrition, and adds both up with their intervals."""

from collections.abc import Sequence
from math import exp, hypot, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kitchenscale.foods.entries import NUTRIENTS
from kitchenscale_client.foods import Interval, Nutrition, RecipeWeight

Z80 = 1.2816  # standard deviations to either end of an 80% interval
_WEAK = ("spelling", "similar", "category", "unknown")
_BOUGHT, _EATEN, _KCAL = 0, 1, 2  # columns; the nutrients follow in their order
_TOGETHER = 0.3  # how far the errors of a recipe's estimates go together: all are too high if its size is misjudged
# The spread of any total, by column: brands, trimming, what stays in the pan. Set by benchmarks/foods/calibration.py.
_UNSEEN = np.array([0, 0, 0.08, 0.1, 0.14, 0.16, 0.1, 0.16, 0.2, 0.25])
_WORTH_NAMING = 0.05  # of the energy's variance
_NOTHING = Interval(0.0, 0.0, 0.0)

Array = NDArray[np.float64]


class Span(NamedTuple):
    value: float
    low: float
    high: float


class Weighed(NamedTuple):
    place: int  # among the recipe's lines
    grams: Span
    eaten: Span
    rule: str
    per_100g: tuple[float, ...]
    nutrient_spread: float
    estimated: bool
    match: str


class Figures(NamedTuple):
    grams: Interval
    eaten: Interval
    nutrition: Nutrition


def sum_up(
    lines: Sequence[Weighed], unreadable: list[int], servings: float | None, factor: float
) -> tuple[list[Figures], RecipeWeight]:
    """Each line's figures, and the recipe's. `servings` is from before the `factor`."""
    spans = _spans(lines) * factor
    estimated = np.array([line.estimated for line in lines], dtype=float)
    total = _total(spans, estimated)
    eaten, kcal = total[_EATEN, 0], total[_KCAL, 0]
    per_serving = total / (servings * factor) if servings else total
    per_100g = _per_100g(spans, total) if eaten else total
    rows = np.concatenate((spans, (total, per_serving, per_100g))).round(3).tolist()
    *figures, whole, serving, hundred = (_figures(row) for row in rows)
    energy = [row[_KCAL] for row in rows[: len(lines)]]

    def share(counted: Sequence[bool]) -> float:
        part = sum(span[0] for span, counts in zip(energy, counted, strict=True) if counts)
        return min(1.0, round(float(part / kcal), 3)) if kcal else 0.0

    return figures, RecipeWeight(
        grams=whole.grams,
        eaten_grams=whole.eaten,
        total=whole.nutrition,
        per_serving=serving.nutrition if servings else None,
        per_100g=hundred.nutrition if eaten else None,
        estimated_share=share([line.estimated for line in lines]),
        weak_share=share([line.match in _WEAK for line in lines]),
        uncertain_lines=_most_uncertain(lines, [(high - low) ** 2 for _, low, high in energy]),
        unknown_lines=sorted(unreadable + [line.place for line in lines if line.match == "unknown"]),
    )


def _spans(lines: Sequence[Weighed]) -> Array:
    """Lines × (grams as bought, grams eaten, each nutrient) × (value, low, high)."""
    spans = np.empty((len(lines), 2 + len(NUTRIENTS), 3))
    if lines:
        spans[:, :_KCAL] = [(line.grams, line.eaten) for line in lines]
        hundreds = np.array([_with_doubt(line.eaten, line.nutrient_spread) for line in lines]) / 100
        spans[:, _KCAL:] = np.array([line.per_100g for line in lines])[:, :, None] * hundreds[:, None, :]
    return spans


def _with_doubt(eaten: Span, spread: float) -> tuple[float, float, float]:
    """The grams eaten, with their interval widened by the doubt about what a gram holds."""
    value, low, high = eaten
    if not (value and low):
        return eaten
    doubt = Z80 * spread
    return value, value / exp(hypot(log(value / low), doubt)), value * exp(hypot(log(high / value), doubt))


def _total(spans: Array, estimated: Array) -> Array:
    """Errors add in squares, but for the part that the estimates have in common."""
    values = spans[:, :, :1].sum(axis=0)
    errors = spans[:, :, 1:] - spans[:, :, :1]
    apart = np.einsum("l,lne->ne", 1 - _TOGETHER * estimated, errors**2)
    together = _TOGETHER * np.einsum("l,lne->ne", estimated, errors) ** 2
    widths = np.sqrt(apart + together + (Z80 * _UNSEEN[:, None] * values) ** 2)
    return np.concatenate((values, np.maximum(values + widths * (-1, 1), 0)), axis=1)


def _per_100g(spans: Array, total: Array) -> Array:
    """More of a line moves the figure only as far as the line differs from the mix, so its weight matters less."""
    eaten, values = total[_EATEN, 0], total[:, :1]
    errors = (spans[:, :, 2] - spans[:, :, 1]) / 2
    moves = errors - errors[:, _EATEN, None] * (values.T / eaten)
    variance = (moves**2).sum(axis=0) + (Z80 * _UNSEEN * values[:, 0]) ** 2
    ratio = np.exp(np.minimum(np.sqrt(variance) / np.maximum(values[:, 0], 1e-9), 2))
    per_100g: Array = values * (100 / eaten) * ratio[:, None] ** (0, -1, 1)
    return per_100g


def _figures(row: list[list[float]]) -> Figures:
    grams, eaten, *nutrients = [Interval(*span) if span[2] else _NOTHING for span in row]
    return Figures(grams, eaten, Nutrition(*nutrients))


def _most_uncertain(lines: Sequence[Weighed], variances: Sequence[float]) -> list[int]:
    least = _WORTH_NAMING * sum(variances)
    ranked = sorted(zip(variances, (line.place for line in lines), strict=True), reverse=True)
    return [index for variance, index in ranked[:3] if variance > least]
