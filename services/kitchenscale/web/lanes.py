"""Keeps long work off the event loop, and each kind of it out of the others' way."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import TypeVar

from kitchenscale.errors import QueueFull

Answer = TypeVar("Answer")


class Lane:
    """Work that is done one piece at a time, with a bounded queue."""

    def __init__(self, what: str, most_waiting: int) -> None:
        self._what, self._most_waiting = what, most_waiting
        self._admitted = 0
        self._lock = asyncio.Lock()
        # More threads would only take the interpreter's lock from the event loop more often.
        self._thread = ThreadPoolExecutor(max_workers=1)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Waits for the work ahead. Raises QueueFull if there is too much of it."""
        if self._admitted > self._most_waiting:
            raise QueueFull(f"{self._most_waiting} {self._what} are waiting, which is the limit", retry_after=1)
        self._admitted += 1
        try:
            async with self._lock:
                yield
        finally:
            self._admitted -= 1

    async def in_thread(self, work: Callable[..., Answer], *arguments: object) -> Answer:
        async with self.turn():
            return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)
