"""Calibrates a model's intervals on validation lines."""

from torch import Tensor

TAIL = "interval_tail"
_COVERAGE = 0.8
_ENOUGH_LINES = 200


def calibrated_tail(tails: Tensor) -> dict[str, float]:
    """The probability to cut from each side, given each true amount's own tail. Too few lines give none."""
    if len(tails) < _ENOUGH_LINES:
        return {}
    return {TAIL: round(min(tails.quantile(1 - _COVERAGE).item(), 0.25), 4)}
