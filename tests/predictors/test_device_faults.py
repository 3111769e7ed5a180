"""Overload, deadlines and a device that misbehaves, through real processes."""

import asyncio
import sys
from dataclasses import replace

import grpc
import psutil
import pytest

from kitchenscale_client import (
    AsyncClient,
    DeadlineExceeded,
    InvalidRecipe,
    KitchenScaleError,
    Overloaded,
    Recipe,
    Unavailable,
)
from kitchenscale_client.encoding import encode
from kitchenscale_client.v1.recipe_service_pb2_grpc import RecipeServiceStub
from support import misbehaving
from support.misbehaving import BREAK, GREEDY, HOLD, NAN, POISON
from support.processes import eventually, free_port, health
from support.samples import CURRY


def serving(servings):
    return replace(CURRY, servings=servings)


class Rig:
    """An orchestrator whose quantity predictor obeys cues."""

    def __init__(self, fleet, targets, *flags, queue_rows=100, stuck_after=100):
        self.device = fleet.launch([sys.executable, misbehaving.__file__, queue_rows, stuck_after])
        self.orchestrator = fleet.orchestrator(targets | {"quantity": self.device.address}, *flags)
        self.client = AsyncClient(self.orchestrator.address, retries=0)

    def call(self, servings, timeout=60):
        return asyncio.create_task(self.client.complete_recipe(serving(servings), timeout=timeout))

    async def hold(self):
        self._held = self.call(HOLD)
        while await self.reached(1) != [HOLD]:
            pass

    async def release(self):
        print(file=self.device.process.stdin, flush=True)
        return await self._held

    async def reached(self, rows):
        """The servings of the next rows to reach the device."""
        return [int(await asyncio.to_thread(self.device.process.stdout.readline)) for _ in range(rows)]

    async def queued(self, rows):
        await asyncio.to_thread(eventually, lambda: self.device.metric("queue_rows") == rows)


async def test_only_the_culprit_fails(fleet, targets):
    rig = Rig(fleet, targets)
    batch = await rig.client.complete_recipes([serving(n) for n in (2, POISON, 3, GREEDY, NAN, 4)])
    assert [result.error and result.error.code for result in batch] == [None, "INTERNAL", None, None, "INTERNAL", None]
    await rig.hold()
    singles = []
    for servings in (2, POISON, 3):  # each is a call of its own to the predictor, which joins them
        singles.append(rig.call(servings))
        await rig.queued(len(singles))
    await rig.release()
    outcomes = await asyncio.gather(*singles, return_exceptions=True)
    assert [getattr(outcome, "code", None) for outcome in outcomes] == [None, "INTERNAL", None]
    assert health(rig.device.address) == "SERVING"


async def test_a_full_queue_refuses_at_once_with_a_hint_and_recovers(fleet, targets):
    rig = Rig(fleet, targets, queue_rows=2)
    await rig.hold()
    waiting = [rig.call(2), rig.call(3)]
    await rig.queued(2)
    with pytest.raises(Overloaded, match="quantity predictor's queue is full") as caught:
        await rig.call(4)
    assert caught.value.retry_after > 0
    await rig.release()
    assert [result.servings for result in await asyncio.gather(*waiting, rig.call(5))][:2] == [2, 3]


async def test_the_door_shuts_at_capacity_and_the_client_retries_until_it_opens(fleet, targets):
    rig = Rig(fleet, targets, "--max-single-calls=1")
    await rig.hold()
    with pytest.raises(Overloaded, match="1 calls are ahead"):
        await rig.call(2)
    async with AsyncClient(rig.orchestrator.address) as patient:
        with pytest.raises(Overloaded):
            await patient.complete_recipe(CURRY)
        assert rig.orchestrator.metric("requests_total", code="RESOURCE_EXHAUSTED") == 1 + 5
        await rig.release()
        assert (await patient.complete_recipe(CURRY)).servings == 4


async def test_memory_stays_flat_under_a_flood(fleet, targets):
    rig = Rig(fleet, targets, "--max-single-calls=1")
    await rig.hold()
    heavy, memory = replace(CURRY, ingredients=["x" * 1000] * 100), []
    for _ in range(60):  # 300 MB in all
        outcomes = await asyncio.gather(*(rig.client.complete_recipe(heavy) for _ in range(50)), return_exceptions=True)
        assert {type(outcome) for outcome in outcomes} == {Overloaded}
        memory.append(psutil.Process(rig.orchestrator.process.pid).memory_info().rss)
    assert memory[-1] - memory[10] < 30e6
    await rig.release()
    assert (await rig.call(2)).servings == 2


async def test_memory_stays_flat_however_large_requests_fail(fleet, targets):
    rig = Rig(fleet, targets)
    invalid = replace(CURRY, ingredients=["x" * 10_000] * 100)
    poisoned = replace(serving(POISON), ingredients=["salt", *["\U0001f336" * 996] * 199])
    memory = []
    for _ in range(110):
        with pytest.raises(KitchenScaleError) as caught:
            await rig.client.complete_recipe(poisoned)
        assert caught.value.code == "INTERNAL"
        with pytest.raises(InvalidRecipe):
            await rig.client.complete_recipe(invalid)
        with pytest.raises(InvalidRecipe):
            await rig.client.build_shopping_list([invalid])
        assert [type(result.error) for result in await rig.client.complete_recipes([invalid])] == [InvalidRecipe]
        assert [type(result.error) async for result in rig.client.stream_recipes([invalid])] == [InvalidRecipe]
        memory.append(psutil.Process(rig.orchestrator.process.pid).memory_info().rss)
    assert max(memory) - memory[10] < 60e6  # each way of failing sent 80 MB or more
    assert (await rig.call(2)).servings == 2


