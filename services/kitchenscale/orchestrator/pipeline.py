"""Takes one recipe from request to answer."""

import time
from typing import NamedTuple

from kitchenscale.foods import FoodTable, WeighedRecipe
from kitchenscale.limits import Limits
from kitchenscale.model.queries import QuantityAnswer, Query, Target, TypeAnswer, UnitAnswer
from kitchenscale.orchestrator.adjusting import types_to_predict
from kitchenscale.orchestrator.checking import Expectation, check_queries, expectations
from kitchenscale.orchestrator.concurrency import together
from kitchenscale.orchestrator.estimates import LinePrediction, rank_types
from kitchenscale.orchestrator.monitoring import STAGES, count_estimates, count_matches
from kitchenscale.orchestrator.queries import build_query, with_types
from kitchenscale.orchestrator.recipes import ReadRecipe, Request, read_recipe
from kitchenscale.orchestrator.results import build_result
from kitchenscale.orchestrator.weighing import validate_pins, weigh_result, with_weights
from kitchenscale.predictors.calls import Answer, Answers, Call, Predictor
from kitchenscale_client.results import ModelVersions, Result


class Predictors(NamedTuple):
    """In the order of TASKS. Each may be in this process or behind gRPC."""

    type: Predictor[TypeAnswer]
    unit: Predictor[UnitAnswer]
    quantity: Predictor[QuantityAnswer]


class Orchestrator:
    def __init__(self, predictors: Predictors, limits: Limits, foods: FoodTable) -> None:
        self.predictors, self.limits, self.foods = predictors, limits, foods

    async def answer(self, request: Request, call: Call) -> Result:
        """Read the lines, predict the missing amounts, convert, and weigh."""
        recipe = self._read(request)
        result = await self._complete(recipe, call)
        return with_weights(result, self._weigh(recipe, result)) if request.weigh else result

    async def weigh(self, request: Request, call: Call) -> WeighedRecipe:
        """The grams alone, for a shopping list."""
        recipe = self._read(request)
        return self._weigh(recipe, await self._complete(recipe, call))

    def _read(self, request: Request) -> ReadRecipe:
        with STAGES["read"].time():
            recipe = read_recipe(request, self.limits)
            validate_pins(self.foods, recipe)
        return recipe

    async def _complete(self, recipe: ReadRecipe, call: Call) -> Result:
        """Predict types, then units and quantities together, and convert them to what a cook is shown."""
        query = build_query(recipe, [Target(index) for index in recipe.missing])
        types = await _ask("type", self.predictors.type, call, query)
        ranked = [
            rank_types(answer, types_to_predict(self.foods, recipe, index))
            for index, answer in zip(recipe.missing, types.targets, strict=True)
        ]

        typed = with_types(query, [next(iter(chances)) for chances in ranked])
        units, quantities, (expected, checked_by) = await together(
            _ask("unit", self.predictors.unit, call, typed),
            _ask("quantity", self.predictors.quantity, call, typed),
            self._expect(recipe, call),
        )

        predictions = {
            index: LinePrediction(ranked[n], types.targets[n].unfamiliar, units.targets[n], quantities.targets[n])
            for n, index in enumerate(recipe.missing)
        }
        versions = ModelVersions(types.model_version, units.model_version, quantities.model_version or checked_by)
        with STAGES["convert"].time():
            result = build_result(self.foods, recipe, predictions, expected, versions)
        count_estimates(result)
        return result

    async def _expect(self, recipe: ReadRecipe, call: Call) -> tuple[dict[int, Expectation], str]:
        """For a check: what is expected of each given line, and the version of the quantity model that says so."""
        types, quantities = check_queries(recipe)
        if not quantities:
            return {}, ""
        answers = await together(
            *(_ask("type", self.predictors.type, call, query) for query in types),
            *(_ask("quantity", self.predictors.quantity, call, query) for query in quantities),
        )
        targets = [each.targets for each in answers]
        return expectations(recipe, targets[: len(types)], targets[len(types) :]), answers[-1].model_version

    def _weigh(self, recipe: ReadRecipe, result: Result) -> WeighedRecipe:
        with STAGES["weigh"].time():
            weighed = weigh_result(self.foods, recipe, result)
        count_matches(weighed)
        return weighed


async def _ask(stage: str, predictor: Predictor[Answer], call: Call, query: Query) -> Answers[Answer]:
    if not query.targets:
        return Answers([], model_version="")
    started = time.monotonic()
    answers = await predictor.predict(query, call)
    STAGES[stage].observe(time.monotonic() - started)
    return answers
