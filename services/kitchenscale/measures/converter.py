"""The numeral converter: turns ml, g or pieces into a number and a unit to show."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from kitchenscale.measures.marks import FINE, ROUND, Marks, nearest
from kitchenscale.measures.numerals import significant, write_quantity
from kitchenscale.measures.units import COUNT, UNITS, VOLUME, WEIGHT

US, METRIC = "us", "metric"
SPOONS = ("drop", "pinch", "dash", "teaspoon", "tablespoon")  # at home in either system

# For each system and type, its units from the smallest up. Each serves amounts below its bound, in ml or g.
_SMALL_VOLUMES = {"drop": 0.2, "pinch": 0.43, "teaspoon": 14}
_USUAL_UNITS: dict[str, dict[str, dict[str, float]]] = {
    US: {
        VOLUME: {**_SMALL_VOLUMES, "tablespoon": 56, "cup": 2900, "quart": 11000, "gallon": math.inf},
        WEIGHT: {"ounce": 440, "lb": math.inf},
        COUNT: {"piece": math.inf},
    },
    METRIC: {
        VOLUME: {**_SMALL_VOLUMES, "tablespoon": 48, "ml": 950, "l": math.inf},
        WEIGHT: {"g": 950, "kg": math.inf},
        COUNT: {"piece": math.inf},
    },
}
_LARGEST_METRIC_SPOONFUL = 62  # ml
_SAID_OTHERWISE = {"teaspoon": 3, "tablespoon": 8}  # a cook says 1 tablespoon, and 1/2 cup
_PAPER_FRACTIONS = (0, 1 / 16, 1 / 8, 1 / 4, 1 / 3, 3 / 8, 1 / 2, 5 / 8, 2 / 3, 3 / 4, 7 / 8, 1)
_NEAR, _PINNED_NEAR, _FAITHFUL = 1.24, 1.5, 1.025  # ratios between an amount and what is shown for it


class Shown(NamedTuple):
    """An amount as a cook is shown it."""

    unit: str
    value: float
    text: str
    amount: float  # the shown quantity in ml, g or pieces
    awkward: bool = False  # no mark of the unit is near, so the value is a plain decimal


def for_cook(amount: float, kind: str, system: str, preferred: tuple[str, ...] = ()) -> Shown:
    """A round amount in the first preferred unit that suits it, or else in the system's usual unit for its size."""
    for unit in preferred:
        if shown := _if_it_suits(amount, unit, kind, system):
            return shown
    return _in_usual_unit(amount, kind, system)


def in_unit(amount: float, unit: str, marks: Marks = ROUND) -> Shown:
    """For a pinned unit, which is kept however badly it suits."""
    shown = _snap(amount, unit, marks)
    if ratio(shown.amount, amount) <= (_PINNED_NEAR if marks is ROUND else _NEAR):
        return shown
    return _show(significant(amount / UNITS[unit].size, 2), unit)._replace(awkward=True)


def as_paper(amount: float, unit: str) -> Shown:
    """The paper's converter: the whole part, and the nearest of ten fractions. It never shows 0."""
    whole, part = divmod(amount / UNITS[unit].size, 1)
    value = whole + min(_PAPER_FRACTIONS, key=lambda fraction: abs(fraction - part)) or _PAPER_FRACTIONS[1]
    return Shown(unit, value, write_quantity(value, unit, fractions=True), value * UNITS[unit].size)


def rescaled(amount: float, written: str, system: str) -> Shown:
    """As close to a known amount as can be measured: 48 teaspoons become 1 cup, and 5 tablespoons stay."""
    kind = UNITS[written].type
    ladder = list(_USUAL_UNITS[system][kind])
    usual = _usual_unit(amount, kind, system)
    choices: Sequence[str] = [usual, *ladder[: ladder.index(usual)][-1:]]
    if written in ("drop", "pinch", "dash") and amount < UNITS["teaspoon"].size / 3:
        choices = [written, *choices]
    options = [_snap(amount, unit, FINE) for unit in choices]
    best = min(options, key=lambda shown: max(ratio(shown.amount, amount), _FAITHFUL))
    return best if ratio(best.amount, amount) <= _NEAR else in_unit(amount, usual, FINE)


def system_of(unit: str) -> str | None:
    """None for a unit that is at home in both."""
    if unit in SPOONS or unit == "piece":
        return None
    return METRIC if UNITS[unit].metric else US


@lru_cache(16_384)  # predictors answer on a grid, so the same amounts recur
def _if_it_suits(amount: float, unit: str, kind: str, system: str) -> Shown | None:
    if unit not in ROUND or not _belongs(unit, amount, kind, system):
        return None
    shown = _snap(amount, unit, ROUND)
    return shown if ratio(shown.amount, amount) <= _NEAR and shown.value != _SAID_OTHERWISE.get(unit) else None


@lru_cache(4096)
def _in_usual_unit(amount: float, kind: str, system: str) -> Shown:
    return _snap(amount, _usual_unit(amount, kind, system), ROUND)


def _belongs(unit: str, amount: float, kind: str, system: str) -> bool:
    if unit in SPOONS and system == METRIC and amount > _LARGEST_METRIC_SPOONFUL:
        return False
    return UNITS[unit].type == kind and system_of(unit) in (None, system)


def _usual_unit(amount: float, kind: str, system: str) -> str:
    return next(unit for unit, bound in _USUAL_UNITS[system][kind].items() if amount < bound)


def _snap(amount: float, unit: str, marks: Marks) -> Shown:
    return _show(nearest(amount / UNITS[unit].size, unit, marks), unit)


@lru_cache(4096, typed=True)
def _show(value: float, unit: str) -> Shown:
    return Shown(unit, value, write_quantity(value, unit), round(value * UNITS[unit].size, 9))


def ratio(one: float, other: float) -> float:
    """The larger over the smaller."""
    return max(one / other, other / one)
