"""Writes numbers and units as a recipe does."""

import math

from kitchenscale.measures.units import UNITS

_FRACTIONS = {f"{top}/{bottom}": top / bottom for bottom in (2, 3, 4, 8, 16) for top in range(1, bottom)
              if math.gcd(top, bottom) == 1}  # fmt: skip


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


def write_quantity(value: float, unit: str, up_to: float | None = None, fractions: bool = False) -> str:
    """As in "1 1/2 cups", "250 g", "2" for a count, or "2-3 teaspoons" for a range.

    Metric units take decimals, unless `fractions` is on.
    """
    about = UNITS[unit]
    decimal = about.metric and not fractions
    most = up_to or value
    number = write_number(value, decimal)
    if most != value:
        last = write_number(most, decimal)
        number += f" to {last}" if "/" in number + last else f"-{last}"
    return f"{number} {about.plural if most > 1 else about.singular}".rstrip()


def significant(value: float, figures: int) -> float:
    return float(f"{value:.{figures}g}")
