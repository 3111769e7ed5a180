"""A batch's answers as arrays, which is how predictors compute and send them, and as one record for each target."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kitchenscale.model.queries import Distribution, QuantityAnswer, TypeAnswer, UnitAnswer

Columns = dict[str, NDArray[Any]]  # each is [targets, width], of float64 or uint8


def type_answers(columns: Columns, labels: Sequence[str]) -> list[TypeAnswer]:
    """Like the two below, it raises ValueError or KeyError for columns that no predictor would compute."""
    rows = zip(_probabilities(columns, labels), columns["unfamiliar"][:, 0].astype(bool).tolist(), strict=True)
    return [TypeAnswer(dict(zip(labels, chances, strict=False)), unfamiliar) for chances, unfamiliar in rows]


def unit_answers(columns: Columns, labels: Sequence[str]) -> list[UnitAnswer]:
    return [
        UnitAnswer({unit: chance for unit, chance in zip(labels, chances, strict=False) if chance})
        for chances in _probabilities(columns, labels)
    ]


def quantity_answers(columns: Columns, labels: Sequence[str] = ()) -> list[QuantityAnswer]:
    lows, medians, highs = columns["quantiles"].T
    if not ((lows > 0) & (lows <= medians) & (medians <= highs) & (highs < math.inf)).all():
        raise ValueError("the quantiles are not ordered numbers")
    likeliest = zip(columns["likeliest_amounts"].tolist(), columns["likeliest_probabilities"].tolist(), strict=True)
    tails = [None if math.isnan(tail) else tail for tail in columns["tail_probability"][:, 0].tolist()]
    distributions: list[Distribution | None] = [None] * len(tails)
    if "surprises" in columns:
        packed = zip(columns["first_amount"][:, 0].tolist(), columns["surprises"], strict=True)
        distributions = [Distribution(first, surprises.tobytes()) if first > 0 else None for first, surprises in packed]
    fields = zip(
        medians.tolist(),
        lows.tolist(),
        highs.tolist(),
        [list(zip(amounts, chances, strict=True)) for amounts, chances in likeliest],
        tails,
        columns["extrapolated"][:, 0].astype(bool).tolist(),
        columns["size_conflict"][:, 0].astype(bool).tolist(),
        distributions,
        strict=True,
    )
    return list(map(QuantityAnswer._make, fields))


def _probabilities(columns: Columns, labels: Sequence[str]) -> list[list[float]]:
    chances = columns["probabilities"]
    if chances.shape[1] != len(labels) or not (np.abs(chances.sum(1) - 1) <= 0.01).all():
        raise ValueError("the probabilities are not one for each label, or do not add up")
    rows: list[list[float]] = chances.tolist()
    return rows


ANSWERS_OF: dict[str, Callable[[Columns, Sequence[str]], Sequence[Any]]] = {
    "type": type_answers,
    "unit": unit_answers,
    "quantity": quantity_answers,
}
