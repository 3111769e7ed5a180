"""Reads the quantity module's output as amounts, for a whole batch at once."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from kitchenscale.model.bins import BINS, EXPONENTS, LOWEST_EXPONENT, STEPS, from_bin
from kitchenscale.model.queries import Answers, Floats

LogProbabilities = NDArray[np.float32]  # a module's output: [targets, labels]
# It takes the output; and as [targets, 1], each target's observed amount or 0, the composer's scale for it, and the
# probability to cut from each side of its interval.
QuantityDecoder = Callable[[LogProbabilities, Floats, Floats, Floats], Answers]

_LIKELIEST = 5
_SURE_OF_CONFLICT = 1.5  # odds
_PACKED_BINS = 240  # around the median: the rest hold next to nothing
_STEPS_A_NAT = 10
_CENTRES = np.array([from_bin(position) for position in range(BINS)])
_EDGES = np.array([from_bin(position - 0.5) for position in range(BINS + 1)])


def decode_bins(output: LogProbabilities, observed: Floats, scale: Floats, interval_tail: Floats) -> Answers:
    """Decode a module that gives each bin a probability. The estimate is the median."""
    return _decode(output, observed, scale, interval_tail) | _flags(scale != 1, np.zeros_like(scale, bool))


def decode_shifted_bins(output: LogProbabilities, observed: Floats, scale: Floats, interval_tail: Floats) -> Answers:
    """Decode a module that shrinks the recipe itself. After the bins come that factor, and the odds of a conflict."""
    factor, odds = np.exp(output[:, BINS:], dtype=np.float64).T[:, :, None]
    answers = _decode(output[:, :BINS], observed, scale * factor, interval_tail)
    return answers | _flags(scale != 1, odds > _SURE_OF_CONFLICT)


def decode_dexp(output: LogProbabilities, observed: Floats, scale: Floats, interval_tail: Floats) -> Answers:
    """Decode the paper's head: a probability for each exponent, then a mantissa for each. There is no interval."""
    probabilities = np.exp(output, dtype=np.float64)
    amounts = probabilities[:, EXPONENTS:] * 10.0 ** (np.arange(EXPONENTS) + LOWEST_EXPONENT + 1)
    order = np.argsort(-probabilities[:, :EXPONENTS], kind="stable")[:, :_LIKELIEST]
    rows, never = np.arange(len(order))[:, None], np.zeros_like(scale, bool)
    return {
        "quantiles": amounts[rows, order[:, [0, 0, 0]]],
        "likeliest_amounts": amounts[rows, order],
        "likeliest_probabilities": probabilities[rows, order],
    } | _flags(never, never)


def unpack_distributions(answers: Answers) -> tuple[Floats, Floats]:
    """For targets with an observed amount: the log10 amount of the first bin, and each bin's probability."""
    return np.log10(answers["first_amount"][:, 0]), np.exp(answers["neg_log_probabilities"] / -_STEPS_A_NAT)


def _decode(output: LogProbabilities, observed: Floats, scale: Floats, interval_tail: Floats) -> Answers:
    weights = np.exp(output)
    up_to, rows = weights.cumsum(1, np.float64), np.arange(len(weights))[:, None]
    total = up_to[:, -1:]
    low, median, high = ((up_to >= cut * total).argmax(1) for cut in (interval_tail, 0.5, 1 - interval_tail))
    answers = {"quantiles": np.array([_EDGES[low], _CENTRES[median], _EDGES[high + 1]]).T * scale}
    if observed.any():
        position = (np.log10(np.where(observed > 0, observed, 1) / scale) - LOWEST_EXPONENT) * STEPS
        at = position.round().clip(0, BINS - 1).astype(int)
        tail = np.minimum(up_to[rows, at], total - up_to[rows, at] + weights[rows, at]).clip(min=0)
        first = (median[:, None] - _PACKED_BINS // 2).clip(0, BINS - _PACKED_BINS)
        steps = -_STEPS_A_NAT * output[rows, first + np.arange(_PACKED_BINS)]
        answers["tail_probability"], answers["first_amount"] = tail / total, _CENTRES[first] * scale
        answers["neg_log_probabilities"] = steps.round().clip(0, 255).astype(np.uint8)
    likeliest, chances = _take_likeliest(weights)
    return answers | {"likeliest_amounts": _CENTRES[likeliest] * scale, "likeliest_probabilities": chances / total}


def _take_likeliest(weights: NDArray[np.float32]) -> tuple[NDArray[np.intp], Floats]:
    """Take each row's likeliest bins out of it, in order. For so few, that beats a partition."""
    rows = np.arange(len(weights))
    bins, taken = np.empty((len(rows), _LIKELIEST), np.intp), np.empty((len(rows), _LIKELIEST))
    for place in range(_LIKELIEST):
        bins[:, place] = best = weights.argmax(1)
        taken[:, place], weights[rows, best] = weights[rows, best], -1
    return bins, taken


def _flags(extrapolated: NDArray[np.bool_], conflict: NDArray[np.bool_]) -> Answers:
    return {"extrapolated": extrapolated, "size_conflict": conflict}
