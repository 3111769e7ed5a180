"""Takes concurrent small calls through each step together, since a step costs far less for each when done for many."""

import asyncio
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kitchenscale.model.columns import Columns
from kitchenscale.model.distributions import Probabilities
from kitchenscale.model.layouts.layout import LogProbabilities
from kitchenscale.model.queries import Query

_LONGEST_HOLD = 0.01  # seconds
_LULL = 5  # turns of the event loop with no arrival: enough for gRPC to hand over a call that it holds
_QUIET_AFTER, _LOOK_EVERY = 4, 16  # lone calls


class Rounds:
    """A call that arrives while others are at work waits for their end, with those that follow it. A lone one does not.

    gRPC hands over one call at a time. If each were worked on at once, a backlog would stay inside gRPC, and the
    batcher would never see enough rows for a batch.
    """

    def __init__(self) -> None:
        self._calls = 0  # held or at work
        self._at_work = self._arrivals = self._lone_calls = 0
        self._next: asyncio.Event | None = None

    @property
    def alone(self) -> bool:
        return self._calls <= 1

    @property
    def quiet(self) -> bool:
        """Whether a call may keep the event loop to itself. Now and then one may not, so that a crowd can be seen."""
        return self._lone_calls > _QUIET_AFTER and self._lone_calls % _LOOK_EVERY != 0

    async def __aenter__(self) -> None:
        self._arrivals += 1
        self._lone_calls += 1
        self._calls += 1
        if not self.alone:
            self._lone_calls = 0
            if self._next is None:
                self._next = asyncio.Event()
                asyncio.get_running_loop().call_later(_LONGEST_HOLD, self._begin, self._next)
            try:
                await self._next.wait()
            except asyncio.CancelledError:
                self._calls -= 1
                raise
        self._at_work += 1

    async def __aexit__(self, *_: object) -> None:
        self._calls -= 1
        self._at_work -= 1
        if self._next and not self._at_work:
            self._begin_after_lull(self._next, _LULL, self._arrivals)

    def _begin_after_lull(self, held: asyncio.Event, turns: int, seen: int) -> None:
        if seen != self._arrivals:
            turns = _LULL
        if turns and not held.is_set():
            asyncio.get_running_loop().call_soon(self._begin_after_lull, held, turns - 1, self._arrivals)
        else:
            self._begin(held)

    def _begin(self, held: asyncio.Event) -> None:
        held.set()
        if self._next is held:
            self._next = None


class _Undecoded(NamedTuple):
    queries: Sequence[Query]
    outputs: Sequence[LogProbabilities]
    future: asyncio.Future[Columns]


class JointDecoder:
    """Decodes at once the outputs of all the calls that are answered in one turn of the event loop."""

    def __init__(self, decode: Callable[[Sequence[Query], Probabilities], Columns]) -> None:
        self._decode = decode
        self._pending: list[_Undecoded] = []

    def now(self, queries: Sequence[Query], outputs: Sequence[LogProbabilities]) -> Columns:
        return self._decode(queries, np.exp(np.concatenate(outputs, dtype=np.float64)))

    def soon(self, queries: Sequence[Query], outputs: Sequence[LogProbabilities]) -> asyncio.Future[Columns]:
        loop = asyncio.get_running_loop()
        if not self._pending:
            loop.call_soon(self._flush)
        self._pending.append(_Undecoded(queries, outputs, future := loop.create_future()))
        return future

    def _flush(self) -> None:
        pending, self._pending = [each for each in self._pending if not each.future.done()], []
        if not pending:
            return
        try:
            columns = self.now(
                [query for each in pending for query in each.queries],
                [output for each in pending for output in each.outputs],
            )
        except Exception as error:
            for each in pending:
                each.future.set_exception(error)
            return
        start = 0
        for each in pending:
            end = start + sum(map(len, each.outputs))
            each.future.set_result({name: column[start:end] for name, column in columns.items()})
            start = end
