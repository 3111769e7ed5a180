"""The batching queue. The orchestrator has one for recipes, and each predictor has one for calls."""

import asyncio
import heapq
import itertools
import logging
import math
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from kitchenscale.calls import Call
from kitchenscale.errors import Expired, Failure, PredictorDown, QueueFull, without_frames

log = logging.getLogger(__name__)
Item = TypeVar("Item")


@dataclass(frozen=True)
class Lane:
    """The rules for one kind of work. Lanes share no batch, so none waits for room in another."""

    batch_work: float  # the most in a batch; a larger item runs alone
    max_batches: int  # in flight
    eager_batches: int  # while fewer are in flight, a batch need not be full
    min_wait: float = 0.0  # seconds that a batch waits to fill even so
    max_wait: float = math.inf  # seconds after which it starts unfilled, whatever is in flight
    full_share: float = 1.0  # of `batch_work`, from which a batch counts as full
    lull: float = 0.0  # seconds with no arrival that an unfilled batch waits for, if others are in flight


@dataclass(slots=True, eq=False)
class Share:
    """One caller's place in fair queueing: its items fall due one after another, so a newcomer's go first."""

    due: dict[str, float] = field(default_factory=dict)  # by lane


@dataclass(slots=True, eq=False)
class _Batch:
    waiting: int  # entries whose callers still wait
    task: asyncio.Task[None] = field(init=False)


class Entry(asyncio.Future[Any], Generic[Item]):
    """An item in the queue. By its deadline, its result is its outcome or a Failure. Cancel it to withdraw it."""

    item: Item
    work: float
    call: Call
    lane: "_LaneState"
    queued: float
    batch: _Batch | None = None  # once it has left the queue
    withdraw: Callable[["Entry[Item]"], None]

    def cancel(self, msg: Any = None) -> bool:
        if cancelled := super().cancel(msg):
            self.withdraw(self)
        return cancelled


@dataclass(slots=True, eq=False)
class _LaneState:
    name: str
    rules: Lane
    heap: list[tuple[float, int, Entry[Any]]] = field(default_factory=list)
    work: float = 0.0  # of what waits
    last_arrival: float = 0.0
    clock: float = 0.0  # of fair queueing
    batches: set[_Batch] = field(default_factory=set)
    wake: asyncio.Handle | None = None
    wake_at: float = math.inf


