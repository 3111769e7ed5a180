"""Reads the quantity module's output as amounts, for a whole batch at once."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from kitchenscale.model.bins import BINS, EXPONENTS, LOWEST_EXPONENT, STEPS, from_bin
from kitchenscale.model.columns import Columns
from kitchenscale.model.queries import Distribution

Probabilities = NDArray[np.float64]  # [targets, labels]
Numbers = NDArray[np.float64]  # [targets, 1]
# It takes the output; each target's observed amount, or 0; the composer's scale for each; and the probability to cut
# from each side of an interval.
QuantityDecoder = Callable[[Probabilities, Numbers, Numbers, float], Columns]

_LIKELIEST = 5
_SURE_OF_CONFLICT = 1.5  # odds
_PACKED_BINS = 240  # so that the largest reply stays under 4 MiB
_STEPS_A_NAT = 10
_CENTRES = np.array([from_bin(position) for position in range(BINS)])
_EDGES = np.array([from_bin(position - 0.5) for position in range(BINS + 1)])


def decode_bins(probabilities: Probabilities, observed: Numbers, scale: Numbers, interval_tail: float) -> Columns:
    """For a module that gives each bin a probability. The estimate is the median."""
    return _decode(probabilities, observed, scale, interval_tail) | _flags(scale != 1, np.zeros_like(scale))


def decode_shifted_bins(
    probabilities: Probabilities, observed: Numbers, scale: Numbers, interval_tail: float
) -> Columns:
    """For a module that shrinks the recipe itself. After the bins come that factor, and the odds of a conflict."""
    factor, odds = probabilities[:, BINS : BINS + 1], probabilities[:, BINS + 1 :]
    columns = _decode(probabilities[:, :BINS], observed, scale * factor, interval_tail)
    return columns | _flags(scale != 1, odds > _SURE_OF_CONFLICT)


def decode_dexp(probabilities: Probabilities, observed: Numbers, scale: Numbers, interval_tail: float) -> Columns:
    """For the paper's head: a probability for each exponent, then a mantissa for each. There is no interval."""
    amounts = probabilities[:, EXPONENTS:] * 10.0 ** (np.arange(EXPONENTS) + LOWEST_EXPONENT + 1)
    order = np.argsort(-probabilities[:, :EXPONENTS], kind="stable")[:, :_LIKELIEST]
    rows = np.arange(len(order))[:, None]
    return {
        "quantiles": amounts[rows, order[:, [0, 0, 0]]],
        "likeliest_amounts": amounts[rows, order],
        "likeliest_probabilities": probabilities[rows, order],
        "tail_probability": np.full_like(scale, math.nan),
    } | _flags(np.zeros_like(scale), np.zeros_like(scale))


def unpack(distribution: Distribution) -> tuple[Probabilities, Probabilities]:
    """The log10 amount of each bin, and its probability."""
    surprises = np.frombuffer(distribution.surprises, np.uint8)
    return math.log10(distribution.first_amount) + np.arange(len(surprises)) / STEPS, np.exp(surprises / -_STEPS_A_NAT)


def _decode(probabilities: Probabilities, observed: Numbers, scale: Numbers, interval_tail: float) -> Columns:
    probabilities = probabilities / probabilities.sum(1, keepdims=True)
    up_to, rows = probabilities.cumsum(1), np.arange(len(probabilities))[:, None]
    low, median, high = ((up_to >= cut).argmax(1) for cut in (interval_tail, 0.5, 1 - interval_tail))
    likeliest = _likeliest(probabilities)
    columns = {
        "quantiles": np.array([_EDGES[low], _CENTRES[median], _EDGES[high + 1]]).T * scale,
        "likeliest_amounts": _CENTRES[likeliest] * scale,
        "likeliest_probabilities": probabilities[rows, likeliest],
        "tail_probability": np.full_like(scale, math.nan),
    }
    if (checked := observed > 0).any():
        position = (np.log10(np.where(checked, observed, 1) / scale) - LOWEST_EXPONENT) * STEPS
        at = position.round().clip(0, BINS - 1).astype(int)
        tail = np.minimum(up_to[rows, at], 1 - up_to[rows, at] + probabilities[rows, at]).clip(min=0)
        first = (median[:, None] - _PACKED_BINS // 2).clip(0, BINS - _PACKED_BINS)
        surprises = -_STEPS_A_NAT * np.log(probabilities[rows, first + np.arange(_PACKED_BINS)] + 1e-11)
        columns |= {
            "tail_probability": np.where(checked, tail, math.nan),
            "first_amount": _CENTRES[first] * scale * checked,
            "surprises": surprises.round().astype(np.uint8),
        }
    return columns


def _likeliest(probabilities: Probabilities) -> NDArray[np.intp]:
    """Each row's likeliest bins, in order. For so few, taking the largest again and again beats a partition."""
    rest, rows = probabilities.copy(), np.arange(len(probabilities))
    found = np.empty((len(rest), _LIKELIEST), np.intp)
    for place in range(_LIKELIEST):
        found[:, place] = best = rest.argmax(1)
        rest[rows, best] = -1
    return found


def _flags(extrapolated: NDArray[np.generic], conflict: NDArray[np.generic]) -> Columns:
    return {"extrapolated": extrapolated.astype(np.uint8), "size_conflict": conflict.astype(np.uint8)}
