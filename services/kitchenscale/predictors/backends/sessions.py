"""Opens ONNX Runtime sessions, with none of its silent fallbacks."""

import io
import logging
import threading
from contextlib import redirect_stdout
from typing import Any

import onnxruntime

from kitchenscale.errors import SetupError
from kitchenscale.model.layouts.layout import Tensors
from kitchenscale.predictors.backends.hardware import has_gpu

log = logging.getLogger(__name__)
_CUDA = "CUDAExecutionProvider"
_PRELOADING = threading.Lock()  # the embedded engine loads its three modules at once


class BoundSession:
    """Runs as a session does, through one buffer on the device for each input and shape that it has met."""

    def __init__(self, session: Any, device: str) -> None:
        self._session, self._device = session, device
        self._buffers: dict[tuple[str, tuple[int, ...]], Any] = {}

    def run(self, _: None, inputs: Tensors) -> Any:
        binding = self._session.io_binding()
        for name, array in inputs.items():
            if (buffer := self._buffers.get((name, array.shape))) is None:
                buffer = onnxruntime.OrtValue.ortvalue_from_shape_and_type(array.shape, array.dtype, self._device, 0)
                self._buffers[name, array.shape] = buffer
            buffer.update_inplace(array)
            binding.bind_ortvalue_input(name, buffer)
        binding.bind_output(self._session.get_outputs()[0].name)
        binding.synchronize_inputs()
        self._session.run_with_iobinding(binding)
        return binding.copy_outputs_to_cpu()


def cpu_session(graph: bytes, threads: int = 1, spinning: bool = False) -> Any:
    """Spinning threads start each operator sooner, but take the core from a neighbour. They stop when a run ends."""
    return _session(graph, threads, ["CPUExecutionProvider"], spinning)


def cuda_session(graph: bytes, memory_mb: int) -> Any:
    """Raises SetupError if CUDA cannot be had."""
    if not has_gpu():
        raise SetupError("CUDA cannot be had: no NVIDIA driver with a GPU was found")
    if _CUDA not in onnxruntime.get_available_providers():
        raise SetupError("CUDA cannot be had: the CPU build of ONNX Runtime is installed, not onnxruntime-gpu")
    _preload_libraries()
    arena = {"gpu_mem_limit": memory_mb << 20, "arena_extend_strategy": "kSameAsRequested"}
    session = _session(graph, 1, [(_CUDA, arena)])
    if session.get_providers()[0] != _CUDA:
        raise SetupError("CUDA cannot be had: its libraries did not load; install KitchenScale with its cuda extra")
    return session


def _preload_libraries() -> None:
    """ONNX Runtime prints the names of missing libraries to standard output, which may be carrying results."""
    with _PRELOADING, redirect_stdout(io.StringIO()) as printed:
        onnxruntime.preload_dlls()
    for line in printed.getvalue().splitlines():
        log.info("ONNX Runtime: %s", line)


def _session(graph: bytes, threads: int, providers: list[Any], spinning: bool = False) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", str(int(spinning)))
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.log_severity_level = 3
    try:
        session = onnxruntime.InferenceSession(graph, options, providers, enable_fallback=0)
    except Exception as error:  # ONNX Runtime's errors share no base
        raise SetupError(f"ONNX Runtime cannot load the module: {str(error).splitlines()[0]}") from error
    session.disable_fallback()
    return session
