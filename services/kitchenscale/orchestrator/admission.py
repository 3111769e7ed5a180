"""Decides at the door which work to take, so that none is begun and then thrown away."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass

from kitchenscale import metrics
from kitchenscale.errors import Expired, QueueFull

_ALWAYS_ADMITTED = 4  # so that a stale estimate of the pace cannot keep the door shut
_SPARE = 0.7  # the share of a caller's time that its expected wait may take
_SMOOTHING = 0.05


@dataclass(frozen=True)
class Capacity:
    """The most work in flight."""

    single_calls: int = 1024
    bulk_calls: int = 32
    bulk_recipes: int = 256  # in flight, over all batches and streams


class Admission:
    """Single calls are refused when they could not be answered in time. Bulk recipes wait their turn."""

    def __init__(self, capacity: Capacity) -> None:
        self._capacity = capacity
        self._singles = self._bulk_calls = 0
        self._bulk_recipes = asyncio.Semaphore(capacity.bulk_recipes)
        self._pace = 0.0  # the seconds that each call in flight adds to a newcomer's wait
        self._single_gauge, self._bulk_gauge = metrics.IN_FLIGHT.labels("single"), metrics.IN_FLIGHT.labels("bulk")

    @contextmanager
    def single(self, deadline: float) -> Iterator[None]:
        started, ahead = time.monotonic(), self._singles
        wait = (ahead + 1) * self._pace
        if ahead >= self._capacity.single_calls or (ahead >= _ALWAYS_ADMITTED and wait > (deadline - started) * _SPARE):
            raise QueueFull(f"overloaded: {ahead} calls are ahead of this one", min(max(wait / 2, 0.05), 2.0))
        self._singles += 1
        self._single_gauge.inc()
        try:
            yield
            self._learn(started, ahead)
        except (Expired, asyncio.CancelledError):
            if time.monotonic() - started > wait:  # it would have taken at least this long
                self._learn(started, ahead)
            raise
        finally:
            self._singles -= 1
            self._single_gauge.dec()

    @contextmanager
    def bulk_call(self) -> Iterator[None]:
        if self._bulk_calls >= self._capacity.bulk_calls:
            raise QueueFull(f"overloaded: the limit is {self._capacity.bulk_calls} batches and streams at once", 1.0)
        self._bulk_calls += 1
        try:
            yield
        finally:
            self._bulk_calls -= 1

    @asynccontextmanager
    async def bulk_recipe(self) -> AsyncIterator[None]:
        async with self._bulk_recipes:
            with self._bulk_gauge.track_inprogress():
                yield

    def _learn(self, started: float, ahead: int) -> None:
        pace = (time.monotonic() - started) / (ahead + 1)
        self._pace += (pace - self._pace) * _SMOOTHING if self._pace else pace