async def test_a_call_that_could_not_be_answered_in_time_is_refused(fleet, targets):
    rig = Rig(fleet, targets)
    await rig.hold()
    with pytest.raises(DeadlineExceeded):
        await rig.call(2, timeout=2)  # teaches the orchestrator how slow things are
    await rig.queued(0)
    waiting = [rig.call(3) for _ in range(3)]
    await rig.queued(3)
    with pytest.raises(Overloaded):
        await rig.call(4, timeout=1)
    await rig.release()
    assert len(await asyncio.gather(*waiting)) == 3


async def test_bulk_work_is_bounded_and_a_single_call_waits_for_little_of_it(fleet, targets):
    rig = Rig(fleet, targets, "--max-bulk-recipes=20", "--max-bulk-calls=1")
    await rig.hold()
    batch = asyncio.create_task(rig.client.complete_recipes([Recipe(["onion", "cumin"], servings=8)] * 60))
    await asyncio.to_thread(eventually, lambda: rig.device.metric("batch_rows_sum") == 1 + 20)
    with pytest.raises(Overloaded, match="1 batches and streams"):
        await rig.client.complete_recipes([CURRY])
    single = rig.call(2)
    await rig.queued(1)
    await rig.release()
    assert (await rig.reached(61)).index(2) == 20
    assert not any(result.error for result in [await single, *await batch])


async def test_dead_work_never_reaches_the_device_and_spares_the_rest(fleet, targets):
    rig = Rig(fleet, targets)
    await rig.hold()
    calls = []
    for servings, timeout in ((3, 60), (4, 60), (2, 3)):  # one at a time, so that each is a chunk of its own
        calls.append(rig.call(servings, timeout))
        await rig.queued(len(calls))
    abandoned, patient, hurried = calls
    abandoned.cancel()
    with pytest.raises(DeadlineExceeded):
        await hurried
    await rig.queued(1)
    await rig.release()
    assert (await patient).servings == 4
    await rig.call(5)
    assert await rig.reached(2) == [4, 5]
    assert [rig.device.metric("dropped_rows_total", reason=reason) for reason in ("cancelled", "expired")] == [1, 1]


async def test_a_recipe_that_needs_no_predictor_is_answered_beside_one_whose_predictor_is_down(fleet, targets):
    orchestrator = fleet.orchestrator(targets | {"type": f"127.0.0.1:{free_port()}"})
    async with AsyncClient(orchestrator.address) as client:
        bare, whole = await client.complete_recipes([CURRY, replace(CURRY, ingredients=["2 eggs"])], weigh=True)
    assert (type(bare.error), whole.error, whole.ingredients[0].amount) == (Unavailable, None, 2)


async def test_a_call_with_no_deadline_gets_the_default(fleet, targets):
    rig = Rig(fleet, targets, "--default-timeout=1.5")
    await rig.hold()
    async with grpc.aio.insecure_channel(rig.orchestrator.address) as channel:
        with pytest.raises(grpc.RpcError) as caught:
            await RecipeServiceStub(channel).CompleteRecipe(encode("CompleteRecipe", {"recipe": CURRY}))
    assert caught.value.code() is grpc.StatusCode.DEADLINE_EXCEEDED
    await rig.release()


async def test_a_stuck_worker_turns_health_red_until_it_returns(fleet, targets):
    rig = Rig(fleet, targets, stuck_after=1)
    await rig.hold()
    eventually(lambda: health(rig.device.address, "liveness") == "NOT_SERVING")
    with pytest.raises(Unavailable, match="quantity predictor"):
        await rig.call(2)
    assert health(rig.orchestrator.address, "readiness") == "SERVING"
    await rig.release()
    eventually(lambda: health(rig.device.address, "liveness") == "SERVING")


async def test_a_dead_worker_turns_health_red(fleet, targets):
    rig = Rig(fleet, targets)
    with pytest.raises(Unavailable, match="quantity predictor"):
        await rig.call(BREAK)
    eventually(lambda: {health(rig.device.address, name) for name in ("liveness", "readiness")} == {"NOT_SERVING"})


async def test_sigterm_drops_readiness_and_finishes_the_work_in_flight(fleet, targets):
    rig = Rig(fleet, targets, "--health-port=0")
    probes = f"127.0.0.1:{rig.orchestrator.about['health_port']}"
    await rig.hold()
    rig.orchestrator.process.terminate()
    rig.device.process.terminate()
    eventually(lambda: health(probes, "readiness") == "NOT_SERVING" and "draining" in rig.device.log)
    assert health(probes, "liveness") == "SERVING"
    assert (await rig.release()).ingredients[1].estimate
    assert (rig.orchestrator.process.wait(30), rig.device.process.wait(30)) == (0, 0)
