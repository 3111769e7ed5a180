"""Rewrites data/usda.csv: the nutrients of the USDA entries that data/foods.csv names.

USDA is JSON Lines: each food's `id`, `description`, `category` and `per100g`.
"""

import csv
from pathlib import Path
from statistics import median
from typing import Any

import click

from benchmarks.foods.cases import records
from kitchenscale.foods.entries import NUTRIENTS
from kitchenscale.foods.words import DATA

_PART_OF = {"saturated_fat": "fat", "sugars": "carbohydrate", "fibre": "carbohydrate"}


def typical(nutrient: str, food: dict[str, Any], foods: list[dict[str, Any]]) -> float:
    """For a figure that USDA does not report: the median in the food's category, as a share of the fat or so on."""
    peers = [each["per100g"] for each in foods if each["category"] == food["category"]]
    peers = [each for each in peers if each[nutrient] is not None]
    if nutrient not in _PART_OF:
        return float(median(each[nutrient] for each in peers))
    whole = _PART_OF[nutrient]
    shares = [each[nutrient] / each[whole] for each in peers if each[whole]]
    return round(float(median(shares) * food["per100g"][whole]), 2) if shares else 0.0


@click.command(help=__doc__)
@click.argument("usda", type=click.Path(exists=True, path_type=Path))
def main(usda: Path) -> None:
    foods = list(records(usda))
    by_id = {food["id"]: food for food in foods}
    with (DATA / "foods.csv").open(encoding="utf-8", newline="") as table:
        wanted = sorted({row["usda_id"] for row in csv.DictReader(table)} - {""})
    if missing := [usda_id for usda_id in wanted if usda_id not in by_id]:
        raise click.ClickException(f"{usda} lacks {', '.join(missing)}")
    with (DATA / "usda.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["usda_id", "description", *NUTRIENTS, "not_reported"])
        for food in map(by_id.__getitem__, wanted):
            absent = [name for name in NUTRIENTS if food["per100g"][name] is None]
            figures = food["per100g"] | {name: typical(name, food, foods) for name in absent}
            writer.writerow([food["id"], food["description"], *(figures[name] for name in NUTRIENTS), " ".join(absent)])


if __name__ == "__main__":
    main()
