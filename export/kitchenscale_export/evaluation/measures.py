"""The paper's measures, with confidence intervals."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kitchenscale_client import Estimate

Values = NDArray[np.float64]  # one for each line
HIGHER_IS_BETTER = ("type", "unit", "eacc")
TITLES = {"type": "Type accuracy", "unit": "Unit accuracy", "eacc": "E-Acc", "lmae": "LMAE", "mape": "MAPE",
          "mae": "MAE", "mse": "MSE"}  # fmt: skip
_RESAMPLES = 1000


class Figure(NamedTuple):
    """A mean and its 95% confidence interval."""

    value: float
    low: float
    high: float

    def text(self, signed: bool = False) -> str:
        size = max(map(abs, self))
        decimals = next((places for below, places in ((10, 3), (1000, 1)) if size < below), 0)
        shape = f"{'+' if signed else ''},.{decimals}f"
        return f"{self.value:{shape}} ({self.low:{shape}} to {self.high:{shape}})"


def matches(written: Sequence[object], guessed: Sequence[object]) -> Values:
    return np.array([one == other for one, other in zip(written, guessed, strict=True)], np.float64)


def covers(estimate: Estimate, written: float) -> bool:
    """Whether the interval holds the amount, allowing for the rounding of its ends."""
    return estimate.low * 0.999 <= written <= estimate.high * 1.001


def errors(written: ArrayLike, guessed: ArrayLike) -> dict[str, Values]:
    """Logarithms are to base 10, and MAPE is a plain ratio."""
    truth, guess = np.asarray(written, np.float64), np.asarray(guessed, np.float64)
    logs = np.log10(truth), np.log10(guess)
    return {
        "eacc": (np.floor(logs[0] + 1e-9) == np.floor(logs[1] + 1e-9)).astype(np.float64),
        "lmae": np.abs(logs[0] - logs[1]),
        "mape": np.abs(guess / truth - 1),
        "mae": np.abs(guess - truth),
        "mse": np.square(guess - truth),
    }


def summarise(values: Mapping[str, Values], recipes: Sequence[int] | None = None) -> dict[str, Figure]:
    """A bootstrap over whole recipes, since the lines of one err together. Without `recipes`, each line is one."""
    table = np.stack(list(values.values()), 1)
    _, groups = np.unique(range(len(table)) if recipes is None else recipes, return_inverse=True)
    sizes = np.bincount(groups)
    sums = np.zeros((len(sizes), len(values)))
    np.add.at(sums, groups, table)
    chance = np.random.default_rng(0)
    draws = (chance.integers(len(sizes), size=len(sizes)) for _ in range(_RESAMPLES))
    lows, highs = np.quantile([sums[drawn].sum(0) / sizes[drawn].sum() for drawn in draws], (0.025, 0.975), axis=0)
    rows = zip(values, table.mean(0).tolist(), lows.tolist(), highs.tolist(), strict=True)
    return {name: Figure(mean, low, high) for name, mean, low, high in rows}


def markdown(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)
