"""The embedded engines: the services' own orchestrator and predictors, in one process and with no sockets."""

import asyncio
import math
import threading
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, contextmanager
from pathlib import Path
from typing import Any, Literal, TypeVar

from kitchenscale.errors import Failure, QueueFull
from kitchenscale.foods import load_table
from kitchenscale.limits import Limits
from kitchenscale.model.bundle import DEFAULT_BUNDLE, TASKS, Bundle
from kitchenscale.orchestrator.admission import Capacity
from kitchenscale.orchestrator.pipeline import Orchestrator, Predictors
from kitchenscale.predictors.backends.hardware import Hardware
from kitchenscale.predictors.calls import Call
from kitchenscale.predictors.loading import load_predictor
from kitchenscale.predictors.predictor import PredictorOptions
from kitchenscale.rpc.recipe_service import RecipeService
from kitchenscale_client.errors import error_for
from kitchenscale_client.methods import AsyncMethods, Methods
from kitchenscale_client.results import Result
from kitchenscale_client.v1.recipe_service_pb2 import (
    CompleteRecipesRequest,
    StreamRecipesRequest,
    StreamRecipesResponse,
)

Device = Literal["auto", "cpu", "cuda"]
Value = TypeVar("Value")


class AsyncEngine(AsyncMethods):
    """Has the methods and exceptions of `AsyncClient`. Use it from one event loop.

    It loads `bundle`, or the default one, and adds the foods in the CSV file `foods` to the food table. It raises
    SetupError if either, or the device, cannot be used.
    """

    def __init__(
        self,
        bundle: str | Path | None = None,
        *,
        device: Device = "auto",
        threads: int | None = None,
        foods: str | Path | None = None,
    ) -> None:
        opened, options = (
            Bundle(Path(bundle or DEFAULT_BUNDLE)),
            PredictorOptions(Hardware(device, threads, shared_cores=True)),
        )
        with ThreadPoolExecutor() as pool:
            predictors = pool.map(lambda task: load_predictor(opened, task, options), TASKS)
            table = load_table(Path(foods) if foods else None)
        self._service = RecipeService(Orchestrator(Predictors(*predictors), Limits(), table), Capacity())

    async def close(self) -> None:
        await self._service.close()

    async def _call(self, method: str, request: Any, timeout: float) -> Any:
        with _as_the_client_raises():
            return await getattr(self._service, method)(request, Call(time.monotonic() + timeout))

    async def _batch(self, request: CompleteRecipesRequest, timeout: float) -> list[Result]:
        with _as_the_client_raises():
            return await self._service.complete_in_process(request, Call(time.monotonic() + timeout))

    async def _stream(
        self, requests: AsyncIterator[StreamRecipesRequest], timeout: float | None
    ) -> AsyncGenerator[StreamRecipesResponse, None]:
        call = Call(math.inf if timeout is None else time.monotonic() + timeout)
        with _as_the_client_raises():
            async with aclosing(self._service.StreamRecipes(requests, call)) as replies:
                async for reply in replies:
                    yield reply


class Engine(Methods):
    """As `AsyncEngine`, with the methods of `Client`. Make one and share it between threads."""

    def __init__(
        self,
        bundle: str | Path | None = None,
        *,
        device: Device = "auto",
        threads: int | None = None,
        foods: str | Path | None = None,
    ) -> None:
        self._engine = AsyncEngine(bundle, device=device, threads=threads, foods=foods)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="kitchenscale", daemon=True)
        self._thread.start()

    def close(self) -> None:
        if not self._loop.is_closed():
            self._wait(self._shut_down())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def _call(self, method: str, request: Any, timeout: float) -> Any:
        self._check_open()
        return self._wait(self._engine._call(method, request, timeout))

    def _batch(self, request: CompleteRecipesRequest, timeout: float) -> list[Result]:
        self._check_open()
        return self._wait(self._engine._batch(request, timeout))

    def _stream(
        self, requests: Iterator[StreamRecipesRequest], timeout: float | None
    ) -> Generator[StreamRecipesResponse, None, None]:
        async def reading() -> AsyncIterator[StreamRecipesRequest]:
            while (request := await asyncio.to_thread(next, requests, None)) is not None:
                yield request

        self._check_open()
        replies = self._engine._stream(reading(), timeout)
        try:
            while (reply := self._wait(anext(replies, None))) is not None:
                yield reply
        finally:
            if not self._loop.is_closed():
                self._wait(replies.aclose())

    async def _shut_down(self) -> None:
        """Whatever is still in flight is cancelled, so that no thread is left waiting."""
        await self._engine.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    def _check_open(self) -> None:
        if self._loop.is_closed():
            raise ValueError("the engine is closed")

    def _wait(self, work: Awaitable[Value]) -> Value:
        async def run() -> Value:
            return await work

        future = asyncio.run_coroutine_threadsafe(run(), self._loop)
        try:
            return future.result()
        finally:
            future.cancel()


@contextmanager
def _as_the_client_raises() -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        hint = failure.retry_after if isinstance(failure, QueueFull) else None
        raise error_for(failure.status, str(failure), hint) from None
