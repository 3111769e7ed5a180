"""Measures the reader on a corpus of recipes, in each language.

`shares` gives how many lines are read and how many recipes get their language, `sample` prints lines beside their
readings for checking, and `speed` the CPU time of an English line. `speed` also runs on the first release.
"""

import gzip
import json
import time
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from typing import Any

import click

from kitchenscale import reading

_CORPUS = click.argument("corpus", type=click.Path(exists=True, path_type=Path))


def recipes_by_language(corpus: Path) -> dict[str, list[dict[str, Any]]]:
    """From gzipped JSON Lines. A recipe that names no `language` is English."""
    recipes = defaultdict(list)
    with gzip.open(corpus, "rt", encoding="utf-8") as rows:
        for recipe in map(json.loads, rows):
            recipes[recipe.get("language") or "en"].append(recipe)
    return dict(sorted(recipes.items()))


def _lines(recipes: list[dict[str, Any]]) -> list[str]:
    return [line for recipe in recipes for line in recipe["ingredients"]]


@click.group(help=__doc__)
def main() -> None: ...


@main.command()
@_CORPUS
@click.option("--recipes", "most", default=2000, help="Of each language.")
def shares(corpus: Path, most: int) -> None:
    for language, recipes in recipes_by_language(corpus).items():
        recipes = Random(0).sample(recipes, min(most, len(recipes)))
        readings = [reading.read_line(line, language) for line in _lines(recipes)]
        kinds = Counter(each.measure.type if each.measure else each.kind.value for each in readings)
        found = sum(reading.detect_language(each["ingredients"], each["title"]) == language for each in recipes)
        figures = {kind: round(count / len(readings), 4) for kind, count in sorted(kinds.items())}
        click.echo(json.dumps({"language": language, "lines": len(readings), "found": found / len(recipes)} | figures))


@main.command()
@_CORPUS
@click.option("--seed", default=1)
def sample(corpus: Path, seed: int) -> None:
    for language, recipes in recipes_by_language(corpus).items():
        for line in Random(seed).sample(_lines(recipes), 100):
            read = reading.read_line(line, language)
            amount = f"{read.measure.value:.4g} {read.measure.unit} | {read.name}" if read.measure else read.kind.value
            click.echo(f"{language} | {line} | {amount}")


@main.command()
@_CORPUS
def speed(corpus: Path) -> None:
    """Each distinct line once, so that none is remembered."""
    lines = list(dict.fromkeys(_lines(recipes_by_language(corpus)["en"])))
    reading.read_line("1 egg")
    started = time.process_time()
    for line in lines:
        reading.read_line(line)
    click.echo(f"{(time.process_time() - started) / len(lines) * 1e6:.1f} µs a line, over {len(lines):,} lines")


if __name__ == "__main__":
    main()
