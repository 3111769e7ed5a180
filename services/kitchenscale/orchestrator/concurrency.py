"""Ways to run coroutines side by side that leave none behind."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Coroutine, Iterable, Iterator
from typing import Any, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_FULL = 1 + 1e-9  # a chunk, allowing for the rounding of its shares


def in_chunks(items: Iterable[Item], size: Callable[[Item], float]) -> Iterator[list[Item]]:
    """Runs of items whose sizes, as shares of a chunk, add up to at most 1. A larger item is a chunk by itself."""
    chunk: list[Item] = []
    used = 0.0
    for item in items:
        own = size(item)
        if chunk and used + own > _FULL:
            yield chunk
            chunk, used = [], 0.0
        chunk.append(item)
        used += own
    if chunk:
        yield chunk


async def each_of(items: Iterable[Item]) -> AsyncGenerator[Item, None]:
    for item in items:
        yield item


async def arrived_chunks(items: AsyncIterable[Item], size: Callable[[Item], float]) -> AsyncGenerator[list[Item], None]:
    """As `in_chunks`, of whatever has arrived when the next chunk is wanted. It reads one chunk ahead at most."""
    arrived: list[Item] = []
    some, taken = asyncio.Event(), asyncio.Event()

    async def read() -> None:
        used = 0.0
        try:
            async for item in items:
                own = size(item)
                if arrived and used + own > _FULL:
                    taken.clear()
                    await taken.wait()
                used = used + own if arrived else own
                arrived.append(item)
                some.set()
        finally:
            some.set()

    reader = asyncio.create_task(read())
    try:
        while arrived or not reader.done():
            if not arrived:
                some.clear()
                await some.wait()
                continue
            chunk = arrived.copy()
            arrived.clear()
            taken.set()
            yield chunk
        await reader  # raises what the items raised
    finally:
        reader.cancel()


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
        await asyncio.wait([feeder])  # so that the caller can close `items`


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
