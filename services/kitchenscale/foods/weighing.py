"""Weighs a recipe: each line's food, its grams as bought and as eaten, and the nutrition."""

import math

from kitchenscale.foods.eaten import Bought, Share, eaten_shares
from kitchenscale.foods.entries import PLAIN
from kitchenscale.foods.grams import rate_of
from kitchenscale.foods.identifying import Identified, identify
from kitchenscale.foods.recipes import FoodLine, FoodRecipe, WeighedRecipe
from kitchenscale.foods.rendering import rendered
from kitchenscale.foods.table import FoodTable
from kitchenscale.foods.totals import Z80, Span, Weighed, sum_up
from kitchenscale.measures.units import COUNT
from kitchenscale_client.foods import Food, LineWeight

_MATCH_SPREAD = {"spelling": 0.3, "similar": 0.25, "category": 0.4, "unknown": 0.9}  # of the nutrients


def weigh(table: FoodTable, recipe: FoodRecipe, factor: float = 1.0) -> WeighedRecipe:
    """Weighs the recipe as if made `factor` times over. Raises InvalidInput for a pinned food that is unknown."""
    answers: list[LineWeight | None] = [None] * len(recipe.lines)
    bought: dict[int, Bought] = {}
    unreadable = []
    for index, line in enumerate(recipe.lines):
        if line is None:
            continue
        food = identify(table, line, recipe.language)
        if line.type and line.amount:
            rate = rate_of(food, line.type)
            bought[index] = Bought(line, food, rate, line.amount * rate.grams)
        else:
            answers[index] = LineWeight(_food(food), None, None, "none", "all", None)
            unreadable.append(index)
    shares = eaten_shares(recipe, list(bought.values()))
    weighed = [_weighed(table, index, each, share) for (index, each), share in zip(bought.items(), shares, strict=True)]
    figures, total = sum_up(weighed, unreadable, recipe.servings, factor)
    for each, (grams, eaten, nutrition) in zip(weighed, figures, strict=True):
        _, food, rate, _ = bought[each.place]
        answers[each.place] = LineWeight(_food(food), grams, eaten, rate.basis, each.rule, nutrition)
    return WeighedRecipe(recipe, answers, total)


def _food(food: Identified) -> Food:
    return Food(food.entry.id, food.entry.name, food.entry.usda_id, food.match)


def _weighed(table: FoodTable, index: int, bought: Bought, share: Share) -> Weighed:
    line, food, entry = bought.line, bought.food, bought.food.entry
    grams = _span(line, bought.grams, bought.rate.spread)
    if share.rule == "frying_oil":  # it depends on the food, and hardly on how deep the oil is
        eaten = Span(grams.value * share.value, grams.value * share.low, grams.value * share.high)
    else:
        eaten = _part(grams, share)
    rule, per_100g = share.rule, entry.per_100g
    if left := rendered(entry):
        eaten, per_100g = Span(*(end * left.share for end in eaten)), left.per_100g
        rule = "fat_poured_off" if rule == "all" else rule
    if line.type == COUNT and bought.rate.portion == PLAIN and _is_part_of_fruit(table, food):
        whole = table.entries[entry.forms["bought"]].pieces[PLAIN] / entry.pieces[PLAIN]
        grams = Span(*(end * whole for end in grams))
        rule = "juice_or_zest" if rule == "all" else rule
    spread = math.hypot(entry.category.nutrient_spread, _MATCH_SPREAD.get(food.match, 0))
    return Weighed(index, grams, eaten, rule, per_100g, spread, line.estimated, food.match)


def _is_part_of_fruit(table: FoodTable, food: Identified) -> bool:
    """Whether "the juice of 2 lemons" is bought as two whole lemons."""
    return "bought" in food.entry.forms and table.entries[food.entry.forms["bought"]].category.name == "fruit"


def _span(line: FoodLine, grams: float, spread: float) -> Span:
    """The doubt about the amount and that about its weight are independent, so their logarithms add in squares."""
    below = above = Z80 * spread
    if line.amount and line.low and line.high:
        below = math.hypot(below, math.log(max(1.0, line.amount / line.low)))
        above = math.hypot(above, math.log(max(1.0, line.high / line.amount)))
    return Span(grams, grams * math.exp(-below), grams * math.exp(above))


def _part(grams: Span, share: Share) -> Span:
    if share.low == 1:
        return grams
    value = grams.value * share.value
    below = math.hypot(value - grams.low * share.value, value - grams.value * share.low)
    above = math.hypot(grams.high * share.value - value, grams.value * share.high - value)
    return Span(value, max(value - below, grams.low * share.low), min(value + above, grams.high))
