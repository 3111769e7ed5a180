"""A predictor in this process. Calls are queued, joined into one set of columns, run and cut apart again."""

import asyncio
import logging
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Self

from kitchenscale import metrics
from kitchenscale.batching import BatchQueue, Entry, Lane
from kitchenscale.calls import Call
from kitchenscale.errors import Expired, Failure, PredictorDown, QueueFull, answer_of
from kitchenscale.model.bundle import Bundle
from kitchenscale.model.distributions import LogProbabilities
from kitchenscale.model.layouts import layout_of
from kitchenscale.model.layouts.layout import Rows
from kitchenscale.model.queries import Answers, Queries, join, split_answers
from kitchenscale.predictors.backends.backend import SHORT_ROW, Backend, Run, in_target_order
from kitchenscale.predictors.backends.loading import load_backend
from kitchenscale.predictors.interface import ModelInfo, PredictorOptions, Reply
from kitchenscale.predictors.tasks import open_task

log = logging.getLogger(__name__)
_RUNS_IN_A_BATCH = 2  # a run holds rows of one length; with more, the device would idle while a batch is composed
_INLINE_POSITIONS = 64  # so few take about a millisecond, and do not wait for the device's threads


class LocalPredictor:
    """Its service and the embedded engine both call it. Only the module's runs leave the event loop."""

    def __init__(self, bundle: Bundle, task: str, backend: Backend, options: PredictorOptions) -> None:
        self.task, self._task, self._backend, self._options = task, open_task(bundle, task), backend, options
        self._layout = layout_of(bundle)
        self._composer = self._layout.open_composer(bundle)
        self.running = ModelInfo(bundle.version, backend.device, backend.precision, bundle.manifest.capabilities)
        # One batch more than the device runs at once is composed meanwhile.
        lane = Lane(
            _RUNS_IN_A_BATCH * backend.token_budget,
            backend.streams + 1,
            eager_batches=backend.streams,
            min_wait=options.wait,
        )
        self._queue = BatchQueue({"single": lane, "bulk": lane}, self._answer, self._expired)
        self._threads = ThreadPoolExecutor(backend.streams, f"{task} inference")
        self._waiting: dict[Entry[Queries], int] = {}  # the rows of each call that has not yet left the queue
        self._waiting_rows: Counter[bool] = Counter()  # by whether they are bulk
        self._busy_since: dict[int, float] = {}  # by thread
        self._stopped = False
        self._depth, self._waits = metrics.QUEUE_ROWS.labels(task), metrics.QUEUE_SECONDS.labels(task)
        self._sizes, self._times = metrics.BATCH_ROWS.labels(task), metrics.INFERENCE_SECONDS.labels(task)
        self._busy = metrics.DEVICE_BUSY.labels(task)
        self._dropped = {
            reason: metrics.DROPPED_ROWS.labels(task, reason) for reason in ("full", "expired", "cancelled", "failed")
        }
        details = task, bundle.version, backend.device, backend.precision
        metrics.MODEL.labels(*details).set(1)
        log.info("the %s predictor runs bundle %s on %s in %s", *details)

    @classmethod
    def load(cls, bundle: Bundle, task: str, options: PredictorOptions) -> Self:
        """Raises SetupError if the bundle or the device cannot be used."""
        return cls(bundle, task, load_backend(bundle, task, options.hardware, options.token_budget), options)

    @property
    def stuck(self) -> bool:
        since = self._busy_since.copy().values()
        return bool(since) and time.monotonic() - min(since) >= self._options.stuck_after

    @property
    def healthy(self) -> bool:
        return not (self._stopped or self.stuck)

    async def predict(self, queries: Queries, call: Call) -> Reply:
        self._task.validate(queries.targets)
        rows = len(queries.targets.counts)
        if not self.healthy:
            raise self._down()
        if self._waiting_rows[call.bulk] >= self._options.queue_rows:
            self._dropped["full"].inc(rows)
            raise QueueFull(f"the {self.task} predictor's queue is full")
        positions = sum(queries.recipes.line_counts[queries.targets.recipes].tolist()) + 2 * rows
        entry = self._queue.put(queries, positions, "bulk" if call.bulk else "single", call)
        self._set_waiting(entry, rows)
        try:
            return Reply(answer_of(await entry), self.running.model_version, self.running.capabilities)
        finally:
            if entry.cancelled():
                self._dropped["cancelled"].inc(self._waiting.get(entry, 0))
            self._set_waiting(entry, 0)

    async def about(self, call: Call) -> ModelInfo:
        return self.running

    async def close(self) -> None:
        self._stopped = True
        await asyncio.to_thread(self._threads.shutdown, not self.stuck)
        self._backend.close()

    def timeout_failure(self, asked: float) -> Failure:
        return Expired(f"the deadline passed in the {self.task} predictor")

    async def _answer(self, lane: str, entries: list[Entry[Queries]], call: Call) -> list[Answers]:
        now = time.monotonic()
        for entry in entries:
            metrics.observe_times(self._waits, now - entry.queued, self._set_waiting(entry, 0))
        if self._stopped:
            raise self._down()
        calls = [entry.item for entry in entries]
        queries = join(calls)
        rows = self._composer.rows(queries)
        self._sizes.observe(len(rows.lengths))
        try:
            output = await self._run(rows)
        except Exception as error:
            if len(entries) == 1:
                await self._find_fault(error, len(rows.lengths), call)
            raise
        return split_answers(self._task.decode(queries, output, rows.scales), calls)

    async def _run(self, rows: Rows) -> LogProbabilities:
        runs, streams = self._backend.plan(rows), self._backend.streams
        if self._backend.can_run_inline and sum(rows.lengths.tolist()) <= _INLINE_POSITIONS:
            return in_target_order(rows, runs, self._run_each(rows, runs))
        runs.sort(key=lambda run: -run.size * run.length)  # the threads then finish together
        parts = [runs[part::streams] for part in range(min(streams, len(runs)))]
        loop = asyncio.get_running_loop()
        outputs = await asyncio.gather(
            *(loop.run_in_executor(self._threads, self._run_each, rows, own) for own in parts)
        )
        return in_target_order(rows, list(chain(*parts)), list(chain(*outputs)))

    def _run_each(self, rows: Rows, runs: list[Run]) -> list[LogProbabilities]:
        return [self._timed(rows, run) for run in runs]

    def _timed(self, rows: Rows, run: Run) -> LogProbabilities:
        self._busy_since[threading.get_ident()] = started = time.monotonic()
        try:
            return self._backend.run(rows, run)
        finally:
            del self._busy_since[threading.get_ident()]
            took = time.monotonic() - started
            self._times.observe(took)
            self._busy.inc(took / self._backend.streams)

    async def _find_fault(self, error: Exception, rows: int, call: Call) -> None:
        """Raise the Failure for a call that failed alone. If a row known to be good fails too, the device is broken."""
        try:
            await self._run(self._layout.sample_rows([SHORT_ROW]))
        except Exception:
            log.error("the %s predictor's device is broken: %r", self.task, error)
            self._stopped = True
            raise self._down() from None
        log.error("the %s module failed on one call: %r", self.task, error, extra={"request_id": call.request_id})
        self._dropped["failed"].inc(rows)
        raise Failure(f"the {self.task} predictor failed on this recipe")

    def _set_waiting(self, entry: Entry[Queries], rows: int) -> int:
        """Count so many of a call's rows as waiting, and give the number before."""
        before = self._waiting.pop(entry, 0)
        if rows:
            self._waiting[entry] = rows
        if rows != before:
            self._waiting_rows[entry.call.bulk] += rows - before
            self._depth.inc(rows - before)
        return before

    def _expired(self, entry: Entry[Queries]) -> Failure:
        self._dropped["expired"].inc(self._waiting.get(entry, 0))
        return self.timeout_failure(entry.queued)

    def _down(self) -> Failure:
        return PredictorDown(f"the {self.task} predictor's device is stuck or has stopped")
