"""Decides at the door which work to take, so that none is begun and then thrown away."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from kitchenscale import metrics
from kitchenscale.batching import Share
from kitchenscale.errors import QueueFull

_ALWAYS_ADMITTED = 4  # so that a stale estimate of the pace cannot keep the door shut
_SPARE = 0.7  # the share of a caller's time that its expected wait may take
_SMOOTHING = 0.05
_OPEN_STREAMS = 1024
_CROWD = 32  # single calls in flight
_LULL, _LONGEST_HOLD = 0.001, 0.25  # seconds


@dataclass(frozen=True)
class Capacity:
    """The most work in flight."""

    single_calls: int = 1024
    bulk_calls: int = 32  # batches, and streams that are at work
    bulk_recipes: int = 1024  # at work, over all batches and streams


@dataclass(slots=True, eq=False)
class BulkCall(Share):
    """A batch or a stream."""

    streaming: bool = False
    work: float = 0.0  # of a stream's recipes in hand


class Admission:
    """Refuses a call that finds too many others at work, or that could not be answered in time."""

    def __init__(self, capacity: Capacity) -> None:
        self._capacity = capacity
        self._singles = self._arrivals = 0
        self._holding = asyncio.Lock()
        self._pace = 0.0  # the seconds that each call in flight adds to a newcomer's wait
        self._bulk: set[BulkCall] = set()
        self._refused = metrics.RECIPES.labels("single", QueueFull.status)

    def check_single(self, deadline: float) -> None:
        """Raise QueueFull if a single call would be refused now."""
        self._arrivals += 1
        ahead = self._singles
        wait, time_left = (ahead + 1) * self._pace, deadline - time.monotonic()
        if ahead >= self._capacity.single_calls or (ahead >= _ALWAYS_ADMITTED and wait > time_left * _SPARE):
            self._refused.inc()
            raise QueueFull(f"overloaded: {ahead} calls are ahead of this one", min(max(wait / 2, 0.05), 2.0))

    @contextmanager
    def single(self, deadline: float) -> Iterator[None]:
        """Raises QueueFull. How long the call then takes teaches it the pace."""
        self.check_single(deadline)
        started, ahead = time.monotonic(), self._singles
        wait = (ahead + 1) * self._pace
        self._singles += 1
        finished = False
        try:
            yield
            finished = True
        finally:
            self._singles -= 1
            if (took := time.monotonic() - started) > wait or finished:  # else it says only that it was cut short
                pace = took / (ahead + 1)
                self._pace += (pace - self._pace) * _SMOOTHING if self._pace else pace

    async def after_arrivals(self) -> None:
        """In a crowd, wait until gRPC has handed over the calls that it holds, which takes a turn of the loop for each.

        If work filled those turns, a backlog would grow stale inside gRPC, where it can be neither refused nor counted.
        """
        if self._singles > _CROWD:
            async with self._holding:
                seen, latest = -1, time.monotonic() + _LONGEST_HOLD
                while seen != self._arrivals and time.monotonic() < latest:
                    seen = self._arrivals
                    await asyncio.sleep(_LULL)

    @contextmanager
    def bulk(self, streaming: bool = False) -> Iterator[BulkCall]:
        """Raises QueueFull. A stream with no recipe in hand takes nobody's place."""
        if sum(not call.streaming or call.work > 0.5 for call in self._bulk) >= self._capacity.bulk_calls:
            raise QueueFull(f"overloaded: the limit is {self._capacity.bulk_calls} batches and streams at once", 1.0)
        if streaming and sum(call.streaming for call in self._bulk) >= _OPEN_STREAMS:
            raise QueueFull(f"overloaded: the limit is {_OPEN_STREAMS:,} open streams", 1.0)
        self._bulk.add(call := BulkCall(streaming=streaming))
        try:
            yield call
        finally:
            self._bulk.remove(call)
