"""Decides at the door which work to take, so that none is begun and then thrown away."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from kitchenscale import metrics
from kitchenscale.errors import Expired, QueueFull

_ALWAYS_ADMITTED = 4  # so that a stale estimate of the pace cannot keep the door shut
_SPARE = 0.7  # the share of a caller's time that its expected wait may take
_SMOOTHING = 0.05
_BUSY = 2  # calls in flight
_LULL, _LONGEST_HOLD = 0.002, 0.25  # seconds


@dataclass(frozen=True)
class Capacity:
    """The most work in flight."""

    single_calls: int = 1024
    bulk_calls: int = 32  # batches, and streams that are at work
    bulk_recipes: int = 256  # in flight, over all batches and streams


class Admission:
    """Refuses a single call that could not be answered in time."""

    def __init__(self, capacity: Capacity) -> None:
        self._capacity = capacity
        self._singles = self._arrivals = 0
        self._held: asyncio.Event | None = None
        self._pace = 0.0  # the seconds that each call in flight adds to a newcomer's wait
        self._single_gauge = metrics.IN_FLIGHT.labels("single")

    @asynccontextmanager
    async def single(self, deadline: float) -> AsyncIterator[None]:
        self._arrivals += 1
        started, ahead = time.monotonic(), self._singles
        wait = (ahead + 1) * self._pace
        if ahead >= self._capacity.single_calls or (ahead >= _ALWAYS_ADMITTED and wait > (deadline - started) * _SPARE):
            metrics.RECIPES.labels("single", QueueFull.status).inc()
            raise QueueFull(f"overloaded: {ahead} calls are ahead of this one", min(max(wait / 2, 0.05), 2.0))
        self._singles += 1
        self._single_gauge.inc()
        try:
            if ahead >= _BUSY:
                await self._lull(deadline)
            yield
            self._learn(started, ahead)
        except (Expired, asyncio.CancelledError):
            if time.monotonic() - started > wait:  # it would have taken at least this long
                self._learn(started, ahead)
            raise
        finally:
            self._singles -= 1
            self._single_gauge.dec()

    async def _lull(self, deadline: float) -> None:
        """Hold a call while others keep arriving, for a tenth of its time at most. They then share calls to predictors.

        gRPC hands over one call in each turn of the event loop. If work filled those turns, a backlog would wait inside
        gRPC, where it can be neither refused nor counted.
        """
        if self._held is None:
            self._held, now = asyncio.Event(), time.monotonic()
            self._release(self._held, seen=-1, since=now, latest=now + min((deadline - now) / 10, _LONGEST_HOLD))
        if held := self._held:
            await held.wait()

    def _release(self, held: asyncio.Event, seen: int, since: float, latest: float) -> None:
        now = time.monotonic()
        if self._arrivals == seen or now >= latest:
            self._held = None
            held.set()
        else:
            lull = min(max(_LULL, (now - since) / 3), latest - now)  # a long burst is likely to go on
            asyncio.get_running_loop().call_later(lull, self._release, held, self._arrivals, since, latest)

    def _learn(self, started: float, ahead: int) -> None:
        pace = (time.monotonic() - started) / (ahead + 1)
        self._pace += (pace - self._pace) * _SMOOTHING if self._pace else pace
