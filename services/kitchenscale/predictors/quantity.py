"""The quantity predictor: given an ingredient's type, how many ml, g or pieces of it?"""

from collections.abc import Sequence

import numpy as np

from kitchenscale.errors import Unsupported
from kitchenscale.model.bundle import CHECKING
from kitchenscale.model.columns import Columns
from kitchenscale.model.distributions import Probabilities
from kitchenscale.model.queries import QuantityAnswer, Query
from kitchenscale.predictors.predictor import LocalPredictor


class QuantityPredictor(LocalPredictor[QuantityAnswer]):
    """It also judges a written amount, by how far out in the distribution it lies."""

    task = "quantity"

    def _validate(self, query: Query) -> None:
        self._require_types(query)
        if CHECKING not in self.manifest.capabilities and any(target.observed for target in query.targets):
            raise Unsupported("the quantity predictor's bundle cannot check amounts")

    def _decode(self, queries: Sequence[Query], probabilities: Probabilities) -> Columns:
        observed = np.array([target.observed or 0.0 for query in queries for target in query.targets])
        scales = np.repeat([self._composer.scale(query) for query in queries], [len(q.targets) for q in queries])
        tail = self.manifest.interval_tail
        return self._layout.decode_quantities(probabilities, observed[:, None], scales[:, None], tail)
