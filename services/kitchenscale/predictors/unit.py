"""The unit predictor: given an ingredient's type, which unit would the recipe use?"""

from kitchenscale.model.distributions import Probabilities
from kitchenscale.model.queries import Query, UnitAnswer
from kitchenscale.predictors.predictor import LocalPredictor


class UnitPredictor(LocalPredictor[UnitAnswer]):
    """The module gives the units of other types no probability, so a unit always suits its type."""

    task = "unit"

    def _validate(self, query: Query) -> None:
        self._require_types(query)

    def _decode(self, query: Query, probabilities: Probabilities) -> list[UnitAnswer]:
        units = self.manifest.units
        return [
            UnitAnswer({unit: chance for unit, chance in zip(units, row, strict=True) if chance})
            for row in probabilities.tolist()
        ]
