import asyncio
import math
import queue
import threading
import time

import pytest

from kitchenscale.errors import Expired, Failure, PredictorDown, QueueFull
from kitchenscale.predictors.batcher import Batcher, BatchOptions
from kitchenscale.predictors.calls import Call

SINGLE, BULK = Call(math.inf), Call(math.inf, bulk=True)


class Device:
    """Is held on its first row until it is released, so that the queue's content is exact."""

    def __init__(self, **settings):
        self.batches, self.fails = [], lambda rows: False
        self._entered, self._gate = queue.Queue(), threading.Event()
        self.batcher = Batcher("test", self._run, "probe", BatchOptions(**settings))

    def hold(self):
        self.batcher.submit(["hold"], [1], SINGLE)
        self._entered.get(timeout=30)
        return self

    def put(self, *rows, length=10, call=SINGLE):
        return [self.batcher.submit([row], [length], call) for row in rows]

    async def release(self, futures):
        self._gate.set()
        outcomes = await asyncio.gather(*futures, return_exceptions=True)
        return [each[0] if isinstance(each, list) else each for each in outcomes]

    def _run(self, rows):
        if rows == ["hold"]:
            self._entered.put(None)
            self._gate.wait()
            return rows
        self.batches.append(rows)
        if self.fails(rows):
            raise RuntimeError("failed")
        return [row.upper() for row in rows]


@pytest.fixture
async def device():
    made = []
    yield lambda **settings: made.append(Device(**settings)) or made[-1]
    for each in made:
        await each.release([])
        each.batcher.close()


async def test_a_lone_row_waits_for_nothing(device):
    assert await device().put("a")[0] == ["A"]


async def test_a_row_runs_in_its_callers_thread_only_if_that_passes_nobody_and_hides_no_fault(device):
    idle = device()
    idle.fails = lambda rows: "bad" in rows
    assert [idle.batcher.run_here(row, SINGLE) for row in ("a", "bad")] == ["A", None]
    assert idle.batcher.run_here("late", Call(time.monotonic())) is None
    assert device().hold().batcher.run_here("b", SINGLE) is None
    assert device(wait=1).batcher.run_here("c", SINGLE) is None


async def test_what_queued_meanwhile_is_one_batch_and_each_gets_its_own_answer(device):
    held = device().hold()
    assert await held.release(held.put("a", "b", "c")) == ["A", "B", "C"]
    assert held.batches == [["a", "b", "c"]]


async def test_the_budget_counts_padded_tokens(device):
    held = device(token_budget=64, length_step=32).hold()
    await held.release(held.put("a", "b", "c", length=5) + held.put("huge", length=200))
    assert held.batches == [["a", "b"], ["c"], ["huge"]]


async def test_rows_group_by_length_and_the_oldest_leads(device):
    held = device(token_budget=256, length_step=8).hold()
    futures = held.put("s1") + held.put("long1", length=120) + held.put("s2", "s3") + held.put("long2", length=125)
    await held.release(futures)
    assert held.batches == [["s1", "s2", "s3"], ["long1", "long2"]]


async def test_single_calls_pass_bulk_but_do_not_starve_it(device):
    held = device(token_budget=10).hold()
    await held.release(held.put("b1", "b2", call=BULK) + held.put("s1", "s2", "s3", "s4"))
    assert [row for (row,) in held.batches] == ["s1", "s2", "s3", "b1", "s4", "b2"]


async def test_each_lane_is_bounded_alone_and_recovers(device):
    held = device(queue_rows=2).hold()
    futures = held.put("a", "b", call=BULK)
    with pytest.raises(QueueFull):
        held.put("c", call=BULK)
    assert await held.release(futures + held.put("d")) == ["A", "B", "D"]
    assert await held.put("e", call=BULK)[0] == ["E"]


async def test_dead_work_never_reaches_the_device(device):
    held = device().hold()
    late, (dropped, kept) = held.put("late", call=Call(time.monotonic())), held.put("dropped", "kept")
    dropped.cancel()
    expired, answer = await held.release([*late, kept])
    assert (type(expired), answer, held.batches) == (Expired, "KEPT", [["kept"]])


async def test_only_the_culprit_of_a_failed_batch_fails(device):
    held = device().hold()
    held.fails = lambda rows: "bad" in rows
    *good, bad, last = await held.release(held.put("a", "b", "c", "bad", "d"))
    assert (good, type(bad), last) == (["A", "B", "C"], Failure, "D")
    assert held.batcher.healthy


async def test_a_calls_rows_come_back_together_and_in_order_whatever_their_batches(device):
    split = device(token_budget=64, length_step=8)
    split.fails = lambda rows: "bad" in rows
    first, bad, *rest = await split.batcher.submit(["a", "bad", "long", "b"], [5, 5, 60, 5], SINGLE)
    assert (first, type(bad), rest) == ("A", Failure, ["LONG", "B"])
    assert split.batches[0] == ["a", "bad", "b"]


async def test_a_batch_too_large_for_the_device_is_split(device):
    held = device().hold()
    held.fails = lambda rows: len(rows) > 2
    assert await held.release(held.put(*"abcdefg")) == list("ABCDEFG")


async def test_a_device_that_fails_the_probe_too_is_dead(device):
    held = device(token_budget=20).hold()
    held.fails = lambda rows: True
    assert {type(outcome) for outcome in await held.release(held.put(*"abcde"))} == {PredictorDown}
    assert not held.batcher.healthy
    with pytest.raises(PredictorDown):
        held.put("f")


async def test_a_worker_held_too_long_is_unhealthy(device):
    stuck = device(stuck_after=1e-9)
    assert stuck.batcher.healthy
    assert not stuck.hold().batcher.healthy


async def test_a_wait_window_lasts_until_the_batch_is_full(device):
    waiting = device(token_budget=30, wait=200)
    futures = waiting.put("a")
    assert not (await asyncio.wait(futures, timeout=0.05))[0]
    await waiting.release(futures + waiting.put("b", "c"))
    assert waiting.batches == [["a", "b", "c"]]


async def test_streams_run_side_by_side_and_share_the_queue(device):
    held = device(streams=2).hold().hold()
    assert await held.release(held.put(*"abcdefgh")) == list("ABCDEFGH")
    assert max(held.batches, key=len) == list("abcd")


async def test_one_dead_stream_stops_them_all(device):
    broken = device(streams=3)
    broken.fails = lambda rows: True
    assert [type(outcome) for outcome in await broken.release(broken.put("a"))] == [PredictorDown]
    assert not broken.batcher.healthy
