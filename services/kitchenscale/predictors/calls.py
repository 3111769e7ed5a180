"""What travels with a query from the caller to the device, and what a predictor offers on any transport."""

import asyncio
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from kitchenscale.errors import Failure
from kitchenscale.model.queries import Query

Answer = TypeVar("Answer", covariant=True)


class Call(NamedTuple):
    deadline: float  # on the clock of time.monotonic
    bulk: bool = False  # it yields to single calls
    request_id: str = ""
    traceparent: str = ""  # set while the call is being traced


def margin(timeout: float) -> float:
    """Each hop gives up a little before its caller does, so that the caller hears why."""
    return min(0.1, timeout / 10)


def with_margin(timeout: float) -> float:
    return timeout - margin(timeout)


def settle(future: asyncio.Future[Any], outcome: object) -> None:
    """Give a waiting caller its answer or its Failure, unless it has already left."""
    if future.done():
        return
    if isinstance(outcome, Failure):
        future.set_exception(outcome)
    else:
        future.set_result(outcome)


class Answers(NamedTuple, Generic[Answer]):
    """An answer for each target of one query."""

    targets: Sequence[Answer]
    model_version: str


class ModelInfo(NamedTuple):
    """What a predictor is running."""

    model_version: str
    device: str
    precision: str
    capabilities: Sequence[str]


class Predictor(Protocol[Answer]):
    """Both methods end by the call's deadline, and raise Failure."""

    async def predict(self, query: Query, call: Call) -> Answers[Answer]: ...

    async def about(self, call: Call) -> ModelInfo: ...

    async def close(self) -> None: ...
