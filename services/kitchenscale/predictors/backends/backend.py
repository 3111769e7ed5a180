"""What the CPU and CUDA back ends share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kitchenscale import metrics
from kitchenscale.errors import SetupError
from kitchenscale.model.layouts.layout import Layout, LogProbabilities, Row, Tensors

SHORT_ROW = 8  # positions


class Backend(ABC):
    """Runs one ONNX module on one device."""

    device: str
    precision: str
    default_token_budget: int  # padded positions in a batch
    length_step: int | None = None  # the multiple to which a batch is padded, if it is
    streams = 1  # threads that may call `run` at once
    brief = False  # one row takes about as long as handing it to another thread

    def __init__(self, task: str, layout: Layout, session: Any) -> None:
        self._task, self._layout, self._session = task, layout, session
        self._inputs = [each.name for each in session.get_inputs()]
        self._real, self._padding = (metrics.BATCH_TOKENS.labels(task, kind) for kind in ("real", "padding"))

    @abstractmethod
    def run(self, rows: Sequence[Row]) -> list[LogProbabilities]: ...

    def warm_up(self) -> None:
        """Make the first runs, so that no caller pays for them. Raises SetupError if the device cannot run."""
        try:
            self._warm_up()
        except Exception as error:  # ONNX Runtime's errors share no base
            cause = str(error).partition("\n")[0]
            raise SetupError(f"the {self._task} module failed its first run on {self.device}: {cause}") from error

    def close(self) -> None:  # noqa: B027
        """Only a back end with a thread of its own has anything to do."""

    @abstractmethod
    def _warm_up(self) -> None: ...

    def _infer(self, session: Any, tensors: Tensors) -> NDArray[np.float32]:
        output: NDArray[np.float32] = session.run(None, {name: tensors[name] for name in self._inputs})[0]
        if not output.max() < np.inf:
            raise FloatingPointError("the module's output is not a number")
        return output
