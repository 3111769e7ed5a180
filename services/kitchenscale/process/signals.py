"""How a process learns that it should stop."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any


def stop_event(with_stdin: bool = False) -> asyncio.Event:
    """Set by SIGTERM, SIGINT or SIGHUP, and if asked by the end of standard input, which shows a parent's death."""
    event, loop = asyncio.Event(), asyncio.get_running_loop()

    def stop(*_: object) -> None:
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(event.set)

    def watch_stdin() -> None:
        with suppress(OSError):
            while os.read(sys.stdin.fileno(), 1024):
                pass
        stop()

    numbers = [signal.SIGTERM, signal.SIGINT]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # nohup ignores it
        numbers.append(signal.SIGHUP)
    for number in numbers:
        try:
            loop.add_signal_handler(number, stop)
        except NotImplementedError:  # on Windows
            signal.signal(number, stop)
    if with_stdin:
        threading.Thread(target=watch_stdin, daemon=True).start()
    return event


async def first_of(*work: Awaitable[Any]) -> Any:
    """The result or the exception of whichever ends first. The rest are cancelled, and have tidied up by then."""
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    return next(task for task in tasks if task in done).result()
