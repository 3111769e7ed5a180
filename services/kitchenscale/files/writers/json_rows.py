"""JSON Lines and JSON: an object for each recipe, with each ingredient's fields side by side."""

import json
import re
from typing import Any

import msgspec

from kitchenscale.files.records import Record
from kitchenscale.files.writers.base import Writer, directions, yield_text
from kitchenscale.files.writers.nutrition import CAVEAT
from kitchenscale_client import Line, Result

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_OF_EXPECTED = ("unit", "value", "text", "amount", "low", "high", "low_text", "high_text")


def fields_of(answer: Any) -> dict[str, Any]:
    """One level of a dataclass of the client's; far quicker than `asdict`."""
    return {name: getattr(answer, name) for name in answer.__slots__}


def as_json(value: object) -> str:
    """As `json.dumps` spells it, five times as fast. It stays ASCII, so no character can pass for a line's end."""
    text = msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
    return text if text.isascii() else _NOT_ASCII.sub(lambda found: json.dumps(found[0])[1:-1], text)


def line_fields(line: Line) -> dict[str, Any]:
    fields: dict[str, Any] = {"line": line.line, "name": line.name, "source": line.source, "display": line.display}
    for part in (line.measure, line.estimate, line.check, line.weight):
        fields |= fields_of(part) if part else {}
    if line.check:
        fields["expected"] = {name: getattr(line.check.expected, name) for name in _OF_EXPECTED}
    return fields | {"warnings": line.warnings} | ({"parts": line.parts} if line.parts else {})


def _recipe_as_json(record: Record, result: Result | None) -> str:
    if result is None:  # what is refused may hold half a surrogate pair, which only `json` will write
        return json.dumps({"id": record.id, "error": record.error, "place": record.place})
    fields = {
        "id": record.id,
        "title": result.title,
        "servings": result.servings,
        "language": result.language,
        "ingredients": [line_fields(line) for line in result.ingredients],
        "warnings": result.warnings,
        "model_versions": result.model_versions,
    }
    if result.weight:
        fields |= fields_of(result.weight) | {"caveat": CAVEAT}
    optional = {
        "yield": yield_text(record, result),
        "makes": result.makes,
        "directions": directions(record),
        "set_aside": record.set_aside,
    }
    return as_json(fields | {name: value for name, value in optional.items() if value})


class JsonLinesWriter(Writer):
    shows_set_aside = True

    def entry(self, number: int, record: Record, result: Result | None) -> str:
        return _recipe_as_json(record, result) + "\n"


class JsonWriter(Writer):
    shows_set_aside = True
    opening, between, closing = "[\n", ",\n", "\n]\n"

    def entry(self, number: int, record: Record, result: Result | None) -> str:
        return _recipe_as_json(record, result)
