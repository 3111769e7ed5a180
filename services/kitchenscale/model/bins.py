"""The logarithmic grid on which the model reads and writes amounts and servings."""

import math

STEPS = 50  # bins a decade: neighbours differ by 4.7%
LOWEST_EXPONENT = -2
EXPONENTS = 7
BINS = STEPS * EXPONENTS


def to_bin(amount: float) -> int:
    """The nearest bin; an amount off the grid gets the first or the last."""
    return min(max(round((math.log10(amount) - LOWEST_EXPONENT) * STEPS), 0), BINS - 1)


def from_bin(position: float) -> float:
    """The amount at a bin's centre; its edges lie half a position to either side."""
    return math.pow(10, position / STEPS + LOWEST_EXPONENT)
