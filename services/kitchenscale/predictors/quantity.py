"""For each task: what a query must hold, and how the module's output becomes answers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from kitchenscale.errors import InvalidInput, Unsupported
from kitchenscale.model.bins import BINS, EXPONENTS, LOWEST_EXPONENT, from_bin, to_bin
from kitchenscale.model.bundle import CHECKING, FOODS, Bundle
from kitchenscale.model.familiarity import is_unfamiliar
from kitchenscale.model.layouts.paper import PAPER_LAYOUT
from kitchenscale.model.layouts.word_pieces import Row
from kitchenscale.model.queries import QuantityAnswer, Query, TypeAnswer, UnitAnswer
from kitchenscale.predictors.calls import Answer

Probabilities = NDArray[np.float64]  # [targets, labels]
_LIKELIEST = 5
_CENTRES = [from_bin(position) for position in range(BINS)]
_EDGES = [from_bin(position - 0.5) for position in range(BINS + 1)]


class Head(ABC, Generic[Answer]):
    task: str

    def __init__(self, bundle: Bundle) -> None:
        self._manifest = bundle.manifest

    def admit(self, query: Query) -> None:
        for target in query.targets:
            if target.type is None:
                raise InvalidInput(f"targets.type is needed by the {self.task} predictor")
            if target.type not in self._manifest.types:
                raise Unsupported(f"the {self.task} predictor's bundle does not know the type {target.type}")

    def answer(
        self, query: Query, rows: Sequence[Row], outputs: Sequence[NDArray[np.float32]], scale: float
    ) -> list[Answer]:
        """`outputs` are the module's for each row. `scale` is the factor by which the composer shrank the recipe."""
        logs = np.empty((len(query.targets), outputs[0].shape[1]))
        for row, output in zip(rows, outputs, strict=True):
            logs[row.targets] = output
        return self.decode(query, np.exp(logs), scale)

    @abstractmethod
    def decode(self, query: Query, probabilities: Probabilities, scale: float) -> list[Answer]: ...


class TypeHead(Head[TypeAnswer]):
    task = "type"

    def __init__(self, bundle: Bundle) -> None:
        super().__init__(bundle)
        foods = frozenset(bundle.read(FOODS).decode().split())
        self._unfamiliar = lru_cache(20_000)(lambda name: is_unfamiliar(name, foods))

    def admit(self, query: Query) -> None:
        if any(target.type for target in query.targets):
            raise InvalidInput("targets.type must not be set for the type predictor")

    def decode(self, query: Query, probabilities: Probabilities, scale: float) -> list[TypeAnswer]:
        types = self._manifest.types
        return [
            TypeAnswer(dict(zip(types, row, strict=True)), self._unfamiliar(query.lines[target.line].name))
            for target, row in zip(query.targets, probabilities.tolist(), strict=True)
        ]


class UnitHead(Head[UnitAnswer]):
    task = "unit"

    def decode(self, query: Query, probabilities: Probabilities, scale: float) -> list[UnitAnswer]:
        units = self._manifest.units
        return [UnitAnswer({u: p for u, p in zip(units, row, strict=True) if p}) for row in probabilities.tolist()]


class QuantityHead(Head[QuantityAnswer]):
    task = "quantity"

    def admit(self, query: Query) -> None:
        super().admit(query)
        if CHECKING not in self._manifest.capabilities and any(target.observed for target in query.targets):
            raise Unsupported("the quantity predictor's bundle cannot check amounts")

    def decode(self, query: Query, probabilities: Probabilities, scale: float) -> list[QuantityAnswer]:
        probabilities /= probabilities.sum(1, keepdims=True)
        up_to = probabilities.cumsum(1)
        cuts = np.array([self._manifest.interval_tail, 0.5, 1 - self._manifest.interval_tail])
        quantiles = (up_to[:, None, :] < cuts[:, None]).sum(2).tolist()
        likeliest = np.argpartition(probabilities, -_LIKELIEST)[:, -_LIKELIEST:]
        chances = np.take_along_axis(probabilities, likeliest, 1).tolist()
        answers = []
        for n, (target, (low, median, high), bins) in enumerate(
            zip(query.targets, quantiles, likeliest.tolist(), strict=True)
        ):
            tail = None
            if target.observed:
                at = to_bin(target.observed / scale)
                tail = max(0.0, float(min(up_to[n, at], 1 - up_to[n, at] + probabilities[n, at])))
            ranked = [(_CENTRES[at] * scale, p) for p, at in sorted(zip(chances[n], bins, strict=True), reverse=True)]
            ends = _EDGES[low] * scale, _EDGES[high + 1] * scale
            answers.append(QuantityAnswer(_CENTRES[median] * scale, *ends, ranked, tail, scale != 1))
        return answers


class PaperQuantityHead(QuantityHead):
    """DExp: a probability for each exponent, then a mantissa for each. The likeliest wins, and there is no interval."""

    def decode(self, query: Query, probabilities: Probabilities, scale: float) -> list[QuantityAnswer]:
        amounts = probabilities[:, EXPONENTS:] * 10.0 ** (np.arange(EXPONENTS) + LOWEST_EXPONENT + 1)
        answers = []
        for own, chances in zip(amounts.tolist(), probabilities[:, :EXPONENTS].tolist(), strict=True):
            ranked = sorted(zip(own, chances, strict=True), key=lambda pair: -pair[1])[:_LIKELIEST]
            best = ranked[0][0]
            answers.append(QuantityAnswer(best, best, best, ranked, None, False))
        return answers


def open_head(bundle: Bundle, task: str) -> Head[Any]:
    quantity = PaperQuantityHead if bundle.manifest.layout == PAPER_LAYOUT else QuantityHead
    heads: dict[str, type[Head[Any]]] = {"type": TypeHead, "unit": UnitHead, "quantity": quantity}
    return heads[task](bundle)
