"""Blends the estimates of a short list with the ratios of the corpus's most similar recipes."""

import numpy as np

from kitchenscale import metrics
from kitchenscale.foods import FoodLine, FoodTable
from kitchenscale.foods.entries import FoodEntry
from kitchenscale.foods.grams import Rate, rate_of_line
from kitchenscale.foods.identifying import identify_by
from kitchenscale.measures.units import COUNT
from kitchenscale.orchestrator.chunk import CLOSELY, Chunk, ReadRecipe
from kitchenscale.orchestrator.constraints import predicted_lines
from kitchenscale.proportions.neighbours import (
    ENOUGH_GRAMS,
    FEW_FOODS,
    LEAST_KNOWN_SHARE,
    MOST_KNOWN,
    MOST_LINES,
    load_neighbours,
)
from kitchenscale.reading import read_parts

_BLENDED = metrics.PROPORTIONS.labels("ratios")
_HEADINGS = 3  # allowed for, beside MOST_LINES
_ROUGH_PIECE = 0.45  # the spread of its weight, from which it fixes no ratio: a handful or a cabbage, unlike an egg


def needs_ratios(recipe: ReadRecipe) -> bool:
    """Tell whether a recipe is a short list with a few known amounts. Nearly all are not, and cost nothing more."""
    if (
        not 0 < len(recipe.lines) - len(recipe.missing) <= MOST_KNOWN + _HEADINGS
        or len(recipe.lines) > MOST_LINES + _HEADINGS
    ):
        return False
    known = sum([bool(line.query_line.unit) for line in recipe.lines])
    wanted = any(not recipe.lines[index].discretionary for index in recipe.missing)
    return wanted and 0 < known <= min(MOST_KNOWN, MOST_LINES - len(recipe.missing))


def blend_ratios(chunk: Chunk, number: int, table: FoodTable) -> None:
    """Change one recipe's rows of the predictions. The lines of one food count as one, and move together."""
    recipe, predictions = chunk.recipes[number], chunk.predictions
    lines, rows = predicted_lines(chunk, number)
    given = {index: line for index, line in enumerate(lines) if line and recipe.lines[index].query_line.unit}
    found = _foods_and_rates(table, given, recipe.language)
    if not any(given[index].type != COUNT or rate.spread < _ROUGH_PIECE for index, (_, rate) in found.items()):
        return
    others = {index: line for index, line in enumerate(lines) if line and index not in given}
    found |= _foods_and_rates(table, others, recipe.language)
    foods: dict[str, FoodEntry] = {}
    known: dict[str, float] = {}
    asked: dict[str, dict[int, float]] = {}  # the grams in each ml, g or piece, by the predictions' row
    for index, line in (given | others).items():
        food, rate = found[index]
        foods[key := food.id or line.name] = food
        if index in rows:
            asked.setdefault(key, {})[rows[index]] = rate.grams
        elif food.id and line.amount and index in given:
            known[key] = known.get(key, 0) + line.amount * rate.grams
    asked = {key: own for key, own in asked.items() if key not in known}
    if not (predictions and known and asked):
        return
    order = [*known, *asked, *(key for key in foods if key not in known and key not in asked)]
    estimates = np.array([list(own.values()) @ predictions.quantiles[list(own)] for own in asked.values()])
    grams = np.array([known.get(key, 0) for key in order], np.float32)
    is_formula = len(order) <= FEW_FOODS and grams.sum() >= ENOUGH_GRAMS
    if not is_formula and grams.sum() < LEAST_KNOWN_SHARE * (grams.sum() + estimates[:, 1].sum()):
        return
    _BLENDED.inc()
    blended = load_neighbours().blend(recipe.title, [foods[key] for key in order], grams, estimates)
    for own, factors in zip(asked.values(), blended / estimates, strict=True):
        moved = predictions.quantiles[list(own)] * factors
        predictions.quantiles[list(own)] = np.sort(moved)
        predictions.likeliest[list(own)] *= factors[1]
        if factors[1] != 1:
            predictions.rounding[list(own)] = CLOSELY


def _foods_and_rates(table: FoodTable, lines: dict[int, FoodLine], language: str) -> dict[int, tuple[FoodEntry, Rate]]:
    found = {}
    names = table.look_up([line.name for line in lines.values()], language)
    for (index, line), (mention, _) in zip(lines.items(), names, strict=True):
        food = identify_by(table, line, mention, line.parts or read_parts(line.line, language))
        found[index] = food.entry, rate_of_line(food, line, language)
    return found
