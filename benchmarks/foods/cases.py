"""Reads the files that the other modules here work on."""

import gzip
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from kitchenscale.foods import FoodLine
from kitchenscale.reading import Kind, read_line


def records(path: Path) -> Iterator[dict[str, Any]]:
    """The objects of a JSON Lines file, which may be gzipped."""
    with gzip.open(path, "rt", encoding="utf-8") if path.suffix == ".gz" else path.open(encoding="utf-8") as rows:
        yield from map(json.loads, rows)


def food_lines(texts: Sequence[str], language: str = "en") -> list[FoodLine | None]:
    """The lines as read, with no model: one that lacks an amount gets none."""
    lines: list[FoodLine | None] = []
    heading = ""
    for text in texts:
        kind, name, measure, *_ = read_line(text, language)
        if kind in (Kind.HEADING, Kind.BLANK):
            heading = name or heading
            lines.append(None)
        elif measure:
            low, high = (measure.amount * end / measure.value for end in (measure.least, measure.most))
            lines.append(FoodLine(text, name, measure.unit, measure.amount, low, high, heading=heading))
        else:
            lines.append(FoodLine(text, name, heading=heading))
    return lines
