"""Ways to run coroutines side by side that leave none behind."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Coroutine, Iterable, Iterator
from typing import Any, Generic, TypeVar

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


class ArrivedChunks(Generic[Item]):
    """As `in_chunks`, of items that arrive over time. It reads one chunk ahead at most.

    A chunk that is not full waits only while earlier ones are at work, so a fast sender's are full and a slow one's
    prompt.
    """

    def __init__(self, items: AsyncIterable[Item], size: Callable[[Item], float]) -> None:
        self._items, self._size = items, size
        self._arrived: list[Item] = []
        self._full, self._at_work = False, 0
        self._changed, self._taken = asyncio.Event(), asyncio.Event()

    async def each(self) -> AsyncGenerator[list[Item], None]:
        """Call `finished` when the work on one ends."""
        reader = asyncio.create_task(self._read())
        try:
            while self._arrived or not reader.done():
                if self._arrived and (self._full or reader.done() or not self._at_work):
                    chunk, self._arrived, self._full = self._arrived, [], False
                    self._at_work += 1
                    self._taken.set()
                    yield chunk
                else:
                    self._changed.clear()
                    await self._changed.wait()
            await reader  # raises what the items raised
        finally:
            reader.cancel()

    def finished(self) -> None:
        self._at_work -= 1
        self._changed.set()

    async def _read(self) -> None:
        used = 0.0
        try:
            async for item in self._items:
                own = self._size(item)
                if self._arrived and used + own > _FULL:
                    self._full = True
                    self._changed.set()
                    self._taken.clear()
                    await self._taken.wait()
                used = used + own if self._arrived else own
                self._arrived.append(item)
                if not self._at_work:
                    self._changed.set()
        finally:
            self._changed.set()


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
