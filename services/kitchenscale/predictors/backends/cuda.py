"""The CUDA back end. It runs on any session, so a CPU can test it."""

from bisect import bisect_left
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from kitchenscale.model.layouts.layout import Layout, LogProbabilities, Row, Tensors
from kitchenscale.predictors.backends.backend import SHORT_ROW, Backend

_SHORTEST = 16  # positions
_ROW_GROWTH = 4  # from one batch size to the next


class BatchShape(NamedTuple):
    """Of a padded batch. It has room for as many targets as positions."""

    rows: int
    length: int


def batch_sizes(token_budget: int, longest_row: int) -> dict[int, list[int]]:
    """For each padded length, the numbers of rows to which a batch is padded. Lengths double, and sizes quadruple."""
    sizes = {}
    for length in _series(_SHORTEST, 2, longest_row):
        sizes[length] = _series(1, _ROW_GROWTH, max(1, token_budget // length))
    return sizes


def _series(first: int, growth: int, last: int) -> list[int]:
    values = []
    while first < last:
        values.append(first)
        first *= growth
    return [*values, last]


class CudaBackend(Backend):
    """Pads every batch to one of a few shapes, each of which has run before the first call.

    ONNX Runtime keeps attention plans and CUDA graphs by thread, so one thread makes all the runs, warm-up included.
    There are two streams, so that one pads the next batch while the other's is on the device.
    """

    device, precision = "cuda", "fp16"
    default_token_budget = 8192
    length_step: int = _SHORTEST
    streams = 2

    def __init__(self, task: str, layout: Layout, session: Any, token_budget: int | None = None) -> None:
        super().__init__(task, layout, session)
        self._sizes = batch_sizes(token_budget or self.default_token_budget, layout.longest_row)
        self._filler = layout.sample_row(SHORT_ROW)  # a row of padding alone could give NaN in fp16
        self._device_thread = ThreadPoolExecutor(1, f"{task} device")

    @property
    def shapes(self) -> list[BatchShape]:
        return [BatchShape(rows, length) for length, sizes in self._sizes.items() for rows in sizes]

    def run(self, rows: Sequence[Row]) -> list[LogProbabilities]:
        longest = max(row.length for row in rows)
        length = next(length for length in self._sizes if length >= longest)
        sizes, outputs = self._sizes[length], []
        for start in range(0, len(rows), sizes[-1]):
            part = rows[start : start + sizes[-1]]
            shape = BatchShape(sizes[bisect_left(sizes, len(part))], length)
            output = self._on_device(self._pad(part, shape))
            outputs += [own[: len(row.targets)] for row, own in zip(part, output, strict=False)]
            real = sum(row.length for row in part)
            self._real.inc(real)
            self._padding.inc(shape.rows * shape.length - real)
        return outputs

    def close(self) -> None:
        self._device_thread.shutdown(wait=False)

    def _warm_up(self) -> None:
        """The largest first, so that the others fit in the memory that it took."""
        for shape in sorted(self.shapes, key=lambda shape: shape.rows * shape.length, reverse=True):
            self._on_device(self._pad([], shape))

    def _pad(self, rows: Sequence[Row], shape: BatchShape) -> Tensors:
        return self._layout.pad([*rows, *[self._filler] * (shape.rows - len(rows))], shape.length, shape.length)

    def _on_device(self, tensors: Tensors) -> LogProbabilities:
        return self._device_thread.submit(self._infer, self._session, tensors).result()
