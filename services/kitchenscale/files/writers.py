"""Writes results as JSON Lines, CSV, the recipe's own text or a table."""

import csv
import json
import re
from dataclasses import asdict
from typing import IO, Any, Protocol

from kitchenscale.files.records import Record
from kitchenscale.measures.numerals import write_number
from kitchenscale_client import Estimate, Line, Notice, Result

_COLUMNS = ("row", "id", "title", "servings", "line", "name", "source", "type", "unit", "value", "text", "amount",
            "low", "high", "discretionary", "suspect", "expected", "warnings", "error")  # fmt: skip
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Writer(Protocol):
    def __init__(self, out: IO[str]) -> None: ...

    def write(self, row: Record, result: Result | None) -> None:
        """With no result, `row.error` says why."""


def printable(text: str) -> str:
    """Users' text must not move a terminal's cursor or start a line of its own."""
    return _CONTROL.sub(" ", text)


def estimate_fields(estimate: Estimate) -> dict[str, Any]:
    fields = {name: getattr(estimate, name) for name in estimate.__slots__}
    return fields | {"alternatives": [{name: getattr(a, name) for name in a.__slots__} for a in estimate.alternatives]}


def _line_fields(line: Line) -> dict[str, Any]:
    fields: dict[str, Any] = {"line": line.line, "name": line.name, "source": line.source, "display": line.display}
    if line.measure:
        fields |= {name: getattr(line.measure, name) for name in line.measure.__slots__}
    if line.estimate:
        fields |= estimate_fields(line.estimate)
    if check := line.check:
        shown = ("unit", "value", "text", "amount", "low", "high", "low_text", "high_text")
        expected = {name: getattr(check.expected, name) for name in shown}
        fields |= {"suspect": check.suspect, "tail_probability": check.tail_probability, "expected": expected}
    return fields | {"warnings": [asdict(warning) for warning in line.warnings]}


def likely_range(estimate: Estimate) -> str:
    return (
        estimate.low_text if estimate.low_text == estimate.high_text else f"{estimate.low_text} to {estimate.high_text}"
    )


def _remarks(line: Line) -> list[str]:
    suspect = [f"suspect: expected {likely_range(line.check.expected)}"] if line.check and line.check.suspect else []
    return suspect + [warning.message for warning in line.warnings]


class JsonLinesWriter:
    def __init__(self, out: IO[str]) -> None:
        self._out = out

    def write(self, row: Record, result: Result | None) -> None:
        fields: dict[str, Any] = {"id": row.id, "error": row.error, "place": row.place}
        if result:
            fields = {
                "id": row.id,
                "title": result.title,
                "servings": result.servings,
                "ingredients": [_line_fields(line) for line in result.ingredients],
                "warnings": [asdict(warning) for warning in result.warnings],
                "model_versions": asdict(result.model_versions),
            }
        self._out.write(json.dumps(fields) + "\n")


class CsvWriter:
    """A row for each ingredient. `row` numbers the recipes."""

    def __init__(self, out: IO[str]) -> None:
        self._csv = csv.DictWriter(out, _COLUMNS, extrasaction="ignore", lineterminator="\n")
        self._csv.writeheader()
        self._count = 0

    def write(self, row: Record, result: Result | None) -> None:
        self._count += 1
        if result is None:
            self._put({"row": self._count, "id": row.id, "error": f"{row.place}: {row.error}"})
            return
        recipe = {"row": self._count, "id": row.id, "title": result.title, "servings": result.servings}
        for line in result.ingredients:
            expected = likely_range(line.check.expected) if line.check else None
            warnings = _codes(line.warnings + result.warnings)
            self._put(recipe | _line_fields(line) | {"expected": expected, "warnings": warnings})

    def _put(self, fields: dict[str, Any]) -> None:
        self._csv.writerow({name: _cell(fields.get(name)) for name in _COLUMNS})


def _codes(warnings: list[Notice]) -> str:
    return " ".join(warning.code for warning in warnings)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, str):
        text = printable(value)
        return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text  # a spreadsheet would run it
    return value


class TextWriter:
    """The ingredient list, in a form that can be read again. Estimates say "about"."""

    def __init__(self, out: IO[str]) -> None:
        self._out, self._separator = out, ""

    def write(self, row: Record, result: Result | None) -> None:
        if result is None:
            return
        size = f"Serves {write_number(result.servings)}" if result.servings else ""
        tags = f"Tags: {', '.join(row.recipe.tags)}" if row.recipe and row.recipe.tags else ""
        heading = [text for text in (result.title, size, tags) if text]
        lines = [*heading, *[""] * bool(heading), "Ingredients"]
        for line in result.ingredients:
            about = "about " if line.estimate and not line.estimate.discretionary else ""
            lines.append(about + line.display + "".join(f" [{remark}]" for remark in _remarks(line) if line.check))
        self._out.write(self._separator + "".join(f"{printable(line)}\n" for line in lines))
        self._separator = "\n---\n\n"


class TableWriter:
    def __init__(self, out: IO[str]) -> None:
        from rich.console import Console  # slow to import, and bulk work has no use for it

        self._console = Console(
            file=out, markup=False, emoji=False, highlight=False, width=None if out.isatty() else 120
        )

    def write(self, row: Record, result: Result | None) -> None:
        from rich import box
        from rich.table import Column, Table

        if result is None:
            return
        serves = f" (serves {write_number(result.servings)})" if result.servings else ""
        self._console.print(printable(result.title or result.id or row.place) + serves, style="bold")
        columns = Column("Amount", justify="right"), Column("Ingredient", overflow="fold"), "80% range", "Note"
        table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
        for line in result.ingredients:
            notes, name = _remarks(line), printable(line.name)
            if estimate := line.estimate:
                notes = ["estimated", *["to the cook's taste"] * estimate.discretionary, *notes]
                span = likely_range(estimate) if estimate.has_interval else ""
                table.add_row(f"~ {estimate.text}", name, span, "; ".join(notes), style="cyan")
            elif line.source != "blank":
                style = "yellow" if notes else None
                if line.source == "heading":
                    style = "bold"
                table.add_row(line.measure.text if line.measure else "", name, "", "; ".join(notes), style=style)
        self._console.print(table)
        self._console.print("".join(f"Note: {warning.message}\n" for warning in result.warnings))


WRITERS: dict[str, type[Writer]] = {
    "table": TableWriter,
    "jsonl": JsonLinesWriter,
    "csv": CsvWriter,
    "text": TextWriter,
}
