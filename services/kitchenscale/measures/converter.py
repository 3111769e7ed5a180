"""The numeral converter: turns ml, g or pieces into a number and a unit to show."""

import math
from functools import lru_cache
from typing import NamedTuple

from kitchenscale.measures.marks import FINE, ROUND, Marks, nearest
from kitchenscale.measures.numerals import US_ENGLISH, Notation, significant, write_quantity
from kitchenscale.measures.units import COUNT, SPOONS, UNITS, US_REGION, VOLUME, WEIGHT

US, METRIC = "us", "metric"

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
_FRACTIONS = (0, 1 / 16, 1 / 8, 1 / 4, 1 / 3, 3 / 8, 1 / 2, 5 / 8, 2 / 3, 3 / 4, 7 / 8, 1)
# Ratios between an amount and what is shown for it.
_EXACT, _FAITHFUL, _CLOSE, _NEAR, _PINNED_NEAR = 1.004, 1.025, 1.06, 1.24, 1.5
# Rescaling keeps these as long as their marks reach, since an author who chose one measures with it.
_KEPT_IN_RANGE = ("drop", "pinch", "dash", "dessertspoon", "fluid_ounce", "pint", "quart", "ml", "cl", "dl", "mg")
_MOST_METRIC_SPOONS = 185  # ml: a dozen tablespoons
_FINEST_METRIC = 100  # below this, an exact half is shown as it is: 22.5 ml
_LEAST_METRIC = 0.5  # ml or g: less cannot be measured in a kitchen
_ROUGH = 1.13  # an amount that is shown further than this from the exact one is awkward
_WORTH_A_SMALLER_UNIT = 1.03  # how much nearer its mark must be
# The parts of a unit that are shown where they are exact though no mark has them, with the value that they go up to.
_EXACT_PARTS = {
    "teaspoon": ((3, 3), (8, 1)),
    "cup": ((8, 4), (3, 8)),
    "ounce": ((8, 4), (3, 4)),
    "lb": ((8, 2), (3, 4)),
    "piece": ((8, 1), (3, 2), (4, 4)),
}


class Shown(NamedTuple):
    """An amount as a cook is shown it."""

    unit: str
    value: float
    text: str
    amount: float  # the shown quantity in ml, g or pieces
    awkward: bool = False  # no mark of the unit is near


def for_cook(
    amount: float,
    kind: str,
    system: str,
    preferred: tuple[str, ...] = (),
    notation: Notation = US_ENGLISH,
    closely: bool = False,
) -> Shown:
    """A round amount in the first preferred unit that suits it, or else in the system's usual unit for its size.

    To keep an amount `closely`, as a ratio needs, a unit suits only if it has a mark very near.
    """
    for unit in preferred:
        shown = _if_it_suits(amount, unit, kind, system, notation)
        if shown and not (closely and ratio(shown.amount, amount) > _CLOSE):
            return shown
    return _in_usual_unit(amount, kind, system, notation)


def in_unit(amount: float, unit: str, marks: Marks = ROUND, notation: Notation = US_ENGLISH) -> Shown:
    """For a pinned unit, which is kept however badly it suits."""
    shown = _snap(amount, unit, marks, notation)
    if ratio(shown.amount, amount) <= (_PINNED_NEAR if marks is ROUND else _NEAR):
        return shown
    return _show(significant(amount / notation.size(unit), 2), unit, notation)._replace(awkward=True)


def as_paper(amount: float, unit: str, notation: Notation = US_ENGLISH) -> Shown:
    """The paper's converter: the whole part, and the nearest of ten fractions. It never shows 0."""
    size = notation.size(unit)
    value = _nearest_fraction(amount / size) or _FRACTIONS[1]
    return Shown(unit, value, write_quantity(value, unit, fractions=True, notation=notation), value * size)


@lru_cache(4096)  # recipes share their amounts
def rescaled(amount: float, written: str, system: str, notation: Notation = US_ENGLISH) -> Shown:
    """A known amount on the nearest mark of a unit that suits it: 48 teaspoons become 1 cup, and 5 tablespoons stay."""
    units = _units_for(amount, written, system, notation)
    options = [_snap(amount, unit, FINE, notation) for unit in units]
    for tolerance in (_EXACT, _FAITHFUL):
        for shown in options:
            if ratio(shown.amount, amount) <= tolerance:
                return faithful(amount, shown.unit, notation)
    own = [written] if written in SPOONS and system == US else []  # 14 teaspoons are nearer than 4 1/2 tablespoons
    usual, *others = (faithful(amount, unit, notation) for unit in (*units, *own))
    bound = ratio(usual.amount, amount) / _WORTH_A_SMALLER_UNIT
    nearer = (shown for shown in others if ratio(shown.amount, amount) < bound)
    measurable = (shown for shown in nearer if shown.value <= _NEAR * FINE[shown.unit][-1])
    return min(measurable, key=lambda shown: ratio(shown.amount, amount), default=usual)


