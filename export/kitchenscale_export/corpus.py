"""Reads a corpus of recipes into examples, through the reader that serving uses."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from kitchenscale.errors import SetupError
from kitchenscale.reading import Kind, Reading, holds_measure, plain_text, read_line, read_servings


class Line(NamedTuple):
    name: str
    unit: str | None = None
    amount: float | None = None
    packed: bool = False
    heading: bool = False


class Example(NamedTuple):
    title: str
    tags: list[str]
    servings: float | None
    lines: list[Line]
    site: str


def read_split(folder: Path, split: str) -> list[Example]:
    """The recipes of `train` or `valid` that have an amount to learn from."""
    path = next((p for p in (folder / f"{split}.jsonl.gz", folder / f"{split}.jsonl") if p.is_file()), None)
    if path is None:
        raise SetupError(f"{folder} has no {split}.jsonl or {split}.jsonl.gz")
    examples = [example for example in _examples(path) if any(line.amount for line in example.lines)]
    if not examples:
        raise SetupError(f"{path} has no recipe with an amount")
    return examples


def _examples(path: Path) -> Iterator[Example]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as rows:
        for number, row in enumerate(rows, 1):
            try:
                if row.strip():
                    yield _example(json.loads(row))
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise SetupError(f"{path}, line {number}: not a recipe ({error!r})") from error


def _example(recipe: dict[str, Any]) -> Example:
    readings = (read_line(line) for line in recipe["ingredients"])
    return Example(
        title=plain_text(recipe.get("title") or ""),
        tags=[plain_text(tag) for tag in recipe.get("tags") or []],
        servings=recipe.get("servings") or read_servings(recipe.get("yield") or ""),
        lines=[_line(reading) for reading in readings if reading.kind is not Kind.BLANK],
        site=recipe.get("site") or "",
    )


def _line(reading: Reading) -> Line:
    # In "1 tablespoon water plus 2 cups water, divided", the first amount is only a part.
    if reading.measure is None or holds_measure(reading.name.partition(" plus")[2]):
        return Line(reading.name, heading=reading.kind is Kind.HEADING)
    return Line(reading.name, reading.measure.unit, round(reading.measure.amount, 4), reading.packed)
