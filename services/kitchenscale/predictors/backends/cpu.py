"""The CPU back ends."""

import threading
from collections import defaultdict
from collections.abc import Sequence

from kitchenscale.model.layouts.layout import Layout, LogProbabilities, Row
from kitchenscale.predictors.backends.backend import SHORT_ROW, Backend
from kitchenscale.predictors.backends.hardware import Hardware, usable_cpus
from kitchenscale.predictors.backends.sessions import cpu_session

_MOST_THREADS = 8  # by default: one Python process cannot keep more busy
_MOST_THREADS_FOR_A_ROW = 4  # beyond this, a row is too little work to share


def _streams(hardware: Hardware) -> int:
    return hardware.threads or min(usable_cpus(), _MOST_THREADS)


class CpuBatchBackend(Backend):
    """Runs padded fp32 batches, one on each thread.

    A row is padded by its own length alone, so that its sums run in the same order whatever its batch-mates.
    """

    device, precision = "cpu", "fp32"
    default_token_budget = 512
    length_step: int = 4
    brief = True

    def __init__(self, task: str, layout: Layout, graph: bytes, hardware: Hardware) -> None:
        super().__init__(task, layout, cpu_session(graph, 1))
        share = 2 if hardware.shared_cores and not hardware.threads else 1  # the others' Python needs the rest
        self.streams = max(1, _streams(hardware) // share)

    def run(self, rows: Sequence[Row]) -> list[LogProbabilities]:
        by_length: defaultdict[int, list[int]] = defaultdict(list)
        for index, row in enumerate(rows):
            by_length[row.length + -row.length % self.length_step].append(index)
        outputs: dict[int, LogProbabilities] = {}
        for indexes in by_length.values():
            tensors = self._layout.pad([rows[index] for index in indexes], self.length_step, 1)
            outputs.update(zip(indexes, self._infer(self._session, tensors), strict=True))
        self._real.inc(sum(row.length for row in rows))
        self._padding.inc(sum(-row.length % self.length_step for row in rows))
        return [outputs[index][: len(row.targets)] for index, row in enumerate(rows)]

    def _warm_up(self) -> None:
        self._infer(self._session, self._layout.pad([self._layout.sample_row(SHORT_ROW)], 1, 1))


class CpuBackend(Backend):
    """Runs each row alone and unpadded. On a CPU that is as fast, and keeps its int8 scales free of its batch-mates.

    Each thread is a stream of its own, and a row that is alone is spread over several.
    """

    device = "cpu"
    default_token_budget = 512  # a batch is no faster than its rows, and a single call may have to wait for a whole one

    def __init__(self, task: str, layout: Layout, graph: bytes, precision: str, hardware: Hardware) -> None:
        super().__init__(task, layout, cpu_session(graph, 1))
        self.precision, self.streams = precision, _streams(hardware)
        # The type module has its step to itself. The other two run at once, perhaps on the same cores.
        first = task == "type"
        share = self.streams // 2 if hardware.shared_cores and not first else self.streams
        wide = min(share, _MOST_THREADS_FOR_A_ROW)
        self._wide = cpu_session(graph, wide, spinning=first) if wide > 1 else self._session
        self._running: set[int] = set()

    def run(self, rows: Sequence[Row]) -> list[LogProbabilities]:
        self._real.inc(sum(row.length for row in rows))
        self._running.add(stream := threading.get_ident())
        try:
            session = self._wide if len(rows) == len(self._running) == 1 else self._session
            inputs = [self._layout.pad([row], 1, 1) for row in rows]
            return [self._infer(session, tensors)[0] for tensors in inputs]
        finally:
            self._running.discard(stream)

    def _warm_up(self) -> None:
        for session in (self._session, self._wide):
            self._infer(session, self._layout.pad([self._layout.sample_row(SHORT_ROW)], 1, 1))
