"""What the orchestrator asks a predictor, and what each of the three answers."""

from collections.abc import Sequence
from typing import NamedTuple

LONGEST_TEXT = 240  # characters of a name, title or tag that count: more than the encoder reads of one


class QueryLine(NamedTuple):
    name: str
    unit: str | None = None  # with `amount`, set when the line's amount is known
    amount: float | None = None  # in ml, g or pieces
    heading: bool = False
    unplaced: bool = False  # the line's position in the list says nothing
    cues: tuple[str, ...] = ()  # what the method says of it


class Target(NamedTuple):
    """A line to predict."""

    line: int  # its index in the query
    type: str | None = None  # the unit and quantity predictors need it
    observed: float | None = None  # a hidden amount whose tail probability is wanted


class Query(NamedTuple):
    """A recipe as a predictor sees it, with the amounts of its targets hidden."""

    title: str
    tags: Sequence[str]
    servings: float | None
    lines: Sequence[QueryLine]
    targets: Sequence[Target]
    pieces: float | None = None  # the yield: so many of `yield_name`. Servings come before it.
    yield_name: str = ""  # "cookies", "loaf" or "ml"
    language: str = ""
    cues: tuple[str, ...] = ()  # what the method says of the whole recipe


class TypeAnswer(NamedTuple):
    probabilities: dict[str, float]  # likeliest first
    unfamiliar: bool  # the food was seldom or never met in training


class UnitAnswer(NamedTuple):
    probabilities: dict[str, float]  # likeliest first; a unit with next to none is left out


class Distribution(NamedTuple):
    """The probabilities of a run of bins, at a byte each."""

    first_amount: float  # at the centre of the first
    surprises: bytes  # -ln(probability), in tenths


class QuantityAnswer(NamedTuple):
    """Amounts are in ml, g or pieces, and `low` to `high` is the 80% interval."""

    median: float
    low: float
    high: float
    likeliest: Sequence[tuple[float, float]]  # amounts with their probabilities, likeliest first
    tail: float | None  # the probability of an amount as far out as `Target.observed`, on its side
    extrapolated: bool  # the servings lay outside the trained range, so the answer was scaled linearly
    size_conflict: bool = False  # the known amounts do not fit the servings or the yield, and were followed
    distribution: Distribution | None = None  # with `tail`, unless the predictor is of an earlier release
