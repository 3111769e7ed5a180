"""The model card's figures beyond the suites: by site and unit, without tags, for a lone target, and calibration.

CASES is JSON Lines: recipes whose `lines` each have a `name`, and if labelled a `type`, `unit` and `amount`.
CORPUS has the same recipes, each with its `site`.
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
        [line["name"] for line in case["lines"]], title=case["title"], tags=case["tags"], servings=case["servings"]
    )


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
@click.option("--plots", type=click.Path(path_type=Path), default="runs")
def main(cases_file: Path, corpus: Path, bundle: Path | None, plots: Path) -> None:
    cases, sites = records(cases_file), {recipe["id"]: recipe["site"] for recipe in records(corpus)}
    with Engine(bundle) as engine, ThreadPoolExecutor(4) as pool:
        pairs = filled(engine, cases)
        untagged = filled(engine, [case | {"tags": []} for case in cases if case["tags"]])
        tagged = [pair for pair in pairs if pair.case["tags"]]
        click.echo(f"LMAE of {len(tagged)} lines with tags {lmae(tagged)}; without them {lmae(untagged)}")
        some = Random(0).sample(pairs, min(3000, len(pairs)))
        targets = list(pool.map(lambda pair: alone(engine, pair), some))
        click.echo(f"LMAE of {len(some)} lines in place {lmae(some)}; as targets {lmae(targets)}")
    print_table("site", pairs, lambda pair: sites[pair.case["id"]])
    print_table("written unit", pairs, lambda pair: pair.want["unit"])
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
