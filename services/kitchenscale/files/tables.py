"""CSV and TSV, with a recipe a row or an ingredient a row."""

import ast
import csv
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple
from warnings import catch_warnings

from kitchenscale.errors import InvalidInput
from kitchenscale.files import records
from kitchenscale.files.records import Record, first, key, to_record
from kitchenscale.reading import plain_text

_DELIMITERS = ",;\t|"
_MOST_ROWS = 10_001  # of one recipe: past any limit, and memory stays flat
_ONE_INGREDIENT = (*records.LINE, "ingredient", "ingredientname")
_KNOWN = {*records.ID, *records.TITLE, *records.TAGS, *records.SERVINGS, *records.YIELD, *records.INGREDIENTS,
          *_ONE_INGREDIENT, *records.VALUE, *records.UNITS}  # fmt: skip
_NUMBERED = re.compile(r"ingredient\d+")
_LIST = re.compile(r"""\[\s*["'{]""")
_ENTITY = r"&#?\w{1,8}"


class Header(NamedTuple):
    known: int  # columns that are understood
    line: int  # from 0
    delimiter: str
    columns: list[str]


def find_header(head: Sequence[str]) -> Header | None:
    """The line that names the most known columns, one of them the ingredients. A title may stand above it."""
    found = []
    for number, line in enumerate(head):
        for delimiter in _DELIMITERS:
            columns = [key(cell) for cell in next(csv.reader([line[:10_000].rstrip("\n")], delimiter=delimiter), [])]
            numbered = [column for column in columns if _NUMBERED.fullmatch(column)]
            if numbered or set(columns) & {*records.INGREDIENTS, *_ONE_INGREDIENT}:
                found.append(Header(len(set(columns) & _KNOWN) + len(numbered), number, delimiter, columns))
    return max(found, key=lambda header: (header.known, len(header.columns)), default=None)


@dataclass
class _Draft:
    place: str
    cells: dict[str, Any]
    ingredients: list[object] = field(default_factory=list)
    whole: bool = False  # one row held all of it
    error: str = ""

    def goes_on_in(self, cells: dict[str, str]) -> bool:
        """A further row repeats the recipe's id and title, or leaves them empty."""
        names = (records.ID, records.TITLE, ("row",))
        return not self.whole and all(_plain(cells, each) in ("", _plain(self.cells, each)) for each in names)

    def finish(self) -> Record:
        row = to_record(self.place, self.cells | {"ingredients": self.ingredients or None})
        listed = first(self.cells, records.INGREDIENTS) or ""
        if len(self.ingredients) == 1 and not self.whole and listed.count(", ") > 1:
            self.error = 'commas cannot tell the ingredients apart: put a line break, "|" or ";" between them'
        return row._replace(recipe=None, error=self.error) if self.error else row


def _plain(cells: dict[str, str], names: tuple[str, ...]) -> str:
    return plain_text(first(cells, names) or "").casefold()


def read_table(pieces: Iterator[str], header: Header | None) -> Iterator[Record]:
    if header is None:
        raise InvalidInput('no header row names an "ingredients" or "ingredient" column')
    if twice := sorted(name for name in _KNOWN - {"ingredient"} if header.columns.count(name) > 1):
        raise InvalidInput(f'the header names the column "{twice[0]}" twice')
    draft = None
    for place, values, error in _cells(pieces, header):
        cells = dict(zip(header.columns, values, strict=False))
        ingredients, whole = _ingredients(list(zip(header.columns, values, strict=False)), cells)
        if draft and (whole or not draft.goes_on_in(cells)):
            yield draft.finish()
            draft = None
        draft = draft or _Draft(place, cells, whole=whole)
        draft.cells = cells | {name: value for name, value in draft.cells.items() if value}
        draft.ingredients += ingredients[: _MOST_ROWS - len(draft.ingredients)]
        draft.error = draft.error or (error if place == draft.place or not error else f"{place}: {error}")
    if draft:
        yield draft.finish()


def _cells(pieces: Iterator[str], header: Header) -> Iterator[tuple[str, list[str], str]]:
    """Each row that has content: its place, its cells, and what is wrong with it. Rows count as in a spreadsheet."""
    reader = csv.reader(islice(pieces, header.line + 1, None), delimiter=header.delimiter, strict=True,
                        skipinitialspace=True)  # fmt: skip
    number = header.line + 1
    try:
        for number, row in enumerate(reader, header.line + 2):
            values = [cell.strip(" \t\n\xa0\x1a") for cell in row]
            if any(values) and [key(value) for value in values[:8]] != header.columns[:8]:
                extra = any(values[len(header.columns) :])
                yield f"row {number}", values, "it has more cells than the header: is a quote missing?" * extra
    except csv.Error as error:
        raise InvalidInput(f"row {number + 1}: its quotes do not pair up ({error})") from None


def _ingredients(pairs: list[tuple[str, str]], cells: dict[str, str]) -> tuple[list[object], bool]:
    """A row's ingredients, and whether they are a whole recipe's."""
    spread = [value for name, value in pairs if name == "ingredient" or _NUMBERED.fullmatch(name)]
    if len(spread) > 1:
        return [value for value in spread if value], True
    if (line := first(cells, records.LINE)) is not None:
        return [line], False
    listed = first(cells, records.INGREDIENTS)
    if listed and (lines := _split(listed)):
        return lines, True
    name, value, unit = (
        listed or first(cells, _ONE_INGREDIENT),
        first(cells, records.VALUE),
        first(cells, records.UNITS),
    )
    if name is None:
        return [], False
    return [{"name": name, "value": value, "unit": unit} if value or unit else name], False


def _split(cell: str) -> list[object] | None:
    if _LIST.match(cell):
        for parse in (json.loads, ast.literal_eval):  # as JSON writes a list, or pandas
            with (
                suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
                catch_warnings(action="ignore"),
            ):
                if isinstance(listed := parse(cell), list):
                    return listed
    for separator in (r"\n", r"\|", ";"):
        # An entity's own semicolon separates nothing.
        parts = re.findall(rf"(?:{_ENTITY};|[^{separator}])+", cell)
        if len(parts) > 1:
            return [part.strip() for part in parts if part.strip()]
    return None
