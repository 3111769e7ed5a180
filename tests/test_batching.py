"""The batching queue. Each batch lasts until the test ends it, so the order of events is exact."""

import asyncio
import math
import time

from kitchenscale.batching import BatchQueue, Lane, Share
from kitchenscale.calls import Call
from kitchenscale.errors import Expired, Failure, InvalidInput, PredictorDown

PATIENT = Call(math.inf)


async def settled():
    for _ in range(20):
        await asyncio.sleep(0)


class Worker:
    def __init__(self, batch_work=100, max_batches=1, eager_batches=1, **waits):
        lane = Lane(batch_work, max_batches, eager_batches, **waits)
        self.queue = BatchQueue({"one": lane, "other": lane}, self._run, lambda entry: Expired(entry.item))
        self.batches, self.calls, self.stopped, self.fault = [], [], [], lambda items: None
        self._open = asyncio.Event()

    async def held(self):
        self.put("hold")
        await settled()
        self.batches.clear()
        return self

    def put(self, *items, work=1, lane="one", call=PATIENT, share=None):
        return [self.queue.put(item, work, lane, call, share) for item in items]

    async def release(self, entries):
        self._open.set()
        return await asyncio.gather(*entries)

    async def _run(self, lane, entries, call):
        self.batches.append(items := [entry.item for entry in entries])
        self.calls.append(call)
        try:
            await self._open.wait()
        except asyncio.CancelledError:
            self.stopped.append(items)
            raise
        if fault := self.fault(items):
            raise fault
        return [item.upper() for item in items]


async def test_a_lone_item_waits_for_nothing():
    worker = Worker()
    assert await worker.release(worker.put("a")) == ["A"]


async def test_what_queued_meanwhile_is_one_batch_and_each_gets_its_own_answer():
    worker = await Worker().held()
    entries = worker.put("a")
    await settled()
    assert await worker.release(entries + worker.put("b", "c")) == ["A", "B", "C"]
    assert worker.batches == [["a", "b", "c"]]


async def test_a_batch_is_bounded_by_its_work_and_a_larger_item_goes_alone():
    worker = await Worker(batch_work=10).held()
    await worker.release(worker.put("a", "b", "c", work=5) + worker.put("huge", work=200) + worker.put("d"))
    assert worker.batches == [["a", "b"], ["c"], ["huge"], ["d"]]


async def test_while_one_is_in_flight_only_full_batches_start_up_to_the_limit():
    worker = await Worker(batch_work=2, max_batches=3).held()
    entries = worker.put("a")
    await settled()
    assert worker.batches == []
    entries += worker.put(*"bcdef")
    await settled()
    assert worker.batches == [["a", "b"], ["c", "d"]]
    assert await worker.release(entries) == list("ABCDEF")


async def test_a_batch_that_never_ends_holds_others_only_for_the_longest_wait():
    worker = await Worker(max_batches=2, max_wait=0.01).held()
    entries = worker.put("a")
    while not worker.batches:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    assert await worker.release(entries) == ["A"]


async def test_a_wait_window_lasts_until_the_batch_is_full():
    worker = Worker(batch_work=3, min_wait=200)
    entries = worker.put("a")
    await settled()
    await worker.release(entries + worker.put("b", "c"))
    assert worker.batches == [["a", "b", "c"]]


async def test_a_full_lane_holds_up_no_other():
    worker = await Worker().held()
    entries = worker.put("a") + worker.put("b", lane="other")
    await settled()
    assert worker.batches == [["b"]]
    await worker.release(entries)


async def test_a_small_newcomer_passes_large_calls_which_take_turns_by_their_work():
    worker = await Worker(batch_work=1).held()
    entries = worker.put("a1", "a2", work=4, share=Share()) + worker.put("b1", "b2", "b3", work=2, share=Share())
    await worker.release(entries + worker.put("small", share=Share()))
    assert [item for (item,) in worker.batches] == ["a1", "b1", "small", "b2", "a2", "b3"]


async def test_dead_work_is_never_run():
    worker = await Worker().held()
    late, (dropped, kept) = worker.put("late", call=Call(time.monotonic())), worker.put("dropped", "kept")
    dropped.cancel()
    expired, answer = await worker.release([*late, kept])
    assert (type(expired), answer, worker.batches) == (Expired, "KEPT", [["kept"]])


async def test_a_batch_runs_for_as_long_as_any_of_its_callers_waits():
    worker = Worker()
    (hurried,) = worker.put("hurried", call=Call(time.monotonic() + 1, traceparents=("one",)))
    (patient,) = worker.put("patient", call=Call(math.inf, traceparents=("other",)))
    assert isinstance(await hurried, Expired)
    await settled()
    assert (worker.calls, worker.stopped) == ([Call(math.inf, traceparents=("one", "other"))], [])
    patient.cancel()
    await settled()
    assert worker.stopped == [["hurried", "patient"]]
    assert await worker.release(worker.put("next")) == ["NEXT"]


async def test_only_the_culprits_of_a_failed_batch_fail(caplog):
    worker = Worker()
    worker.fault = lambda items: KeyError("bug") if "bug" in items else "bad" in items and InvalidInput("bad")
    a, bug, b, bad, c = await worker.release(worker.put("a", "bug", "b", "bad", "c"))
    assert ([a, b, c], type(bug), type(bad)) == (["A", "B", "C"], Failure, InvalidInput)
    assert "KeyError" in caplog.text


async def test_an_outage_fails_a_batch_at_once():
    worker = Worker()
    worker.fault = lambda items: PredictorDown("down")
    assert {type(outcome) for outcome in await worker.release(worker.put(*"abc"))} == {PredictorDown}
    assert len(worker.batches) == 1


async def test_beside_a_batch_in_flight_the_next_waits_for_a_lull():
    worker = await Worker(max_batches=3, eager_batches=2, lull=0.2).held()
    entries = worker.put("a")
    await settled()
    entries += worker.put("b")
    assert await worker.release(entries) == ["A", "B"]
    assert worker.batches == [["a", "b"]]


async def test_an_earlier_deadline_is_kept_though_a_later_one_came_first():
    worker = await Worker().held()
    (patient,) = worker.put("a", call=Call(time.monotonic() + 3600))
    hasty = [worker.put("b", call=Call(time.monotonic() + seconds))[0] for seconds in (0.05, 0.01)]
    assert [type(outcome) for outcome in await asyncio.gather(*hasty)] == [Expired, Expired]
    assert await worker.release([patient]) == ["A"]


async def test_a_batch_that_is_full_enough_starts_beside_another_and_takes_all_that_fits():
    worker = await Worker(batch_work=4, max_batches=2, full_share=0.5).held()
    entries = worker.put("a")
    await settled()
    assert worker.batches == []
    entries += worker.put("b", "c")
    await settled()
    assert worker.batches == [["a", "b", "c"]]
    await worker.release(entries)
