"""Keeps streams to a predictor open for a moment, since a message on one costs half as much as a call."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

import grpc

_LIFETIME = 0.5  # seconds; gRPC balances calls and not messages, and a replica that stops waits for its streams


class OpenStreams:
    """Each stream carries one request at a time."""

    def __init__(self, open_stream: Callable[[], Any]) -> None:
        self._open_stream = open_stream
        self.idle: dict[Any, float] = {}  # with the time at which each is closed

    def add(self) -> None:
        """Open a stream for a later request."""
        self.idle[stream := self._open_stream()] = time.monotonic() + _LIFETIME
        asyncio.get_running_loop().call_later(_LIFETIME, self._retire, stream)

    async def ask(self, request: bytes, timeout: float) -> bytes | None:
        """The reply on an idle stream, or None if that had ended. Raises AioRpcError or TimeoutError."""
        stream, closing = self.idle.popitem()
        reply: object = None
        try:
            async with asyncio.timeout(timeout):
                await stream.write(request)
                reply = await stream.read()
        except (asyncio.InvalidStateError, grpc.aio.InternalError):
            pass
        finally:
            if isinstance(reply, bytes) and time.monotonic() < closing:
                self.idle[stream] = closing
            else:
                stream.cancel()
        return reply if isinstance(reply, bytes) else None

    def _retire(self, stream: Any) -> None:
        if self.idle.pop(stream, None):
            stream.cancel()
