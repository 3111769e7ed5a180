"""The public API, from request to reply. The gRPC service and the embedded engine both call it."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator
from contextlib import aclosing
from dataclasses import asdict
from itertools import product
from typing import Any

from kitchenscale import __version__, metrics
from kitchenscale.errors import STATUSES, Expired, Failure, InvalidInput, QueueFull
from kitchenscale.limits import Limits, at_most
from kitchenscale.model.bundle import CAPABILITIES, TASKS
from kitchenscale.orchestrator.admission import Admission, Capacity
from kitchenscale.orchestrator.cache import ResultCache
from kitchenscale.orchestrator.concurrency import in_order
from kitchenscale.orchestrator.pipeline import STAGES, Orchestrator
from kitchenscale.orchestrator.recipes import Choices, ReadRecipe, place_target, read_options, read_recipe
from kitchenscale.predictors.calls import Call, Predictor
from kitchenscale_client.v1 import recipe_service_pb2 as messages
from kitchenscale_client.v1.recipe_pb2 import Recipe
from kitchenscale_client.v1.result_pb2 import Result
from kitchenscale_client.v1.status_pb2 import Error, PredictorInfo

log = logging.getLogger(__name__)
STREAMED_RECIPE_TIMEOUT = 60.0
_FACTORS = (0.001, 1000.0)
_ERROR_BYTES = 200  # kept free in a reply for each recipe, beside its id


class RecipeApi:
    """Each method is named for its RPC."""

    def __init__(
        self, orchestrator: Orchestrator, limits: Limits, capacity: Capacity, cache: ResultCache | None = None
    ) -> None:
        self._orchestrator, self._limits, self._cache = orchestrator, limits, cache
        self._admission, self._window = Admission(capacity), capacity.bulk_recipes
        for priority, code in product(("single", "bulk"), ("OK", *STATUSES)):
            metrics.RECIPES.labels(priority, code)  # a series that starts at 0 shows its first failure in rate()

    async def PredictIngredient(
        self, request: messages.PredictIngredientRequest, call: Call
    ) -> messages.PredictIngredientResponse:
        result = await self._single(request.recipe, read_options(request.options), call, target=request.target)
        (line,) = (line for line in result.ingredients if line.HasField("estimate"))
        return messages.PredictIngredientResponse(
            estimate=line.estimate, warnings=[*line.warnings, *result.warnings], model_versions=result.model_versions
        )

    async def CompleteRecipe(
        self, request: messages.CompleteRecipeRequest, call: Call
    ) -> messages.CompleteRecipeResponse:
        return messages.CompleteRecipeResponse(
            result=await self._single(request.recipe, read_options(request.options), call)
        )

    async def CheckRecipe(self, request: messages.CheckRecipeRequest, call: Call) -> messages.CheckRecipeResponse:
        result = await self._single(request.recipe, read_options(request.options), call, check=True)
        return messages.CheckRecipeResponse(result=result)

    async def RescaleRecipe(self, request: messages.RescaleRecipeRequest, call: Call) -> messages.RescaleRecipeResponse:
        size = request.WhichOneof("size")
        if size is None:
            raise InvalidInput("servings or factor must be set")
        result = await self._single(
            request.recipe, read_options(request.options), call, **{size: getattr(request, size)}
        )
        return messages.RescaleRecipeResponse(result=result)

    async def CompleteRecipes(
        self, request: messages.CompleteRecipesRequest, call: Call
    ) -> messages.CompleteRecipesResponse:
        limits, choices = self._limits, read_options(request.options)
        at_most("recipes", len(request.recipes), limits.recipes_per_call, "recipes")
        # A recipe that is refused for its own length must not fail its neighbours.
        lengths = (len(recipe.ingredients) for recipe in request.recipes)
        at_most("recipes", sum(n for n in lengths if n <= limits.lines_per_recipe), limits.lines_per_call, "lines")

        async def recipes() -> AsyncIterator[Recipe]:
            for recipe in request.recipes:
                yield recipe

        reply = messages.CompleteRecipesResponse()
        room = limits.message_bytes - sum(len(self._id(recipe).encode()) + _ERROR_BYTES for recipe in request.recipes)
        with self._admission.bulk_call():
            work = in_order(recipes(), lambda recipe: self._bulk(recipe, choices, call, request.check), self._window)
            async with aclosing(work) as results:
                async for result in results:
                    if (size := result.ByteSize()) > room and not result.HasField("error"):
                        full = QueueFull(f"the reply would pass {limits.message_bytes:,} bytes: send a smaller batch")
                        reply.results.add(id=result.id, error=describe(full))
                    else:
                        room -= size
                        reply.results.append(result)
        return reply

    async def StreamRecipes(
        self, requests: AsyncIterable[messages.StreamRecipesRequest], call: Call
    ) -> AsyncGenerator[messages.StreamRecipesResponse, None]:
        async def answer(request: messages.StreamRecipesRequest) -> Result:
            try:
                choices = read_options(request.options)
            except InvalidInput as failure:
                return Result(id=self._id(request.recipe), error=describe(failure))
            own = call._replace(deadline=min(call.deadline, time.monotonic() + STREAMED_RECIPE_TIMEOUT))
            return await self._bulk(request.recipe, choices, own, request.check)

        with self._admission.bulk_call():
            async with aclosing(in_order(requests, answer, self._window)) as results:
                async for result in results:
                    yield messages.StreamRecipesResponse(result=result)

    async def GetInfo(self, request: messages.GetInfoRequest, call: Call) -> messages.GetInfoResponse:
        asked = (_info(name, predictor, call) for name, predictor in zip(TASKS, self._orchestrator, strict=True))
        predictors = await asyncio.gather(*asked)
        return messages.GetInfoResponse(
            version=__version__,
            predictors=predictors,
            capabilities=[each for each in CAPABILITIES if all(each in info.capabilities for info in predictors)],
            limits=messages.Limits(**asdict(self._limits)),
        )

    async def close(self) -> None:
        await asyncio.gather(*(predictor.close() for predictor in self._orchestrator))

    async def _single(self, recipe: Recipe, choices: Choices, call: Call, **wishes: Any) -> Result:
        try:
            with self._admission.single(call.deadline):
                result = await self._answer(recipe, choices, call, **wishes)
        except Failure as failure:
            metrics.RECIPES.labels("single", failure.status).inc()
            raise
        metrics.RECIPES.labels("single", "OK").inc()
        return result

    async def _bulk(self, recipe: Recipe, choices: Choices, call: Call, check: bool) -> Result:
        try:
            async with self._admission.bulk_recipe():
                if time.monotonic() >= call.deadline:
                    raise Expired("the deadline passed before this recipe's turn")
                result = await self._answer(recipe, choices, call._replace(bulk=True), check=check)
        except Failure as failure:
            result = Result(id=self._id(recipe), error=describe(failure))
        except Exception:
            log.exception("a recipe of a batch failed", extra={"request_id": call.request_id})
            result = Result(id=self._id(recipe), error=describe(Failure("the server failed on this recipe")))
        metrics.RECIPES.labels("bulk", result.error.code or "OK").inc()
        return result

    async def _answer(self, recipe: Recipe, choices: Choices, call: Call, **wishes: Any) -> Result:
        if self._cache is None:
            return await self._complete(recipe, choices, call, **wishes)
        self._limits.check_text("recipe.id", recipe.id)
        key = self._cache.key(recipe, choices, sorted(wish for wish in wishes.items() if wish[1] is not False))
        if (result := self._cache.get(key, recipe.id)) is None:
            self._cache.put(key, result := await self._complete(recipe, choices, call, **wishes))
        return result

    async def _complete(
        self,
        recipe: Recipe,
        choices: Choices,
        call: Call,
        *,
        target: str | None = None,
        check: bool = False,
        servings: float | None = None,
        factor: float | None = None,
    ) -> Result:
        with STAGES["read"].time():
            read, only = read_recipe(recipe, self._limits, may_be_empty=target is not None), None
        if target is not None:
            read, only = place_target(read, target, self._limits)
        if servings is not None or factor is not None:
            factor = self._factor(read, servings, factor)
        result = await self._orchestrator.complete(read, choices, call, only=only, check=check, factor=factor)
        at_most("the recipe's answer", result.ByteSize() + _ERROR_BYTES, self._limits.message_bytes, "bytes")
        return result

    def _factor(self, recipe: ReadRecipe, servings: float | None, factor: float | None) -> float:
        if servings is not None:
            self._limits.check_servings("servings", servings)
            if not recipe.servings:
                raise InvalidInput("recipe.servings is needed to rescale to other servings; or give a factor")
            factor = servings / recipe.servings
        if factor is None or not _FACTORS[0] <= factor <= _FACTORS[1]:
            raise InvalidInput(f"factor must be from {_FACTORS[0]:g} to {_FACTORS[1]:g}, not {factor:g}")
        return factor

    def _id(self, recipe: Recipe) -> str:
        return recipe.id[: self._limits.characters_per_line]


def describe(failure: Failure) -> Error:
    return Error(code=failure.status, message=str(failure))


async def _info(name: str, predictor: Predictor[Any], call: Call) -> PredictorInfo:
    try:
        return PredictorInfo(name=name, **(await predictor.about(call))._asdict())
    except Failure as failure:
        return PredictorInfo(name=name, error=describe(failure))
