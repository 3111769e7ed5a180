"""Adds up recipes' lines, with their intervals."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kitchenscale.columns import Repeated, Sparse, Table
from kitchenscale.foods import cooking
from kitchenscale.foods.nutrition_columns import AskedNutrients
from kitchenscale.nutrients import ALL_NUTRIENTS

Spans = NDArray[np.float64]
"""The last axis is value, low and high. Where there are three axes, the middle one is the figures."""

Z80 = 1.2816  # standard deviations to either end of an 80% interval
GRAMS, EATEN, KCAL = range(3)  # places among the figures; the other nutrients follow in the table's order
ERROR_CORRELATION = 0.4  # of a recipe's estimates: all are too high if its size is misjudged
# The spread of any total, by figure: brands, trimming, what stays in the pan. Set against publishers' own figures.
_UNMODELLED_SPREAD = Z80 * np.array([0, 0, *(nutrient.spread for nutrient in ALL_NUTRIENTS.values())])[:, None]
# Cooks and publishers differ on what a dish of several lines comes to: what they count, and how lean they buy.
# The spread is the likeliest for BBC Good Food, as `python -m benchmarks.foods.calibration` finds it.
DISH_SPREAD, LINES_OF_A_DISH = 0.14, 5  # of its energy; a recipe of fewer lines has a share of it
ENDS = np.array([0.0, -1.0, 1.0])  # which way each column lies from the value
_TINY = 1e-100  # keeps a ratio of zeros finite
_WIDEST = 2  # as the logarithm of a ratio
_WORTH_NAMING, _MOST_NAMED = 0.05, 3  # a share of the energy's variance, and a number of lines
_WORTH_FLAGGING = 0.25  # of a total: the width that unreported figures add to it


class WeighedLines(NamedTuple):
    """The ingredients of some recipes, recipe after recipe. An unreadable one has figures of 0."""

    spans: Spans
    recipes: NDArray[np.intp]  # each one's
    indexes: NDArray[np.intp]  # in its recipe
    weak: NDArray[np.float64]  # 1 if its match is
    estimated: NDArray[np.bool]
    unknown: NDArray[np.float64]  # 1 if its food or its amount is
    kinds: NDArray[np.intp]  # as cooking treats them
    unreported: Spans  # for each nutrient, the width that an unreported figure gives to it


class Dishes(NamedTuple):
    """What is known of some recipes, at the sizes that they are weighed at. A number that is unknown is 0."""

    servings: NDArray[np.float64]
    pieces: NDArray[np.float64]
    cooked_grams: NDArray[np.float64]
    weight_known: list[bool]  # before cooking
    methods: NDArray[np.intp]  # of cooking, as their words name them
    asked: AskedNutrients


def sum_up(lines: WeighedLines, dishes: Dishes) -> Table:
    """Give the columns of each recipe's RecipeWeight that follow from its lines' figures."""
    count, asked = len(dishes.servings), dishes.asked
    sums, every, energy = _RecipeSums(lines.recipes, count), np.arange(count), lines.spans[:, KCAL]
    total = _total(lines, sums)
    eaten, kcal = total[:, EATEN, 0].copy(), total[:, KCAL, :1].copy()
    per_100g = _per_100g(lines, total, sums)
    if any(dishes.weight_known):  # only the mix is left in doubt
        fixed = np.array(dishes.weight_known) & (eaten > 0)
        total[fixed] = per_100g[fixed] * (eaten[fixed, None, None] / 100)
    cooked = _cooked(lines, dishes, total, per_100g)
    unreported = sums.of(lines.unreported) > _WORTH_FLAGGING * total[:, KCAL:, 0]
    shares = rounded(sums.of(energy[:, :1] * np.array([lines.estimated, lines.weak]).T) / (kcal + (kcal == 0)))
    parts = np.array([dishes.servings, dishes.pieces])
    per_serving, per_piece = total / np.where(parts, parts, np.nan)[:, :, None, None]
    shown = rounded(np.array([total, per_serving, per_piece, per_100g, cooked.per_100g]))

    def nutrition(basis: int, known: NDArray[Any]) -> Sparse:
        rows = known.nonzero()[0]
        figures = shown[basis, :, KCAL:] if len(rows) == count else shown[basis, rows, KCAL:]
        return Sparse(rows.tolist(), asked.nutrition(figures, rows))

    cooked_rows, cooked_100g = nutrition(4, cooked.known)
    methods = [cooking.METHODS[method] for method in cooked.methods[cooked.known].tolist()]
    of_cooked = {"grams": rounded(cooked.grams[cooked.known]), "per_100g": cooked_100g, "method": methods}
    panels: Table = {}
    if asked.any:
        mix = np.where(eaten[:, None, None], per_100g, np.nan)
        as_eaten = np.where(cooked.known[:, None, None], cooked.per_100g, mix)
        bases = {"100g": as_eaten, "serving": per_serving, "piece": per_piece, "recipe": total}
        panels["panels"] = asked.panels({basis: figures[:, KCAL:, 0] for basis, figures in bases.items()}, unreported)
    return {
        "grams": shown[0, :, GRAMS],
        "eaten_grams": shown[0, :, EATEN],
        "total": asked.nutrition(shown[0, :, KCAL:], every),
        "per_serving": nutrition(1, dishes.servings),
        "per_piece": nutrition(2, dishes.pieces),
        "per_100g": nutrition(3, eaten),
        "cooked": Sparse(cooked_rows, of_cooked),
        "unreported": asked.keys(unreported, every),
        **panels,
        "estimated_share": shares[:, 0],
        "weak_share": shares[:, 1],
        "uncertain_lines": sums.listed(lines, _most_uncertain((energy[:, 2] - energy[:, 1]) ** 2, lines, sums)),
        "unknown_lines": sums.listed(lines, lines.unknown.nonzero()[0]),
    }


def widened(spans: Spans, spread: Spans) -> Spans:
    """Widen intervals by a further, independent doubt. One that reaches down to 0 stays as it is."""
    value, positive = spans[..., :1], spans[..., 1:2] > 0
    ratios = (spans + _TINY) / (value + _TINY)
    return np.where(positive, value * np.exp(np.hypot(np.log(ratios), Z80 * spread) * ENDS), spans)


def rounded(figures: Spans) -> Spans:
    """Round to thousandths, which a pinch of saffron needs."""
    return np.rint(figures * 1000) / 1000


class _RecipeSums:
    """Sums lines by their recipes, some of which may have none."""

    def __init__(self, recipes: NDArray[np.intp], count: int) -> None:
        sizes = np.bincount(recipes, minlength=count)
        self.count, self.firsts, self._filled = count, sizes.cumsum() - sizes, sizes.nonzero()[0]

    def of(self, values: NDArray[Any]) -> NDArray[np.float64]:
        if len(self._filled) == self.count:
            return np.add.reduceat(values, self.firsts, dtype=float)
        sums = np.zeros((self.count, *values.shape[1:]))
        sums[self._filled] = np.add.reduceat(values, self.firsts[self._filled])
        return sums

    def listed(self, lines: WeighedLines, chosen: NDArray[np.intp]) -> Repeated:
        """The chosen lines' indexes, for each recipe."""
        return Repeated(np.bincount(lines.recipes[chosen], minlength=self.count).tolist(), lines.indexes[chosen])


