"""JSON Lines, JSON and schema.org JSON-LD."""

import json
import re
from collections.abc import Iterator

from kitchenscale.errors import InvalidInput
from kitchenscale.files.decoding import LONGEST_PIECE
from kitchenscale.files.records import INGREDIENTS, Record, key, to_record

_LONGEST_VALUE = 64 << 20  # characters
_SPACE = re.compile(r"\s*")
_HOLDERS = ("recipes", "graph", "mainentity", "itemlistelement", "item", "items", "data", "results")
_DECODER = json.JSONDecoder(strict=False)  # pasted text brings raw tabs


def read_json_lines(pieces: Iterator[str]) -> Iterator[Record]:
    """A broken line is refused, and the rest go on."""
    for number, line in enumerate(pieces, 1):
        place = f"line {number}"
        if len(line) == LONGEST_PIECE and not line.endswith("\n"):
            next((piece for piece in pieces if piece.endswith("\n")), None)
            yield Record(place, None, None, f"the line is longer than {LONGEST_PIECE:,} characters")
        elif line.strip(" \t\n\xa0\x1a"):
            try:
                value = _DECODER.decode(line.strip().removesuffix(","))
            except (ValueError, RecursionError) as error:
                yield Record(place, None, None, _fault(error))
            else:
                yield from _rows(place, value)


def read_json(pieces: Iterator[str]) -> Iterator[Record]:
    """Objects, or arrays of them. An array is read an element at a time."""
    text = _Text(pieces)
    while opening := text.peek():
        if opening != "[":
            yield from _rows(f"line {text.line}", text.value())
            continue
        text.skip()
        count = 0
        while text.peek() != "]":
            count += 1
            yield from _rows(f"item {count}, line {text.line}", text.value())
            if text.peek() == ",":
                text.skip()
            elif text.peek() != "]":
                raise InvalidInput(f"line {text.line}: not valid JSON: expected a comma or the array's end")
        text.skip()


def _rows(place: str, value: object) -> Iterator[Record]:
    """A recipe, or those held inside a wrapper or a JSON-LD graph. The page's other nodes are passed over."""
    pending = [(value, False)]
    while pending:
        node, nested = pending.pop()
        if isinstance(node, list) and any(isinstance(each, dict) for each in node):
            pending += [(each, nested) for each in reversed(node)]
        elif not isinstance(node, dict):
            yield from () if nested else [to_record(place, node)]
        elif (fields := {key(name): each for name, each in node.items()}).keys() & INGREDIENTS or _is_recipe(node):
            yield to_record(place, node)
        elif held := [fields[name] for name in _HOLDERS if isinstance(fields.get(name), list | dict)]:
            pending += [(each, True) for each in reversed(held)]
        elif "@type" not in node and "@id" not in node:
            yield to_record(place, node)


def _is_recipe(node: dict[str, object]) -> bool:
    kinds = node.get("@type")
    return any(
        isinstance(kind, str) and kind.endswith("Recipe") for kind in (kinds if isinstance(kinds, list) else [kinds])
    )


def _fault(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    return f"not valid JSON: {error.msg if isinstance(error, json.JSONDecodeError) else error}"


class _Text:
    """A window on the stream that holds at least the value being read."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces, self._text, self._at = pieces, "", 0
        self.line = 1

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self._advance(space.end() if space else self._at)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def skip(self) -> None:
        self._at += 1

    def value(self) -> object:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                line = self.line + self._text.count("\n", self._at, error.pos)
                if len(self._text) - self._at > _LONGEST_VALUE:
                    raise InvalidInput(
                        f"line {self.line}: the value is broken or over 64 MiB: use JSON Lines"
                    ) from None
                if not self._read_more():
                    raise InvalidInput(f"line {line}: {_fault(error)}") from None
            except (ValueError, RecursionError) as error:
                raise InvalidInput(f"line {self.line}: {_fault(error)}") from None
            else:
                self._advance(end)
                return value

    def _advance(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def _read_more(self) -> bool:
        """Double the window, so that a long value is parsed only a few times over."""
        parts = [self._text[self._at :]]
        wanted = max(len(parts[0]), 1 << 16)
        while wanted > 0 and (piece := next(self._pieces, None)) is not None:
            parts.append(piece)
            wanted -= len(piece)
        self._text, self._at = "".join(parts), 0
        return len(parts) > 1
