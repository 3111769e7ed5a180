"""The small network that judges the evidence for a slip. `python -m benchmarks.slips.train` writes its arrays."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kitchenscale.model.queries import Floats

ARRAYS = Path(__file__).with_suffix(".npz")
_OF_NETWORK, _OF_PLAIN_ODDS = 0.8, 0.4  # the plain odds are in log10, so the sum is about as steep as the network
FURTHEST = 6.0  # standard deviations; a feature beyond what training met must not turn the answer round


class SlipModel(NamedTuple):
    """One hidden layer over standardised features."""

    means: Floats
    spreads: Floats
    hidden_weights: Floats
    hidden_biases: Floats
    weights: Floats
    biases: Floats
    bar: Floats  # one number: the score above which a line is suspect, at the usual sensitivity

    def log_odds(self, features: Floats) -> Floats:
        """Give two rows: the log odds that each line has a slip, and if so that its likeliest correction is right."""
        standard = ((features - self.means) / self.spreads).clip(-FURTHEST, FURTHEST)
        odds: Floats = np.tanh(standard @ self.hidden_weights + self.hidden_biases) @ self.weights + self.biases
        return odds.T

    def suspicions(self, features: Floats) -> Floats:
        """Score each line, for the bar: the network's log odds, with the plain odds that are the first feature.

        The network's output levels off, and the plain odds go on rising with the size of a slip.
        """
        scores: Floats = _OF_NETWORK * self.log_odds(features)[0] + _OF_PLAIN_ODDS * features[:, 0]
        return scores


@cache
def slip_model() -> SlipModel:
    """Load the shipped network, when the first recipe is checked."""
    with np.load(ARRAYS) as arrays:
        return SlipModel(**arrays)
