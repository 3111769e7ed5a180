"""The public RPCs, from message to message. The gRPC server and the embedded engine both call them."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator, AsyncIterable, Sequence
from contextlib import aclosing
from dataclasses import asdict
from itertools import product
from typing import Any

from kitchenscale import __version__, metrics
from kitchenscale.errors import STATUSES, Expired, Failure, InvalidInput, QueueFull
from kitchenscale.foods import WeighedRecipe, shopping_list
from kitchenscale.limits import at_most
from kitchenscale.measures.converter import METRIC
from kitchenscale.model.bundle import CAPABILITIES, TASKS
from kitchenscale.orchestrator.admission import Admission, Capacity
from kitchenscale.orchestrator.cache import ResultCache
from kitchenscale.orchestrator.concurrency import each_of, in_order
from kitchenscale.orchestrator.pipeline import Orchestrator
from kitchenscale.orchestrator.recipes import Request
from kitchenscale.predictors.calls import Call, Predictor
from kitchenscale.reading import LANGUAGES
from kitchenscale.rpc.food_mapping import write_shopping_item
from kitchenscale.rpc.recipe_mapping import error_message, options_from, recipe_from, result_message, size_from
from kitchenscale_client.recipes import Options
from kitchenscale_client.v1 import recipe_service_pb2 as messages
from kitchenscale_client.v1.recipe_pb2 import Recipe
from kitchenscale_client.v1.result_pb2 import Result
from kitchenscale_client.v1.status_pb2 import PredictorInfo

log = logging.getLogger(__name__)
RECIPE_SERVICE = messages.DESCRIPTOR.services_by_name["RecipeService"]
_STREAMED_RECIPE_TIMEOUT = 60.0
_ERROR_BYTES = 200  # kept free in a reply for each recipe, beside its id


class RecipeService:
    """Each public method is named for its RPC. In the others, `task` is the further fields of a Request."""

    def __init__(self, orchestrator: Orchestrator, capacity: Capacity, cache: ResultCache | None = None) -> None:
        self._orchestrator, self._limits, self._cache = orchestrator, orchestrator.limits, cache
        self._admission, self._window = Admission(capacity), capacity.bulk_recipes
        for priority, code in product(("single", "bulk"), ("OK", *STATUSES)):
            metrics.RECIPES.labels(priority, code)  # a series that starts at 0 shows its first failure in rate()

    async def PredictIngredient(
        self, request: messages.PredictIngredientRequest, call: Call
    ) -> messages.PredictIngredientResponse:
        result = await self._single(request, call, target=request.target)
        (line,) = (line for line in result.ingredients if line.HasField("estimate"))
        return messages.PredictIngredientResponse(
            estimate=line.estimate, warnings=[*line.warnings, *result.warnings], model_versions=result.model_versions
        )

    async def CompleteRecipe(
        self, request: messages.CompleteRecipeRequest, call: Call
    ) -> messages.CompleteRecipeResponse:
        return messages.CompleteRecipeResponse(result=await self._single(request, call))

    async def CheckRecipe(self, request: messages.CheckRecipeRequest, call: Call) -> messages.CheckRecipeResponse:
        return messages.CheckRecipeResponse(result=await self._single(request, call, check=True))

    async def RescaleRecipe(self, request: messages.RescaleRecipeRequest, call: Call) -> messages.RescaleRecipeResponse:
        if not (size := size_from(request)):
            raise InvalidInput("servings or factor must be set, or pieces")
        return messages.RescaleRecipeResponse(result=await self._single(request, call, **size))

    async def WeighRecipe(self, request: messages.WeighRecipeRequest, call: Call) -> messages.WeighRecipeResponse:
        return messages.WeighRecipeResponse(result=await self._single(request, call, weigh=True, **size_from(request)))

    async def BuildShoppingList(
        self, request: messages.BuildShoppingListRequest, call: Call
    ) -> messages.BuildShoppingListResponse:
        options = options_from(request.options)
        self._check_batch([sized.recipe for sized in request.recipes])

        async def weigh(number: int) -> WeighedRecipe:
            sized = request.recipes[number]
            try:
                async with self._admission.bulk_recipe():
                    asked = Request(recipe_from(sized.recipe, self._limits), options, **size_from(sized))
                    weighed = await self._orchestrator.weigh(asked, call._replace(bulk=True))
            except Failure as failure:
                metrics.RECIPES.labels("bulk", failure.status).inc()
                failure.args = (f"recipes[{number}]: {failure}",)
                raise
            metrics.RECIPES.labels("bulk", "OK").inc()
            return weighed

        with self._admission.bulk_call():
            async with aclosing(in_order(each_of(range(len(request.recipes))), weigh, self._window)) as results:
                weighed = [recipe async for recipe in results]
        reply = messages.BuildShoppingListResponse()
        for item in shopping_list(self._orchestrator.foods, weighed, options.system or METRIC):
            write_shopping_item(reply.items.add(), item)
        at_most("the shopping list", reply.ByteSize(), self._limits.message_bytes, "bytes")
        return reply

    async def ListFoods(self, request: messages.ListFoodsRequest, call: Call) -> messages.ListFoodsResponse:
        reply = messages.ListFoodsResponse()
        for _, entry in sorted(self._orchestrator.foods.entries.items()):
            reply.foods.add(id=entry.id, name=entry.name, usda_id=entry.usda_id)
        return reply

    async def CompleteRecipes(
        self, request: messages.CompleteRecipesRequest, call: Call
    ) -> messages.CompleteRecipesResponse:
        limits, options = self._limits, options_from(request.options)
        self._check_batch(request.recipes)
        reply = messages.CompleteRecipesResponse()
        room = limits.message_bytes - sum(len(self._id(recipe).encode()) + _ERROR_BYTES for recipe in request.recipes)
        with self._admission.bulk_call():
            work = in_order(
                each_of(request.recipes),
                lambda each: self._bulk(each, options, call, check=request.check, weigh=request.weigh),
                self._window,
            )
            async with aclosing(work) as results:
                async for result in results:
                    if (size := result.ByteSize()) > room and not result.HasField("error"):
                        full = QueueFull(f"the reply would pass {limits.message_bytes:,} bytes: send a smaller batch")
                        reply.results.add(id=result.id, error=error_message(full))
                    else:
                        room -= size
                        reply.results.append(result)
        return reply

    async def StreamRecipes(
        self, requests: AsyncIterable[messages.StreamRecipesRequest], call: Call
    ) -> AsyncGenerator[messages.StreamRecipesResponse, None]:
        async def answer(request: messages.StreamRecipesRequest) -> Result:
            try:
                options = options_from(request.options)
            except InvalidInput as failure:
                return self._refusal(request.recipe, failure)
            own = call._replace(deadline=min(call.deadline, time.monotonic() + _STREAMED_RECIPE_TIMEOUT))
            return await self._bulk(request.recipe, options, own, check=request.check, weigh=request.weigh)

        with self._admission.bulk_call():
            async with aclosing(in_order(requests, answer, self._window)) as results:
                async for result in results:
                    yield messages.StreamRecipesResponse(result=result)

    async def GetInfo(self, request: messages.GetInfoRequest, call: Call) -> messages.GetInfoResponse:
        named = zip(TASKS, self._orchestrator.predictors, strict=True)
        predictors = await asyncio.gather(*(_info(name, predictor, call) for name, predictor in named))
        return messages.GetInfoResponse(
            version=__version__,
            predictors=predictors,
            capabilities=[each for each in CAPABILITIES if all(each in info.capabilities for info in predictors)],
            limits=messages.Limits(**asdict(self._limits)),
            languages=LANGUAGES,
        )

    async def close(self) -> None:
        await asyncio.gather(*(predictor.close() for predictor in self._orchestrator.predictors))

    def _check_batch(self, recipes: Sequence[Recipe]) -> None:
        limits = self._limits
        at_most("recipes", len(recipes), limits.recipes_per_call, "recipes")
        # A recipe that is refused for its own length must not fail its neighbours.
        lengths = (len(recipe.ingredients) for recipe in recipes)
        at_most("recipes", sum(n for n in lengths if n <= limits.lines_per_recipe), limits.lines_per_call, "lines")

    async def _single(self, request: Any, call: Call, **task: Any) -> Result:
        """`request` is any message with a recipe and options. A failure is raised."""
        options = options_from(request.options)
        try:
            with self._admission.single(call.deadline):
                result = await self._answer(request.recipe, options, call, **task)
        except Failure as failure:
            metrics.RECIPES.labels("single", failure.status).inc()
            raise
        metrics.RECIPES.labels("single", "OK").inc()
        return result

    async def _bulk(self, recipe: Recipe, options: Options, call: Call, **task: Any) -> Result:
        """A failure becomes the result's error, so that the other recipes go on."""
        try:
            async with self._admission.bulk_recipe():
                if time.monotonic() >= call.deadline:
                    raise Expired("the deadline passed before this recipe's turn")
                result = await self._answer(recipe, options, call._replace(bulk=True), **task)
        except Failure as failure:
            result = self._refusal(recipe, failure)
        except Exception:
            log.exception("a recipe of a batch failed", extra={"request_id": call.request_id})
            result = self._refusal(recipe, Failure("the server failed on this recipe"))
        metrics.RECIPES.labels("bulk", result.error.code or "OK").inc()
        return result

    async def _answer(self, recipe: Recipe, options: Options, call: Call, **task: Any) -> Result:
        request = Request(recipe_from(recipe, self._limits), options, **task)
        key = self._cache.key(request) if self._cache else b""
        if self._cache and (stored := self._cache.get(key)):
            self._limits.check_text("recipe.id", recipe.id)
            message = Result.FromString(stored)
            message.id = recipe.id
            return message
        result = await self._orchestrator.answer(request, call)
        message = result_message(result)
        at_most("the recipe's answer", message.ByteSize() + _ERROR_BYTES, self._limits.message_bytes, "bytes")
        if self._cache:
            self._cache.put(key, message.SerializeToString(), result.model_versions)
        return message

    def _refusal(self, recipe: Recipe, failure: Failure) -> Result:
        return Result(id=self._id(recipe), error=error_message(failure))

    def _id(self, recipe: Recipe) -> str:
        return recipe.id[: self._limits.characters_per_line]


async def _info(name: str, predictor: Predictor[Any], call: Call) -> PredictorInfo:
    try:
        return PredictorInfo(name=name, **(await predictor.about(call))._asdict())
    except Failure as failure:
        return PredictorInfo(name=name, error=error_message(failure))
