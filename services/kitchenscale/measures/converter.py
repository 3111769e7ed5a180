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
_EXACT, _FAITHFUL, _NEAR, _PINNED_NEAR = 1.004, 1.025, 1.24, 1.5
# Rescaling keeps these as long as their marks reach, since an author who chose one measures with it.
_KEPT_IN_RANGE = ("drop", "pinch", "dash", "dessertspoon", "fluid_ounce", "pint", "quart", "ml", "cl", "dl", "mg")
_MOST_METRIC_SPOONS = 185  # ml: a dozen tablespoons
_FINEST_METRIC = 100  # below this, an exact half is shown as it is: 22.5 ml
_LEAST_METRIC = 0.5  # ml or g: less cannot be measured in a kitchen


class Shown(NamedTuple):
    """An amount as a cook is shown it."""

    unit: str
    value: float
    text: str
    amount: float  # the shown quantity in ml, g or pieces
    awkward: bool = False  # no mark of the unit is near, so the value is a plain decimal


def for_cook(
    amount: float, kind: str, system: str, preferred: tuple[str, ...] = (), notation: Notation = US_ENGLISH
) -> Shown:
    """A round amount in the first preferred unit that suits it, or else in the system's usual unit for its size."""
    for unit in preferred:
        if shown := _if_it_suits(amount, unit, kind, system, notation):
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


def rescaled(amount: float, written: str, system: str, notation: Notation = US_ENGLISH) -> Shown:
    """A known amount, within 2.5%, in the unit that suits it: 48 teaspoons become 1 cup, and 5 tablespoons stay."""
    units = _units_for(amount, written, system, notation)
    options = [_snap(amount, unit, FINE, notation) for unit in units]
    for tolerance in (_EXACT, _FAITHFUL):
        for shown in options:
            if ratio(shown.amount, amount) <= tolerance:
                return faithful(amount, shown.unit, notation)
    return faithful(amount, units[0], notation)


def faithful(amount: float, unit: str, notation: Notation = US_ENGLISH) -> Shown:
    """A known amount in `unit`, within 2.5%: on a mark if one is so near, or else as a fraction or a decimal."""
    value, metric = amount / notation.size(unit), UNITS[unit].metric
    mark, fraction = nearest(value, unit, FINE), _nearest_fraction(value)
    if metric:
        plain = round(value, 2) if unit in ("kg", "l") else round(value * 2) / 2
        exact = math.isclose(plain, value) and (value < _FINEST_METRIC or plain % 1 == 0)
        choices = [plain] if exact else [mark, round(value)]
    else:
        choices = [mark, round(value), round(value * 2) / 2, round(value * 4) / 4, fraction]
        choices.sort(key=lambda choice: not math.isclose(choice, value, rel_tol=_EXACT - 1))
    for choice in choices:
        if choice and ratio(choice, value) <= _FAITHFUL:
            return _show(float(choice), unit, notation)
    short = significant(value, 2)
    shown = _show(short if ratio(short, value) <= _FAITHFUL else significant(value, 3), unit, notation)
    return shown._replace(awkward=not metric or amount < _LEAST_METRIC)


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
