"""Writes answers: a module for each kind of output, and the table of them."""

from collections.abc import Callable

from kitchenscale.files.writers.base import Writer, WriterOptions, likely_range, printable
from kitchenscale.files.writers.json_ld import JsonLdWriter
from kitchenscale.files.writers.json_rows import JsonLinesWriter, JsonWriter
from kitchenscale.files.writers.spreadsheet import CsvWriter, TsvWriter
from kitchenscale.files.writers.table import TableWriter
from kitchenscale.files.writers.text import TextWriter

__all__ = ["SUFFIXES", "WRITERS", "Writer", "WriterOptions", "likely_range", "printable"]

WRITERS: dict[str, Callable[[WriterOptions], Writer]] = {
    "table": TableWriter,
    "jsonl": JsonLinesWriter,
    "json": JsonWriter,
    "jsonld": JsonLdWriter,
    "csv": CsvWriter,
    "tsv": TsvWriter,
    "text": TextWriter,
}
SUFFIXES = {f".{name}": name for name in WRITERS} | {".ndjson": "jsonl", ".txt": "text", ".md": "text"}
