"""Writes numbers and units as a recipe does."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from kitchenscale.measures.units import SIZES, UNITS, US_REGION

_FRACTIONS = {f"{top}/{bottom}": top / bottom for bottom in (2, 3, 4, 8, 16) for top in range(1, bottom)
              if math.gcd(top, bottom) == 1}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Notation:
    """How one language writes amounts, in one region's cups and spoons. `reading.notation` gives each."""

    region: str = US_REGION
    decimal_mark: str = "."
    to: str = "to"
    plural_from: float = 1.001
    singulars: Mapping[str, str] = field(default_factory=dict)  # of the units whose names are not the English ones
    plurals: Mapping[str, str] = field(default_factory=dict)

    def size(self, unit: str) -> float:
        return SIZES[self.region][unit]

    def is_plural(self, value: float) -> bool:
        return value >= self.plural_from

    def name(self, unit: str, value: float) -> str:
        if self.is_plural(value):
            return self.plurals.get(unit, UNITS[unit].plural)
        return self.singulars.get(unit, UNITS[unit].singular)


US_ENGLISH = Notation()


def write_number(value: float, decimal: bool = False) -> str:
    """As a mixed fraction where one is exact and `decimal` is off."""
    whole, part = divmod(round(value, 9), 1)
    if part and not decimal:
        for text, fraction in _FRACTIONS.items():
            if abs(part - fraction) < 1e-6:
                return f"{whole:.0f} {text}" if whole else text
    places = max(2, 2 - math.floor(math.log10(value))) if value else 0
    text = f"{value:.{places}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def write_range(least: float, most: float, decimal: bool = False, notation: Notation = US_ENGLISH) -> str:
    """As in "2", "2-3" or "1/2 to 1"."""
    number = write_number(least, decimal)
    if most != least:
        last = write_number(most, decimal)
        number += f" {notation.to} {last}" if "/" in number + last else f"-{last}"
    return number.replace(".", notation.decimal_mark)


def write_quantity(
    value: float, unit: str, up_to: float | None = None, fractions: bool = False, notation: Notation = US_ENGLISH
) -> str:
    """As in "1 1/2 cups", "250 g", "2" for a count, or "2-3 teaspoons" for a range.

    Metric units take decimals, unless `fractions` is on.
    """
    most = up_to or value
    number = write_range(value, most, UNITS[unit].metric and not fractions, notation)
    return f"{number} {notation.name(unit, most)}".rstrip()


def significant(value: float, figures: int) -> float:
    return float(f"{value:.{figures}g}")
