"""A script that prints a workbook's rows as JSON Lines: workbook_cells.py FILE MOST_BYTES_OF_MEMORY.

It is a process of its own so that its memory can be limited: a small workbook can claim any number of cells.
"""

import json
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

Rows = Iterator[tuple[str, int, list[Any]]]


def _xlsx_rows(stream: IO[bytes]) -> Rows:
    """openpyxl keeps a cell's error, which calamine leaves empty. A formula with no saved result stays a formula."""
    import openpyxl

    results, formulas = (openpyxl.load_workbook(stream, read_only=True, data_only=saved) for saved in (True, False))
    for sheet, typed in zip(results.worksheets, formulas.worksheets, strict=True):
        sheet.reset_dimensions()  # some programs state them wrongly
        typed.reset_dimensions()
        for number, (row, entries) in enumerate(zip(sheet.rows, typed.values, strict=True), 1):
            cells = zip(row, entries, strict=True)
            yield sheet.title, number, [_value(cell, entry) for cell, entry in cells]


def _value(cell: Any, entry: object) -> object:
    if cell.value is None:
        return entry if cell.data_type == "n" else None
    return f"{cell.value * 100:g}%" if cell.data_type == "n" and cell.number_format.endswith("%") else cell.value


def _other_rows(stream: IO[bytes]) -> Rows:
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    stream.seek(0)
    workbook = CalamineWorkbook.from_filelike(stream)
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and (sheet := workbook.get_sheet_by_name(about.name)).height:
            yield from ((about.name, number, row) for number, row in enumerate(sheet.iter_rows(), 1))


def _text(cell: object) -> str:
    """A number with three decimals gets a fourth, so that no language takes it for thousands."""
    if not isinstance(cell, float):
        return "" if cell is None else str(cell)
    text = f"{cell:.10g}"
    return f"{text}0" if abs(cell) >= 1 and len(text.partition(".")[2]) == 3 else text


def print_rows(path: Path) -> None:
    is_xlsx = zipfile.is_zipfile(path) and zipfile.Path(path, "xl/workbook.xml").exists()
    with path.open("rb") as stream:
        for sheet, number, row in _xlsx_rows(stream) if is_xlsx else _other_rows(stream):
            if any(cells := [_text(cell) for cell in row]):
                print(json.dumps([sheet, number, cells]))


if __name__ == "__main__":
    sys.modules["numpy"] = None  # type: ignore[assignment]  # openpyxl would load it, and its threads, for nothing
    with suppress(ImportError, ValueError):  # Windows and macOS set no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (int(sys.argv[2]), int(sys.argv[2])))
    try:
        print_rows(Path(sys.argv[1]))
    except MemoryError:
        raise
    except Exception as error:  # the libraries fail in many ways on a damaged file
        print(json.dumps(str(error)[:200] or type(error).__name__))