class BatchQueue(Generic[Item]):
    """Gathers items into batches the moment that there is room, drops those that nobody waits for, and runs the rest.

    `run` takes a lane's name, its entries and a Call that stands for them all, and gives an outcome for each. If it
    raises, the batch is run again in halves, so that only the item at fault fails. `expired` says why an entry is late,
    and `ended` hears of each entry once it is done.
    """

    def __init__(
        self,
        lanes: Mapping[str, Lane],
        run: Callable[[str, list[Entry[Item]], Call], Awaitable[Sequence[Any]]],
        expired: Callable[[Entry[Item]], Failure],
        ended: Callable[[Entry[Item]], None] = lambda _: None,
    ) -> None:
        self._lanes = {name: _LaneState(name, rules) for name, rules in lanes.items()}
        self._run, self._expired, self._ended = run, expired, ended
        self._open: set[Entry[Item]] = set()
        self._watch: asyncio.TimerHandle | None = None  # one for all deadlines, since a timer costs as much as an entry
        self._watch_at = math.inf
        self._arrivals = itertools.count()

    def put(self, item: Item, work: float, lane: str, call: Call, share: Share | None = None) -> Entry[Item]:
        """Queue an item. Without a `share`, items go in the order of their arrival."""
        state = self._lanes[lane]
        entry: Entry[Item] = Entry()
        entry.item, entry.work, entry.call, entry.lane, entry.queued = item, work, call, state, time.monotonic()
        entry.withdraw = self._abandon
        self._open.add(entry)
        self._watch_for(call.deadline)
        due = state.clock
        if share:
            due = max(due, share.due.get(lane, 0.0))
            share.due[lane] = due + work
        heapq.heappush(state.heap, (due, next(self._arrivals), entry))
        state.work, state.last_arrival = state.work + work, entry.queued
        self._schedule(state)
        return entry

    def _schedule(self, state: _LaneState) -> None:
        """Arrange for the lane's next batch. Even one that is due starts a turn later, with all that this turn adds."""
        due = self._due(state)
        if due < state.wake_at:
            if state.wake:
                state.wake.cancel()
            loop, delay = asyncio.get_running_loop(), due - time.monotonic()
            state.wake = loop.call_later(delay, self._start, state) if delay > 0 else loop.call_soon(self._start, state)
            state.wake_at = due

    def _due(self, state: _LaneState) -> float:
        rules = state.rules
        while state.heap and state.heap[0][2].done():
            heapq.heappop(state.heap)
        if not state.heap or len(state.batches) >= rules.max_batches:
            return math.inf
        if state.work >= rules.full_share * rules.batch_work:
            return 0.0
        queued = state.heap[0][2].queued
        if len(state.batches) >= rules.eager_batches:
            return queued + rules.max_wait
        if state.batches and rules.lull:  # callers who were answered together come back one by one
            return min(state.last_arrival + rules.lull, queued + rules.max_wait)
        return queued + rules.min_wait

    def _start(self, state: _LaneState) -> None:
        """Start one batch. The next waits a turn, so that a backlog does not hold the event loop."""
        state.wake, state.wake_at = None, math.inf
        if self._due(state) <= time.monotonic() and (entries := self._take(state)):
            state.batches.add(batch := _Batch(len(entries)))
            for entry in entries:
                entry.batch = batch
            batch.task = asyncio.create_task(self._attempt(state.name, entries))
            batch.task.add_done_callback(lambda _: self._end(state, batch))
        self._schedule(state)

    def _take(self, state: _LaneState) -> list[Entry[Item]]:
        entries: list[Entry[Item]] = []
        work, now = 0.0, time.monotonic()
        while state.heap and not (entries and work + state.heap[0][2].work > state.rules.batch_work):
            state.clock, _, entry = heapq.heappop(state.heap)
            if entry.call.deadline <= now:
                self._expire(entry)
            if not entry.done():
                entries.append(entry)
                work += entry.work
        state.work -= work
        return entries

    async def _attempt(self, lane: str, entries: list[Entry[Item]]) -> None:
        if not (entries := [entry for entry in entries if not entry.done()]):
            return
        call = _joint_call([entry.call for entry in entries])
        outcomes: Sequence[Any] | None = None
        try:
            outcomes = await self._run(lane, entries, call)
        except (Expired, PredictorDown, QueueFull) as failure:  # no one item causes these
            outcomes = [without_frames(failure)] * len(entries)
        except Exception as error:
            if len(entries) == 1:
                outcomes = [_as_failure(error, call)]
        if outcomes is None:
            await self._attempt(lane, entries[: len(entries) // 2])
            await self._attempt(lane, entries[len(entries) // 2 :])
            return
        for entry, outcome in zip(entries, outcomes, strict=True):
            if not entry.done():
                entry.set_result(outcome)
                self._forget(entry)

    def _end(self, state: _LaneState, batch: _Batch) -> None:
        state.batches.remove(batch)
        self._schedule(state)

    def _watch_for(self, deadline: float) -> None:
        if deadline < self._watch_at:
            if self._watch:
                self._watch.cancel()
            self._watch = asyncio.get_running_loop().call_later(deadline - time.monotonic(), self._expire_late)
            self._watch_at = deadline

    def _expire_late(self) -> None:
        now, self._watch_at = time.monotonic(), math.inf
        for entry in [entry for entry in self._open if entry.call.deadline <= now]:
            self._expire(entry)
        self._watch_for(min((entry.call.deadline for entry in self._open), default=math.inf))

    def _expire(self, entry: Entry[Item]) -> None:
        if not entry.done():
            entry.set_result(self._expired(entry))
            self._abandon(entry)

    def _abandon(self, entry: Entry[Item]) -> None:
        """Forget an entry that got no answer, and stop a batch that nobody waits for."""
        batch = entry.batch
        self._forget(entry)
        if batch is None:
            entry.lane.work -= entry.work
            del entry.item
        elif not batch.waiting:
            batch.task.cancel()

    def _forget(self, entry: Entry[Item]) -> None:
        self._open.remove(entry)
        if entry.batch:
            entry.batch.waiting -= 1
            entry.batch = None  # a cancelled task keeps its entries, and would close a cycle
        self._ended(entry)


def _joint_call(calls: list[Call]) -> Call:
    """A batch may run until its last caller leaves, and belongs to all their traces."""
    if len(calls) == 1:
        return calls[0]
    traceparents = tuple(dict.fromkeys(parent for call in calls for parent in call.traceparents))
    return max(calls)._replace(traceparents=traceparents)


def _as_failure(error: Exception, call: Call) -> Failure:
    if isinstance(error, Failure):
        return without_frames(error)
    log.error("a recipe failed", exc_info=error, extra={"request_id": call.request_id})
    return Failure(f"the server failed on this recipe; its log has request id {call.request_id}")
