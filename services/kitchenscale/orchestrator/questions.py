"""What one recipe asks of the three predictors, and what their answers add up to."""

from collections.abc import Sequence
from itertools import starmap
from typing import Any, NamedTuple

from kitchenscale.foods import FoodTable
from kitchenscale.model.queries import Query, Target
from kitchenscale.orchestrator.adjusting import types_to_predict
from kitchenscale.orchestrator.checking import Expectation, check_queries, expectations
from kitchenscale.orchestrator.estimates import LinePrediction, rank_types
from kitchenscale.orchestrator.queries import build_query, with_types
from kitchenscale.orchestrator.recipes import ReadRecipe
from kitchenscale.predictors.calls import Answers
from kitchenscale_client.results import ModelVersions


class Findings(NamedTuple):
    """All that the predictors said of a recipe, by the lines' indexes."""

    predictions: dict[int, LinePrediction]  # of the missing amounts
    expected: dict[int, Expectation]  # of the given ones, for a check
    versions: ModelVersions
    capabilities: Sequence[str] | None  # of the quantity predictor's bundle, if it was asked


class RecipeQuestions:
    """`queries` and `answers` are by task. A check's come first, and the one about the missing amounts last."""

    def __init__(self, recipe: ReadRecipe) -> None:
        self._recipe, self._check = recipe, check_queries(recipe)
        self._types: list[dict[str, float]] = []  # for each missing amount, likeliest first
        self.queries: dict[str, list[Query]] = {
            "type": [*self._check.types],
            "unit": [],
            "quantity": [*self._check.quantities],
        }
        self.answers: dict[str, list[Answers[Any]]] = {task: [] for task in self.queries}
        if recipe.missing:
            self.queries["type"].append(build_query(recipe, [Target(index) for index in recipe.missing]))

    def choose_types(self, foods: FoodTable) -> None:
        """Once the type predictor has answered, the other two can be asked."""
        if self._recipe.missing:
            pairs = zip(self.answers["type"][-1].targets, types_to_predict(foods, self._recipe), strict=True)
            self._types = list(starmap(rank_types, pairs))
            typed = with_types(self.queries["type"][-1], [next(iter(chances)) for chances in self._types])
            self.queries["unit"].append(typed)
            self.queries["quantity"].append(typed)

    def findings(self) -> Findings:
        """Once all three have answered."""
        types, units, quantities = self.answers.values()
        predictions, expected = {}, {}
        if missing := self._recipe.missing:
            unfamiliar = [answer.unfamiliar for answer in types[-1].targets]
            lines = map(LinePrediction, self._types, unfamiliar, units[-1].targets, quantities[-1].targets)
            predictions = dict(zip(missing, lines, strict=True))
        if self._check.quantities:
            expected = expectations(
                self._recipe,
                [answers.targets for answers in types[: len(self._check.types)]],
                [answers.targets for answers in quantities[: len(self._check.quantities)]],
            )
        versions = ModelVersions(*(own[-1].model_version if own else "" for own in self.answers.values()))
        return Findings(predictions, expected, versions, quantities[-1].capabilities if quantities else None)
