"""The unit predictor: given an ingredient's type, which unit would the recipe use?"""

from collections.abc import Sequence

from kitchenscale.model.bundle import Bundle
from kitchenscale.model.columns import Columns
from kitchenscale.model.distributions import Probabilities
from kitchenscale.model.queries import Query, UnitAnswer
from kitchenscale.predictors.backends.backend import Backend
from kitchenscale.predictors.predictor import LocalPredictor, PredictorOptions


class UnitPredictor(LocalPredictor[UnitAnswer]):
    """The module gives the units of other types no probability, so a unit always suits its type."""

    task = "unit"

    def __init__(self, bundle: Bundle, backend: Backend, options: PredictorOptions) -> None:
        self.labels = bundle.manifest.units
        super().__init__(bundle, backend, options)

    def _validate(self, query: Query) -> None:
        self._require_types(query)

    def _decode(self, queries: Sequence[Query], probabilities: Probabilities) -> Columns:
        return {"probabilities": probabilities}
