"""How often the check catches each kind of slip, and how often it flags a recipe that has none.

CORPUS is a file of recipes that the bundle was not trained on. One amount of each is spoilt in each way that it can be.
"""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import click

from kitchenscale import Engine
from kitchenscale.measures.converter import US, for_cook, system_of
from kitchenscale.measures.units import UNITS
from kitchenscale_client import Ingredient, Options, Recipe, Result
from kitchenscale_export.data.examples import Example, ExampleLine, read_examples

_WITHOUT_A_SLASH = {0.5: 12, 0.25: 14, 0.75: 34, 0.333: 13, 0.667: 23, 0.125: 18, 1.5: 112}


class Written(NamedTuple):
    value: float
    unit: str


def _lost_slash(value: float, unit: str) -> Written | None:
    return Written(_WITHOUT_A_SLASH[value], unit) if value in _WITHOUT_A_SLASH else None


def _unit_swap(**swaps: str) -> Callable[[float, str], Written | None]:
    return lambda value, unit: Written(value, swaps[unit]) if unit in swaps else None


def _lost_unit(value: float, unit: str) -> Written | None:
    return Written(value, "piece") if unit != "piece" else None


def _decimal_point(value: float, unit: str) -> Written | None:
    return Written(value * 10, unit) if UNITS[unit].metric or value in (1.5, 2.5, 3.5) else None


def _eightfold(value: float, unit: str) -> Written | None:
    """Too large or too small, yet written as an ordinary amount."""
    amount = value * UNITS[unit].size * Random(f"{value} {unit}").choice((8, 1 / 8))
    if unit == "piece" or not 0.6 < amount < 2000:
        return None
    shown = for_cook(amount, UNITS[unit].type, system_of(unit) or US)
    return Written(shown.value, shown.unit)


SLIPS = {
    "A lost slash": _lost_slash,
    "Tablespoon for teaspoon": _unit_swap(teaspoon="tablespoon"),
    "Teaspoon for tablespoon": _unit_swap(tablespoon="teaspoon"),
    "Cup for a spoon": _unit_swap(teaspoon="cup", tablespoon="cup"),
    "kg for g, l for ml, lb for ounce": _unit_swap(g="kg", ml="l", ounce="lb"),
    "A lost unit": _lost_unit,
    "A lost point or an added zero": _decimal_point,
    "Eight times too much or too little": _eightfold,
}


def _written(line: ExampleLine) -> Written | None:
    return Written(round(line.amount / UNITS[line.unit].size, 3), line.unit) if line.unit and line.amount else None


def as_recipe(example: Example, index: int | None = None, spoilt: Written | None = None) -> Recipe:
    lines: list[str | Ingredient] = []
    for number, line in enumerate(example.lines):
        written = spoilt if number == index else _written(line)
        if written:
            lines.append(Ingredient(line.name, written.value, written.unit))
        else:
            lines.append(f"## {line.name}" if line.heading else Ingredient(line.name))
    return Recipe(lines, title=example.title, tags=example.tags, servings=example.servings, language=example.language)


def spoil(examples: list[Example], slip: Callable[[float, str], Written | None]) -> list[tuple[Example, int, Written]]:
    """For each recipe that allows the slip, one line that suffers it."""
    chance, cases = Random(0), []
    for example in examples:
        written = {
            index: own for index, line in enumerate(example.lines) if not line.packed and (own := _written(line))
        }
        if spoilt := [(index, wrong) for index, own in written.items() if (wrong := slip(*own))]:
            cases.append((example, *chance.choice(spoilt)))
    return cases


def _verdict(result: Result, example: Example, index: int) -> tuple[bool, bool]:
    """Whether the line was flagged, and whether the true amount was named."""
    check, true = result.ingredients[index].check, example.lines[index].amount or 0
    if not (check and check.suspect and check.meant):
        return False, False
    return True, math.isclose(check.meant.amount, true, rel_tol=0.03)


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--bundle", type=click.Path(exists=True, path_type=Path))
@click.option("--sensitivity", type=float, default=0.5)
@click.option("--cases", "most", default=300, help="For each kind of slip; three times as many are left clean.")
def main(corpus: Path, bundle: Path | None, sensitivity: float, most: int) -> None:
    examples, options = read_examples(corpus, set()), Options(sensitivity=sensitivity)
    with Engine(bundle) as engine, ThreadPoolExecutor(4) as pool:

        def checked(recipes: list[Recipe]) -> list[Result]:
            return list(pool.map(lambda recipe: engine.check_recipe(recipe, options), recipes))

        clean = checked([as_recipe(example) for example in examples[-3 * most :]])
        flagged = fmean(any(line.check and line.check.suspect for line in result.ingredients) for result in clean)
        click.echo(f"{flagged:.3f} of {len(clean)} recipes as published have a flag")
        click.echo("| Slip | Cases | Caught | Caught, and the true amount named |\n| --- | --- | --- | --- |")
        for name, slip in SLIPS.items():
            cases = spoil(examples, slip)[-most:]
            results = checked([as_recipe(*case) for case in cases])
            verdicts = [_verdict(result, *case[:2]) for result, case in zip(results, cases, strict=True)]
            caught, named = map(fmean, zip(*verdicts, strict=True))
            click.echo(f"| {name} | {len(cases)} | {caught:.2f} | {named:.2f} |")


if __name__ == "__main__":
    main()
