"""The CPU time that weighing adds: to start-up, and to each recipe.

CORPUS is JSON Lines: recipes with `ingredients`. Each is weighed once, in order, so names are remembered only as
they recur. A line with no amount is given one, in place of the model's.
"""

import time
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

import click

from benchmarks.foods.cases import food_lines, records
from kitchenscale.foods import FoodLine, FoodRecipe, load_table, weigh
from kitchenscale.reading import read_parts

_BATCH = 64


def with_amount(line: FoodLine | None) -> FoodLine | None:
    if line is None or line.unit:
        return line
    return line._replace(unit="tablespoon", amount=15, low=5, high=45, estimated=True)


def as_answered(case: dict[str, Any]) -> FoodRecipe:
    """Every answer has its lines' parts, weighed or not, so the reader remembers them by now."""
    for text in case["ingredients"]:
        read_parts(text, "en", "us")
    return FoodRecipe([with_amount(line) for line in food_lines(case["ingredients"])], case["title"], 4)


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--recipes", default=3000, help="How many to weigh.")
def main(corpus: Path, recipes: int) -> None:
    started = time.process_time()
    table = load_table()
    click.echo(f"loading the table: {time.process_time() - started:.3f} s")
    cases = islice(records(corpus), recipes)
    spent, sizes = 0.0, []
    while batch := [as_answered(case) for case in islice(cases, _BATCH)]:
        started = time.process_time()
        for recipe in batch:
            weigh(table, recipe)
        spent += time.process_time() - started
        sizes += [len(recipe.lines) for recipe in batch]
    click.echo(f"weighing: {1000 * spent / len(sizes):.3f} ms a recipe of {fmean(sizes):.1f} lines")


if __name__ == "__main__":
    main()
