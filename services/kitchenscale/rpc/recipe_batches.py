"""Answers the recipes of a call a chunk at a time, from message to message. One that fails leaves the rest alone."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from kitchenscale import metrics
from kitchenscale.errors import STATUSES, Failure, InvalidInput, without_frames
from kitchenscale.limits import at_most
from kitchenscale.orchestrator.cache import ResultCache
from kitchenscale.orchestrator.pipeline import Orchestrator
from kitchenscale.orchestrator.recipes import Request
from kitchenscale.predictors.calls import Call
from kitchenscale.rpc.recipe_mapping import error_message, options_from, recipe_from, write_result
from kitchenscale_client import results
from kitchenscale_client.v1 import recipe_pb2
from kitchenscale_client.v1.result_pb2 import Result

ERROR_BYTES = 200  # kept free in a reply for each recipe, beside its id
# The most in a chunk. Its work holds the event loop, and its queries must fit in one call to a predictor.
_CHUNK_RECIPES, _CHUNK_LINES, _CHUNK_BYTES = 32, 800, 100_000


class RecipeMessage(NamedTuple):
    """One recipe of a call."""

    recipe: recipe_pb2.Recipe
    options: recipe_pb2.Options
    task: Mapping[str, Any]  # the further fields of a Request


class Answerer:
    def __init__(self, orchestrator: Orchestrator, most_recipes: int, cache: ResultCache | None) -> None:
        self._orchestrator, self._limits, self._cache = orchestrator, orchestrator.limits, cache
        self.chunk_recipes = min(_CHUNK_RECIPES, most_recipes)
        # A series that starts at 0 shows its first failure in rate().
        self._ended = {
            (bulk, code): metrics.RECIPES.labels("bulk" if bulk else "single", code)
            for bulk in (False, True)
            for code in ("OK", *STATUSES)
        }

    def share_of_chunk(self, asked: RecipeMessage) -> float:
        recipe = asked.recipe
        return max(1 / self.chunk_recipes, len(recipe.ingredients) / _CHUNK_LINES, recipe.ByteSize() / _CHUNK_BYTES)

    def request(self, asked: RecipeMessage) -> Request | Failure:
        try:
            options = options_from(asked.options)
            return Request(recipe_from(asked.recipe, self._limits), options, **asked.task)
        except InvalidInput as failure:
            return without_frames(failure)

    async def answer(
        self, chunk: Sequence[RecipeMessage], replies: Sequence[Result], call: Call
    ) -> list[Failure | None]:
        """Write each recipe's result or error into its empty reply, and give back the failures."""
        requests = [self.request(asked) for asked in chunk]
        failures = [each if isinstance(each, Failure) else None for each in requests]
        new = {
            index: request
            for index, request in enumerate(requests)
            if isinstance(request, Request) and not self._recall(request, replies[index])
        }
        for index, job in zip(new, await self._orchestrator.answer(list(new.values()), call), strict=True):
            failures[index] = job.failure or self._write(job.request, job.result, replies[index])
        for asked, reply, failure in zip(chunk, replies, failures, strict=True):
            if failure:
                reply.CopyFrom(self.refusal(asked, failure))
            self.count(call.bulk, failure)
        return failures

    def refusal(self, asked: RecipeMessage, failure: Failure) -> Result:
        return Result(id=self.short_id(asked.recipe), error=error_message(failure))

    def count(self, bulk: bool, failure: Failure | None) -> None:
        self._ended[bulk, failure.status if failure else "OK"].inc()

    def short_id(self, recipe: recipe_pb2.Recipe) -> str:
        return recipe.id[: self._limits.characters_per_line]

    def _recall(self, request: Request, reply: Result) -> bool:
        """Whether the cache had the result, which is then in `reply`. An id past the limit must still be refused."""
        if self._cache is None or len(request.recipe.id) > self._limits.characters_per_line:
            return False
        if stored := self._cache.get(self._cache.key(request)):
            reply.MergeFromString(stored)
            reply.id = request.recipe.id
        return bool(stored)

    def _write(self, request: Request, result: results.Result, reply: Result) -> Failure | None:
        write_result(reply, result)
        try:
            at_most("the recipe's answer", reply.ByteSize() + ERROR_BYTES, self._limits.message_bytes, "bytes")
        except InvalidInput as failure:
            return without_frames(failure)
        if self._cache:
            self._cache.put(self._cache.key(request), reply.SerializeToString(), result.model_versions)
        return None
