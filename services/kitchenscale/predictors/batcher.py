"""Dynamic batching. It knows neither the transport nor the device."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from kitchenscale import metrics
from kitchenscale.errors import Expired, Failure, PredictorDown, QueueFull
from kitchenscale.predictors.calls import Call, settle
from kitchenscale.predictors.queue import RowQueue

log = logging.getLogger(__name__)
Input = TypeVar("Input")
Output = TypeVar("Output")


@dataclass(frozen=True)
class BatchOptions:
    """How batches are formed, and when the device counts as stuck."""

    token_budget: int = 1024  # rows × the longest row's padded length
    length_step: int | None = None  # the multiple to which the device pads, if it does
    queue_rows: int = 2048  # for single calls, and as many again for bulk
    wait: float = 0.0  # seconds that a batch may wait to fill
    stuck_after: float = 30.0  # seconds on one batch
    streams: int = 1  # batches that the device runs side by side


@dataclass(slots=True)
class _Submission(Generic[Output]):
    """The rows of one call. Its future ends when the last has an outcome, or when the whole call fails."""

    future: asyncio.Future[list[Any]]
    deadline: float
    queued: float
    outcomes: list[Output | Failure | None]
    unanswered: int


@dataclass(slots=True)
class _Job(Generic[Input, Output]):
    row: Input
    length: int
    submission: _Submission[Output]
    index: int  # in its submission


class Batcher(Generic[Input, Output]):
    """A thread for each of the device's streams takes its share of what is queued, the moment that it is free.

    `probe` is a row known to be good. If the device fails on it too, the device is at fault and the batcher stops.
    """

    def __init__(
        self, name: str, run: Callable[[list[Input]], Sequence[Output]], probe: Input, settings: BatchOptions
    ) -> None:
        self._name, self._run, self._probe, self._settings = name, run, probe, settings
        self._queue: RowQueue[_Job[Input, Output]] = RowQueue(settings.token_budget, settings.length_step)
        self._changed = threading.Condition()
        self._stopped = self._waking = False
        self._busy_since: dict[int, float] = {}  # by thread
        self._depth, self._waits = metrics.QUEUE_ROWS.labels(name), metrics.QUEUE_SECONDS.labels(name)
        self._sizes, self._times = metrics.BATCH_ROWS.labels(name), metrics.INFERENCE_SECONDS.labels(name)
        self._busy = metrics.DEVICE_BUSY.labels(name)
        self._dropped = {
            reason: metrics.DROPPED_ROWS.labels(name, reason) for reason in ("full", "expired", "cancelled", "failed")
        }
        self._threads = [
            threading.Thread(target=self._work, name=f"{name} inference", daemon=True) for _ in range(settings.streams)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def healthy(self) -> bool:
        return not self._stopped and not self._stuck()

    def submit(
        self, rows: Sequence[Input], lengths: Iterable[int], call: Call, more_coming: bool = False
    ) -> asyncio.Future[list[Output | Failure]]:
        """Queue one or more rows. Cancelling the future keeps them from the device.

        A row that the device fails on has a Failure for its outcome. A passed deadline or a dead device fails them all.
        With `more_coming`, an idle device is woken only at the end of this turn of the event loop.
        """
        future: asyncio.Future[list[Output | Failure]] = asyncio.get_running_loop().create_future()
        submission: _Submission[Output] = _Submission(
            future, call.deadline, time.monotonic(), [None] * len(rows), len(rows)
        )
        with self._changed:
            if not self.healthy:
                raise self._down()
            if self._queue.waiting(call.bulk) >= self._settings.queue_rows:
                self._dropped["full"].inc(len(rows))
                raise QueueFull(f"the {self._name} predictor's queue is full")
            for index, (row, length) in enumerate(zip(rows, lengths, strict=True)):
                self._queue.put(_Job(row, length, submission, index), call.bulk)
            self._depth.set(len(self._queue))
        if not more_coming:
            self._wake()
        elif not self._waking:
            self._waking = True
            future.get_loop().call_soon(self._wake)
        return future

    def run_here(self, row: Input, call: Call) -> Output | None:
        """Run a row in the caller's thread, if the device is idle. On None, submit it: the queue deals with faults."""
        if self._busy_since or self._queue or self._stopped or self._settings.wait or call.time_left <= 0:
            return None
        with suppress(Exception):
            (output,) = self._timed([row])
            self._waits.observe(0)
            self._sizes.observe(1)
            return output
        return None

    def close(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()
        for thread in self._threads:
            if not self._stuck():
                thread.join(self._settings.stuck_after)

    def _wake(self) -> None:
        with self._changed:
            self._waking = False
            self._changed.notify(len(self._queue))

    def _stuck(self) -> bool:
        since = self._busy_since.copy().values()
        return bool(since) and time.monotonic() - min(since) >= self._settings.stuck_after

    def _work(self) -> None:
        batch: list[_Job[Input, Output]] = []
        try:
            while batch := self._next_batch():
                self._attempt(batch)
        except BaseException as error:
            log.error("the %s inference worker died: %r", self._name, error)
        with self._changed:
            self._stopped = True
            self._changed.notify_all()
            while self._queue:
                batch += self._queue.take(self._alive)
            self._depth.set(0)
        for job in batch:
            _fail(job.submission, self._down())

    def _next_batch(self) -> list[_Job[Input, Output]]:
        """Empty once the batcher is closed."""
        batch: list[_Job[Input, Output]] = []
        with self._changed:
            while not batch:
                self._changed.wait_for(lambda: self._stopped or len(self._queue))
                if self._settings.wait:
                    self._changed.wait_for(lambda: self._stopped or self._queue.fills_a_batch(), self._settings.wait)
                if self._stopped:
                    return []
                if self._queue:  # another stream may have emptied it during the wait
                    batch = self._queue.take(self._alive, self._settings.streams)
                self._depth.set(len(self._queue))
        now = time.monotonic()
        for job in batch:
            self._waits.observe(now - job.submission.queued)
        return batch

    def _alive(self, job: _Job[Input, Output]) -> bool:
        if job.submission.deadline <= time.monotonic():
            self._dropped["expired"].inc()
            _fail(job.submission, Expired(f"the deadline passed in the {self._name} predictor's queue"))
            return False
        if job.submission.future.cancelled():
            self._dropped["cancelled"].inc()
            return False
        return True

    def _attempt(self, batch: list[_Job[Input, Output]]) -> None:
        """Run a batch. If it fails, run its halves, so that only the culprit fails."""
        try:
            self._sizes.observe(len(batch))
            _settle(batch, self._timed([job.row for job in batch]))
        except Exception as error:
            if len(batch) > 1:
                for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :]):
                    if alive := [job for job in half if self._alive(job)]:
                        self._attempt(alive)
                return
            self._timed([self._probe])
            log.error("the %s module failed on one row: %r", self._name, error)
            self._dropped["failed"].inc()
            _settle(batch, [Failure(f"the {self._name} predictor failed on this recipe")])

    def _timed(self, rows: list[Input]) -> Sequence[Output]:
        self._busy_since[threading.get_ident()] = started = time.monotonic()
        try:
            return self._run(rows)
        finally:
            del self._busy_since[threading.get_ident()]
            took = time.monotonic() - started
            self._times.observe(took)
            self._busy.inc(took / self._settings.streams)

    def _down(self) -> Failure:
        return PredictorDown(f"the {self._name} predictor's inference worker is stuck or has stopped")


def _settle(jobs: list[_Job[Input, Output]], outcomes: Sequence[Output | Failure]) -> None:
    """Hand outcomes to the event loop, waking it once for all."""
    pairs = list(zip(jobs, outcomes, strict=True))

    def deliver() -> None:
        for job, outcome in pairs:
            submission = job.submission
            submission.outcomes[job.index] = outcome
            submission.unanswered -= 1
            if not submission.unanswered:
                settle(submission.future, submission.outcomes)

    _on_loop(jobs[0].submission, deliver)


def _fail(submission: _Submission[Output], failure: Failure) -> None:
    _on_loop(submission, lambda: settle(submission.future, failure))


def _on_loop(submission: _Submission[Output], action: Callable[[], None]) -> None:
    with suppress(RuntimeError):  # the loop has closed, so nobody is waiting
        submission.future.get_loop().call_soon_threadsafe(action)
