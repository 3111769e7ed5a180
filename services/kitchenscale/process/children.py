"""Starts and stops `kitchenscale serve` processes, by means that Windows has too."""

import asyncio
import json
import secrets
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from typing import Any, NamedTuple

from kitchenscale.errors import SetupError
from kitchenscale.process.lifecycle import PARENT_VARIABLE
from kitchenscale.process.signals import first_of

LONGEST_DRAIN = 60.0  # seconds
_STANDARD_ERROR = 2


class Child(NamedTuple):
    """A service that this process started, and that is ready."""

    process: asyncio.subprocess.Process
    about: dict[str, Any]  # its ready message

    async def stop(self, patience: float) -> None:
        """Let it drain. The end of its input tells it to, since Windows has no gentle signal."""
        assert self.process.stdin
        self.process.stdin.close()
        await wait_or_kill(self.process, patience)


async def wait_or_kill(process: asyncio.subprocess.Process, patience: float = LONGEST_DRAIN) -> None:
    try:
        await asyncio.wait_for(process.wait(), patience)
    except TimeoutError:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def start_child(component: str, arguments: Sequence[str], environment: Mapping[str, str]) -> Child:
    """Start a service and wait until it is ready. Ctrl-C reaches only the parent, and the service ends with it.

    The ready message comes over a loopback socket, after a secret that tells it from any other connection's.
    """
    secret = secrets.token_hex(16)
    ready: asyncio.Future[dict[str, Any]] = asyncio.get_running_loop().create_future()

    async def receive(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError, ValueError):
            offered, _, message = (await reader.readline()).partition(b" ")
            if offered == secret.encode() and not ready.done():
                ready.set_result(json.loads(message))

    with closing(await asyncio.start_server(receive, "127.0.0.1", 0)) as listener:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "kitchenscale", "serve", component, *arguments, "--stop-with-stdin"),
            stdin=asyncio.subprocess.PIPE,
            stdout=_STANDARD_ERROR,  # the parent's own output may be carrying results
            env={**environment, PARENT_VARIABLE: f"{listener.sockets[0].getsockname()[1]} {secret}"},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        try:
            about = await first_of(ready, process.wait())
        except asyncio.CancelledError:
            await wait_or_kill(process, 0)  # it has taken no call yet
            raise
    if not isinstance(about, dict):
        raise SetupError(f"the {component} service did not start")
    return Child(process, about)
