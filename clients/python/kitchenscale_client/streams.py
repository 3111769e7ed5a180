"""A stream of recipes, carried by as many gRPC calls as outages make it need. Each recipe gets one reply, in order."""

import asyncio
import queue
import threading
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Generator, Iterator
from contextlib import aclosing, closing
from itertools import chain

from kitchenscale_client.errors import DeadlineExceeded, KitchenScaleError
from kitchenscale_client.resuming import Backlog, Patience
from kitchenscale_client.v1.recipe_service_pb2 import StreamRecipesRequest as Request
from kitchenscale_client.v1.recipe_service_pb2 import StreamRecipesResponse as Reply

# Each makes one gRPC call, from its requests and its timeout.
Call = Callable[[Iterator[Request], float | None], Generator[Reply, None, None]]
AsyncCall = Callable[[AsyncIterator[Request], float | None], AsyncGenerator[Reply, None]]
_NO_RECIPE = "the deadline passed while waiting for the next recipe"


def stream(requests: Iterator[Request], call: Call, patience: Patience) -> Generator[Reply, None, None]:
    """An exception from the caller's own `requests` is raised once the replies so far are in."""
    backlog, room, closed = Backlog(queue.SimpleQueue), threading.Event(), threading.Event()
    raised: list[BaseException] = []

    def read_ahead() -> None:
        try:
            for request in requests:
                backlog.add(request)
                while backlog.full and not closed.is_set():
                    room.wait()
                    room.clear()
                if closed.is_set():
                    return
        except BaseException as error:
            raised.append(error)
        finally:
            backlog.end()

    threading.Thread(target=read_ahead, name="kitchenscale-stream", daemon=True).start()
    try:
        while True:
            outgoing = backlog.requeue()
            try:
                first = outgoing.get(timeout=patience.time_left)  # no call is held open with nothing to send
            except queue.Empty:
                raise DeadlineExceeded(_NO_RECIPE) from None
            if first is None:
                break
            try:
                with closing(call(chain([first], iter(outgoing.get, None)), patience.time_left)) as replies:
                    for reply in replies:
                        if not patience.accepts(reply):
                            break
                        backlog.drop_oldest()
                        room.set()
                        yield reply
            except KitchenScaleError as error:
                patience.check(error, len(backlog))
            if backlog:
                time.sleep(patience.next_pause())
    finally:
        closed.set()
        room.set()
        backlog.end()
    if raised:
        raise raised[0]


async def async_stream(
    requests: AsyncIterator[Request], call: AsyncCall, patience: Patience
) -> AsyncGenerator[Reply, None]:
    """As `stream`, for asyncio."""
    backlog, room = Backlog(asyncio.Queue), asyncio.Event()

    async def read_ahead() -> None:
        try:
            async for request in requests:
                backlog.add(request)
                await asyncio.sleep(0)  # a plain iterable would never give the call a turn
                while backlog.full:
                    await room.wait()
                    room.clear()
        finally:
            backlog.end()

    reader = asyncio.create_task(read_ahead())
    try:
        while True:
            outgoing = backlog.requeue()
            try:
                async with asyncio.timeout(patience.time_left):
                    first = await outgoing.get()
            except TimeoutError:
                raise DeadlineExceeded(_NO_RECIPE) from None
            if first is None:
                break
            try:
                async with aclosing(call(_queued(first, outgoing), patience.time_left)) as replies:
                    async for reply in replies:
                        if not patience.accepts(reply):
                            break
                        backlog.drop_oldest()
                        room.set()
                        yield reply
            except KitchenScaleError as error:
                patience.check(error, len(backlog))
            if backlog:
                await asyncio.sleep(patience.next_pause())
        await reader  # raises what the requests raised
    finally:
        reader.cancel()
        await asyncio.gather(reader, return_exceptions=True)


async def _queued(request: Request | None, rest: asyncio.Queue[Request | None]) -> AsyncIterator[Request]:
    while request is not None:
        yield request
        request = await rest.get()
