"""What this process may use: its share of the CPUs, and whether there is a GPU."""

import ctypes
import math
import os
import sys
from dataclasses import dataclass
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")


@dataclass(frozen=True)
class Hardware:
    """What a predictor is asked to run on."""

    device: str = "auto"
    threads: int | None = None
    gpu_memory_mb: int = 2048
    shared_cores: bool = False  # the other predictors run on the same ones
    cuda_graphs: bool = True


def usable_cpus(cgroup: Path = _CGROUP) -> int:
    """ONNX Runtime counts the host's cores, which in a container with a CPU limit only earns throttling."""
    cpus = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        try:
            quota, period = (int(word) for name in files for word in (cgroup / name).read_text().split())
        except (OSError, ValueError):
            continue
        if quota > 0:
            return max(1, min(cpus, math.floor(quota / period)))
    return cpus


def has_gpu() -> bool:
    """Asks the driver, since ONNX Runtime lists CUDA as available even where it is not."""
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    count = ctypes.c_int()
    return bool(driver.cuInit(0) == 0 and driver.cuDeviceGetCount(ctypes.byref(count)) == 0 and count.value)
