"""Lines drawn at random from a corpus, each with its food and USDA's description, for judging whether they fit.

CORPUS is JSON Lines: English recipes with `ingredients`.
"""

import csv
from pathlib import Path
from random import Random

import click

from benchmarks.foods.cases import food_lines, records
from kitchenscale.foods import load_table
from kitchenscale.foods.identifying import identify
from kitchenscale.foods.words import DATA


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--lines", default=300, help="How many to draw.")
@click.option("--seed", default=0, help="Of the draw.")
def main(corpus: Path, lines: int, seed: int) -> None:
    table = load_table()
    with (DATA / "usda.csv").open(encoding="utf-8", newline="") as file:
        descriptions = {row["usda_id"]: row["description"] for row in csv.DictReader(file)}
    every = [line for recipe in records(corpus) for line in food_lines(recipe["ingredients"]) if line]
    for number, line in enumerate(Random(seed).sample(every, lines), 1):
        food = identify(table, line, "en")
        described = descriptions.get(food.entry.usda_id, "")
        click.echo(f"{number}\t{line.line}\t{food.entry.id}\t{food.match}\t{described}")


if __name__ == "__main__":
    main()
