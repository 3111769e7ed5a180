"""Gives the lines and the recipes of a chunk their verdicts: `sure`, its probability, and the doubts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kitchenscale.columns import Repeated, Sparse, Table
from kitchenscale.foods.allergen_columns import repeated
from kitchenscale.foods.doubts import USUAL_THRESHOLD, judge, reasons
from kitchenscale.foods.line_foods import Factors, LineFood
from kitchenscale.foods.recipes import FoodRecipe
from kitchenscale.foods.totals import EATEN, GRAMS, KCAL, Spans
from kitchenscale.foods.usual import Usual
from kitchenscale.foods.words import vocabulary_of
from kitchenscale.nutrients import PLACES
from kitchenscale_client.foods import Food

_MOST_KCAL, _MOST_SODIUM_MG, _MOST_GRAMS, _LEAST_GRAMS = 2500, 5000, 2500, 1  # in a serving that anyone eats
_SODIUM = KCAL + PLACES["sodium_mg"]
_MOST_OTHERS = 4
_LINES_OF_DOUBT = 3  # a sure recipe holds no more doubt in all than so many lines that are barely sure
_OF_A_RECIPE_TOO = ("unknown_food", "unreadable_amount", "unknown_servings")


class Judged(NamedTuple):
    """The foods of a chunk's lines. All but the last two fields have a row for each food."""

    foods: Sequence[LineFood]
    rules: Sequence[str]
    spans: Spans  # grams, eaten grams and nutrients, at the size in which the recipe is written
    estimated: NDArray[np.bool]
    numbers: Factors
    usual: Usual
    row_owners: NDArray[np.intp]
    firsts: Sequence[int]  # each line's first row
    owners: NDArray[np.intp]  # each line's recipe


def verdict_columns(judged: Judged, recipes: Sequence[FoodRecipe], indexes: NDArray[np.intp]) -> tuple[Table, Table]:
    """Give the columns of the lines, whose `indexes` are within their recipes, and those of the recipes."""
    foods, rules, spans, estimated, numbers, usual, row_owners, firsts, owners = judged
    starts, count = [*firsts, len(foods)], len(recipes)
    servings = np.array([recipe.servings or 0 for recipe in recipes], float)
    eaten, kcal, sodium = (
        np.bincount(row_owners, spans[:, each, 0], count).astype(float) for each in (EATEN, KCAL, _SODIUM)
    )
    grams, energy = spans[:, GRAMS, 0], spans[:, KCAL]
    of_choice = np.where(numbers.choice < 0, energy[:, 0], numbers.choice * spans[:, EATEN, 0])
    rows = judge(numbers.log_odds, energy, of_choice, grams, usual, servings[row_owners], estimated, kcal[row_owners])
    probability, wide, unusual, choice = rows
    ruled_out = numbers.ruled_out
    if "to_serve" in rules:  # a line that says so itself is no part of the dish, so its figure of 0 is not in doubt
        left_out = [row for row, rule in enumerate(rules) if rule == "to_serve" and _says_to_serve(foods[row])]
        probability[left_out] = np.isfinite(numbers.log_odds[left_out])
    if len(foods) > len(firsts):
        probability = np.multiply.reduceat(probability, firsts)
        ruled_out, wide, unusual, choice = np.maximum.reduceat(
            np.array([ruled_out, wide, unusual, choice]), firsts, axis=1
        )
    thresholds = np.array([USUAL_THRESHOLD if each.sure_from is None else each.sure_from for each in recipes])
    probability = _shown(probability)
    sure = (probability >= thresholds[owners]) & (ruled_out == 0)

    unsure = (~sure).nonzero()[0]
    doubts: list[list[str]] = []
    others: list[list[Food]] = []
    grave: list[list[str]] = [[] for _ in recipes]
    signs = (each[unsure].tolist() for each in (owners, unusual > 0, choice > 0, wide > (1 - probability) / 2))
    for line, owner, is_unusual, has_choice, is_wide in zip(unsure.tolist(), *signs, strict=True):
        own = foods[starts[line] : starts[line + 1]]
        doubts.append(
            reasons([food.risk for food in own], is_unusual, has_choice, is_wide, own[0].estimated, rules[starts[line]])
        )
        others.append(_other_foods(own[0], recipes[owner].language))
        grave[owner] += [doubt for doubt in doubts[-1] if doubt in _OF_A_RECIPE_TOO and doubt not in grave[owner]]
    lines: Table = {"sure": sure, "probability": probability}
    lines["doubts"], lines["other_foods"] = (Sparse(unsure.tolist(), repeated(each)) for each in (doubts, others))

    together = np.ones(count)
    np.multiply.at(together, owners, probability)
    together = _shown(together)
    too_much = (kcal > _MOST_KCAL * servings) | (sodium > _MOST_SODIUM_MG * servings) | (eaten > _MOST_GRAMS * servings)
    absurd = (servings > 0) & (too_much | (eaten < _LEAST_GRAMS * servings))
    unsure_counts = np.bincount(owners[unsure], minlength=count)
    all_sure = (together >= thresholds**_LINES_OF_DOUBT) & (unsure_counts == 0) & ~absurd
    for number in (~all_sure).nonzero()[0].tolist():
        grave[number] += ["absurd_serving"] * bool(absurd[number]) + ["unsure_lines"] * bool(unsure_counts[number])
        grave[number] = grave[number] or ["many_small_doubts"]
    unsure_lines = Repeated(unsure_counts.tolist(), indexes[unsure])
    return lines, {"sure": all_sure, "probability": together, "doubts": repeated(grave), "unsure_lines": unsure_lines}


def _says_to_serve(food: LineFood) -> bool:
    return "serving" in food.found.mention.words or bool(food.bought and food.bought.line.heading)


def _shown(probability: NDArray[np.float64]) -> NDArray[np.float64]:
    """Round down to four places, so that nothing is shown as certain and a verdict agrees with the figure shown."""
    return np.minimum(np.floor(probability * 1e4), 9999) / 1e4


def _other_foods(food: LineFood, language: str) -> list[Food]:
    found, words = food.found, vocabulary_of(language)
    entries = dict.fromkeys((*([found.rival.entry] if found.rival else []), *found.also))
    return [words.food_of(entry) for entry in entries][:_MOST_OTHERS]
