"""Weighs a written amount against the slips that could have produced it."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kitchenscale.measures.converter import US, for_cook, ratio, system_of
from kitchenscale.measures.marks import ROUND
from kitchenscale.measures.units import COUNT
from kitchenscale.model.distributions import unpack
from kitchenscale.model.queries import Distribution
from kitchenscale.orchestrator.slips import OTHER, candidates
from kitchenscale.reading import Measure

# Distances are in log10. The model's liking for round amounts is noisy, so a sharp look is mixed with a blurred one.
_SHARP, _BLURRED, _BLURRED_SHARE = 0.015, 0.12, 0.2
_FLOOR = 4e-5  # no amount is quite impossible
_UNUSUAL_WRITING = 0.3  # as in "3 teaspoons" and "12 tablespoons"
# Any other slip leaves an amount about so far from the true one, and has this chance of giving just what is written.
_OTHER_DISTANCE, _OTHER_SPREAD, _OTHER_CHANCE = 0.95, 0.2, 1.2
_OTHER_IF_UNLIKELY = 0.3  # a count has no unit to get wrong, and an odd amount is as rare after a slip as before
_TRACES, _MOST_TRACES = ("pinch", "dash", "drop"), 10  # no slip turns a spoonful into a few of these
_WORTH_NAMING = 0.003  # a known slip is named if it has this share of the chance of any other


class Suspicion(NamedTuple):
    odds: float  # how much likelier the written amount is after a slip than with none
    slip: str  # the likeliest
    meant: Measure | None  # unless that slip is OTHER


class _Belief:
    """What the model expects of a line, if it is of one type."""

    def __init__(self, distribution: Distribution, type_probability: float) -> None:
        self._logs, probabilities = unpack(distribution)
        self._probabilities = probabilities * type_probability

    def of(self, measure: Measure) -> float:
        """Roughly, the probability that a recipe writes this."""
        gaps = self._logs - math.log10(measure.amount)
        sharp = self._probabilities @ np.exp(-0.5 * (gaps / _SHARP) ** 2)
        blurred = self._probabilities @ np.exp(-0.5 * (gaps / _BLURRED) ** 2) / 2
        chance = float(sharp + (blurred - sharp) * _BLURRED_SHARE)
        return chance if _is_usual(measure.unit, measure.value, measure.type) else chance * _UNUSUAL_WRITING

    def of_far_from(self, measure: Measure) -> float:
        """The probability of an amount that some other slip would turn into this one."""
        gaps = np.abs(self._logs - math.log10(measure.amount)) - _OTHER_DISTANCE
        return float(self._probabilities @ np.exp(-0.5 * (np.minimum(gaps, 0) / _OTHER_SPREAD) ** 2))


def suspicion(written: Measure, expected: Mapping[str, Distribution], types: Mapping[str, float]) -> Suspicion:
    """`expected` has the written type, and for a count the others too. `types` are then their probabilities."""
    if written.unit in _TRACES and written.value <= _MOST_TRACES:
        return Suspicion(0, OTHER, None)
    beliefs = {kind: _Belief(distribution, types.get(kind, 1.0)) for kind, distribution in expected.items()}
    own = beliefs[written.type]
    known = [
        Suspicion(chance * beliefs[meant.type].of(meant), slip, meant)
        for slip, meant, chance in candidates(written)
        if meant.type in beliefs
    ]
    other = _OTHER_CHANCE * own.of_far_from(written)
    if written.type == COUNT or not _is_usual(written.unit, written.value, written.type):
        other *= _OTHER_IF_UNLIKELY
    best = max(known, key=lambda each: each.odds, default=Suspicion(0, OTHER, None))
    if best.odds < other * _WORTH_NAMING:
        best = Suspicion(other, OTHER, None)
    return best._replace(odds=(other + sum(each.odds for each in known)) / (own.of(written) + _FLOOR))


@lru_cache(4096)
def _is_usual(unit: str, value: float, kind: str) -> bool:
    """Whether the converter would write that amount in that unit too."""
    if unit not in ROUND:
        return True
    amount = Measure(unit, value, value).amount
    shown = for_cook(amount, kind, system_of(unit) or US, (unit,))
    return shown.unit == unit and ratio(shown.amount, amount) < 1.15
