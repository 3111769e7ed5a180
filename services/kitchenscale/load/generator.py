"""Drives any asynchronous call in a closed loop or at a fixed arrival rate, and sums up what happened."""

import asyncio
import itertools
import math
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

_MOST_IN_FLIGHT = 20_000


class Outcome(NamedTuple):
    recipes: int = 0  # answered
    ingredients: int = 0  # estimated
    code: str = "OK"


Send = Callable[[int], Awaitable[Outcome]]  # makes the nth call


@dataclass
class Tally:
    """The calls that ended in the measured time. Latencies are of those that succeeded."""

    seconds: float
    recipes: int = 0
    ingredients: int = 0
    latencies: list[float] = field(default_factory=list)
    codes: Counter[str] = field(default_factory=Counter)

    def add(self, outcome: Outcome, latency: float) -> None:
        self.recipes += outcome.recipes
        self.ingredients += outcome.ingredients
        self.codes[outcome.code] += 1
        if outcome.code == "OK":
            self.latencies.append(latency)

    def figures(self) -> dict[str, Any]:
        ordered = sorted(self.latencies)
        return {
            "recipes_per_second": round(self.recipes / self.seconds, 2),
            "ingredients_per_second": round(self.ingredients / self.seconds, 1),
            **{
                f"p{share}_ms": round(ordered[math.ceil(len(ordered) * share / 100) - 1] * 1000, 2) if ordered else None
                for share in (50, 95, 99)
            },
            "calls": dict(self.codes),
        }


def merge(tallies: Iterable[Tally]) -> Tally:
    """Of generators that ran at the same time."""
    total, *others = tallies
    for other in others:
        total.recipes += other.recipes
        total.ingredients += other.ingredients
        total.latencies += other.latencies
        total.codes += other.codes
    return total


async def closed_loop(send: Send, callers: int, seconds: float, warm_up: float) -> Tally:
    """Each caller makes its next call when the last has ended."""
    tally, numbers = Tally(seconds), itertools.count()
    start = time.monotonic() + warm_up

    async def caller() -> None:
        while (sent := time.monotonic()) < start + seconds:
            outcome = await send(next(numbers))
            if start <= (now := time.monotonic()) < start + seconds:
                tally.add(outcome, now - sent)

    await asyncio.gather(*(caller() for _ in range(callers)))
    return tally


async def fixed_rate(send: Send, rate: float, seconds: float, warm_up: float, seed: int = 0) -> Tally:
    """Poisson arrivals, whatever the answers do. Latency counts from when a call was due, not from when it left."""
    tally, chance = Tally(seconds), Random(seed)
    due = time.monotonic()
    start = due + warm_up
    calls: set[asyncio.Task[None]] = set()

    async def call(number: int, due: float) -> None:
        outcome = await send(number) if len(calls) <= _MOST_IN_FLIGHT else Outcome(code="NOT_SENT")
        if start <= (now := time.monotonic()) < start + seconds:
            tally.add(outcome, now - due)

    for number in itertools.count():
        due += chance.expovariate(rate)
        if due >= start + seconds:
            break
        await asyncio.sleep(due - time.monotonic())
        calls.add(task := asyncio.create_task(call(number, due)))
        task.add_done_callback(calls.discard)
    await asyncio.gather(*calls)
    return tally
