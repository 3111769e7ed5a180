"""A predictor in this process. Its service and the embedded engine both call it."""

import asyncio
import logging
from dataclasses import dataclass, field
from typing import Any, Generic

from kitchenscale import metrics
from kitchenscale.errors import Expired, SetupError
from kitchenscale.model.bundle import Bundle
from kitchenscale.model.layouts import open_composer
from kitchenscale.model.queries import Query
from kitchenscale.predictors.backends.backend import Hardware, LogProbabilities, Module, load_module, sample_row
from kitchenscale.predictors.batcher import Batcher, Batching
from kitchenscale.predictors.calls import About, Answer, Answers, Call
from kitchenscale.predictors.quantity import Head, open_head

log = logging.getLogger(__name__)
# On a CPU a batch is no faster than its rows, and a single call may have to wait for a whole one.
_TOKEN_BUDGET = {"cpu": 512, "cuda": 16384}


@dataclass(frozen=True)
class Tuning:
    hardware: Hardware = field(default_factory=Hardware)
    token_budget: int | None = None
    queue_rows: int = Batching.queue_rows
    wait: float = Batching.wait
    stuck_after: float = Batching.stuck_after


class LocalPredictor(Generic[Answer]):
    def __init__(self, bundle: Bundle, head: Head[Answer], module: Module, tuning: Tuning) -> None:
        self.task, self.manifest = head.task, bundle.manifest
        self._composer, self._head = open_composer(bundle), head
        self.running = About(bundle.version, module.device, module.precision, self.manifest.capabilities)
        budget = tuning.token_budget or _TOKEN_BUDGET[module.device]
        try:
            module.warm_up(budget, self._composer.window)
        except Exception as error:  # ONNX Runtime's errors share no base
            raise SetupError(f"the {self.task} module failed its warm-up: {str(error).splitlines()[0]}") from error
        batching = Batching(
            budget, module.length_step, tuning.queue_rows, tuning.wait, tuning.stuck_after, module.streams
        )
        self._batcher = Batcher(self.task, module.run, sample_row(), batching)
        metrics.MODEL.labels(self.task, bundle.version, module.device, module.precision).set(1)
        log.info("the %s predictor runs bundle %s on %s in %s", self.task, *self.running[:3])

    @property
    def healthy(self) -> bool:
        return self._batcher.healthy

    async def predict(self, query: Query, call: Call) -> Answers[Answer]:
        self._head.admit(query)
        rows = self._composer.compose(query)
        futures: list[asyncio.Future[LogProbabilities]] = []
        try:
            for row in rows:
                futures.append(self._batcher.submit(row, len(row.tokens), call))
            async with asyncio.timeout_at(call.deadline):
                outputs = [await future for future in futures]
        except TimeoutError:
            raise Expired(f"the deadline passed in the {self.task} predictor") from None
        finally:
            for future in futures:
                future.cancel()
        answers = self._head.answer(query, rows, outputs, self._composer.scale(query))
        return Answers(answers, self.running.model_version)

    async def about(self, call: Call) -> About:
        return self.running

    async def close(self) -> None:
        await asyncio.to_thread(self._batcher.close)


def load_predictor(bundle: Bundle, task: str, tuning: Tuning) -> LocalPredictor[Any]:
    return LocalPredictor(bundle, open_head(bundle, task), load_module(bundle, task, tuning.hardware), tuning)
