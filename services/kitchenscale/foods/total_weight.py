"""Fits a recipe's estimates to a known total weight."""

import math
from collections.abc import Mapping

from kitchenscale.errors import InvalidInput
from kitchenscale.foods.recipes import FoodLine, FoodRecipe
from kitchenscale.foods.table import FoodTable
from kitchenscale.foods.weighing import weigh
from kitchenscale.measures.units import COUNT

_ROUNDS = 20  # weighings at most; rules such as that for frying oil make the total not quite linear
_NEAR_ENOUGH = 0.001
_MOST_STRETCH = 30.0  # as a logarithm


def fit_total(table: FoodTable, recipe: FoodRecipe, grams: float) -> FoodRecipe:
    """The recipe with its estimates changed so that what is eaten weighs `grams`, before cooking.

    Counts stay whole, or halves below two, wherever another estimate can make up the difference.
    """
    if not (math.isfinite(grams) and grams > 0):
        raise InvalidInput("the total weight must be above 0")
    estimates = {index for index, line in enumerate(recipe.lines) if line and line.estimated}
    fitted = _fit(table, recipe._replace(total_grams=grams), grams, estimates)
    counts = {index: line for index, line in enumerate(fitted.lines) if line and line.estimated and line.type == COUNT}
    if not counts:
        return fitted
    rounded = _scaled(fitted, {index: _to_whole(line) for index, line in counts.items()})
    try:
        whole = _fit(table, rounded, grams, estimates - set(counts))
    except InvalidInput:
        return fitted
    return whole if _distorts_little(fitted, whole) else fitted


def _fit(table: FoodTable, recipe: FoodRecipe, grams: float, free: set[int]) -> FoodRecipe:
    for _ in range(_ROUNDS):
        lines = enumerate(weigh(table, recipe).lines)
        eaten = {index: line.eaten_grams.value for index, line in lines if line and line.eaten_grams}
        moving = {index: eaten[index] for index in free if eaten.get(index)}
        fixed = sum(eaten.values()) - sum(moving.values())
        if abs(sum(eaten.values()) / grams - 1) < _NEAR_ENOUGH:
            return recipe
        if not moving:
            raise InvalidInput(f"no amount is left to estimate, and the lines weigh {fixed:.0f} g, not {grams:g} g")
        if fixed >= grams:
            raise InvalidInput(f"the given amounts already weigh {fixed:.0f} g, which leaves none of {grams:g} g")
        recipe = _scaled(recipe, _factors(moving, grams - fixed, fixed / grams, free))
    raise InvalidInput(f"the estimates do not settle at {grams:g} g: give the amount of any oil or salt")


def _factors(moving: Mapping[int, float], wanted: float, fixed_share: float, free: set[int]) -> dict[int, float]:
    """With nothing given, the whole dish changes size. The more is given, the more the heavy estimates take the change.

    So a pound of pasta that must make two kilos gets more sauce, and only a little more salt.
    """
    heaviest = max(moving.values())
    give = {index: 1 - fixed_share * (1 - moving.get(index, 0) / heaviest) for index in free}
    least, most = -_MOST_STRETCH, _MOST_STRETCH
    for _ in range(40):
        stretch = (least + most) / 2
        if sum(weight * math.exp(stretch * give[index]) for index, weight in moving.items()) < wanted:
            least = stretch
        else:
            most = stretch
    return {index: math.exp(least * each) for index, each in give.items()}


def _to_whole(line: FoodLine) -> float:
    amount = line.amount or 1
    return (round(amount) if amount >= 2 else max(0.5, round(2 * amount) / 2)) / amount


def _distorts_little(exact: FoodRecipe, whole: FoodRecipe) -> bool:
    """Whether whole counts left every amount within half or double of its exact fit."""
    pairs = zip(exact.lines, whole.lines, strict=True)
    return all(0.5 <= new.amount / old.amount <= 2 for old, new in pairs if old and new and old.amount and new.amount)


def _scaled(recipe: FoodRecipe, factors: Mapping[int, float]) -> FoodRecipe:
    lines = [
        line.times(factors[index]) if line and index in factors else line for index, line in enumerate(recipe.lines)
    ]
    return recipe._replace(lines=lines)
