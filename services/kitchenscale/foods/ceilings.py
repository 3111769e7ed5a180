"""Holds a recipe's potent foods against their ceilings."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from kitchenscale.foods.eaten import SALTS, Bought, eaten_share
from kitchenscale.foods.entries import FoodEntry
from kitchenscale.foods.hazards import signs_in
from kitchenscale.foods.line_foods import LineFood, in_its_recipe
from kitchenscale.foods.recipes import FoodRecipe
from kitchenscale.foods.totals import Z80
from kitchenscale.nutrients import read_rows

SERVING, KG, KG_OF_MEAT = "serving", "kg", "kg of meat"
_MEATS = ("meat", "cured meat", "fish", "shellfish")
_MEAT_FATS = ("lard", "suet", "dripping")
_SEASONINGS = ("spice", "baking")
_STRONGER_IN_SWEETS = ("baking-soda", "citric-acid")  # other additives, such as gums, are no stronger in a condiment
_BRINE_WEIGHT = 3  # meat takes up so little of a brine that its water counts this many times
_GRAMS_A_SERVING = 250  # where the recipe does not say how many it serves
_MIXTURE = 0.2  # of the other lines' weight: with this much seasoning among them, the recipe is a spice mix
_CONDIMENT = 4  # a sauce or a rub may be this many times as strong as a dish,
_NO_SERVINGS = 2  # and so may what names no servings, as it may be eaten in small portions
_PICKLE = 4  # times as salty as a dish
_NEAR = 0.4  # of any one limit
_AT_ANY_PORTION = 2  # times the limit for a kg, from which no portion is small enough
_UNEATABLE = 3  # times the ceiling, from which a food that only spoils a dish counts as harmful


class Dose(NamedTuple):
    """How much of one potent food a recipe holds, in grams, over all its lines that have an amount."""

    entry: FoodEntry
    lines: list[int]
    grams: dict[str, float]  # for a SERVING, a KG and a KG_OF_MEAT; a basis that cannot be told is absent
    leeway: float  # what its ceiling is multiplied by in this recipe
    certain: float  # the share of those grams that is there even if the spoons were scant


class Excess(NamedTuple):
    """A dose that is over its ceiling, or near it."""

    dose: Dose
    per: str
    max_grams: float
    times: float  # the dose over that ceiling
    harmful: bool


def excesses(recipe: FoodRecipe, foods: Sequence[LineFood | None]) -> Iterator[Excess]:
    """Find the potent foods that are over their ceilings, or near them.

    A food that harms is over if it passes any of its limits. One that only spoils a dish must pass all that apply,
    since a strong dish is served in small portions, and stated servings are often wrong. Twice its
    limit for a kg is enough alone.
    """
    for dose in doses(recipe, foods):
        entry = dose.entry
        limits = {
            SERVING: entry.max_grams_per_serving,
            KG: entry.max_grams_per_kg,
            KG_OF_MEAT: entry.max_grams_per_kg_of_meat,
        }
        limits = {per: limit * dose.leeway for per, limit in limits.items() if limit and per in dose.grams}
        if limits:
            times = {per: dose.grams[per] * dose.certain / limit for per, limit in limits.items()}
            per = (max if entry.harms else min)(times, key=times.__getitem__)
            harmful = times[per] > (1 if entry.harms else _UNEATABLE)
            if times[per] <= 1 and times.get(KG, 0) > _AT_ANY_PORTION:
                per = KG
            if max(times.values()) > _NEAR:
                yield Excess(dose, per, limits[per], times[per], harmful)


def doses(recipe: FoodRecipe, foods: Sequence[LineFood | None], every: bool = False) -> Iterator[Dose]:
    """Add up each potent food of a recipe, or `every` food. Of one that only spoils a dish, what is eaten counts."""
    held = [
        (index, bought)
        for index, line in enumerate(foods)
        for food in ((line, *line.further) if line else ())
        if (bought := in_its_recipe(food, recipe).bought) and bought.food.entry.category.name != "equipment"
    ]
    by_food: dict[FoodEntry, list[tuple[int, Bought]]] = defaultdict(list)
    for index, bought in held:
        if (every or bought.food.entry.is_potent) and not bought.line.estimated:
            by_food[bought.food.entry].append((index, bought))
    if not by_food:
        return
    lines, signs = [bought for _, bought in held], signs_in(recipe.title)
    total = sum(each.grams for each in lines)
    for entry, own in by_food.items():
        parts = {index: _most_grams(each) for index, each in own}
        servings, leeway = recipe.servings, 1.0
        if entry.harms:
            servings = servings or recipe.pieces or max(total / _GRAMS_A_SERVING, 1)
        elif entry.id in SALTS and (said := _said_of_salt(own, signs)):
            leeway = math.inf if "salted" in said else _PICKLE
        else:
            parts = {index: parts[index] * eaten_share(each, lines, recipe).value for index, each in own}
            leeway = _leeway(entry, lines, signs) * (1 if servings else _NO_SERVINGS)
        if grams := sum(parts.values()):
            sizes = {SERVING: servings, KG: total / 1000, KG_OF_MEAT: _cured_grams(lines, total) / 1000}
            certain = math.exp(-Z80 * min(each.rate.spread for _, each in own))
            largest = [index for index, part in parts.items() if part >= max(parts.values()) / 2]
            yield Dose(entry, largest, {per: grams / size for per, size in sizes.items() if size}, leeway, certain)


def _most_grams(bought: Bought) -> float:
    """A range such as "1 to 3 teaspoons" counts at its top."""
    line = bought.line
    return bought.grams * max(line.high / line.amount, 1) if line.high and line.amount else bought.grams


def _said_of_salt(own: list[tuple[int, Bought]], of_title: set[str]) -> set[str]:
    of_lines = (signs_in(f"{each.line.heading}, {each.line.line}") for _, each in own)
    return of_title.union(*of_lines) - {"condiment"}


@cache
def _common() -> frozenset[str]:
    return frozenset(row["id"] for row in read_rows("usual_ceilings.csv")).union(SALTS)


def is_rare_and_potent(entry: FoodEntry) -> bool:
    """Say whether a food has a ceiling, and too few published recipes for a model to know its amounts."""
    return entry.is_potent and entry.id not in _common()


def _leeway(entry: FoodEntry, lines: list[Bought], signs: set[str]) -> float:
    others = [each for each in lines if each.food.entry is not entry]
    seasoning = sum(each.grams for each in others if each.food.entry.category.name in _SEASONINGS)
    if seasoning > _MIXTURE * sum(each.grams for each in others):
        return math.inf
    is_dish = any(each.food.entry.category.name in (*_MEATS, "pasta", "grain", "egg") for each in others)
    is_additive = entry.category.name == "baking" and entry.id not in _STRONGER_IN_SWEETS
    return _CONDIMENT if "condiment" in signs and not (is_dish or is_additive) else 1


def _cured_grams(lines: list[Bought], total: float) -> float:
    """The weight over which a cure is spread. With no meat to be found, it is the whole recipe's."""
    kinds = [("meat" if each.food.entry.id in _MEAT_FATS else each.food.entry.category.name, each) for each in lines]
    meat = sum(each.grams for kind, each in kinds if kind in _MEATS)
    water = sum(each.grams for kind, each in kinds if kind == "water")
    return (meat or total - water) + water * (_BRINE_WEIGHT if water > meat / 2 else 1)
