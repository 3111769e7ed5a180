"""The table of formats. Finds a file's own, and reads its recipes one at a time."""

import os
from collections.abc import Callable, Iterable, Iterator
from io import BufferedReader
from pathlib import PurePath
from typing import NamedTuple

from kitchenscale.errors import InvalidInput
from kitchenscale.files import (
    archives,
    cooklang,
    csv_files,
    front_matter,
    json_files,
    mealmaster,
    pages,
    recipemd,
    text,
    workbooks,
)
from kitchenscale.files.limits import REFUSALS_IN_A_ROW
from kitchenscale.files.records import Record, refusal
from kitchenscale.files.source import Source, suffix_of


class Format(NamedTuple):
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Iterator[Record]]
    suffixes: tuple[str, ...] = ()


def _read_zip(source: Source) -> Iterator[Record]:
    with source.seekable() as stream, archives.open_zip(stream) as archive:
        held, size = set(archive.namelist()), stream.seek(0, os.SEEK_END)
        if "word/document.xml" in held:
            raise InvalidInput("this is a Word file: save it as plain text")
        if held & workbooks.MARKS:
            archives.check_unpacked_size(archive, size)
            yield from workbooks.read_sheets(stream)
        else:
            yield from read_members(archives.members(archive, size, holds_recipes))


# In the order that they are tried: the first whose content or suffix fits reads the file.
FORMATS = {
    "zip": Format(archives.is_zip, _read_zip, archives.SUFFIXES),
    "workbook": Format(workbooks.is_old_workbook, workbooks.read_workbook, (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")),
    "mhtml": Format(pages.is_bundled_page, pages.read_bundled_page, (".mhtml", ".mht", ".webarchive")),
    "html": Format(pages.is_page, pages.read_page, (".html", ".htm", ".xhtml")),
    "jsonl": Format(json_files.is_json_lines, json_files.read_json_lines),
    "json": Format(
        json_files.is_json, json_files.read_json, (".json", ".jsonld", ".jsonl", ".ndjson", ".paprikarecipe")
    ),
    "mealmaster": Format(mealmaster.is_mealmaster, mealmaster.read_mealmaster, (".mmf", ".mm")),
    "cooklang": Format(cooklang.is_cooklang, cooklang.read_cooklang, (".cook",)),
    "markdown": Format(front_matter.has_front_matter, front_matter.read_markdown),
    "recipemd": Format(recipemd.is_recipemd, recipemd.read_recipemd),
    "csv": Format(csv_files.is_table, csv_files.read_csv, (".csv", ".tsv")),
    "text": Format(lambda _: True, text.read_text, (".txt", ".text", ".md", ".markdown")),
}
INPUT_FORMATS = ("auto", *FORMATS)
_BY_CONTENT_ALONE = ("zip", "workbook", "mhtml")  # a CSV is often saved as ".xls"
_SUFFIXES = {suffix for each in FORMATS.values() for suffix in each.suffixes}
_PICTURES = {".jpg", ".jpeg", ".png", ".webp", ".gif", ".svg", ".avif", ".heic"}
_NOTE_NAMES = 5


def read_recipes(stream: BufferedReader, name: str = "", input_format: str = "auto") -> Iterator[Record]:
    """A refused recipe is a Record with an error. Raises InvalidInput if the rest of the file cannot be read."""
    yield from _read(Source(stream, name), input_format)


def _read(source: Source, input_format: str = "auto") -> Iterator[Record]:
    record, refused = None, 0
    for record in FORMATS[_detect(source) if input_format == "auto" else input_format].read(source):
        refused = 0 if record.recipe else refused + 1
        if refused > REFUSALS_IN_A_ROW:
            raise InvalidInput(f"more than {REFUSALS_IN_A_ROW:,} records in a row are no recipes, which is the limit")
        yield record
    if record is None:
        raise InvalidInput("it holds no recipe")


def _detect(source: Source) -> str:
    return next(
        name
        for name, about in FORMATS.items()
        if about.recognises(source) or (source.suffix in about.suffixes and name not in _BY_CONTENT_ALONE)
    )


def _is_litter(name: str) -> bool:
    """What systems, browsers and apps leave beside recipes."""
    path = PurePath(name)
    if any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in path.parts):
        return True
    return suffix_of(name) in _PICTURES or any(folder.endswith("_files") for folder in path.parts[:-1])


def holds_recipes(name: str) -> bool:
    """Whether a file in a folder or an archive is read, by its name within it."""
    is_about_the_rest = PurePath(name).stem.upper() in ("README", "LICENSE", "CONTRIBUTING", "CHANGELOG")
    return suffix_of(name) in _SUFFIXES and not is_about_the_rest and not _is_litter(name)


def read_members(members: Iterable[archives.Member], input_format: str = "auto") -> Iterator[Record]:
    """The recipes of many files. A file that cannot be read is a refused record, and those passed over are named."""
    last, passed_over = None, []
    try:
        for member in members:
            if not (member.source or member.error or _is_litter(member.name)):
                passed_over.append(member.name)
            for record in _read_member(member, input_format):
                yield from [last] if last else []
                last = record
    except InvalidInput:
        yield from [last] if last else []
        raise
    more = f" and {len(passed_over) - _NOTE_NAMES:,} more" if len(passed_over) > _NOTE_NAMES else ""
    notes = [f"these files were not read: {', '.join(passed_over[:_NOTE_NAMES])}{more}"] if passed_over else []
    if last is None:
        raise InvalidInput("; ".join(["it holds no recipe", *notes]))
    yield last._replace(notes=(*last.notes, *notes))


def _read_member(member: archives.Member, input_format: str) -> Iterator[Record]:
    try:
        if member.error:
            raise InvalidInput(member.error)
        for record in _read(member.source, input_format) if member.source else ():
            notes = tuple(f"{member.name}: {note}" for note in record.notes)
            yield record._replace(place=f"{member.name}, {record.place}", notes=notes)
    except InvalidInput as error:
        yield refusal(member.name, error)
