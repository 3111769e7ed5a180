"""Measurements that are too slow or too noisy for the tests. Run one as python -m benchmarks.NAME."""

import kitchenscale  # noqa: F401 - before ONNX Runtime, to turn its telemetry off