def faithful(amount: float, unit: str, notation: Notation = US_ENGLISH) -> Shown:
    """A known amount in `unit`. A metric one is within 2.5%, and any other is on a mark that a kitchen has."""
    value = amount / notation.size(unit)
    if UNITS[unit].metric:
        return _show(_on_a_scale(value, unit), unit, notation)._replace(awkward=amount < _LEAST_METRIC)
    shown = _show(_on_a_mark(value, unit), unit, notation)
    awkward = ratio(shown.value, value) > _ROUGH or value < FINE[unit][0] / 2
    return shown._replace(awkward=True) if awkward else shown


def whole(count: float, notation: Notation = US_ENGLISH) -> Shown:
    """The nearest whole number, and at least one, of a thing that cannot be divided."""
    shown = _show(float(max(1, math.floor(count + 0.5))), "piece", notation)
    return shown._replace(awkward=ratio(shown.value, count) > _NEAR)


def _on_a_scale(value: float, unit: str) -> float:
    plain = round(value, 2) if unit in ("kg", "l") else round(value * 2) / 2
    if math.isclose(plain, value) and (value < _FINEST_METRIC or plain % 1 == 0):
        return float(plain)
    choices = (nearest(value, unit, FINE), round(value), significant(value, 2))
    return float(next((each for each in choices if each and ratio(each, value) <= _FAITHFUL), significant(value, 3)))


def _on_a_mark(value: float, unit: str) -> float:
    marks, mark = FINE[unit], nearest(value, unit, FINE)
    if value > marks[-1]:
        mark = round(value * 2) / 2 if value < 2 * marks[-1] and unit != "piece" else max(mark, round(value))
    if ratio(mark, value) <= _EXACT:
        return float(mark)
    for parts, most in ((1, math.inf), (2, 20), *_EXACT_PARTS.get(unit, ())):
        near = round(value * parts) / parts
        if 0 < near <= most and ratio(near, value) <= _EXACT:
            return near
    eighths = round(value * 8) / 8
    if not eighths:  # too little for any mark: a volume is a pinch or so, but an eighth would be far too much
        return float(mark) if UNITS[unit].type == VOLUME else significant(value, 2)
    has_eighths = (unit in ("cup", "lb") and value > 1) or (unit == "piece" and value < marks[0])
    return eighths if has_eighths and ratio(mark, value) > max(_FAITHFUL, ratio(eighths, value)) else float(mark)


def system_of(unit: str) -> str | None:
    """None for a unit that is at home in both."""
    if unit in SPOONS or unit == "piece":
        return None
    return METRIC if UNITS[unit].metric else US


def ratio(one: float, other: float) -> float:
    """The larger over the smaller."""
    return max(one / other, other / one)


def _units_for(amount: float, written: str, system: str, notation: Notation) -> list[str]:
    """The units that a rescaled amount may take, best first."""
    kind = UNITS[written].type
    ladder = [unit for unit in _USUAL_UNITS[system][kind] if unit != "drop"]
    usual = _usual_unit(amount, kind, system)
    step = ladder.index(usual) if usual in ladder else 0
    units = [ladder[step], *ladder[:step][-1:]]
    if system_of(written) not in (None, system):
        return units[:1] if units[0] == "ml" else units
    if written == "cup" and notation.region != US_REGION and units[0] in ("quart", "gallon"):
        return [written]
    if UNITS[written].metric and units[0] in SPOONS:
        units = ["ml"]
    if written in SPOONS and units[0] == "ml" and amount <= _MOST_METRIC_SPOONS:
        return ["tablespoon", "ml"]
    marks = FINE[written]
    if written in _KEPT_IN_RANGE and marks[0] / 2 <= amount / notation.size(written) <= marks[-1] * _EXACT:
        return [written] if written in SPOONS or written == "ml" else [written, *units]
    return units


@lru_cache(16_384)  # predictors answer on a grid, so the same amounts recur
def _if_it_suits(amount: float, unit: str, kind: str, system: str, notation: Notation) -> Shown | None:
    if unit not in ROUND or not _belongs(unit, amount, kind, system):
        return None
    shown = _snap(amount, unit, ROUND, notation)
    return shown if ratio(shown.amount, amount) <= _NEAR and shown.value != _SAID_OTHERWISE.get(unit) else None


@lru_cache(4096)
def _in_usual_unit(amount: float, kind: str, system: str, notation: Notation) -> Shown:
    return _snap(amount, _usual_unit(amount, kind, system), ROUND, notation)


def _belongs(unit: str, amount: float, kind: str, system: str) -> bool:
    if unit in SPOONS and system == METRIC and amount > _LARGEST_METRIC_SPOONFUL:
        return False
    return UNITS[unit].type == kind and system_of(unit) in (None, system)


def _usual_unit(amount: float, kind: str, system: str) -> str:
    return next(unit for unit, bound in _USUAL_UNITS[system][kind].items() if amount < bound)


def _nearest_fraction(value: float) -> float:
    whole, part = divmod(value, 1)
    return whole + min(_FRACTIONS, key=lambda fraction: abs(fraction - part))


def _snap(amount: float, unit: str, marks: Marks, notation: Notation) -> Shown:
    return _show(nearest(amount / notation.size(unit), unit, marks), unit, notation)


@lru_cache(4096, typed=True)
def _show(value: float, unit: str, notation: Notation) -> Shown:
    text = write_quantity(value, unit, notation=notation)
    return Shown(unit, value, text, round(value * notation.size(unit), 9))