def _total(lines: WeighedLines, sums: _RecipeSums) -> Spans:
    """Errors add in squares, but for the part that the estimates have in common."""
    values, errors = sums.of(lines.spans[:, :, :1]), lines.spans - lines.spans[:, :, :1]
    estimated = lines.estimated[:, None, None]
    variance = sums.of((1 - ERROR_CORRELATION * estimated) * errors * errors)
    variance += ERROR_CORRELATION * sums.of(estimated * errors) ** 2
    as_a_dish = np.interp(sums.of(lines.spans[:, KCAL, 0] > 0), (1, LINES_OF_A_DISH), (0, 1))
    variance[:, KCAL] += (Z80 * DISH_SPREAD * as_a_dish[:, None] * values[:, KCAL]) ** 2
    total: Spans = np.maximum(
        values + np.sqrt(variance + (_UNMODELLED_SPREAD[: values.shape[1]] * values) ** 2) * ENDS, 0
    )
    return total


def _per_100g(lines: WeighedLines, total: Spans, sums: _RecipeSums) -> Spans:
    """More of a line moves the figure only as far as the line differs from the mix, so its weight matters less."""
    values = total[:, :, :1]
    eaten = np.where(values[:, EATEN, None], values[:, EATEN, None], 1)
    per_gram = values / eaten
    errors = (lines.spans[:, :, 2:] - lines.spans[:, :, 1:2]) / 2
    moves = errors - per_gram[lines.recipes] * errors[:, EATEN, None]
    relative = np.sqrt(
        sums.of(moves * moves) / np.maximum(values * values, 1e-18) + _UNMODELLED_SPREAD[: values.shape[1]] ** 2
    )
    per_100g = 100 * per_gram * np.exp(np.minimum(relative, _WIDEST) * ENDS)
    return np.where(values > 0, per_100g, 100 * total / eaten)  # an estimate of 0 keeps its doubt


class _Cooked(NamedTuple):
    known: NDArray[np.bool]
    methods: NDArray[np.intp]
    grams: Spans
    per_100g: Spans


def _cooked(lines: WeighedLines, dishes: Dishes, total: Spans, per_100g: Spans) -> _Cooked:
    """Cooking changes only a dish's water. The caller's own weight wins over the estimate."""
    eaten, stated = lines.spans[:, EATEN, 0], dishes.cooked_grams > 0
    methods = cooking.with_implied(dishes.methods, lines.kinds, eaten, lines.recipes)
    share, spread = cooking.cooked_weights(methods, lines.kinds, eaten, lines.recipes)
    grams = widened(total[:, EATEN] * share[:, None], spread[:, None])
    per_100g = widened(per_100g / np.where(share, share, 1)[:, None, None], spread[:, None, None])
    if np.count_nonzero(stated):
        grams[stated] = dishes.cooked_grams[stated, None]
        per_100g[stated] = 100 * total[stated] / dishes.cooked_grams[stated, None, None]
    known = stated | ((methods != cooking.NO_METHOD) & (share > 0))
    return _Cooked(known, np.where(methods == cooking.NO_METHOD, cooking.COOKED, methods), grams, per_100g)


def _most_uncertain(variances: Spans, lines: WeighedLines, sums: _RecipeSums) -> NDArray[np.intp]:
    """The lines worth naming, the worst of each recipe first."""
    ranked = np.lexsort((-variances, lines.recipes))
    leading = np.arange(len(ranked)) - sums.firsts[lines.recipes] < _MOST_NAMED
    named: NDArray[np.intp] = ranked[leading & (variances[ranked] > _WORTH_NAMING * sums.of(variances)[lines.recipes])]
    return named
