"""Rewrites data/usual.csv: each food's usual grams in a line and in a serving, over the given lines of CORPUS."""

import csv
import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from benchmarks.foods.cases import food_lines, records
from kitchenscale.foods import line_food, load_table
from kitchenscale.foods.totals import Z80
from kitchenscale.foods.usual import CATEGORY
from kitchenscale.foods.words import DATA
from kitchenscale.reading import read_servings

_FEWEST_LINES = 25
_LEAST_SPREAD = 0.55  # recipes of one site agree more than those of many


def middle_and_spread(logs: Sequence[float]) -> tuple[str, str]:
    """Summarise logarithms by their first and last tenths, which a few wrong lines cannot move."""
    low, high = np.quantile(logs, (0.1, 0.9))
    return f"{float(f'{math.exp((low + high) / 2):.3g}'):g}", f"{max(_LEAST_SPREAD, (high - low) / 2 / Z80):.2f}"


@click.command(help=__doc__)
@click.argument("corpus", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--every", default=4, show_default=True, help="Read one recipe in so many.")
def main(corpus: Sequence[Path], every: int) -> None:
    table = load_table()
    found: dict[tuple[str, str], tuple[list[str], float] | None] = {}
    lines: dict[str, list[float]] = defaultdict(list)
    servings: dict[str, list[float]] = defaultdict(list)
    for recipe in (each for path in corpus for number, each in enumerate(records(path)) if number % every == 0):
        language = recipe.get("language", "en")
        serves = read_servings(recipe["yield"] or "", language)
        for text in recipe["ingredients"]:
            if (text, language) not in found:
                (line,) = food_lines([text], language)
                bought = line_food(table, line, language).bought if line and line.unit else None
                found[text, language] = (
                    ([bought.food.entry.id, CATEGORY + bought.food.entry.category.name], math.log(bought.grams))
                    if bought
                    else None
                )
            keys, grams = found[text, language] or ([], 0)
            for key in filter(None, keys):
                lines[key].append(grams)
                servings[key] += [grams - math.log(serves)] if serves else []
    with (DATA / "usual.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["id", "grams", "spread", "grams_a_serving", "serving_spread", "lines"])
        for key in sorted(key for key in lines if len(servings[key]) >= _FEWEST_LINES):
            writer.writerow([key, *middle_and_spread(lines[key]), *middle_and_spread(servings[key]), len(lines[key])])


if __name__ == "__main__":
    main()
