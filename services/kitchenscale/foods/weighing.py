"""Weighs recipes: each line's food, its grams as bought and as eaten, and the nutrition.

`line_food` does all that depends on a line alone, so its outcome can be kept. `weigh_all` does the rest on arrays.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kitchenscale.columns import Repeated, Sparse, Table, runs
from kitchenscale.columns.to_records import to_records
from kitchenscale.foods import cooking
from kitchenscale.foods.allergen_columns import allergen_columns, recipe_allergen_columns
from kitchenscale.foods.eaten import ALL, Share, eaten_share
from kitchenscale.foods.line_foods import Factors, LineFood, in_its_recipe, line_food, unpacked
from kitchenscale.foods.nutrition_columns import AskedNutrients
from kitchenscale.foods.recipes import FoodRecipe, WeighedRecipe
from kitchenscale.foods.table import FoodTable
from kitchenscale.foods.totals import EATEN, ENDS, GRAMS, KCAL, Dishes, Spans, WeighedLines, rounded, sum_up, widened
from kitchenscale.foods.verdicts import Judged, verdict_columns
from kitchenscale.nutrients import ALL_NUTRIENTS
from kitchenscale_client.v1 import food_pb2

_IS_OPEN = attrgetter("open")
_NO_ROWS = [()] * len(LineFood._fields)


class Weights(NamedTuple):
    """The weights of some recipes, as columns."""

    recipes: Sequence[FoodRecipe]
    lines: Sparse  # of LineWeight, over all their lines
    totals: Table  # of RecipeWeight

    def as_records(self) -> list[WeighedRecipe]:
        counts = [len(recipe.lines) for recipe in self.recipes]
        weights = to_records(food_pb2.LineWeight.DESCRIPTOR, self.lines.values, len(self.lines.rows))
        lines = runs(self.lines.spread(weights, [None] * sum(counts)), counts)
        totals = to_records(food_pb2.RecipeWeight.DESCRIPTOR, self.totals, len(counts))
        return list(map(WeighedRecipe, self.recipes, lines, totals))


def weigh(table: FoodTable, recipe: FoodRecipe, factor: float = 1.0) -> WeighedRecipe:
    """Weigh one recipe as if made `factor` times over. Raises InvalidInput for a pinned food that is unknown."""
    foods = [line and line_food(table, line, recipe.language) for line in recipe.lines]
    return weigh_all([recipe], [foods], [factor]).as_records()[0]


def weigh_all(
    recipes: Sequence[FoodRecipe], foods: Sequence[Sequence[LineFood | None]], factors: Sequence[float]
) -> Weights:
    """Weigh each recipe as if made its factor times over. `foods` has what `line_food` gave for each of their lines."""
    rows: list[LineFood] = []  # one for each food; nearly every line has one food
    later: list[int] = []  # the rows that are not their line's first
    shares: dict[int, Share] = {}  # by row, where the recipe has a say
    counts = []
    for recipe, own in zip(recipes, foods, strict=True):
        present = list(filter(None, own))
        counts.append(len(present))
        if recipe.is_label or any(map(_IS_OPEN, present)):
            _add_in_recipe(recipe, present, rows, later, shares)
        else:
            rows += present
    sizes = np.array(list(map(len, foods)), np.intp)
    places = np.fromiter(map(bool, chain.from_iterable(foods)), bool).nonzero()[0]  # among headings and blanks too
    owners = np.arange(len(recipes)).repeat(counts)
    indexes = places - (sizes.cumsum() - sizes)[owners]  # within their own recipes
    is_first = np.ones(len(rows), bool)
    is_first[later] = False
    firsts, row_lines = is_first.nonzero()[0], is_first.cumsum() - 1
    dishes, row_owners = _dishes(recipes, factors), owners[row_lines]
    row_factors, asked = np.array(factors, float)[row_owners], dishes.asked
    if any(recipe.fixed for recipe in recipes):
        is_fixed = [index in recipes[owner].fixed for owner, index in zip(owners.tolist(), indexes, strict=True)]
        row_factors[np.array(is_fixed, bool)[row_lines]] = 1

    each: Any = LineFood._make(zip(*rows, strict=True) if rows else _NO_ROWS)  # every field is a column
    parts, numbers, usual = unpacked(each.packed)
    rules = [own if edible.rule == "all" else edible.rule for own, edible in zip(each.rule, each.edible, strict=True)]
    for row, share in shares.items():
        parts[row], rules[row] = share[1:], each.rule[row] if share.rule == "all" else share.rule
    kinds, estimated = numbers.cooks_as.astype(np.intp), np.array(each.estimated, bool)
    per_100g = np.frombuffer(b"".join(each.composition)).reshape(-1, len(ALL_NUTRIENTS), 3)[:, : asked.count]
    kept = per_100g * cooking.retention()[kinds, dishes.methods[row_owners]] if asked.any else per_100g
    grams = np.fromiter(chain.from_iterable(each.grams), float).reshape(-1, 3) * row_factors[:, None]
    frying = [row for row, share in shares.items() if share.rule == "frying_oil"]
    row_spans = _spans(grams, _eaten(grams, parts, frying), numbers, kept)
    unreported = (per_100g[:, :, 2] - per_100g[:, :, 1]) * row_spans[:, EATEN, :1] / 100
    masks, spans, line_rows = list(each.allergens), row_spans, firsts.tolist()
    if later:
        for row in reversed(later):
            masks[row - 1] |= masks.pop(row)
        spans, unreported = np.add.reduceat(row_spans, firsts), np.add.reduceat(unreported, firsts)
    weighed = WeighedLines(
        spans,
        owners,
        indexes,
        numbers.weak[firsts],
        estimated[firsts],
        numbers.unknown[firsts],
        kinds[firsts],
        unreported,
    )
    totals = sum_up(weighed, dishes)
    totals |= recipe_allergen_columns(masks, indexes.tolist(), counts, [recipe.traces for recipe in recipes])
    texts = {"food": each.food, "basis": each.basis, "rule": rules}
    columns = _columns(texts, line_rows, spans, asked, owners)
    columns |= allergen_columns(masks) | {"unreported": asked.keys(unreported > 0, owners)}
    if later:
        held, per_line = sorted({*later, *(row - 1 for row in later)}), np.bincount(row_lines)
        of_foods = _columns(texts, held, row_spans[held], asked, row_owners[held])
        columns["foods"] = Repeated((per_line * (per_line > 1)).tolist(), of_foods)
    as_written = row_spans / row_factors[:, None, None]
    judged = Judged(rows, rules, as_written, estimated, numbers, usual, row_owners, line_rows, owners)
    line_verdicts, recipe_verdicts = verdict_columns(judged, recipes, indexes)
    return Weights(recipes, Sparse(places.tolist(), columns | line_verdicts), totals | recipe_verdicts)


def _add_in_recipe(
    recipe: FoodRecipe, lines: list[LineFood], rows: list[LineFood], later: list[int], shares: dict[int, Share]
) -> None:
    """Add the rows of a recipe that has a say in some of its lines."""
    begin = len(rows)
    for line in lines:
        rows.append(in_its_recipe(line, recipe) if line.open else line)
        for food in line.further:
            later.append(len(rows))
            rows.append(in_its_recipe(food, recipe))
    bought = [food.bought for food in rows[begin:] if food.bought]
    for row, food in enumerate(rows[begin:], begin):
        if recipe.is_label:
            shares[row] = ALL
        elif food.open and food.bought and (share := eaten_share(food.bought, bought, recipe)) != food.edible:
            shares[row] = share


def _dishes(recipes: Sequence[FoodRecipe], factors: Sequence[float]) -> Dishes:
    sizes = np.array([(recipe.servings or 0, recipe.pieces or 0, recipe.cooked_grams or 0) for recipe in recipes])
    servings, pieces, cooked_grams = sizes.reshape(-1, 3).T * factors
    return Dishes(
        servings=servings,
        pieces=pieces,
        cooked_grams=cooked_grams,
        weight_known=[recipe.total_grams is not None for recipe in recipes],
        methods=np.array([cooking.method_of(each.title, each.directions, each.language) for each in recipes], np.intp),
        asked=AskedNutrients([recipe.nutrients for recipe in recipes]),
    )


def _columns(
    texts: Mapping[str, Sequence[Any]], rows: list[int], spans: Spans, asked: AskedNutrients, owners: NDArray[np.intp]
) -> Table:
    """The columns that a line and each of its foods have in common. `spans` and `owners` are of these rows alone."""
    columns: Table = {name: list(map(column.__getitem__, rows)) for name, column in texts.items()}
    readable: Sequence[int] = range(len(rows))
    if "none" in columns["basis"]:
        readable = [row for row, basis in enumerate(columns["basis"]) if basis != "none"]
        spans, owners = spans[readable], owners[readable]
    figures = rounded(spans)
    return columns | {
        "grams": Sparse(readable, figures[:, GRAMS]),
        "eaten_grams": Sparse(readable, figures[:, EATEN]),
        "nutrition": Sparse(readable, asked.nutrition(figures[:, KCAL:], owners)),
    }


def _spans(grams: Spans, eaten: Spans, numbers: Factors, per_100g: Spans) -> Spans:
    spans = np.empty((len(grams), KCAL + per_100g.shape[1], 3))
    spans[:, GRAMS] = grams * numbers.bought[:, None]
    spans[:, EATEN] = eaten = eaten * numbers.left[:, None]
    spans[:, KCAL:] = widened(eaten, numbers.spread[:, None])[:, None] * per_100g / 100
    return spans


def _eaten(grams: Spans, parts: Spans, frying: list[int]) -> Spans:
    """The part of each line's grams that is eaten. The doubts of the two add in squares."""
    by_grams, by_part = grams * parts[:, :1], grams[:, :1] * parts
    value = by_part[:, :1]
    eaten: Spans = value + np.hypot(by_grams - value, by_part - value) * ENDS
    eaten[:, 1] = np.maximum(eaten[:, 1], grams[:, 1] * parts[:, 1])
    eaten[:, 2] = np.minimum(eaten[:, 2], grams[:, 2])
    if frying:  # what a food takes up of its frying oil hardly depends on how deep the oil is
        eaten[frying] = by_part[frying]
    return eaten
