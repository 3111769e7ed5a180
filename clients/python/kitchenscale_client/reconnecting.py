"""Channels to a DNS name that work again as soon as the name is back.

gRPC looks a failed name up again with a backoff of its own, which grows to two minutes, and which no setting or Python
call changes. A headless Service with no ready pod is such a name. A new channel looks it up at once. So while the
channel in use cannot connect, a spare one is tried beside it, and takes its place once it is ready.
"""

import asyncio
import threading
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partialmethod
from typing import Any, Self

from grpc import ChannelConnectivity as State

_CHECK_EVERY = 1.0  # seconds
_CHECKS_TO_CONNECT = 2  # after these a spare is given up, since a dead pod's address may never answer
_DRAIN_SECONDS = 3600.0  # for the calls of a channel that was replaced


class _Method:
    """An RPC on whichever channel is in use at the time of each call."""

    def __init__(self, bound: Callable[[], Any]) -> None:
        self._bound = bound

    def __call__(self, *request: Any, **settings: Any) -> Any:
        return self._bound()(*request, **settings)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._bound(), name)


class _Reconnecting(ABC):
    """The part that the sync and the async channel share. Generated stubs can be made on either."""

    def __init__(self, connect: Callable[[], Any]) -> None:
        self._connect = connect
        self._in_use: tuple[Any, dict[tuple[str, str], Any]] = connect(), {}  # a channel, and its methods
        self._spare: Any = None
        self._spare_checks = 0
        self._watcher: Any = None

    def _method(self, kind: str, path: str, *details: Any, **named: Any) -> _Method:
        def bound() -> Any:
            channel, methods = self._in_use
            if (kind, path) not in methods:
                methods[kind, path] = getattr(channel, kind)(path, *details, **named)
                self._watcher = self._watcher or self._watch()
            return methods[kind, path]

        return _Method(bound)

    unary_unary = partialmethod(_method, "unary_unary")
    unary_stream = partialmethod(_method, "unary_stream")
    stream_unary = partialmethod(_method, "stream_unary")
    stream_stream = partialmethod(_method, "stream_stream")

    def _check(self) -> Any:
        """Take the next step towards a working channel. Return a channel that is no longer needed, if there is one."""
        channel, spare = self._in_use[0], self._spare
        if self._state(channel) in (State.READY, State.IDLE):
            self._spare = None
            return spare
        if spare and self._state(spare) is State.READY:
            self._in_use, self._spare = (spare, {}), None
            return channel
        self._spare_checks += 1
        if spare and self._state(spare) is State.CONNECTING and self._spare_checks < _CHECKS_TO_CONNECT:
            return None
        self._spare, self._spare_checks = self._connect(), 0
        self._state(self._spare, connect=True)
        return spare

    @abstractmethod
    def _state(self, channel: Any, connect: bool = False) -> State: ...

    @abstractmethod
    def _watch(self) -> object:
        """Begin to call `_check` regularly, for as long as this channel is open and anything refers to it."""


class ReconnectingChannel(_Reconnecting):
    """Stands for a channel of `grpc`. One that it replaces closes itself once its last call has ended."""

    def __init__(self, connect: Callable[[], Any]) -> None:
        super().__init__(connect)
        self._closed, self._lock = threading.Event(), threading.Lock()

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            self._spare = None
        self._in_use[0].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _state(self, channel: Any, connect: bool = False) -> State:
        """The public way, `subscribe`, would start a polling thread for each channel."""
        number = channel._channel.check_connectivity_state(connect)
        return next(state for state in State if state.value[0] == number)

    def _watch(self) -> object:
        alive, closed, lock = weakref.ref(self), self._closed, self._lock

        def watch() -> None:
            while not closed.wait(_CHECK_EVERY):
                with lock:
                    if closed.is_set() or not (channel := alive()):
                        return
                    channel._check()
                    del channel

        watcher = threading.Thread(target=watch, name="kitchenscale-channel", daemon=True)
        watcher.start()
        return watcher


class AsyncReconnectingChannel(_Reconnecting):
    """Stands for a channel of `grpc.aio`."""

    def __init__(self, connect: Callable[[], Any]) -> None:
        super().__init__(connect)
        self._draining: dict[asyncio.Task[None], Any] = {}

    async def close(self) -> None:
        if self._watcher:
            self._watcher.cancel()
        for channel in filter(None, [self._in_use[0], self._spare, *self._draining.values()]):
            await channel.close()
        await asyncio.gather(*self._draining, return_exceptions=True)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _state(self, channel: Any, connect: bool = False) -> State:
        state: State = channel.get_state(connect)
        return state

    def _watch(self) -> object:
        alive = weakref.ref(self)

        def check() -> None:
            if channel := alive():
                channel._watcher = channel._watch()
                channel._drain(channel._check())

        return asyncio.get_running_loop().call_later(_CHECK_EVERY, check)

    def _drain(self, channel: Any) -> None:
        if channel:
            closing = asyncio.create_task(channel.close(_DRAIN_SECONDS))
            self._draining[closing] = channel
            closing.add_done_callback(self._draining.pop)
