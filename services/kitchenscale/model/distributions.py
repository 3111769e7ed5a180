"""Reads the quantity module's output as amounts."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from kitchenscale.model.bins import BINS, EXPONENTS, LOWEST_EXPONENT, STEPS, from_bin, to_bin
from kitchenscale.model.queries import Distribution, QuantityAnswer, Target

Probabilities = NDArray[np.float64]  # [targets, labels]
# It takes the output, the targets, the composer's scale, and the probability to cut from each side of an interval.
QuantityDecoder = Callable[[Probabilities, Sequence[Target], float, float], list[QuantityAnswer]]

_LIKELIEST = 5
_SURE_OF_CONFLICT = 1.5  # odds
_PACKED_BINS = 240  # so that the largest reply stays under 4 MiB
_STEPS_A_NAT = 10
_CENTRES = [from_bin(position) for position in range(BINS)]
_EDGES = [from_bin(position - 0.5) for position in range(BINS + 1)]


def decode_bins(
    probabilities: Probabilities, targets: Sequence[Target], scale: float, interval_tail: float
) -> list[QuantityAnswer]:
    """For a module that gives each bin a probability. The estimate is the median."""
    return _decode(probabilities, targets, [(scale, 0.0)] * len(targets), scale != 1, interval_tail)


def decode_shifted_bins(
    probabilities: Probabilities, targets: Sequence[Target], scale: float, interval_tail: float
) -> list[QuantityAnswer]:
    """For a module that shrinks the recipe itself. After the bins come that factor, and the odds of a conflict."""
    sizes = [(scale * factor, conflict) for factor, conflict in probabilities[:, BINS:].tolist()]
    return _decode(probabilities[:, :BINS], targets, sizes, scale != 1, interval_tail)


def _decode(
    probabilities: Probabilities,
    targets: Sequence[Target],
    sizes: Sequence[Sequence[float]],
    extrapolated: bool,
    interval_tail: float,
) -> list[QuantityAnswer]:
    """`sizes` holds for each target the factor of its amounts, and the odds that the recipe's sizes conflict."""
    probabilities /= probabilities.sum(1, keepdims=True)
    up_to = probabilities.cumsum(1)
    cuts = np.array([interval_tail, 0.5, 1 - interval_tail])
    quantiles = (up_to[:, None, :] < cuts[:, None]).sum(2).tolist()
    likeliest = np.argpartition(probabilities, -_LIKELIEST)[:, -_LIKELIEST:]
    chances, bins = np.take_along_axis(probabilities, likeliest, 1).tolist(), likeliest.tolist()
    answers = []
    for n, (target, (scale, conflict)) in enumerate(zip(targets, sizes, strict=True)):
        low, median, high = quantiles[n]
        tail = distribution = None
        if target.observed:
            at = to_bin(target.observed / scale)
            tail = max(0.0, float(min(up_to[n, at], 1 - up_to[n, at] + probabilities[n, at])))
            distribution = _pack(probabilities[n], median, scale)
        ranked = sorted(zip(chances[n], bins[n], strict=True), reverse=True)
        answers.append(
            QuantityAnswer(
                median=_CENTRES[median] * scale,
                low=_EDGES[low] * scale,
                high=_EDGES[high + 1] * scale,
                likeliest=[(_CENTRES[at] * scale, chance) for chance, at in ranked],
                tail=tail,
                extrapolated=extrapolated,
                size_conflict=conflict > _SURE_OF_CONFLICT,
                distribution=distribution,
            )
        )
    return answers


def _pack(probabilities: Probabilities, median: int, scale: float) -> Distribution:
    first = max(median - _PACKED_BINS // 2, 0)
    surprises = -_STEPS_A_NAT * np.log(probabilities[first : first + _PACKED_BINS] + 1e-11)
    return Distribution(_CENTRES[first] * scale, surprises.round().astype(np.uint8).tobytes())


def unpack(distribution: Distribution) -> tuple[Probabilities, Probabilities]:
    """The log10 amount of each bin, and its probability."""
    surprises = np.frombuffer(distribution.surprises, np.uint8)
    return math.log10(distribution.first_amount) + np.arange(len(surprises)) / STEPS, np.exp(surprises / -_STEPS_A_NAT)


def decode_dexp(
    probabilities: Probabilities, targets: Sequence[Target], scale: float, interval_tail: float
) -> list[QuantityAnswer]:
    """For the paper's head: a probability for each exponent, then a mantissa for each. There is no interval."""
    amounts = probabilities[:, EXPONENTS:] * 10.0 ** (np.arange(EXPONENTS) + LOWEST_EXPONENT + 1)
    answers = []
    for own, chances in zip(amounts.tolist(), probabilities[:, :EXPONENTS].tolist(), strict=True):
        ranked = sorted(zip(own, chances, strict=True), key=lambda pair: -pair[1])[:_LIKELIEST]
        best = ranked[0][0]
        answers.append(
            QuantityAnswer(median=best, low=best, high=best, likeliest=ranked, tail=None, extrapolated=False)
        )
    return answers
