"""Blends the network's estimates with the ratios of the most similar recipes.

The network hedges towards the usual amounts, which suits a stew and spoils a dough. Two small learnt models tell the
cases apart: one weighs each similar recipe, and a gate then weighs them all against the network, line by line.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kitchenscale.foods.entries import FoodEntry
from kitchenscale.proportions.index import DATA, LIGHTEST, Floats, RecipeIndex, Similar

WEIGHTS_FILE = DATA / "blend.npz"
MOST_LINES, MOST_KNOWN = 8, 3  # on a longer list, or with more amounts, the network needs no help
_LEVELS = np.array([0.1, 0.5, 0.9], np.float32)
_MIDDLE = 0.3, 0.7  # the opinions between these quantiles are averaged, since a median would be one recipe's alone
_LEAST_DOUBT = np.array([-0.08, 0, 0.08], np.float32)  # in log10, however well the recipes agree
_NEAR, _FAR = 0.3, 0.8  # from the usual size, in log10
# A pinch of salt says nothing of a dish's size, but the salt of a brine does.
LEAST_KNOWN_SHARE, ENOUGH_GRAMS, FEW_FOODS = 0.08, 15, 4
_LEAST_TRUST = 0.1  # below it, the network's round amount is left as it is
_TITLE_SHARE, _TITLE_BONUS = 13, 3.0  # that feature counts for more than was fitted, as a formula goes by its name
_GATE_FEATURES = [0, 4, _TITLE_SHARE, 15]  # the weight covered, the foods lacking, the title, and the list's length


class Layers(NamedTuple):
    """A network with one hidden layer."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def __call__(self, features: Floats) -> Floats:
        result: Floats = np.tanh(features @ self.hidden.T + self.hidden_bias) @ self.output.T + self.output_bias
        return result


class Opinions(NamedTuple):
    """Each similar recipe's opinion of each missing amount. Amounts and sizes are in log10."""

    grams: Floats  # [missing, recipes]: at the size of the recipe that was asked about
    usable: NDArray[np.bool_]  # likewise: it has an amount for this food, and for the main known one
    features: Floats  # [missing, recipes, features]
    sizes: Floats  # [recipes]: how much larger the recipe that was asked about is


class Consensus(NamedTuple):
    """What the similar recipes say together of each missing amount."""

    quantiles: Floats  # [missing, 3]: the low end, the median and the high end, in log10
    features: Floats  # [missing, features]: for the gate. The first goes from 0 at the usual size to 1 far from it.
    found: NDArray[np.bool_]  # some similar recipe has an amount for it


class Gate(NamedTuple):
    """A logistic model of how far to trust the similar recipes over the network."""

    weights: Floats  # of the features, and then a constant
    stretch: Floats  # of an interval that is all theirs

    def trust(self, consensus: Consensus) -> Floats:
        """Give each missing amount a weight from 0 to 1."""
        odds = np.exp(np.clip(consensus.features @ self.weights[:-1] + self.weights[-1], -30, 30))
        trust: Floats = consensus.found * odds / (1 + odds)
        return trust

    def blend(self, consensus: Consensus, estimates: Floats) -> Floats:
        """Average the two distributions quantile by quantile. All is in log10."""
        trust, median = self.trust(consensus)[:, None], consensus.quantiles[:, 1:2]
        theirs = median + self.stretch * (consensus.quantiles - median)
        blended: Floats = estimates + (trust > _LEAST_TRUST) * trust * (theirs - estimates)
        return blended


class Neighbours(NamedTuple):
    """The index, with the models that go with it."""

    recipes: RecipeIndex
    likeness: Layers
    gate: Gate

    def blend(self, title: str, foods: Sequence[FoodEntry], known: Floats, estimates: Floats) -> Floats:
        """Give the low end, the median and the high end of some missing amounts, in grams.

        `foods` are distinct, and `known` has their grams, or 0. `estimates` are the network's, for the first of those
        with 0. A food that no similar recipe has moves as the others do.
        """
        similar = self.recipes.search(title, foods, int(known.argmax()))
        if similar is None:
            return estimates
        quantiles, features, found = consensus_of(opinions_of(similar, known), self.likeness)
        consensus = Consensus(quantiles[: len(estimates)], features[: len(estimates)], found[: len(estimates)])
        logs = np.log10(estimates)
        moves, found = self.gate.blend(consensus, logs) - logs, consensus.found
        if found.any():
            moves[~found] = np.median(moves[found, 1])
        grams: Floats = estimates * 10**moves
        return grams


