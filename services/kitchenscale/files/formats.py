"""Finds a file's format, and reads its recipes one at a time."""

import json
import re
from collections.abc import Iterator
from io import BufferedReader
from itertools import chain
from pathlib import PurePath

from kitchenscale.errors import InvalidInput
from kitchenscale.files.decoding import read_pieces
from kitchenscale.files.json_files import read_json, read_json_lines
from kitchenscale.files.records import Record
from kitchenscale.files.tables import find_header, read_table
from kitchenscale.files.text import read_pasted

INPUT_FORMATS = ("auto", "jsonl", "json", "csv", "text")
_HEAD_LINES, _HEAD_CHARACTERS = 50, 1 << 16
_JSON = re.compile(r'\s*(?:\{|\[\s*[\[{\]"])')


def read_recipes(stream: BufferedReader, name: str = "", input_format: str = "auto") -> Iterator[Record]:
    """A refused recipe is a Record with an error. Raises InvalidInput if the rest of the file cannot be read."""
    pieces = read_pieces(stream)
    head: list[str] = []
    while (
        len(head) < _HEAD_LINES and sum(map(len, head)) < _HEAD_CHARACTERS and (piece := next(pieces, None)) is not None
    ):
        head.append(piece)
    chosen = _detect(head, name) if input_format == "auto" else input_format
    whole = chain(head, pieces)
    if chosen == "csv":
        rows = read_table(whole, find_header(head))
    else:
        rows = {"jsonl": read_json_lines, "json": read_json, "text": read_pasted}[chosen](whole)
    if (row := next(rows, None)) is None:
        raise InvalidInput("it holds no recipe")
    yield row
    yield from rows


def _detect(head: list[str], name: str) -> str:
    """The content decides, and the name where the content cannot."""
    text, suffix = "".join(head), PurePath(name.lower().removesuffix(".gz")).suffix
    lines = [line for line in head if line.strip()]
    if "\0" in text:
        raise InvalidInput("this is not a text file")
    if re.match(r"\s*<(?:!doctype|html|\?xml|script)", text, re.I):
        raise InvalidInput("this is HTML or XML: save its JSON-LD, or its recipe as plain text")
    if _JSON.match(text) or suffix in (".json", ".jsonld", ".jsonl", ".ndjson"):
        if suffix in (".jsonl", ".ndjson"):  # its first line may be the broken one
            return "json" if re.match(r"\s*(?:\[|\{\s*\n)", text) else "jsonl"
        return "jsonl" if len(lines) > 1 and _is_object(lines[0]) else "json"
    header = find_header(head)
    return "csv" if suffix in (".csv", ".tsv") or (header and header.known > 1) else "text"


def _is_object(line: str) -> bool:
    try:
        return isinstance(json.loads(line, strict=False), dict)
    except (ValueError, RecursionError):
        return False
