import asyncio
import time
from types import SimpleNamespace

import pytest

from kitchenscale.model.queries import Query
from kitchenscale.predictors.calls import Call
from kitchenscale.rpc import merger
from kitchenscale.rpc.merger import Merger


class Wire:
    def __init__(self):
        self.calls, self.cancelled, self.open, self.sent = [], [], asyncio.Event(), asyncio.Semaphore(0)
        self.merger, self.now = Merger(self._send), time.monotonic()

    def ask(self, title, seconds=60, bulk=False):
        return asyncio.create_task(self.merger.ask([Query(title, (), None, (), ())], Call(self.now + seconds, bulk)))

    async def _send(self, asks):
        self.calls.append(titles := "".join(ask.queries[0].title for ask in asks))
        self.sent.release()
        try:
            await self.open.wait()
        except asyncio.CancelledError:
            self.cancelled.append(titles)
            raise
        for ask in asks:
            if not ask.future.done():
                ask.future.set_result(ask.queries[0].title.upper())


async def test_like_calls_are_merged_and_unlike_ones_are_not():
    wire = Wire()
    wire.open.set()
    asks = wire.ask("a"), wire.ask("b", bulk=True), wire.ask("c"), wire.ask("d", seconds=30)
    assert await asyncio.gather(*asks) == list("ABCD")
    assert sorted(wire.calls) == ["ac", "b", "d"]


async def turns():
    for _ in range(10):
        await asyncio.sleep(0)


async def test_queries_are_held_only_behind_a_backlog(monkeypatch):
    wire = Wire()
    monkeypatch.setattr(merger, "time", SimpleNamespace(monotonic=lambda: wire.now))
    monkeypatch.setattr(merger, "_LEAST_SLACK", 1)
    slow = wire.ask("a")
    await wire.sent.acquire()
    wire.now += 5
    wire.open.set()
    await slow
    wire.open.clear()
    asks = []
    for title in "bcde":
        asks.append(wire.ask(title))
        await turns()
    assert wire.calls == ["a", "b", "c"]
    wire.open.set()
    assert await asyncio.gather(*asks) == list("BCDE")
    assert wire.calls == ["a", "b", "c", "de"]


async def test_a_prompt_predictor_has_no_query_held():
    wire = Wire()
    asks = []
    for title in "abcd":
        asks.append(wire.ask(title))
        await turns()
    assert wire.calls == list("abcd")
    wire.open.set()
    await asyncio.gather(*asks)


async def test_a_cancelled_caller_is_recalled_and_the_others_go_again():
    wire = Wire()
    first, leaver, last = (wire.ask(title) for title in "abc")
    await wire.sent.acquire()
    leaver.cancel()
    await wire.sent.acquire()
    wire.open.set()
    assert await asyncio.gather(first, last) == ["A", "C"]
    assert (wire.calls, wire.cancelled) == (["abc", "a", "c"], ["abc"])


async def test_one_callers_deadline_does_not_end_the_merged_call(monkeypatch):
    monkeypatch.setattr(merger, "_LEAST_SLACK", 100)  # so that the two are merged
    wire = Wire()
    early, late = wire.ask("a", seconds=0.2), wire.ask("b", seconds=60)
    early.add_done_callback(lambda _: wire.open.set())
    with pytest.raises(TimeoutError):
        await early
    assert await late == "B"
    assert (wire.calls, wire.cancelled) == (["ab"], [])
