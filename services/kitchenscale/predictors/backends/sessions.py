"""Opens ONNX Runtime sessions, with none of its silent fallbacks."""

import io
import logging
from contextlib import redirect_stdout
from typing import Any

import onnxruntime

from kitchenscale.errors import SetupError
from kitchenscale.predictors.backends.hardware import has_gpu

log = logging.getLogger(__name__)
_CUDA = "CUDAExecutionProvider"


def cpu_session(graph: bytes, threads: int = 1, spinning: bool = False) -> Any:
    """Spinning threads start each operator sooner, but take the core from a neighbour. They stop when a run ends."""
    return _session(graph, threads, ["CPUExecutionProvider"], spinning)


def cuda_session(graph: bytes, memory_mb: int, graphs: bool = False) -> Any:
    """Raises SetupError if CUDA cannot be had."""
    if not has_gpu():
        raise SetupError("CUDA cannot be had: no NVIDIA driver with a GPU was found")
    if _CUDA not in onnxruntime.get_available_providers():
        raise SetupError("CUDA cannot be had: the CPU build of ONNX Runtime is installed, not onnxruntime-gpu")
    _preload_libraries()
    arena = {"gpu_mem_limit": memory_mb << 20, "arena_extend_strategy": "kSameAsRequested"}
    session = _session(graph, 1, [(_CUDA, arena | {"enable_cuda_graph": int(graphs)})])
    if session.get_providers()[0] != _CUDA:
        raise SetupError("CUDA cannot be had: its libraries did not load; install KitchenScale with its cuda extra")
    return session


def _preload_libraries() -> None:
    """ONNX Runtime prints the names of missing libraries to standard output, which may be carrying results."""
    with redirect_stdout(io.StringIO()) as printed:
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
