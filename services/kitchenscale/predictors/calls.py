"""What travels with a query from the caller to the device, and what a predictor offers on any transport."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from kitchenscale.errors import Failure
from kitchenscale.model.queries import Query

Answer = TypeVar("Answer", covariant=True)


class Call(NamedTuple):
    deadline: float  # on the clock of time.monotonic
    bulk: bool = False  # it yields to single calls
    request_id: str = ""
    traceparent: str = ""  # set while the call is being traced

    @property
    def time_left(self) -> float:
        return self.deadline - time.monotonic()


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
    capabilities: Sequence[str] = ()  # of the bundle; a predictor of the first release does not say


class ModelInfo(NamedTuple):
    """What a predictor is running."""

    model_version: str
    device: str
    precision: str
    capabilities: Sequence[str]


def answers_by_query(
    queries: Sequence[Query],
    failures: Mapping[int, Failure],
    targets: Sequence[Answer],
    model_version: str,
    capabilities: Sequence[str],
) -> list[Answers[Answer] | Failure]:
    """Deals out `targets` among the queries that did not fail. Raises ValueError if they do not fit."""
    outcomes: list[Answers[Answer] | Failure] = []
    start = 0
    for index, query in enumerate(queries):
        if index in failures:
            outcomes.append(failures[index])
        else:
            end = start + len(query.targets)
            outcomes.append(Answers(targets[start:end], model_version, capabilities))
            start = end
    if start != len(targets):
        raise ValueError("the answers are not one for each target")
    return outcomes


class Predictor(Protocol[Answer]):
    """Its methods end by the call's deadline, and raise Failure."""

    async def predict(self, queries: Sequence[Query], call: Call) -> Sequence[Answers[Answer] | Failure]:
        """A query that fails alone has its Failure in its place."""

    async def about(self, call: Call) -> ModelInfo: ...

    async def close(self) -> None: ...
