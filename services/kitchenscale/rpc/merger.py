"""Merges concurrent queries into few calls, since a Python gRPC call costs more than a GPU's share of a recipe."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from kitchenscale.model.queries import Query
from kitchenscale.predictors.calls import Call, margin

_MOST_QUERIES = 32
MOST_TEXTS = 1000  # lines and tags, which keeps a call far below the limit on messages
_LEAST_SLACK = 0.02  # seconds
_PROMPT = 0.05  # seconds: a longer round trip is taken to be spent in the predictor's queue


@dataclass(slots=True)
class PendingQueries:
    """A caller's queries, and the call that carries them once one does."""

    queries: Sequence[Query]
    call: Call
    future: asyncio.Future[Any]
    flight: asyncio.Task[None] | None = None


class Merger:
    """Merges what arrives in one turn of the event loop. Turns grow with the load, so a lone query never waits.

    While the predictor has a backlog, a query is held for part of the time that it would queue there anyway.

    `send` makes one call, and settles the future of each of its asks.
    """

    def __init__(self, send: Callable[[list[PendingQueries]], Awaitable[None]]) -> None:
        self._send = send
        self._pending: list[PendingQueries] = []
        self._flights: dict[asyncio.Task[None], list[PendingQueries]] = {}
        self._singles = 0  # flights that are not bulk
        self._round_trip = 0.0  # the latest one's

    async def ask(self, queries: Sequence[Query], call: Call) -> Any:
        """Raises TimeoutError if no reply has come by the deadline."""
        loop = asyncio.get_running_loop()
        ask = PendingQueries(queries, call, loop.create_future())
        if not self._pending:
            if not call.bulk and self._singles > 1 and self._round_trip > _PROMPT:
                loop.call_later(min((self._round_trip - _PROMPT) / 2, _slack(call)), self._flush)
            else:
                loop.call_soon(self._flush)
        self._pending.append(ask)
        try:
            async with asyncio.timeout(call.time_left):
                return await ask.future
        except asyncio.CancelledError:
            self._recall(ask)
            raise

    def _flush(self) -> None:
        pending, self._pending = self._pending, []
        for group in _groups([ask for ask in pending if not ask.future.done()]):
            self._launch(group)

    def _launch(self, group: list[PendingQueries]) -> None:
        flight = asyncio.ensure_future(self._send(group) if group[0].call.bulk else self._timed(group))
        self._flights[flight] = group
        flight.add_done_callback(lambda _: self._flights.pop(flight, None))
        for ask in group:
            ask.flight = flight

    async def _timed(self, group: list[PendingQueries]) -> None:
        started = time.monotonic()
        self._singles += 1
        try:
            await self._send(group)
            self._round_trip = time.monotonic() - started
        finally:
            self._singles -= 1

    def _recall(self, ask: PendingQueries) -> None:
        """gRPC can only cancel a whole call, so the others go again, each alone so that it happens but once."""
        if ask.flight is None or (group := self._flights.pop(ask.flight, None)) is None:
            return
        ask.flight.cancel()
        for other in group:
            if not other.future.done():
                self._launch([other])


def _slack(call: Call) -> float:
    """How long a caller may be kept for others. It is within the margin, so that word of their expiry comes in time."""
    return max(_LEAST_SLACK, 0.8 * margin(call.time_left))


def _groups(asks: list[PendingQueries]) -> Iterator[list[PendingQueries]]:
    group: list[PendingQueries] = []
    queries = texts = 0
    for ask in sorted(asks, key=lambda ask: (ask.call.bulk, ask.call.deadline)):
        size = sum(len(query.lines) + len(query.tags) for query in ask.queries)
        if group and (
            queries + len(ask.queries) > _MOST_QUERIES
            or texts + size > MOST_TEXTS
            or ask.call.bulk != group[0].call.bulk
            or ask.call.deadline - group[0].call.deadline > _slack(group[0].call)
        ):
            yield group
            group, queries, texts = [], 0, 0
        group.append(ask)
        queries, texts = queries + len(ask.queries), texts + size
    if group:
        yield group
