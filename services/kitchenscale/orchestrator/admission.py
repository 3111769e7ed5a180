"""Decides at the door which work to take, so that none is begun and then thrown away."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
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
    bulk_calls: int = 32  # batches, and streams that are at work
    bulk_recipes: int = 256  # in flight, over all batches and streams


class Admission:
    """Refuses a single call that could not be answered in time."""

    def __init__(self, capacity: Capacity) -> None:
        self._capacity = capacity
        self._singles = 0
        self._pace = 0.0  # the seconds that each call in flight adds to a newcomer's wait
        self._single_gauge = metrics.IN_FLIGHT.labels("single")

    @contextmanager
    def single(self, deadline: float) -> Iterator[None]:
        started, ahead = time.monotonic(), self._singles
        wait = (ahead + 1) * self._pace
        if ahead >= self._capacity.single_calls or (ahead >= _ALWAYS_ADMITTED and wait > (deadline - started) * _SPARE):
            metrics.RECIPES.labels("single", QueueFull.status).inc()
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

    def _learn(self, started: float, ahead: int) -> None:
        pace = (time.monotonic() - started) / (ahead + 1)
        self._pace += (pace - self._pace) * _SMOOTHING if self._pace else pace
