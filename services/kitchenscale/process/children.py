"""Starts and stops `kitchenscale serve` processes."""

import asyncio
import json
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from kitchenscale.errors import SetupError

_LONGEST_DRAIN = 60.0  # seconds
_STANDARD_ERROR = 2


class Child(NamedTuple):
    """A process that this one started."""

    component: str
    process: asyncio.subprocess.Process
    ready_pipe: asyncio.StreamReader | None = None

    async def ready(self) -> dict[str, Any]:
        """Its ready message."""
        line = await self.ready_pipe.read() if self.ready_pipe else b""
        if not line:
            raise SetupError(f"the {self.component} service did not start")
        announcement: dict[str, Any] = json.loads(line)
        return announcement

    async def stop(self, patience: float = _LONGEST_DRAIN) -> None:
        with suppress(ProcessLookupError):
            self.process.terminate()
            try:
                await asyncio.wait_for(self.process.wait(), patience)
            except TimeoutError:
                self.process.kill()
        await self.process.wait()


async def spawn(component: str, arguments: Sequence[str], environment: Mapping[str, str]) -> Child:
    """In a session of its own, so that Ctrl-C reaches only the parent. It stops by itself if the parent dies."""
    reading, writing = os.pipe()
    ready_pipe = asyncio.StreamReader()
    await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(ready_pipe), os.fdopen(reading, "rb")
    )
    try:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "kitchenscale", "serve", component, *arguments),
            *("--stop-with-stdin", f"--ready-fd={writing}"),
            stdin=asyncio.subprocess.PIPE,
            stdout=_STANDARD_ERROR,  # the parent's own output may be carrying results
            pass_fds=[writing],
            env=environment,
            start_new_session=True,
        )
    finally:
        os.close(writing)  # the pipe then ends, and closes itself, when the child has written or died
    return Child(component, process, ready_pipe)


async def first_to_end(children: Sequence[Child], stop: asyncio.Event) -> Child | None:
    """The child that ended, or None if `stop` came first."""
    waits = [asyncio.create_task(child.process.wait()) for child in children]
    stopping = asyncio.create_task(stop.wait())
    await asyncio.wait([*waits, stopping], return_when=asyncio.FIRST_COMPLETED)
    for task in (*waits, stopping):
        task.cancel()
    return None if stop.is_set() else next(child for child in children if child.process.returncode is not None)
