"""The CUDA back end. It runs on any session, so a CPU can test it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kitchenscale.model.layouts.layout import Layout, LogProbabilities, Row
from kitchenscale.predictors.backends.backend import Backend
from kitchenscale.predictors.backends.sessions import BoundSession

_TARGET_STEP, _SMALL_BATCH = 16, 4


class CudaBackend(Backend):
    """Pads a batch to one of a few lengths and runs it at once, as a GPU wants.

    With `buffers_on`, small batches, whose shapes recur, go through input buffers that stay on that device.
    """

    device, precision = "cuda", "fp16"
    default_token_budget = 16_384
    length_step: int = 32

    def __init__(self, task: str, layout: Layout, session: Any, buffers_on: str | None = None) -> None:
        super().__init__(task, layout, session)
        self._bound = BoundSession(session, buffers_on) if buffers_on else session

    def run(self, rows: Sequence[Row]) -> list[LogProbabilities]:
        output = self._run_padded(rows)
        real, longest = sum(row.length for row in rows), max(row.length for row in rows)
        self._real.inc(real)
        self._padding.inc(len(rows) * (longest + -longest % self.length_step) - real)
        return [each[: len(row.targets)] for row, each in zip(rows, output, strict=True)]

    def _warm_up(self, token_budget: int) -> None:
        """Meet each length at its largest batch and its small ones, so that no caller pays for kernels or memory."""
        for length in range(self._layout.longest_row, 0, -self.length_step):
            for rows in (max(1, token_budget // length), *range(1, _SMALL_BATCH + 1)):
                self._run_padded([self._layout.sample_row(length)] * rows)

    def _run_padded(self, rows: Sequence[Row]) -> NDArray[np.float32]:
        session = self._bound if len(rows) <= _SMALL_BATCH else self._session
        return self._infer(session, self._layout.pad(rows, self.length_step, _TARGET_STEP))
