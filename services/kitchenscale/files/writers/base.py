"""What every writer has in common."""

import re
from abc import ABC, abstractmethod
from typing import NamedTuple

from kitchenscale.files.records import Record
from kitchenscale_client import Estimate, Line, Result

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class WriterOptions(NamedTuple):
    """What a writer must know before the first answer."""

    terminal: bool = False
    weighed: bool = False
    single: bool = False  # the input holds one recipe


class Writer(ABC):
    """Makes text, and keeps no state: a job that is resumed goes on with a new writer."""

    opening = ""
    between = ""  # two entries
    closing = ""
    shows_set_aside = False

    def __init__(self, layout: WriterOptions) -> None:
        self.layout = layout

    @abstractmethod
    def entry(self, number: int, record: Record, result: Result | None) -> str:
        """`number` counts from 1. With no result, `record.error` says why."""


def printable(text: str) -> str:
    """Users' text must not move a terminal's cursor or start a line of its own."""
    return _CONTROL.sub(" ", text)


def likely_range(estimate: Estimate) -> str:
    if estimate.low_text == estimate.high_text:
        return estimate.low_text
    return f"{estimate.low_text} to {estimate.high_text}"


def remarks(line: Line) -> list[str]:
    notes = [warning.message for warning in line.warnings]
    if line.check and line.check.suspect:
        meant = f", perhaps {line.check.meant.text}" if line.check.meant else ""
        notes.insert(0, f"suspect: expected {likely_range(line.check.expected)}{meant}")
    return notes


def yield_text(record: Record, result: Result) -> str:
    """What the recipe makes besides servings. A yield that could not be read stays as it was written."""
    if result.makes:
        return result.makes.text
    return record.recipe.yield_text if record.recipe and not result.servings else ""


def directions(record: Record) -> list[str]:
    return list(record.recipe.directions) if record.recipe else []
