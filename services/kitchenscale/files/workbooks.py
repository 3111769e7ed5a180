"""Excel and OpenDocument workbooks. Each sheet is read as a table."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain, groupby, islice
from pathlib import Path
from typing import IO

from kitchenscale.errors import InvalidInput
from kitchenscale.files.columns import find_header
from kitchenscale.files.limits import LINE_CHARACTERS, MIB, WORKBOOK_MEMORY, at_most
from kitchenscale.files.records import Record
from kitchenscale.files.source import Source
from kitchenscale.files.tables import HEADER_ROWS, NO_HEADER, SourceRow, read_rows

MARKS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}  # a zip with one of these is a workbook


def read_workbook(source: Source) -> Iterator[Record]:
    with source.seekable() as stream:
        yield from read_sheets(stream)


def read_sheets(stream: IO[bytes]) -> Iterator[Record]:
    """A sheet with no header is passed over, and named. One with no column of titles is a recipe by its name."""
    notes: list[str] = []
    last = None
    for sheet, group in groupby(_rows(stream), lambda row: row[0]):
        rows = (SourceRow(number, cells) for _, number, cells in group)
        head = list(islice(rows, HEADER_ROWS))
        if (header := find_header([row.cells for row in head])) is None:
            notes.append(f'the sheet "{sheet}" was not used: {NO_HEADER}')
            continue
        for record in read_rows(chain(head, rows), header, sheet):
            yield from [last] if last else []
            last = record._replace(place=f'sheet "{sheet}", {record.place}')
    if last is None:
        raise InvalidInput(NO_HEADER if notes else "it holds no recipe")
    yield last._replace(notes=(*last.notes, *notes))


def _rows(stream: IO[bytes]) -> Iterator[tuple[str, int, list[str]]]:
    """Each row that has content, with its sheet's name and its number."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "workbook")
        with path.open("wb") as copy:
            stream.seek(0)
            shutil.copyfileobj(stream, copy)
        script = Path(__file__).with_name("workbook_cells.py")
        command = [sys.executable, "-P", str(script), str(path), str(WORKBOOK_MEMORY)]
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as reader:
            assert reader.stdout
            try:
                while line := reader.stdout.readline(8 * LINE_CHARACTERS):
                    at_most("a row", len(line), 8 * LINE_CHARACTERS - 1, "bytes")
                    if isinstance(row := json.loads(line), str):
                        raise InvalidInput(f"it cannot be read as an Excel or OpenDocument workbook: {row}")
                    yield row
                if reader.wait():
                    raise InvalidInput(
                        f"the workbook needs more than {WORKBOOK_MEMORY // MIB} MiB of memory, which is the limit: "
                        "delete any cells far from the table, or save it as CSV"
                    )
            finally:
                reader.kill()
