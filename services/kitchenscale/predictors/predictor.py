"""What the three predictors share: a query is composed into rows, batched, run and decoded."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, Self

import numpy as np

from kitchenscale import metrics
from kitchenscale.errors import Expired, InvalidInput, Unsupported
from kitchenscale.model.bundle import Bundle
from kitchenscale.model.distributions import Probabilities
from kitchenscale.model.layouts import layout_of
from kitchenscale.model.layouts.layout import LogProbabilities, Row
from kitchenscale.model.queries import Query
from kitchenscale.predictors.backends.backend import SHORT_ROW, Backend
from kitchenscale.predictors.backends.hardware import Hardware
from kitchenscale.predictors.backends.loading import load_backend
from kitchenscale.predictors.batcher import Batcher, BatchOptions
from kitchenscale.predictors.calls import Answer, Answers, Call, ModelInfo

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PredictorOptions:
    """The fields after `hardware` are those of `BatchOptions`. The token budget is the back end's own if unset."""

    hardware: Hardware = field(default_factory=Hardware)
    token_budget: int | None = None
    queue_rows: int = BatchOptions.queue_rows
    wait: float = BatchOptions.wait
    stuck_after: float = BatchOptions.stuck_after


class LocalPredictor(ABC, Generic[Answer]):
    """A predictor in this process. Its service and the embedded engine both call it."""

    task: str

    def __init__(self, bundle: Bundle, backend: Backend, options: PredictorOptions) -> None:
        self.manifest, self._layout = bundle.manifest, layout_of(bundle)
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

    async def predict(self, query: Query, call: Call) -> Answers[Answer]:
        self._validate(query)
        rows = self._composer.compose(query)
        outputs = await self._run(rows, call)
        logs = np.empty((len(query.targets), outputs[0].shape[1]))
        for row, output in zip(rows, outputs, strict=True):
            logs[row.targets] = output
        return Answers(self._decode(query, np.exp(logs)), self.running.model_version)

    async def about(self, call: Call) -> ModelInfo:
        return self.running

    async def close(self) -> None:
        await asyncio.to_thread(self._batcher.close)

    @abstractmethod
    def _validate(self, query: Query) -> None:
        """Raise a Failure for a query that must not be queued."""

    @abstractmethod
    def _decode(self, query: Query, probabilities: Probabilities) -> list[Answer]:
        """An answer for each target."""

    def _require_types(self, query: Query) -> None:
        for target in query.targets:
            if target.type is None:
                raise InvalidInput(f"targets.type is needed by the {self.task} predictor")
            if target.type not in self.manifest.types:
                raise Unsupported(f"the {self.task} predictor's bundle does not know the type {target.type}")

    async def _run(self, rows: Sequence[Row], call: Call) -> list[LogProbabilities]:
        futures: list[asyncio.Future[LogProbabilities]] = []
        try:
            for row in rows:
                futures.append(self._batcher.submit(row, row.length, call))
            async with asyncio.timeout_at(call.deadline):
                return [await future for future in futures]
        except TimeoutError:
            raise Expired(f"the deadline passed in the {self.task} predictor") from None
        finally:
            for future in futures:
                future.cancel()
