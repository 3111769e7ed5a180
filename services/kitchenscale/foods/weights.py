"""The learnt weights of the food models, which `python -m benchmarks.foods.train` writes."""

import math
from collections.abc import Iterable, Mapping
from functools import cache

from kitchenscale.nutrients import read_rows


class Weights(dict[str, float]):
    """A linear model's weight for each feature. A feature that training never met weighs nothing."""

    def __missing__(self, feature: str) -> float:
        return 0.0

    def score(self, features: Iterable[str]) -> float:
        """Add up the weights of features that are either present or absent."""
        return sum(filter(None, map(self.get, features)))


@cache
def _models() -> Mapping[str, Weights]:
    models = {model: Weights() for model in ("name", "reading", "doubt")}
    for row in read_rows("weights.csv"):
        models[row["model"]][row["feature"]] = float(row["weight"])
    return models


def weights_of(model: str) -> Weights:
    """Give the weights of the model that picks a "name", picks a "reading", or measures "doubt"."""
    return _models()[model]


def share_of_best(scores: Iterable[float], best: float) -> float:
    """Give the probability that a softmax puts on the best of some scores."""
    return 1 / sum([math.exp(score - best) for score in scores])
