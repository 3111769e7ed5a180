"""What the three predictors share: a query is composed into rows, batched, run and decoded."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, Self

import numpy as np

from kitchenscale import metrics
from kitchenscale.errors import Expired, Failure, InvalidInput, Unsupported, without_frames
from kitchenscale.model.bundle import Bundle
from kitchenscale.model.columns import ANSWERS_OF, Columns
from kitchenscale.model.distributions import Probabilities
from kitchenscale.model.layouts import layout_of
from kitchenscale.model.layouts.layout import LogProbabilities, Row
from kitchenscale.model.queries import Query
from kitchenscale.predictors.backends.backend import SHORT_ROW, Backend
from kitchenscale.predictors.backends.hardware import Hardware
from kitchenscale.predictors.backends.loading import load_backend
from kitchenscale.predictors.batcher import Batcher, BatchOptions
from kitchenscale.predictors.calls import Answer, Answers, Call, ModelInfo, answers_by_query
from kitchenscale.predictors.rounds import JointDecoder, Rounds

log = logging.getLogger(__name__)
_SMALL_CALL = 7  # queries


@dataclass(frozen=True)
class PredictorOptions:
    """The fields after `hardware` are those of `BatchOptions`. The token budget is the back end's own if unset."""

    hardware: Hardware = field(default_factory=Hardware)
    token_budget: int | None = None
    queue_rows: int = BatchOptions.queue_rows
    wait: float = BatchOptions.wait
    stuck_after: float = BatchOptions.stuck_after


class Output(NamedTuple):
    """The answers to a batch of queries."""

    columns: Columns  # for the targets of those that did not fail; empty if all did
    failures: dict[int, Failure]  # by the query's index


class _Composed(NamedTuple):
    query: Query
    rows: Sequence[Row]


class LocalPredictor(ABC, Generic[Answer]):
    """A predictor in this process. Its service and the embedded engine both call it."""

    task: str
    labels: Sequence[str] = ()  # what each probability of an answer stands for

    def __init__(self, bundle: Bundle, backend: Backend, options: PredictorOptions) -> None:
        self.manifest, self._layout = bundle.manifest, layout_of(bundle)
        self._backend = backend
        self._composer = self._layout.open_composer(bundle)
        self.running = ModelInfo(bundle.version, backend.device, backend.precision, self.manifest.capabilities)
        batching = BatchOptions(
            token_budget=options.token_budget or backend.default_token_budget,
            length_step=backend.length_step,
            queue_rows=options.queue_rows,
            wait=options.wait,
            stuck_after=options.stuck_after,
            streams=backend.streams,
        )
        self._batcher = Batcher(self.task, backend.run, self._layout.sample_row(SHORT_ROW), batching)
        self._rounds, self._decoder = Rounds(), JointDecoder(self._decode)
        details = self.task, bundle.version, backend.device, backend.precision
        metrics.MODEL.labels(*details).set(1)
        log.info("the %s predictor runs bundle %s on %s in %s", *details)

    @classmethod
    def load(cls, bundle: Bundle, options: PredictorOptions) -> Self:
        """Raises SetupError if the bundle or the device cannot be used."""
        return cls(bundle, load_backend(bundle, cls.task, options.hardware, options.token_budget), options)

    @property
    def healthy(self) -> bool:
        return self._batcher.healthy

    async def predict(self, queries: Sequence[Query], call: Call) -> list[Answers[Answer] | Failure]:
        output = await self.compute(queries, call)
        targets = ANSWERS_OF[self.task](output.columns, self.labels) if output.columns else []
        return answers_by_query(
            queries, output.failures, targets, self.running.model_version, self.running.capabilities
        )

    async def compute(self, queries: Sequence[Query | Failure], call: Call) -> Output:
        """As `predict`, with the answers as arrays. A query that is already a Failure keeps its place."""
        if len(queries) > _SMALL_CALL or call.bulk:
            return await self._compute(queries, call)
        async with self._rounds:
            return await self._compute(queries, call)

    async def _compute(self, queries: Sequence[Query | Failure], call: Call) -> Output:
        failures: dict[int, Failure] = {}
        asked: dict[int, _Composed] = {}
        for index, query in enumerate(queries):
            try:
                asked[index] = self._compose(query)
            except Failure as failure:
                failures[index] = without_frames(failure)
        outputs = iter(await self._run([row for each in asked.values() for row in each.rows], call))
        answered, logs = [], []
        for index, each in asked.items():
            own = _in_target_order(each.rows, [next(outputs) for _ in each.rows])
            if isinstance(own, Failure):
                failures[index] = own
            else:
                answered.append(each.query)
                logs.append(own)
        if not answered:
            return Output({}, failures)
        if self._rounds.alone or len(queries) > _SMALL_CALL:
            return Output(self._decoder.now(answered, logs), failures)
        return Output(await self._decoder.soon(answered, logs), failures)

    async def about(self, call: Call) -> ModelInfo:
        return self.running

    async def close(self) -> None:
        await asyncio.to_thread(self._batcher.close)
        self._backend.close()

    @abstractmethod
    def _validate(self, query: Query) -> None:
        """Raise a Failure for a query that must not be queued."""

    @abstractmethod
    def _decode(self, queries: Sequence[Query], probabilities: Probabilities) -> Columns:
        """`probabilities` has a row for each target of each query."""

    def _compose(self, query: Query | Failure) -> _Composed:
        if isinstance(query, Failure):
            raise query
        self._validate(query)
        return _Composed(query, self._composer.compose(query))

    def _require_types(self, query: Query) -> None:
        for target in query.targets:
            if target.type is None:
                raise InvalidInput(f"targets.type is needed by the {self.task} predictor")
            if target.type not in self.manifest.types:
                raise Unsupported(f"the {self.task} predictor's bundle does not know the type {target.type}")

    async def _run(self, rows: Sequence[Row], call: Call) -> list[LogProbabilities | Failure]:
        if not rows:
            return []
        lone = len(rows) == 1 and self._backend.brief and self._rounds.quiet
        if lone and (output := self._batcher.run_here(rows[0], call)) is not None:
            return [output]
        future = self._batcher.submit(rows, [row.length for row in rows], call, more_coming=not self._rounds.alone)
        try:
            async with asyncio.timeout(call.time_left):
                return await future
        except TimeoutError:
            raise Expired(f"the deadline passed in the {self.task} predictor") from None


def _in_target_order(rows: Sequence[Row], outputs: list[LogProbabilities | Failure]) -> LogProbabilities | Failure:
    """One query's output. Its rows may hold its targets in any order, though they seldom do."""
    arrays = []
    for output in outputs:
        if isinstance(output, Failure):
            return output
        arrays.append(output)
    order = [target for row in rows for target in row.targets]
    joined = arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
    return joined if order == sorted(order) else joined[np.argsort(order)]
