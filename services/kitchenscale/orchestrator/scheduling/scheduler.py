"""Feeds every call's recipes to the one queue, and runs its chunks so that no caller stalls another."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

from kitchenscale import metrics
from kitchenscale.batching import BatchQueue, Entry, Lane, Share
from kitchenscale.calls import Call
from kitchenscale.errors import STATUSES, Failure, answer_of
from kitchenscale.orchestrator.chunk import Request
from kitchenscale.orchestrator.outputs import Output, protobuf_results
from kitchenscale.orchestrator.pipeline import Job, Orchestrator, Runner
from kitchenscale.orchestrator.read import ingredient_texts
from kitchenscale.orchestrator.scheduling.admission import Admission, Capacity
from kitchenscale.orchestrator.scheduling.cache import ResultCache
from kitchenscale.proportions.neighbours import MOST_KNOWN, MOST_LINES

# Work is counted in ordinary recipes. One has so many lines, or so many characters in them.
_LINES, _CHARACTERS = 14, 600
_METHOD_WEIGHT, _CHECK_WEIGHT, _TOTAL_WEIGHT = 0.4, 6, 4  # of its characters, and of a recipe that asks for these
_CHUNK_WORK, _BULK_CHUNK_WORK = 64, 256
_INLINE_WORK = 8  # so little is done on the event loop
_OVERSIZED = 8000  # characters: a recipe with more could hold up its chunk-mates for over 50 ms
# The seconds that a recipe waits for the chunks in flight, which a frozen replica may be holding.
_MAX_WAIT, _MAX_BULK_WAIT = 0.05, 0.2
_LULL = 0.001  # seconds
_FEW = 8  # recipes: a batch of so few waits with the single calls
_STREAMED_RECIPE_TIMEOUT = 60.0


class Refused(NamedTuple):
    """A recipe of a batch or a stream that has no answer."""

    id: str
    failure: Failure


class _Pending(NamedTuple):
    id: str
    work: float
    outcome: asyncio.Future[Any]


class Scheduler:
    """Single calls, bulk calls and oversized recipes each have a lane of the queue.

    The single lane computes on the event loop. Each of the others has a thread, from which the interpreter passes back
    within a millisecond, so that no chunk of theirs holds up a small call, however slow it is.
    Within a lane, calls take turns by the work that they have had.
    """

    def __init__(self, orchestrator: Orchestrator, capacity: Capacity, cache: ResultCache | None) -> None:
        self._orchestrator, self.admission, self._cache = orchestrator, Admission(capacity), cache
        lanes = lanes_for(capacity)
        self._stream_work = capacity.bulk_recipes + lanes["bulk"].batch_work  # so that its next chunk fills meanwhile
        self._queue = BatchQueue(lanes, self._run, lambda entry: entry.item.timeout_failure(), self._finished)
        self._threads = {lane: ThreadPoolExecutor(1, f"{lane} recipes") for lane in lanes}
        self._in_flight = {bulk: metrics.IN_FLIGHT.labels(_priority(bulk)) for bulk in (False, True)}
        # A series that starts at 0 shows its first failure in rate().
        self._ended = {
            (bulk, code): metrics.RECIPES.labels(_priority(bulk), code)
            for bulk in (False, True)
            for code in ("OK", *STATUSES)
        }

    async def one(self, request: Request, output: Output, call: Call) -> Any:
        """Answer a single call. Raises its Failure."""
        with self.admission.single(call.deadline):
            return answer_of(await self._submit(request, output, call, "single").outcome)

    async def many(self, requests: Sequence[Request | Refused], output: Output, call: Call) -> list[Any]:
        """Answer a batch. A recipe that fails is a Refused in its place."""
        call = call._replace(bulk=True)
        with self.admission.bulk() as own:
            every = [self._submit(request, output, call, _lane(len(requests)), own) for request in requests]
            try:
                return [_or_refused(pending.id, await pending.outcome) for pending in every]
            finally:
                for pending in every:
                    pending.outcome.cancel()

    async def stream(
        self, requests: AsyncIterable[Request | Refused], output: Output, call: Call
    ) -> AsyncGenerator[list[Any], None]:
        """As `many`, for recipes that arrive over time. It gives whatever is ready, and never waits for the next."""
        in_hand: deque[_Pending] = deque()
        room, arrived = asyncio.Event(), asyncio.Event()

        async def read_ahead() -> None:
            try:
                async for request in requests:
                    deadline = min(call.deadline, time.monotonic() + _STREAMED_RECIPE_TIMEOUT)
                    lane = "bulk" if in_hand else "single"  # a sender that waits for each answer is a single caller
                    in_hand.append(added := self._submit(request, output, Call(deadline, True, *call[2:]), lane, own))
                    arrived.set()
                    own.work += added.work
                    while own.work >= self._stream_work:
                        room.clear()
                        await room.wait()
            finally:
                arrived.set()

        with self.admission.bulk(streaming=True) as own:
            reader = asyncio.create_task(read_ahead())
            try:
                while in_hand or not reader.done():
                    if not in_hand:
                        arrived.clear()
                        await arrived.wait()
                        continue
                    await in_hand[0].outcome
                    ready = list(takewhile(lambda pending: pending.outcome.done(), in_hand))
                    yield [_or_refused(pending.id, pending.outcome.result()) for pending in ready]
                    own.work -= sum(in_hand.popleft().work for _ in ready)
                    room.set()
                await reader  # raises what the requests raised
            finally:
                reader.cancel()
                for pending in in_hand:
                    pending.outcome.cancel()
                await asyncio.wait([reader])  # so that the caller can close `requests`

    async def compute(self, recipes: int, work: Callable[..., Any], *arguments: Any) -> Any:
        """Do the computing of a call of so many recipes, in turn with its lane's chunks and off the event loop."""
        return await asyncio.get_running_loop().run_in_executor(self._threads[_lane(recipes)], work, *arguments)

    async def read(self, work: Callable[[], Any], characters: int, call: Call) -> Any:
        """Answer a single call that only reads so much text, off the event loop."""
        with self.admission.single(call.deadline):
            thread = self._threads["oversized" if characters > _OVERSIZED else "single"]
            return await asyncio.get_running_loop().run_in_executor(thread, work)

    def close(self) -> None:
        for threads in self._threads.values():
            threads.shutdown(wait=False, cancel_futures=True)

    def _submit(
        self, request: Request | Refused, output: Output, call: Call, lane: str, share: Share | None = None
    ) -> _Pending:
        if isinstance(request, Refused):
            return self._settled(request.id, request.failure, call)
        valid_id = len(request.recipe.id) <= self._orchestrator.limits.characters_per_line
        if self._cache and output is protobuf_results and valid_id and (stored := self._cache.get(request)):
            return self._settled(request.recipe.id, stored, call)
        job, (work, oversized) = Job(request, output), _work(request)
        entry = self._queue.put(job, work, "oversized" if oversized else lane, call, share)
        self._in_flight[call.bulk].inc()
        return _Pending(request.recipe.id, work, entry)

    def _settled(self, identity: str, outcome: Any, call: Call) -> _Pending:
        future = asyncio.get_running_loop().create_future()
        future.set_result(outcome)
        self._count(outcome, call)
        return _Pending(identity, 1, future)

    def _finished(self, entry: Entry[Job]) -> None:
        self._in_flight[entry.call.bulk].dec()
        if not entry.cancelled():
            self._count(outcome := entry.result(), entry.call)
            if self._cache and isinstance(outcome, bytes) and (job := entry.item).versions:
                self._cache.put(job.request, outcome, job.versions)

    def _count(self, outcome: Any, call: Call) -> None:
        self._ended[call.bulk, outcome.status if isinstance(outcome, Failure) else "OK"].inc()

    async def _run(self, lane: str, entries: list[Entry[Job]], call: Call) -> list[Any]:
        run: Runner = partial(asyncio.get_running_loop().run_in_executor, self._threads[lane])
        if lane == "single" or (lane == "bulk" and sum(entry.work for entry in entries) <= _INLINE_WORK):
            run = self._run_inline
        jobs = [entry.item for entry in entries]
        return await self._orchestrator.answer(jobs, Call(call.deadline, lane != "single", *call[2:]), run)

    async def _run_inline(self, work: Callable[..., Any], *arguments: Any) -> Any:
        await self.admission.after_arrivals()
        return work(*arguments)


