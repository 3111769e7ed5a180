"""The record that holds all that serving needs to know of a layout."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from kitchenscale.model.bundle import Bundle
from kitchenscale.model.distributions import QuantityDecoder
from kitchenscale.model.queries import Query

Tensors = dict[str, NDArray[Any]]  # a module's inputs, by name
LogProbabilities = NDArray[np.float32]  # its output for one row: [targets, labels]


class Row(Protocol):
    """One pass of a module, and so one row of a batch."""

    @property
    def length(self) -> int:
        """Its positions, before padding."""

    @property
    def targets(self) -> list[int]:
        """Which of the query's targets it answers."""


class Composer(Protocol):
    """Turns a query into rows. Training and serving share it, so they cannot drift apart."""

    def compose(self, query: Query) -> Sequence[Row]: ...

    def scale(self, query: Query) -> float:
        """The factor by which `compose` shrinks the recipe, and by which the answers must grow again."""


@dataclass(frozen=True, kw_only=True)
class Layout:
    name: str  # as a bundle's manifest gives it
    capabilities: Sequence[str]
    open_composer: Callable[[Bundle], Composer]
    longest_row: int
    input_axes: Mapping[str, Sequence[str]]  # for each input of a module, the names of its axes that vary
    pad: Callable[[Sequence[Any], int, int], Tensors]  # rows, with the multiples to which length and targets round up
    sample_row: Callable[[int], Row]  # of a given length; for warm-up, probes and export
    decode_quantities: QuantityDecoder
    fp32_modules: bool = False  # whatever the bundle's precision, which is then that of its feature table
