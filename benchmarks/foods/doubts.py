"""Rewrites labels/doubts.csv: how the matcher sees each line whose energy is labelled, and whether it is far off.

The lines are those of labels/hard_lines.csv, and those of CORPUS that labels/corpus_lines.csv points to. The latter
were drawn with doubtful lines over-represented, and each says how many lines it stands for.

Run this on fresh labels before mending the faults that they show. Afterwards, they make the matcher look better than it
is on lines that nobody has seen.
"""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

from benchmarks.foods.cases import food_lines, records
from benchmarks.foods.train import LABELS, labelled
from kitchenscale.foods import FoodRecipe, FoodTable, line_food, load_table, weigh_all
from kitchenscale.foods.doubts import FIGURES, figure_features, interval_risk, text_features
from kitchenscale.foods.entries import is_far_off
from kitchenscale.foods.line_foods import in_its_recipe
from kitchenscale.reading import read_servings

_HARD_LINE_STANDS_FOR = 12  # lines of the corpus; other sites have more odd lines than it has


def described(table: FoodTable, recipe: dict[str, Any], index: int, kcal: float) -> list[Any]:
    """Give whether a line is far off, its features and its figures; or nothing, if no threshold would make it sure."""
    language = recipe.get("language", "en")
    lines = [line if line and line.unit else None for line in food_lines(recipe["ingredients"], language)]
    servings = read_servings(recipe.get("yield") or "", language)
    whole = FoodRecipe(lines, recipe.get("title", ""), servings, language)
    foods = [line and line_food(table, line, language) for line in lines]
    first, weight = foods[index], weigh_all([whole], [foods], [1]).as_records()[0].lines[index]
    food = first and in_its_recipe(first, whole)
    if not (food and food.bought and weight and weight.nutrition and weight.grams) or food.risk.ruled_out:
        return []
    energy = weight.nutrition.kcal
    spans, grams = np.array([[energy.value, energy.low, energy.high]]), np.array([weight.grams.value])
    figures = figure_features(spans, grams, food.usual, np.array([servings or 0.0]), interval_risk(spans))
    far_off = is_far_off(kcal, energy.value)
    line = food.bought.line
    features = text_features(food.found, line.type, line.shared, food.bought.rate, language)
    return [int(far_off), ";".join(sorted(features)), *(f"{figure:.2f}" for figure in figures[:, 0])]


def examples(corpus: Sequence[Path]) -> Iterator[tuple[str, str | int, dict[str, Any], int, float]]:
    """Give each labelled line's source, weight, recipe, index and energy."""
    rows = labelled("corpus_lines.csv")
    wanted = {row["recipe"] for row in rows}
    recipes = {each["id"]: each for path in corpus for each in records(path) if each["id"] in wanted}
    for row in rows:
        yield "corpus", row["stands_for"], recipes[row["recipe"]], int(row["line"]), float(row["kcal"])
    for row in labelled("hard_lines.csv"):
        recipe = {"ingredients": [row["line"]], "language": row["language"]}
        yield "hard", _HARD_LINE_STANDS_FOR, recipe, 0, float(row["kcal"])


@click.command(help=__doc__)
@click.argument("corpus", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(corpus: Sequence[Path]) -> None:
    table = load_table()
    with (LABELS / "doubts.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["source", "stands_for", "far_off", "features", *FIGURES])
        for source, stands_for, recipe, index, kcal in examples(corpus):
            if cells := described(table, recipe, index, kcal):
                writer.writerow([source, stands_for, *cells])


if __name__ == "__main__":
    main()
