"""Runs one ONNX module on a CPU or a GPU."""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kitchenscale import metrics
from kitchenscale.errors import SetupError
from kitchenscale.model.bundle import Bundle, module_file
from kitchenscale.model.layouts.word_pieces import CLS, Row, Tensors, pad
from kitchenscale.predictors.backends.hardware import has_gpu, usable_cpus
from kitchenscale.predictors.backends.sessions import BoundSession, cpu_session, cuda_session

log = logging.getLogger(__name__)
LogProbabilities = NDArray[np.float32]  # [targets, labels]
GPU_LENGTH_STEP = 32
_SLOT_STEP, _SMALL_BATCH = 16, 4
_MOST_THREADS = 8  # by default: one Python process cannot keep more busy
_MOST_THREADS_FOR_A_ROW = 4  # beyond this, a row is too little work to share


@dataclass(frozen=True)
class Hardware:
    device: str = "auto"
    threads: int | None = None
    gpu_memory_mb: int = 2048
    shared_cores: bool = False  # the other predictors run on the same ones


class Module(ABC):
    device: str
    precision: str
    length_step: int | None = None  # the multiple to which a batch is padded, if it is
    streams = 1  # threads that may call `run` at once

    def __init__(self, task: str, session: Any) -> None:
        self._session = session
        self._inputs = [each.name for each in session.get_inputs()]
        self._real, self._padding = (metrics.BATCH_TOKENS.labels(task, kind) for kind in ("real", "padding"))

    @abstractmethod
    def run(self, rows: Sequence[Row]) -> list[LogProbabilities]: ...

    @abstractmethod
    def warm_up(self, token_budget: int, window: int) -> None: ...

    def _infer(self, session: Any, tensors: Tensors) -> NDArray[np.float32]:
        output: NDArray[np.float32] = session.run(None, {name: tensors[name] for name in self._inputs})[0]
        if not output.max() < np.inf:
            raise FloatingPointError("the module's output is not a number")
        return output


class RowModule(Module):
    """Runs each row alone and unpadded. On a CPU that is as fast, and keeps its int8 scales free of its batch-mates.

    Each thread is a stream of its own, and a row that is alone is spread over several.
    """

    device = "cpu"

    def __init__(self, task: str, graph: bytes, precision: str, threads: int, shared_cores: bool) -> None:
        super().__init__(task, cpu_session(graph, 1))
        self.precision, self.streams = precision, threads
        # The type module has its step to itself. The other two run at once, perhaps on the same cores.
        first = task == "type"
        wide = min(threads // 2 if shared_cores and not first else threads, _MOST_THREADS_FOR_A_ROW)
        self._wide = cpu_session(graph, wide, spinning=first) if wide > 1 else self._session
        self._running: set[int] = set()

    def run(self, rows: Sequence[Row]) -> list[LogProbabilities]:
        self._real.inc(sum(len(row.tokens) for row in rows))
        self._running.add(stream := threading.get_ident())
        try:
            session = self._wide if len(rows) == len(self._running) == 1 else self._session
            return [self._infer(session, tensors)[0] for tensors in [pad([row]) for row in rows]]
        finally:
            self._running.discard(stream)

    def warm_up(self, token_budget: int, window: int) -> None:
        for session in (self._session, self._wide):
            self._infer(session, pad([sample_row()]))


class PaddedModule(Module):
    """Pads a batch to one of a few lengths and runs it at once, as a GPU wants.

    With `buffers_on`, small batches, whose shapes recur, go through input buffers that stay on that device.
    """

    device, precision = "cuda", "fp16"
    length_step: int = GPU_LENGTH_STEP

    def __init__(self, task: str, session: Any, buffers_on: str | None = None) -> None:
        super().__init__(task, session)
        self._bound = BoundSession(session, buffers_on) if buffers_on else session

    def run(self, rows: Sequence[Row]) -> list[LogProbabilities]:
        output = self._run_padded(rows)
        real, longest = sum(len(row.tokens) for row in rows), max(len(row.tokens) for row in rows)
        self._real.inc(real)
        self._padding.inc(len(rows) * (longest + -longest % self.length_step) - real)
        return [each[: len(row.targets)] for row, each in zip(rows, output, strict=True)]

    def warm_up(self, token_budget: int, window: int) -> None:
        """Meet each length at its largest batch and its small ones, so that no caller pays for kernels or memory."""
        for length in range(window, 0, -self.length_step):
            for rows in (max(1, token_budget // length), *range(1, _SMALL_BATCH + 1)):
                self._run_padded([sample_row(length)] * rows)

    def _run_padded(self, rows: Sequence[Row]) -> NDArray[np.float32]:
        session = self._bound if len(rows) <= _SMALL_BATCH else self._session
        return self._infer(session, pad(rows, self.length_step, _SLOT_STEP))


def sample_row(length: int = 8) -> Row:
    """A row that any bundle can run, with a target for every eighth token."""
    targets = list(range(length // 8))
    slots = [n // 8 + 1 for n in range(length)]
    return Row([CLS] * length, [0] * length, [0] * length, slots, 0, targets, [0] * len(targets))


def load_module(bundle: Bundle, task: str, hardware: Hardware) -> Module:
    graph, precision = bundle.read(module_file(task)), bundle.manifest.precision
    metrics.CPU_FALLBACK.labels(task).set(0)
    if hardware.device == "cuda" or (hardware.device == "auto" and has_gpu()):
        try:
            return PaddedModule(task, cuda_session(graph, precision, hardware.gpu_memory_mb), buffers_on="cuda")
        except SetupError as error:
            if hardware.device == "cuda":
                raise
            log.warning("the %s predictor falls back to the CPU: %s", task, error)
            metrics.CPU_FALLBACK.labels(task).set(1)
    threads = hardware.threads or min(usable_cpus(), _MOST_THREADS)
    return RowModule(task, graph, precision, threads, hardware.shared_cores)
