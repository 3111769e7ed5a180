"""The grammar of one measure: a number or a range, its unit, and any further parts ("2 lb 6 oz")."""

import re
from typing import NamedTuple

from kitchenscale.measures.units import UNITS
from kitchenscale.reading.numbers import Doubtful, Number, read_number


class Measure(NamedTuple):
    """An amount as written. `least` and `most` are in `unit`, and differ only for a range."""

    unit: str
    least: float
    most: float

    @property
    def value(self) -> float:
        return (self.least + self.most) / 2

    @property
    def type(self) -> str:
        return UNITS[self.unit].type

    @property
    def amount(self) -> float:
        return self.value * UNITS[self.unit].size

    def times(self, other: "Measure") -> "Measure":
        return Measure(self.unit, self.least * other.least, self.most * other.most)

    def plus(self, other: "Measure", sign: int = 1) -> "Measure":
        ratio = sign * UNITS[other.unit].size / UNITS[self.unit].size
        ends = sorted((other.least * ratio, other.most * ratio))
        return Measure(self.unit, self.least + ends[0], self.most + ends[1])


class Found(NamedTuple):
    measure: Measure
    end: int


_SPELLINGS = {
    "fluid_ounce": r"fl(?:uid)?\.?[ -]?(?:ounces?|ozs?)",
    "cup": r"cups?|cupfuls?|c",
    "tablespoon": r"table ?spoons?(?:fuls?)?|tb(?:l?sps?|lspn|spn|ls?|s)?|(?-i:T)",
    "teaspoon": r"tea ?spoons?(?:fuls?)?|teasp|tspn?s?|ts|(?-i:t)",
    "dessertspoon": r"dessert ?spoons?(?:fuls?)?|dstspn|dsp",
    "lb": r"pounds?|lbs?",
    "ounce": r"ounces?|ozs?",
    "kg": r"kilo(?:gram(?:me)?)?s?|kgs?",
    "mg": r"milligram(?:me)?s?|mg",
    "g": r"gram(?:me)?s?|gms?|grs?|g",
    "ml": r"millilit(?:er|re)s?|mls?|cc",
    "cl": r"centilit(?:er|re)s?|cl",
    "dl": r"decilit(?:er|re)s?|dl",
    "l": r"lit(?:er|re)s?|ltrs?|lt|l",
    "pinch": r"pinch(?:es)?",
    "dash": r"dash(?:es)?",
    "drop": r"drops?",
    "pint": r"pints?|pts?",
    "quart": r"quarts?|qts?",
    "gallon": r"gallons?|gals?",
}
HEAPED = r"(?:heaped|heaping|level|rounded|scant|generous|good|big|large|small|tiny|full|packed|us|metric|liquid)"
_UNIT = re.compile(
    rf"(?: ?- ?| )?(?:(?:{HEAPED}|\({HEAPED}\)) ){{0,2}}(?:"
    + "|".join(f"(?P<{unit}>{spelling})" for unit, spelling in _SPELLINGS.items())
    + r")(?:\(e?s\))?(?![^\W\d]|'|(?<=\b\w)[- ]bone|(?<=\b\w)-[^\W\d])\.?",
    re.I,
)
_ROUGHLY = re.compile(r"(?:(?:about|approx(?:imately|\.)?|around|roughly|ca\.|at least|up to|scant|generous"
                      r"|heaped|heaping|rounded|level) |[~≈] ?){1,2}", re.I)  # fmt: skip
_TO = re.compile(r"(?: ?-)? ?(?:to|or) ?| ?[-~] ?", re.I)
_JOIN = re.compile(r",? ?(?:(?P<plus>plus|\+|and|&)|(?P<minus>minus|less)) ?|,? ?", re.I)
_AND_A_HALF = re.compile(r" and a half\b", re.I)
_THREE_PLACES = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_TWO_PARTS = {("lb", "ounce"), ("kg", "g"), ("l", "ml"), ("pint", "fluid_ounce"), ("cup", "tablespoon"),
              ("cup", "teaspoon"), ("tablespoon", "teaspoon"), ("quart", "cup")}  # fmt: skip


def read_unit(text: str, at: int) -> tuple[str, int] | None:
    match = _UNIT.match(text, at)
    return (match.lastgroup, match.end()) if match and match.lastgroup else None


def skip_roughly(text: str, at: int) -> int:
    match = _ROUGHLY.match(text, at)
    return match.end() if match else at


def read_measure(text: str, at: int) -> Found | None:
    """The measure that starts at `at`. A number with no unit is a count of pieces."""
    found = _range(text, skip_roughly(text, at))
    if found is None or found.measure.unit == "piece":
        return found
    measure, end = found
    if half := _AND_A_HALF.match(text, end):
        return Found(measure.plus(Measure(measure.unit, 0.5, 0.5)), half.end())
    for _ in range(2):
        join = _JOIN.match(text, end)
        part = _range(text, join.end()) if join else None
        if join is None or part is None or part.measure.type != measure.type:
            break
        if not join.lastgroup and (measure.unit, part.measure.unit) not in _TWO_PARTS:
            break
        if not join.lastgroup and part.measure.amount >= min(measure.amount, UNITS[measure.unit].size) * 0.99:
            break  # "1/2 cup 8 tbsp" says the same thing twice
        measure, end = measure.plus(part.measure, -1 if join["minus"] else 1), part.end
    return Found(measure, end)


def read_sized(text: str, at: int) -> Found | None:
    """As `read_measure`, for a volume or a weight only, and for places where none need be."""
    try:
        found = read_measure(text, at)
    except Doubtful:
        return None
    return found if found and found.measure.unit != "piece" else None


def _range(text: str, at: int) -> Found | None:
    first = read_number(text, at)
    if first is None:
        return None
    unit, end = read_unit(text, first.end) or (None, first.end)
    to = _TO.match(text, end)
    second = read_number(text, to.end()) if to else None
    if second is None or to is None:
        return Found(_measure(first, unit), end)
    last_unit, last_end = read_unit(text, second.end) or (None, second.end)
    least, most = _measure(first, unit or last_unit), _measure(second, last_unit)
    if unit and not _one_scale(least, most, alternative="or" in to[0].lower()):
        return Found(least, end)
    if most.amount < least.amount:
        raise Doubtful("the range runs backwards")
    return Found(least._replace(most=most.amount / UNITS[least.unit].size), last_end)


def _one_scale(least: Measure, most: Measure, alternative: bool) -> bool:
    """Whether "500 g - 1 kg" is a range, where "100 g - 4 oz" and "1 cup or 16 tbsp" are one amount said twice."""
    if least.type != most.type or UNITS[least.unit].metric != UNITS[most.unit].metric:
        return False
    return least.unit == most.unit or (not alternative and most.amount > least.amount * 1.01)


def _measure(number: Number, unit: str | None) -> Measure:
    # Nobody means 1.2 g by "1.200 g", or 1250 kg by "1,250 kg"; but either may be a slip.
    if (places := _THREE_PLACES.fullmatch(number.text)) and (places[1] == ".") == (unit in ("g", "ml", "mg")):
        raise Doubtful("the separator may mark decimals or thousands")
    return Measure(unit or "piece", number.value, number.value)
