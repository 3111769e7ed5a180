"""The model card's figures beyond the suites: by site, unit and language, what each input is worth, and calibration.

CASES is JSON Lines: recipes whose `lines` each have a `name`, and if labelled a `type`, `unit` and `amount`.
CORPUS has the same recipes, each with its `site`.
--foreign is a corpus in other languages, labelled by the line reader.
"""

import gzip
import json
import math
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import click

from kitchenscale import Engine
from kitchenscale.reading import read_line, read_servings
from kitchenscale_client import Estimate, Options, Recipe
from kitchenscale_export.evaluation.guesses import Written
from kitchenscale_export.evaluation.measures import covers
from kitchenscale_export.evaluation.plots import draw_all

_MEASURED = Options(types=["volume", "weight"])


class Pair(NamedTuple):
    case: dict[str, Any]
    index_: int
    got: Estimate

    @property
    def want(self) -> dict[str, Any]:
        line: dict[str, Any] = self.case["lines"][self.index_]
        return line

    @property
    def error(self) -> float:
        return abs(math.log10(self.got.amount / self.want["amount"]))

    @property
    def covered(self) -> bool:
        return covers(self.got, self.want["amount"])


def records(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as rows:
        return [json.loads(row) for row in rows]


def blank(case: dict[str, Any]) -> Recipe:
    return Recipe(
        [line["name"] for line in case["lines"]],
        title=case["title"],
        tags=case["tags"],
        servings=case["servings"],
        language=case.get("language", ""),
    )


def labelled(recipe: dict[str, Any]) -> dict[str, Any]:
    """A corpus's recipe as a case."""
    lines: list[dict[str, Any]] = []
    for text in recipe["ingredients"]:
        reading = read_line(text, recipe["language"])
        lines.append({"name": reading.name or text})
        if measure := reading.measure:
            lines[-1] |= {"type": measure.type, "unit": measure.unit, "amount": measure.amount}
    return recipe | {"lines": lines, "servings": read_servings(recipe["yield"] or "", recipe["language"])}


def filled(engine: Engine, cases: list[dict[str, Any]]) -> list[Pair]:
    return [
        Pair(case, index, line.estimate)
        for case, result in zip(cases, engine.stream_recipes(map(blank, cases), _MEASURED), strict=True)
        for index, line in enumerate(result.ingredients)
        if line.estimate and case["lines"][index].get("type") in _MEASURED.types
    ]


def alone(engine: Engine, pair: Pair) -> Pair:
    """The same line as a target that has no place in the list."""
    recipe = blank(pair.case)
    others = [name for name in recipe.ingredients if str(name).casefold() != pair.want["name"].casefold()]
    return pair._replace(
        got=engine.predict_ingredient(pair.want["name"], replace(recipe, ingredients=others), _MEASURED).estimate
    )


def lmae(pairs: list[Pair]) -> str:
    return f"{fmean(pair.error for pair in pairs):.4f}"


def print_table(title: str, pairs: list[Pair], key: Callable[[Pair], str]) -> None:
    groups: dict[str, list[Pair]] = defaultdict(list)
    for pair in pairs:
        groups[key(pair)].append(pair)
    click.echo(f"\n| {title} | lines | type | unit | LMAE | covered |\n|{' --- |' * 6}")
    for name, group in sorted(groups.items(), key=lambda item: -len(item[1])):
        shares = [fmean(p.want[field] == getattr(p.got, field) for p in group) for field in ("type", "unit")]
        shares += [fmean(p.error for p in group), fmean(p.covered for p in group)]
        click.echo(f"| {name} | {len(group):,} | {' | '.join(f'{share:.3f}' for share in shares)} |")


@click.command(help=__doc__)
@click.argument("cases_file", metavar="CASES", type=click.Path(exists=True, path_type=Path))
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--bundle", type=click.Path(exists=True, path_type=Path))
@click.option("--foreign", type=click.Path(exists=True, path_type=Path))
@click.option("--plots", type=click.Path(path_type=Path), default="runs")
def main(cases_file: Path, corpus: Path, bundle: Path | None, foreign: Path | None, plots: Path) -> None:
    cases, sites = records(cases_file), {recipe["id"]: recipe["site"] for recipe in records(corpus)}
    with Engine(bundle) as engine, ThreadPoolExecutor(4) as pool:
        pairs = filled(engine, cases)
        for name, nothing in (("tags", []), ("title", ""), ("servings", None)):
            without = filled(engine, [case | {name: nothing} for case in cases if case[name]])
            given = [pair for pair in pairs if pair.case[name]]
            click.echo(f"LMAE of {len(given)} lines with {name} {lmae(given)}; without {lmae(without)}")
        abroad = filled(engine, [labelled(recipe) for recipe in records(foreign)]) if foreign else []
        some = Random(0).sample(pairs, min(3000, len(pairs)))
        targets = list(pool.map(lambda pair: alone(engine, pair), some))
        click.echo(f"LMAE of {len(some)} lines in place {lmae(some)}; as targets {lmae(targets)}")
    print_table("site", pairs, lambda pair: sites[pair.case["id"]])
    print_table("written unit", pairs, lambda pair: pair.want["unit"])
    print_table("language", abroad, lambda pair: pair.case["language"])
    print_table("site", abroad, lambda pair: f"{pair.case['site']} ({pair.case['language']})")
    click.echo("\nThe 100 worst:")
    for pair in sorted(pairs, key=lambda pair: -pair.error)[:100]:
        click.echo(f"{pair.error:.2f} | {pair.want['line']} | {pair.got.text} | {pair.case['title']}")
    answers = {
        Written(number, pair.index_, pair.want["type"], pair.want["unit"], pair.want["amount"]): pair.got
        for number, pair in enumerate(pairs)
    }
    draw_all({"With no amount known": answers}, plots)


if __name__ == "__main__":
    main()
