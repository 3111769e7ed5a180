"""Figures per serving against publishers' own, by site: the median error, the bias, and how often the interval holds.

CASES is JSON Lines: recipes with `site`, `title`, `servings`, `ingredients`, and the nutrients of a serving.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median
from typing import Any

import click
import numpy as np

from benchmarks.foods.cases import records
from kitchenscale import Engine
from kitchenscale.foods.totals import DISH_SPREAD, LINES_OF_A_DISH, Z80
from kitchenscale.nutrients import NUTRIENTS
from kitchenscale.reading import read_line
from kitchenscale_client import Recipe
from kitchenscale_client.results import Result


def without_amounts(recipe: Recipe) -> Recipe:
    return replace(recipe, ingredients=[read_line(str(line)).name or line for line in recipe.ingredients])


def likeliest_dish_spread(cases: list[dict[str, Any]], results: list[Result]) -> float:
    """Find the DISH_SPREAD under which the publisher's energies are likeliest."""
    rows = []
    for case, result in zip(cases, results, strict=True):
        if (
            result.weight
            and result.weight.per_serving
            and (kcal := result.weight.per_serving.kcal).value * case["kcal"]
        ):
            weights = [line.weight for line in result.ingredients if line.weight]
            lines = sum(bool(weight.nutrition and weight.nutrition.kcal.value) for weight in weights)
            rows.append((case["kcal"] / kcal.value, (kcal.high - kcal.low) / 2 / kcal.value / Z80, lines))
    ratios, spreads, counts = np.array(rows).T
    shares, tried = np.interp(counts, (1, LINES_OF_A_DISH), (0, 1)), np.arange(0, 0.3, 0.005)
    variances = spreads**2 + (tried[:, None] ** 2 - DISH_SPREAD**2) * shares**2
    return float(tried[(np.log(ratios) ** 2 / variances + np.log(variances)).sum(axis=1).argmin()])


@click.command(help=__doc__)
@click.argument("cases", type=click.Path(exists=True, path_type=Path))
@click.option("--most", default=500, help="Recipes of each site.")
@click.option("--bare", is_flag=True, help="Remove every amount first.")
def main(cases: Path, most: int, bare: bool) -> None:
    by_site: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for case in records(cases):
        by_site[case["site"]].append(case)
    with Engine() as engine:
        for site, all_of_site in by_site.items():
            chosen = all_of_site[:most]
            recipes = [Recipe(title=c["title"], servings=c["servings"], ingredients=c["ingredients"]) for c in chosen]
            results = [engine.weigh_recipe(without_amounts(recipe) if bare else recipe) for recipe in recipes]
            click.echo(f"{site:16} likeliest spread of a dish {likeliest_dish_spread(chosen, results):.3f}")
            servings = [result.weight and result.weight.per_serving for result in results]
            for name in NUTRIENTS:
                both = zip(chosen, servings, strict=True)
                pairs = [(case[name], getattr(got, name)) for case, got in both if got and (case.get(name) or 0) >= 1]
                if pairs:
                    click.echo(
                        f"{site:16} {name:13} n {len(pairs):4}"
                        f"  error {median(abs(got.value / want - 1) for want, got in pairs):.3f}"
                        f"  bias {median(got.value / want for want, got in pairs):.2f}"
                        f"  cover80 {fmean(got.low <= want <= got.high for want, got in pairs):.2f}"
                    )


if __name__ == "__main__":
    main()
