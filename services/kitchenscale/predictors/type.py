"""The type predictor: is an ingredient measured by volume or by weight, or is it counted?"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from kitchenscale.errors import InvalidInput
from kitchenscale.model.bundle import FOODS, Bundle
from kitchenscale.model.columns import Columns
from kitchenscale.model.distributions import Probabilities
from kitchenscale.model.familiarity import is_unfamiliar
from kitchenscale.model.queries import Query, TypeAnswer
from kitchenscale.predictors.backends.backend import Backend
from kitchenscale.predictors.predictor import LocalPredictor, PredictorOptions


class TypePredictor(LocalPredictor[TypeAnswer]):
    """It is asked first, so it also says whether the model knows the food at all."""

    task = "type"

    def __init__(self, bundle: Bundle, backend: Backend, options: PredictorOptions) -> None:
        self.labels = bundle.manifest.types
        foods = frozenset(bundle.read(FOODS).decode().split())
        self._unfamiliar = lru_cache(20_000)(lambda name: is_unfamiliar(name, foods))
        super().__init__(bundle, backend, options)

    def _validate(self, query: Query) -> None:
        if any(target.type for target in query.targets):
            raise InvalidInput("targets.type must not be set for the type predictor")

    def _decode(self, queries: Sequence[Query], probabilities: Probabilities) -> Columns:
        unfamiliar = [self._unfamiliar(query.lines[target.line].name) for query in queries for target in query.targets]
        return {"probabilities": probabilities, "unfamiliar": np.array(unfamiliar, np.uint8)[:, None]}
