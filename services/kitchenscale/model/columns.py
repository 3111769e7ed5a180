"""A batch's answers as arrays, which is how predictors compute and send them, and as one record for each target."""

import math
from collections.abc import Callable, Sequence
from itertools import islice, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kitchenscale.model.queries import Distribution, QuantityAnswer, TypeAnswer, UnitAnswer

Columns = dict[str, NDArray[Any]]  # each is [targets, width], of float64 or uint8
LEAST_UNIT_PROBABILITY = 0.001


def type_answers(columns: Columns, labels: Sequence[str]) -> list[TypeAnswer]:
    """Like the two below, it raises ValueError or KeyError for columns that no predictor would compute."""
    unfamiliar = columns["unfamiliar"][:, 0].astype(bool).tolist()
    return list(starmap(TypeAnswer, zip(_ranked(columns, labels, 0), unfamiliar, strict=True)))


def unit_answers(columns: Columns, labels: Sequence[str]) -> list[UnitAnswer]:
    return list(map(UnitAnswer, _ranked(columns, labels, LEAST_UNIT_PROBABILITY)))


def quantity_answers(columns: Columns, labels: Sequence[str] = ()) -> list[QuantityAnswer]:
    lows, medians, highs = columns["quantiles"].T
    if not ((lows > 0) & (lows <= medians) & (medians <= highs) & (highs < math.inf)).all():
        raise ValueError("the quantiles are not ordered numbers")
    amounts, chances = columns["likeliest_amounts"], columns["likeliest_probabilities"]
    if amounts.shape != chances.shape:
        raise ValueError("the likeliest amounts are not one for each probability")
    pairs = zip(amounts.ravel().tolist(), chances.ravel().tolist(), strict=True)
    tails = [None if math.isnan(tail) else tail for tail in columns["tail_probability"][:, 0].tolist()]
    distributions: list[Distribution | None] = [None] * len(tails)
    if "surprises" in columns:
        packed = zip(columns["first_amount"][:, 0].tolist(), columns["surprises"], strict=True)
        distributions = [Distribution(first, surprises.tobytes()) if first > 0 else None for first, surprises in packed]
    fields = zip(
        medians.tolist(),
        lows.tolist(),
        highs.tolist(),
        zip(*[pairs] * amounts.shape[1], strict=True),  # a row at a time
        tails,
        columns["extrapolated"][:, 0].astype(bool).tolist(),
        columns["size_conflict"][:, 0].astype(bool).tolist(),
        distributions,
        strict=True,
    )
    return list(starmap(QuantityAnswer, fields))


def _ranked(columns: Columns, labels: Sequence[str], least: float) -> list[dict[str, float]]:
    """Each row's probabilities by label, from the likeliest down to `least`."""
    chances = columns["probabilities"]
    if chances.shape[1] != len(labels) or not (np.abs(chances.sum(1) - 1) <= 0.01).all():
        raise ValueError("the probabilities are not one for each label, or do not add up")
    order = np.argsort(-chances, kind="stable")
    ranked = np.take_along_axis(chances, order, 1)
    kept = ranked >= least
    pairs = zip(np.array(labels, object)[order[kept]].tolist(), ranked[kept].tolist(), strict=True)
    return [dict(islice(pairs, count)) for count in kept.sum(1).tolist()]


ANSWERS_OF: dict[str, Callable[[Columns, Sequence[str]], Sequence[Any]]] = {
    "type": type_answers,
    "unit": unit_answers,
    "quantity": quantity_answers,
}
