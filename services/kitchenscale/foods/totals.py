"""Adds up a recipe's lines, with their intervals."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kitchenscale.foods.entries import NUTRIENTS
from kitchenscale.foods.figures import EATEN, KCAL, Z80, Figures, Span, Spans, figures_of
from kitchenscale_client.foods import RecipeWeight

_WEAK = ("spelling", "similar", "category", "unknown")
_TOGETHER = 0.4  # how far the errors of a recipe's estimates go together: all are too high if its size is misjudged
# The spread of any total, by figure: brands, trimming, what stays in the pan. Set against publishers' own figures.
_UNSEEN = Z80 * np.array([0, 0, 0.08, 0.1, 0.14, 0.16, 0.1, 0.16, 0.2, 0.25])[:, None]
_ENDS = np.array([0.0, -1.0, 1.0])  # which way each column lies from the value
_WIDEST = 2  # as the logarithm of a ratio
_WORTH_NAMING = 0.05  # of the energy's variance


class WeighedLine(NamedTuple):
    grams: Span
    eaten: Span
    held: Span  # the grams eaten, with an interval that also allows for what a gram holds
    per_100g: tuple[float, ...]
    rule: str
    estimated: bool
    match: str


def sum_up(
    lines: Mapping[int, WeighedLine], unreadable: list[int], servings: float | None, weight_known: bool
) -> tuple[Figures, RecipeWeight]:
    """The lines' figures and the recipe's. `lines` is by index, and `unreadable` holds those with no weight."""
    spans = _spans(lines.values())
    total = _total(spans, np.array([line.estimated for line in lines.values()], dtype=float))
    eaten, kcal = total[EATEN : KCAL + 1, 0].tolist()
    per_100g = _per_100g(spans, total) if eaten else total
    if weight_known and eaten:  # only the mix is left in doubt
        total = per_100g * (eaten / 100)
    figures = figures_of(np.concatenate((spans, (total, total / (servings or 1), per_100g))))
    energy = dict(zip(lines, spans[:, KCAL].tolist(), strict=True))

    def share(indexes: Sequence[int]) -> float:
        return round(sum(energy[index][0] for index in indexes) / kcal, 3) if kcal and indexes else 0.0

    return figures, RecipeWeight(
        grams=figures.grams[-3],
        eaten_grams=figures.eaten[-3],
        total=figures.nutrition[-3],
        per_serving=figures.nutrition[-2] if servings else None,
        per_100g=figures.nutrition[-1] if eaten else None,
        estimated_share=share([index for index, line in lines.items() if line.estimated]),
        weak_share=share([index for index, line in lines.items() if line.match in _WEAK]),
        uncertain_lines=_most_uncertain({index: (high - low) ** 2 for index, (_, low, high) in energy.items()}),
        unknown_lines=sorted(unreadable + [index for index, line in lines.items() if line.match == "unknown"]),
    )


def _spans(lines: Collection[WeighedLine]) -> Spans:
    numbers: list[float] = []
    for line in lines:
        numbers += *line.grams, *line.eaten, *line.held, *line.per_100g
    rows = np.array(numbers).reshape(len(lines), 9 + len(NUTRIENTS))
    weights, held, per_100g = rows[:, :6].reshape(-1, 2, 3), rows[:, None, 6:9], rows[:, 9:, None]
    return np.concatenate((weights, held * per_100g / 100), axis=1)


def _total(spans: Spans, estimated: Spans) -> Spans:
    """Errors add in squares, but for the part that the estimates have in common."""
    values = spans.sum(axis=0)[:, :1]
    errors = (spans - spans[:, :, :1]).reshape(len(spans), values.size * 3)
    variance = (1 - _TOGETHER * estimated) @ (errors * errors) + _TOGETHER * (estimated @ errors) ** 2
    widths = np.sqrt(variance.reshape(-1, 3) + (_UNSEEN * values) ** 2)
    total: Spans = np.maximum(values + widths * _ENDS, 0)
    return total


def _per_100g(spans: Spans, total: Spans) -> Spans:
    """More of a line moves the figure only as far as the line differs from the mix, so its weight matters less."""
    values = total[:, :1]
    per_gram = values / values[EATEN, 0]
    errors = (spans[:, :, 2] - spans[:, :, 1]).T / 2
    moves = errors - per_gram * errors[EATEN]
    relative = np.sqrt((moves * moves).sum(axis=1, keepdims=True) / np.maximum(values * values, 1e-18) + _UNSEEN**2)
    per_100g: Spans = 100 * per_gram * np.exp(np.minimum(relative, _WIDEST) * _ENDS)
    return per_100g


def _most_uncertain(variances: Mapping[int, float]) -> list[int]:
    least = _WORTH_NAMING * sum(variances.values())
    ranked = sorted(variances, key=variances.__getitem__, reverse=True)
    return [index for index in ranked[:3] if variances[index] > least]
