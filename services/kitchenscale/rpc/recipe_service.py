"""The public RPCs, from message to message. The gRPC server and the embedded engine both call them."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterable, Sequence
from contextlib import aclosing
from dataclasses import asdict
from typing import Any, TypeVar

from kitchenscale import __version__
from kitchenscale.errors import Expired, Failure, InvalidInput, QueueFull, failure_for
from kitchenscale.foods import WeighedRecipe, shopping_list
from kitchenscale.limits import at_most
from kitchenscale.measures.converter import METRIC
from kitchenscale.model.bundle import TASKS
from kitchenscale.orchestrator.admission import Admission, Capacity
from kitchenscale.orchestrator.bulk import BulkCall, BulkScheduler
from kitchenscale.orchestrator.cache import ResultCache
from kitchenscale.orchestrator.concurrency import ArrivedChunks, each_of, in_chunks, in_order
from kitchenscale.orchestrator.pipeline import Job, Orchestrator
from kitchenscale.predictors.calls import Call, Predictor
from kitchenscale.reading import LANGUAGES
from kitchenscale.rpc.food_mapping import write_shopping_item
from kitchenscale.rpc.recipe_batches import ERROR_BYTES, Answerer, RecipeMessage
from kitchenscale.rpc.recipe_mapping import error_message, options_from, size_from
from kitchenscale_client import decoding, results
from kitchenscale_client.v1 import recipe_service_pb2 as messages
from kitchenscale_client.v1.result_pb2 import Result
from kitchenscale_client.v1.status_pb2 import PredictorInfo

RECIPE_SERVICE = messages.DESCRIPTOR.services_by_name["RecipeService"]
Reply = TypeVar(
    "Reply",
    messages.CompleteRecipeResponse,
    messages.CheckRecipeResponse,
    messages.RescaleRecipeResponse,
    messages.WeighRecipeResponse,
)
_STREAMED_RECIPE_TIMEOUT = 60.0
_TOO_LATE = "the deadline passed before this recipe's turn"


class RecipeService:
    """A method with a capital is named for its RPC."""

    def __init__(self, orchestrator: Orchestrator, capacity: Capacity, cache: ResultCache | None = None) -> None:
        self._orchestrator, self._limits = orchestrator, orchestrator.limits
        self._admission, self._scheduler = Admission(capacity), BulkScheduler(capacity)
        self._answerer = Answerer(orchestrator, capacity.bulk_recipes, cache)
        self._window = max(2, capacity.bulk_recipes // self._answerer.chunk_recipes)  # chunks of one call at once

    async def PredictIngredient(
        self, request: messages.PredictIngredientRequest, call: Call
    ) -> messages.PredictIngredientResponse:
        reply = await self._single(request, messages.CompleteRecipeResponse(), call, target=request.target)
        result = reply.result
        (line,) = (line for line in result.ingredients if line.HasField("estimate"))
        return messages.PredictIngredientResponse(
            estimate=line.estimate, warnings=[*line.warnings, *result.warnings], model_versions=result.model_versions
        )

    async def CompleteRecipe(
        self, request: messages.CompleteRecipeRequest, call: Call
    ) -> messages.CompleteRecipeResponse:
        return await self._single(request, messages.CompleteRecipeResponse(), call)

    async def CheckRecipe(self, request: messages.CheckRecipeRequest, call: Call) -> messages.CheckRecipeResponse:
        return await self._single(request, messages.CheckRecipeResponse(), call, check=True)

    async def RescaleRecipe(self, request: messages.RescaleRecipeRequest, call: Call) -> messages.RescaleRecipeResponse:
        if not (size := size_from(request)):
            raise InvalidInput("servings or factor must be set, or pieces")
        return await self._single(request, messages.RescaleRecipeResponse(), call, **size)

    async def WeighRecipe(self, request: messages.WeighRecipeRequest, call: Call) -> messages.WeighRecipeResponse:
        return await self._single(request, messages.WeighRecipeResponse(), call, weigh=True, **size_from(request))

    async def CompleteRecipes(
        self, request: messages.CompleteRecipesRequest, call: Call
    ) -> messages.CompleteRecipesResponse:
        asked = self._batch(request)
        reply, most_bytes = messages.CompleteRecipesResponse(), self._limits.message_bytes
        room = most_bytes - sum(len(self._answerer.short_id(each.recipe).encode()) + ERROR_BYTES for each in asked)
        full = QueueFull(f"the reply would pass {most_bytes:,} bytes: send a smaller batch")

        async def answer(chunk: list[RecipeMessage]) -> list[Result]:
            replies = [reply.results.add() for _ in chunk]  # chunks begin in order
            await self._bulk(chunk, replies, own, call)
            return replies

        chunks = each_of(in_chunks(asked, self._answerer.share_of_chunk))
        with self._scheduler.call() as own:
            async with aclosing(in_order(chunks, answer, self._window)) as answered:
                async for replies in answered:
                    for result in replies:
                        if (size := result.ByteSize()) > room and not result.HasField("error"):
                            result.CopyFrom(Result(id=result.id, error=error_message(full)))
                        else:
                            room -= size
        return reply

    async def StreamRecipes(
        self, requests: AsyncIterable[messages.StreamRecipesRequest], call: Call
    ) -> AsyncGenerator[messages.StreamRecipesResponse, None]:
        async def answer(chunk: list[RecipeMessage]) -> list[messages.StreamRecipesResponse]:
            replies = [messages.StreamRecipesResponse() for _ in chunk]
            deadline = min(call.deadline, time.monotonic() + _STREAMED_RECIPE_TIMEOUT)
            await self._bulk(chunk, [reply.result for reply in replies], own, call._replace(deadline=deadline))
            arrivals.finished()
            return replies

        asked = (
            RecipeMessage(each.recipe, each.options, {"check": each.check, "weigh": each.weigh})
            async for each in requests
        )
        arrivals = ArrivedChunks(asked, self._answerer.share_of_chunk)
        with self._scheduler.call(streaming=True) as own:
            async with (
                aclosing(arrivals.each()) as chunks,
                aclosing(in_order(chunks, answer, self._window)) as answered,
            ):
                async for replies in answered:
                    for reply in replies:
                        yield reply

    async def BuildShoppingList(
        self, request: messages.BuildShoppingListRequest, call: Call
    ) -> messages.BuildShoppingListResponse:
        self._check_batch(request, [sized.recipe for sized in request.recipes])
        asked = [
            RecipeMessage(each.recipe, request.options, {"weigh": True, **size_from(each)}) for each in request.recipes
        ]
        weighed: list[WeighedRecipe] = []
        async with aclosing(self._jobs(asked, call)) as jobs:
            async for job in jobs:
                if job.failure:
                    raise failure_for(job.failure.status, f"recipes[{len(weighed)}]: {job.failure}")
                weighed.append(job.weighed)
        reply = messages.BuildShoppingListResponse()
        for item in shopping_list(self._orchestrator.foods, weighed, options_from(request.options).system or METRIC):
            write_shopping_item(reply.items.add(), item)
        at_most("the shopping list", reply.ByteSize(), self._limits.message_bytes, "bytes")
        return reply

    async def ListFoods(self, request: messages.ListFoodsRequest, call: Call) -> messages.ListFoodsResponse:
        reply = messages.ListFoodsResponse()
        for _, entry in sorted(self._orchestrator.foods.entries.items()):
            reply.foods.add(id=entry.id, name=entry.name, usda_id=entry.usda_id)
        return reply

    async def GetInfo(self, request: messages.GetInfoRequest, call: Call) -> messages.GetInfoResponse:
        named = zip(TASKS, self._orchestrator.predictors, strict=True)
        predictors = await asyncio.gather(*(_info(name, predictor, call) for name, predictor in named))
        first, *others = predictors
        return messages.GetInfoResponse(
            version=__version__,
            predictors=predictors,
            capabilities=[each for each in first.capabilities if all(each in info.capabilities for info in others)],
            limits=messages.Limits(**asdict(self._limits)),
            languages=LANGUAGES,
        )

    async def complete_in_process(self, request: messages.CompleteRecipesRequest, call: Call) -> list[results.Result]:
        """What a client reads from `CompleteRecipes`, without the messages, which cost a third of a weighed recipe."""
        asked = self._batch(request)
        jobs = [job async for job in self._jobs(asked, call)]
        return [
            decoding.result(self._answerer.refusal(each, job.failure)) if job.failure else job.result
            for each, job in zip(asked, jobs, strict=True)
        ]

    async def close(self) -> None:
        await asyncio.gather(*(predictor.close() for predictor in self._orchestrator.predictors))

    def _batch(self, request: messages.CompleteRecipesRequest) -> list[RecipeMessage]:
        self._check_batch(request, request.recipes)
        task = {"check": request.check, "weigh": request.weigh}
        return [RecipeMessage(recipe, request.options, task) for recipe in request.recipes]

    def _check_batch(self, request: Any, recipes: Sequence[Any]) -> None:
        """The options are all the recipes', so a fault in them fails the call."""
        limits = self._limits
        options_from(request.options)
        at_most("recipes", len(recipes), limits.recipes_per_call, "recipes")
        # A recipe that is refused for its own length must not fail its neighbours.
        lengths = (len(recipe.ingredients) for recipe in recipes)
        at_most("recipes", sum(n for n in lengths if n <= limits.lines_per_recipe), limits.lines_per_call, "lines")

    async def _single(self, request: Any, reply: Reply, call: Call, **task: Any) -> Reply:
        """Fill in `reply.result` for a message with a recipe and options. A failure is raised."""
        async with self._admission.single(call.deadline):
            (failure,) = await self._answerer.answer(
                [RecipeMessage(request.recipe, request.options, task)], [reply.result], call
            )
            if failure:
                raise failure
        return reply

    async def _bulk(self, chunk: list[RecipeMessage], replies: list[Result], own: BulkCall, call: Call) -> None:
        async with self._scheduler.turn(own, len(chunk)):
            if time.monotonic() < call.deadline:
                await self._answerer.answer(chunk, replies, call._replace(bulk=True))
                return
        failure = Expired(_TOO_LATE)
        for asked, reply in zip(chunk, replies, strict=True):
            reply.CopyFrom(self._answerer.refusal(asked, failure))
            self._answerer.count(True, failure)

    async def _jobs(self, asked: list[RecipeMessage], call: Call) -> AsyncGenerator[Job, None]:
        """Each recipe's, in order, for an answer that is not a message of results."""

        async def answer(chunk: list[RecipeMessage]) -> list[Job]:
            async with self._scheduler.turn(own, len(chunk)):
                requests = [
                    self._answerer.request(each) if call.time_left > 0 else Expired(_TOO_LATE) for each in chunk
                ]
                return await self._orchestrator.answer(requests, call._replace(bulk=True))

        chunks = each_of(in_chunks(asked, self._answerer.share_of_chunk))
        with self._scheduler.call() as own:
            async with aclosing(in_order(chunks, answer, self._window)) as answered:
                async for jobs in answered:
                    for job in jobs:
                        self._answerer.count(True, job.failure)
                        yield job


async def _info(name: str, predictor: Predictor[Any], call: Call) -> PredictorInfo:
    try:
        return PredictorInfo(name=name, **(await predictor.about(call))._asdict())
    except Failure as failure:
        return PredictorInfo(name=name, error=error_message(failure))