def lanes_for(capacity: Capacity) -> dict[str, Lane]:
    chunk = min(_BULK_CHUNK_WORK, capacity.bulk_recipes)
    return {
        "single": Lane(
            _CHUNK_WORK, 2 + capacity.single_calls // _CHUNK_WORK, eager_batches=2, max_wait=_MAX_WAIT, lull=_LULL
        ),
        "bulk": Lane(chunk, capacity.bulk_recipes // chunk, eager_batches=1, max_wait=_MAX_BULK_WAIT, full_share=0.5),
        "oversized": Lane(0, max_batches=1, eager_batches=1),
    }


def _work(request: Request) -> tuple[float, bool]:
    """How many ordinary recipes a request is worth, and whether it is too large to share a chunk."""
    recipe = request.recipe
    texts = ingredient_texts(recipe)
    characters = len("".join([*texts, *recipe.tags, recipe.title, recipe.id, recipe.yield_text]))
    characters += len(recipe.language) + int(_METHOD_WEIGHT * sum(map(len, recipe.directions)))
    work = max(1, len(recipe.ingredients) / _LINES, characters / _CHARACTERS)
    fitted = recipe.total_grams or recipe.heaviest_first or recipe.declared_per_100g or recipe.target_per_serving
    if not fitted and len(texts) <= MOST_LINES:  # a short list with few amounts is looked up among similar recipes
        fitted = 0 < sum([text[:1].isdigit() for text in texts]) <= min(MOST_KNOWN, len(texts) - 1)
    weight = (_CHECK_WEIGHT if request.check else 1) * (_TOTAL_WEIGHT if fitted else 1)
    return work * weight, characters > _OVERSIZED


def _lane(recipes: int) -> str:
    return "single" if recipes <= _FEW else "bulk"


def _priority(bulk: bool) -> str:
    return "bulk" if bulk else "single"


def _or_refused(identity: str, outcome: Any) -> Any:
    return Refused(identity, outcome) if isinstance(outcome, Failure) else outcome
