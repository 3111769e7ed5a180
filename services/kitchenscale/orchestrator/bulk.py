"""Shares the orchestrator between batches and streams, so that none can keep another waiting for long."""

import asyncio
import heapq
import itertools
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field

from kitchenscale import metrics
from kitchenscale.errors import QueueFull
from kitchenscale.orchestrator.admission import Capacity

_OPEN_STREAMS = 1024


@dataclass(eq=False)
class BulkCall:
    """A batch or a stream."""

    streaming: bool
    chunks: int = 0  # waiting or at work
    due: int = 0  # on the scheduler's clock, when all its chunks so far will have had their turn


@dataclass(order=True)
class _Waiter:
    due: int
    arrival: int
    recipes: int = field(compare=False)
    turn: asyncio.Future[None] = field(compare=False)


class BulkScheduler:
    """Fair queueing by recipes: each call's chunks fall due one after another, so a small newcomer goes first."""

    def __init__(self, capacity: Capacity) -> None:
        self._most_calls, self._room = capacity.bulk_calls, capacity.bulk_recipes
        self._calls: set[BulkCall] = set()
        self._waiting: list[_Waiter] = []
        self._clock, self._arrivals = 0, itertools.count()
        self._gauge = metrics.IN_FLIGHT.labels("bulk")

    @contextmanager
    def call(self, streaming: bool = False) -> Iterator[BulkCall]:
        """Raises QueueFull. A stream with no recipe in hand takes nobody's place."""
        if sum(not call.streaming or call.chunks > 0 for call in self._calls) >= self._most_calls:
            raise QueueFull(f"overloaded: the limit is {self._most_calls} batches and streams at once", 1.0)
        if streaming and sum(call.streaming for call in self._calls) >= _OPEN_STREAMS:
            raise QueueFull(f"overloaded: the limit is {_OPEN_STREAMS:,} open streams", 1.0)
        self._calls.add(call := BulkCall(streaming))
        try:
            yield call
        finally:
            self._calls.remove(call)

    @asynccontextmanager
    async def turn(self, call: BulkCall, recipes: int) -> AsyncIterator[None]:
        """Wait for room for one chunk, which must not be larger than the capacity."""
        call.due, call.chunks = max(call.due, self._clock) + recipes, call.chunks + 1
        waiter = _Waiter(call.due, next(self._arrivals), recipes, asyncio.get_running_loop().create_future())
        heapq.heappush(self._waiting, waiter)
        self._grant()
        try:
            await waiter.turn
            yield
        finally:
            call.chunks -= 1
            if not waiter.turn.cancelled():
                self._room += recipes
                self._gauge.dec(recipes)
            self._grant()

    def _grant(self) -> None:
        while self._waiting and (self._waiting[0].turn.cancelled() or self._waiting[0].recipes <= self._room):
            waiter = heapq.heappop(self._waiting)
            if not waiter.turn.cancelled():
                self._room -= waiter.recipes
                self._gauge.inc(waiter.recipes)
                self._clock = max(self._clock, waiter.due - waiter.recipes)
                waiter.turn.set_result(None)