@cache
def load_neighbours(path: Path = WEIGHTS_FILE) -> Neighbours:
    """Read the index and the models, when a recipe first needs them."""
    with np.load(path) as arrays:
        likeness, gate = Layers(*map(arrays.__getitem__, Layers._fields)), Gate(*map(arrays.__getitem__, Gate._fields))
    return Neighbours(RecipeIndex.load(), likeness, gate)


def opinions_of(similar: Similar, known: Floats) -> Opinions:
    """Scale each similar recipe to the `known` grams, which are 0 for a missing amount.

    No feature depends on the size, so the recipes that count are the same at every size.
    """
    given, grams = known > 0, similar.grams
    has, logs = grams > 0, np.log10(np.maximum(grams, LIGHTEST))
    say = has[:, given] * known[given] / known.sum()  # the heavier a known food is, the more it says of the size
    said = np.maximum(say.sum(1), 1e-9)
    larger = np.log10(known[given]) - logs[:, given]
    sizes = (say * larger).sum(1) / said
    disagreement = (np.sqrt(say) * np.abs(larger - sizes[:, None])).sum(1)
    shares = grams / similar.total[:, None]
    covered, lacking = np.minimum(shares.sum(1), 1), ~similar.listed
    usual_shares = shares.sum(0) / np.maximum(has.sum(0), 1)
    by_recipe = [
        covered,
        np.log10(1.01 - covered),
        lacking @ usual_shares / max(usual_shares.sum(), 1e-9),
        lacking @ similar.rarity / max(similar.rarity.sum(), 1e-9),
        lacking.mean(1),
        np.log1p(np.maximum(similar.foods - similar.listed.sum(1), 0)),
        (similar.listed & ~has) @ usual_shares,
        (similar.exact * shares).sum(1) / np.maximum(covered, 1e-9),
        (similar.exact[:, given] * say).sum(1),
        (similar.weighed[:, given] * say).sum(1),
        1 - said,
        np.minimum(disagreement, 1),
        similar.title_shared / 10,
        similar.title_shared / (similar.title_asked + 1),
        similar.title_shared / (similar.title_own + 1),
        np.full(len(grams), np.log(len(known))),
        np.full(len(grams), similar.title_asked / 10),
        similar.same_dish,
        (similar.stand_in * shares).sum(1),
        (similar.stand_in[:, given] * say).sum(1),
    ]
    usual = np.broadcast_to(np.log10(usual_shares + 1e-3), grams.shape)
    by_line = [similar.exact, similar.stand_in, similar.weighed, usual]
    features = np.empty((len(known) - given.sum(), len(grams), len(by_recipe) + len(by_line)), np.float32)
    features[:, :, : len(by_recipe)] = np.array(by_recipe).T
    features[:, :, len(by_recipe) :] = np.array(by_line).T[~given]
    usable = has & has[:, known.argmax(), None]
    return Opinions((logs + sizes[:, None]).T[~given], usable.T[~given], features, sizes)


def consensus_of(opinions: Opinions, likeness: Layers) -> Consensus:
    """Sum up the similar recipes' opinions, each weighed by its likeness."""
    scores = likeness(opinions.features)[:, :, 0] + _TITLE_BONUS * opinions.features[:, :, _TITLE_SHARE]
    weights = np.exp(scores) * opinions.usable + 1e-12
    evidence = weights.sum(1)
    weights /= evidence[:, None]
    quantiles = _quantiles(opinions.grams, weights)
    size = _quantiles(opinions.sizes[None], weights.mean(0, keepdims=True))[0, 1]
    far = np.clip((abs(size) - _NEAR) / (_FAR - _NEAR), 0, 1)
    features = np.column_stack(
        (
            np.full(len(weights), far),
            np.log(evidence).clip(-10, 20) / 5,
            np.log(np.minimum(quantiles[:, 2] - quantiles[:, 0], 2) + 0.05),
            np.log(np.square(weights).sum(1)) / -2,  # the logarithm of how many recipes count
            (weights[:, None] @ opinions.features[:, :, _GATE_FEATURES])[:, 0],
        )
    )
    return Consensus(quantiles + _LEAST_DOUBT, features.astype(np.float32), opinions.usable.sum(1) > 0)


def _quantiles(values: Floats, weights: Floats) -> Floats:
    """Give each row's low end, the mean of its middle, and its high end."""
    order, rows = values.argsort(1, kind="stable"), np.arange(len(values))[:, None]
    values, reached = values[rows, order], weights[rows, order].cumsum(1)
    quantiles: Floats = values[rows, (reached[:, None] >= _LEVELS[:, None]).argmax(2)]
    middle = np.diff(reached.clip(*_MIDDLE), prepend=_MIDDLE[0])
    quantiles[:, 1] = (middle * values).sum(1) / middle.sum(1)
    return quantiles
