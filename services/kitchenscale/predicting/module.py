"""Runs one ONNX module on a CPU or a GPU."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kitchenscale import metrics
from kitchenscale.bundle import Bundle, module_file
from kitchenscale.composer import CLS, WINDOW, Row, pad
from kitchenscale.errors import SetupError
from kitchenscale.predicting.hardware import has_gpu, usable_cpus

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read at import
import onnxruntime

log = logging.getLogger(__name__)
LogProbabilities = NDArray[np.float32]  # [targets, labels]
GPU_LENGTH_STEP = 32
_MOST_THREADS = 4  # beyond this, one row is too little work to share
_CUDA = "CUDAExecutionProvider"


@dataclass(frozen=True)
class Hardware:
    device: str = "auto"
    threads: int | None = None
    gpu_memory_mb: int = 2048


class Module:
    """With a `length_step`, a batch is padded and run at once. With none, its rows run one by one.

    On a CPU that is as fast, and keeps a row's int8 scales, and so its answer, free of its batch-mates.
    """

    def __init__(self, task: str, session: Any, device: str, precision: str, length_step: int | None = None) -> None:
        self.device, self.precision, self.length_step = device, precision, length_step
        self._session = session
        self._inputs = [each.name for each in session.get_inputs()]
        self._real, self._padding = (metrics.BATCH_TOKENS.labels(task, kind) for kind in ("real", "padding"))

    def run(self, rows: Sequence[Row]) -> list[LogProbabilities]:
        real = sum(len(row.tokens) for row in rows)
        self._real.inc(real)
        if self.length_step is None:
            return [self._infer(pad([row]))[0] for row in rows]
        tensors = pad(rows, self.length_step)
        self._padding.inc(tensors["input_ids"].size - real)
        return [output[: len(row.targets)] for row, output in zip(rows, self._infer(tensors), strict=True)]

    def warm_up(self, token_budget: int) -> None:
        """Meet each length at its smallest and largest batch, so that no caller pays for kernels or memory."""
        if self.length_step is None:
            self._infer(pad([sample_row()]))
            return
        for length in range(WINDOW, 0, -self.length_step):
            for rows in (max(1, token_budget // length), 1):
                self._infer(pad([sample_row(length)] * rows, self.length_step))

    def _infer(self, tensors: dict[str, NDArray[np.int64]]) -> NDArray[np.float32]:
        output: NDArray[np.float32] = self._session.run(None, {name: tensors[name] for name in self._inputs})[0]
        if not output.max() < np.inf:
            raise FloatingPointError("the module's output is not a number")
        return output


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
            return Module(task, _cuda_session(graph, precision, hardware), "cuda", "fp16", GPU_LENGTH_STEP)
        except SetupError as error:
            if hardware.device == "cuda":
                raise
            log.warning("the %s predictor falls back to the CPU: %s", task, error)
            metrics.CPU_FALLBACK.labels(task).set(1)
    return Module(task, cpu_session(graph, hardware.threads), "cpu", precision)


def cpu_session(graph: bytes, threads: int | None = None) -> Any:
    return _session(graph, threads or min(usable_cpus(), _MOST_THREADS), ["CPUExecutionProvider"])


def _cuda_session(graph: bytes, precision: str, hardware: Hardware) -> Any:
    if not has_gpu():
        raise SetupError("CUDA cannot be had: no NVIDIA driver with a GPU was found")
    if _CUDA not in onnxruntime.get_available_providers():
        raise SetupError("CUDA cannot be had: the CPU build of ONNX Runtime is installed, not onnxruntime-gpu")
    from kitchenscale.predicting.fp16 import to_fp16  # onnx is slow to import, and a CPU never needs it

    onnxruntime.preload_dlls()
    arena = {"gpu_mem_limit": hardware.gpu_memory_mb << 20, "arena_extend_strategy": "kSameAsRequested"}
    session = _session(graph if precision == "fp16" else to_fp16(graph), 1, [(_CUDA, arena)])
    if session.get_providers()[0] != _CUDA:
        raise SetupError("CUDA cannot be had: its libraries did not load; install KitchenScale with its cuda extra")
    return session


def _session(graph: bytes, threads: int, providers: list[Any]) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # the services may share cores
    options.log_severity_level = 3
    try:
        session = onnxruntime.InferenceSession(graph, options, providers, enable_fallback=0)
    except Exception as error:  # ONNX Runtime's errors share no base
        raise SetupError(f"ONNX Runtime cannot load the module: {str(error).splitlines()[0]}") from error
    session.disable_fallback()
    return session
