"""Batches and streams share the orchestrator fairly."""

import asyncio
from contextlib import aclosing

import grpc
import pytest

from kitchenscale.errors import QueueFull
from kitchenscale.orchestrator.admission import Capacity
from kitchenscale.orchestrator.bulk import BulkScheduler
from kitchenscale.orchestrator.concurrency import ArrivedChunks, in_chunks
from kitchenscale_client import AsyncClient, encoding
from kitchenscale_client.v1.recipe_service_pb2_grpc import RecipeServiceStub
from support.processes import eventually
from support.samples import CURRY


async def settled():
    for _ in range(20):
        await asyncio.sleep(0)


class Turns:
    """Each turn lasts until it is ended, so that the order is exact."""

    def __init__(self, **capacity):
        self.scheduler, self.begun, self._end = BulkScheduler(Capacity(**capacity)), [], asyncio.Semaphore(0)

    def want(self, call, name, recipes):
        async def take():
            async with self.scheduler.turn(call, recipes):
                self.begun.append(name)
                await self._end.acquire()

        return asyncio.create_task(take())

    async def end(self, turns):
        for _ in range(turns):
            await settled()
            self._end.release()
        await settled()


async def test_a_small_newcomer_passes_large_calls_which_then_alternate():
    turns = Turns(bulk_recipes=32)
    with turns.scheduler.call() as a, turns.scheduler.call() as b, turns.scheduler.call() as small:
        tasks = [turns.want(call, name, 32) for call, name in ((a, "a"), (b, "b")) for _ in range(3)]
        await settled()
        tasks.append(turns.want(small, "small", 1))
        await turns.end(7)
    assert turns.begun == ["a", "small", "b", "a", "b", "a", "b"]
    assert all(task.done() for task in tasks)


async def test_a_cancelled_chunk_gives_back_exactly_the_room_that_it_had():
    turns = Turns(bulk_recipes=4)
    with turns.scheduler.call() as call:
        working, waiting, *rest = (turns.want(call, name, 4) for name in "abcd")
        await settled()
        waiting.cancel()
        working.cancel()
        await settled()
        assert turns.begun == ["a", "c"]
        await turns.end(2)
    assert turns.begun == ["a", "c", "d"]
    await asyncio.gather(*rest)


async def test_a_stream_takes_a_place_only_while_it_is_at_work():
    turns = Turns(bulk_calls=1)
    with turns.scheduler.call(streaming=True) as stream:
        with turns.scheduler.call():
            pass
        work = turns.want(stream, "stream", 1)
        await settled()
        with pytest.raises(QueueFull, match="1 batches and streams"), turns.scheduler.call():
            pass
        await turns.end(1)
        await work


def test_chunks_are_full_and_a_large_item_goes_alone():
    assert list(in_chunks([5, 5, 1, 20, 3, 3], lambda item: item / 10)) == [[5, 5], [1], [20], [3, 3]]


async def test_a_streams_chunk_waits_to_fill_only_while_others_are_at_work_and_no_more_is_read():
    queue = asyncio.Queue()

    async def items():
        while True:
            yield await queue.get()

    arrivals = ArrivedChunks(items(), lambda _: 1 / 3)
    async with aclosing(arrivals.each()) as chunks:
        queue.put_nowait(0)
        assert await anext(chunks) == [0]
        for item in range(1, 9):
            queue.put_nowait(item)
        await settled()
        assert queue.qsize() == 4  # a chunk, and the item that did not fit
        assert [await anext(chunks) for _ in range(2)] == [[1, 2, 3], [4, 5, 6]]
        last = asyncio.ensure_future(anext(chunks))
        for _ in range(3):
            await settled()
            assert not last.done()
            arrivals.finished()
        assert await last == [7, 8]


async def test_idle_streams_lock_nobody_out(stack):
    address = stack["orchestrator"].address
    async with grpc.aio.insecure_channel(address) as channel, AsyncClient(address, retries=0) as client:
        streams = [RecipeServiceStub(channel).StreamRecipes() for _ in range(40)]
        for stream in streams:
            await stream.write(encoding.streamed(CURRY, None, False))
            assert (await stream.read()).result.id == "curry"
        assert (await client.complete_recipes([CURRY]))[0].error is None
        for stream in streams:
            stream.cancel()


async def test_a_burst_is_answered_or_refused_as_overload_and_all_of_it_is_counted(fleet, targets):
    orchestrator = fleet.orchestrator(targets, "--max-single-calls=16")
    request = encoding.complete(CURRY, None).SerializeToString()
    async with grpc.aio.insecure_channel(orchestrator.address) as channel:
        await channel.channel_ready()
        rpc = channel.unary_unary("/kitchenscale.v1.RecipeService/CompleteRecipe")
        with orchestrator.frozen():
            calls = [rpc(request, timeout=120) for _ in range(4000)]
            await settled()
        codes = [(await call.code()).name for call in calls]
        oversized = await rpc(bytes(5 << 20)).code()
    assert (set(codes), oversized.name) == ({"OK", "RESOURCE_EXHAUSTED"}, "RESOURCE_EXHAUSTED")
    eventually(lambda: orchestrator.metric("requests_total", method="CompleteRecipe") == 4001)
    assert orchestrator.metric("requests_total", code="RESOURCE_EXHAUSTED") == codes.count("RESOURCE_EXHAUSTED") + 1
