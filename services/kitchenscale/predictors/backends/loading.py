"""Chooses the device for a module."""

import logging

from kitchenscale import metrics
from kitchenscale.errors import SetupError
from kitchenscale.model.bundle import Bundle, module_file
from kitchenscale.model.layouts import layout_of
from kitchenscale.model.layouts.layout import Layout
from kitchenscale.predictors.backends.backend import Backend
from kitchenscale.predictors.backends.cpu import CpuBackend, CpuBatchBackend
from kitchenscale.predictors.backends.cuda import CudaBackend
from kitchenscale.predictors.backends.hardware import Hardware, has_gpu
from kitchenscale.predictors.backends.sessions import cuda_session

log = logging.getLogger(__name__)


def load_backend(bundle: Bundle, task: str, hardware: Hardware, token_budget: int | None = None) -> Backend:
    """A warmed back end. A GPU is chosen only once it has run, since a card too old for the kernels still loads."""
    layout, graph, precision = layout_of(bundle), bundle.read(module_file(task)), bundle.manifest.precision
    metrics.CPU_FALLBACK.labels(task).set(0)
    if hardware.device == "cuda" or (hardware.device == "auto" and has_gpu()):
        try:
            session = cuda_session(_halved(graph, layout, precision), hardware.gpu_memory_mb)
            gpu = CudaBackend(task, layout, session, buffers_on="cuda")
            gpu.warm_up(token_budget)
            return gpu
        except SetupError as error:
            if hardware.device == "cuda":
                raise
            log.warning("the %s predictor falls back to the CPU: %s", task, str(error))
            metrics.CPU_FALLBACK.labels(task).set(1)
    cpu: Backend
    if layout.fp32_modules:
        cpu = CpuBatchBackend(task, layout, graph, hardware)
    else:
        cpu = CpuBackend(task, layout, graph, precision, hardware)
    cpu.warm_up(token_budget)
    return cpu


def _halved(graph: bytes, layout: Layout, precision: str) -> bytes:
    """The module as a GPU runs it."""
    from kitchenscale.predictors.backends import fp16  # onnx is slow to import, and a CPU never needs it

    if layout.fp32_modules:
        return fp16.layers_to_fp16(graph)
    return graph if precision == "fp16" else fp16.to_fp16(graph)
