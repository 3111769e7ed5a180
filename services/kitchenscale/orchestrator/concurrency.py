"""Ways to run coroutines side by side that leave none behind."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Coroutine, Iterable
from typing import Any, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_BURST = 16  # items begun before other callers get a turn


async def each_of(items: Iterable[Item]) -> AsyncGenerator[Item, None]:
    for item in items:
        yield item


async def in_order(
    items: AsyncIterable[Item], work: Callable[[Item], Coroutine[Any, Any, Outcome]], window: int
) -> AsyncGenerator[Outcome, None]:
    """At most `window` items are read ahead of the consumer. An answer never waits for the next item."""
    room = asyncio.Semaphore(window)
    started: asyncio.Queue[asyncio.Task[Outcome] | None] = asyncio.Queue()

    async def feed() -> None:
        try:
            await room.acquire()
            async for item in items:
                started.put_nowait(asyncio.create_task(work(item)))
                if not started.qsize() % _BURST:
                    await asyncio.sleep(0)
                await room.acquire()
        finally:
            started.put_nowait(None)

    feeder = asyncio.create_task(feed())
    try:
        while task := await started.get():
            yield await task
            room.release()
        await feeder  # raises what the items raised
    finally:
        feeder.cancel()
        while not started.empty():
            if task := started.get_nowait():
                task.cancel()


async def together(*work: Coroutine[Any, Any, Any]) -> list[Any]:
    """As `gather`, but the first failure cancels the rest."""
    if len(work) == 1:
        return [await work[0]]
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
