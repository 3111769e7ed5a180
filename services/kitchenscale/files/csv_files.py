"""CSV and TSV."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from kitchenscale.errors import InvalidInput
from kitchenscale.files.columns import Header, find_header
from kitchenscale.files.decoding import whole_lines
from kitchenscale.files.limits import LINE_CHARACTERS, at_most
from kitchenscale.files.records import Record
from kitchenscale.files.source import Source
from kitchenscale.files.tables import HEADER_ROWS, NO_HEADER, SourceRow, read_rows

_DELIMITERS = ",;\t|"
_MARKDOWN_RULE = re.compile(r"[-:| ]+\s*")


def is_table(source: Source) -> bool:
    """Under another name than a table's, nothing but a title may stand above the header."""
    header, delimiter = _header(source)
    if header is None or header.known < 2:
        return False
    lines = [line for line in source.head[header.row :] if line.strip()]
    return 2 * sum(delimiter in line or '"' in line for line in lines) >= len(lines) or '"' in "".join(lines[:2])


def read_csv(source: Source) -> Iterator[Record]:
    header, delimiter = _header(source)
    if header is None:
        raise InvalidInput(NO_HEADER)
    return read_rows(_rows(whole_lines(source.pieces()), delimiter, header.row + 1), header)


def _header(source: Source) -> tuple[Header | None, str]:
    found = []
    for delimiter in _DELIMITERS:
        if header := find_header([_cells(line, delimiter) for line in source.head[:HEADER_ROWS]]):
            found.append((header, delimiter))
    return max(found, key=lambda each: (each[0].known, len(each[0].columns)), default=(None, ","))


def _cells(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line[:10_000].rstrip("\n")], delimiter=delimiter, skipinitialspace=True), [])
    return []


class _Lines:
    """Hands lines to the CSV reader, and stops a row that never ends."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines, self.last = iter(lines), ""
        self.start_row(1)

    def start_row(self, number: int) -> None:
        self.number, self.count, self.size = number, 0, 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.count += 1
        self.last = line = next(self._lines)
        self.size += len(line)
        at_most(f"row {self.number}", self.size, LINE_CHARACTERS, "characters", "is a quote missing?")
        return line


def _rows(text: Iterator[str], delimiter: str, above: int) -> Iterator[SourceRow]:
    """A stray quote costs its own row, unless it hides where the next begins."""
    for number, line in zip(range(1, above + 1), text, strict=False):
        yield SourceRow(number, _cells(line, delimiter))
    csv.field_size_limit(max(csv.field_size_limit(), LINE_CHARACTERS))
    lines = _Lines(line for line in text if delimiter != "|" or not _MARKDOWN_RULE.fullmatch(line))
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    lines.start_row(above + 1)
    while True:
        try:
            yield SourceRow(lines.number, next(reader))
        except StopIteration:
            return
        except csv.Error as error:
            if lines.count > 1:
                raise InvalidInput(f"row {lines.number}: its quotes do not pair up ({error})") from None
            yield SourceRow(lines.number, _cells(lines.last, delimiter), f"its quotes do not pair up ({error})")
        lines.start_row(lines.number + 1)
