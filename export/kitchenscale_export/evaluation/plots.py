"""Draws a row of pictures for each model."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from kitchenscale_client import Estimate
from kitchenscale_export.evaluation.guesses import Written
from kitchenscale_export.evaluation.measures import covers

Answers = Mapping[Written, Estimate]
_PARTS = 10


def draw_all(models: Mapping[str, Answers], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with rc_context({"text.parse_math": False}):  # a model's name is a path, which may hold a $
        for file, draw, size in (
            ("confusion.png", _confusion, (7.5, 6.5)),
            ("calibration.png", _calibration, (9, 3.8)),
        ):
            figure = Figure((size[0], size[1] * len(models)), layout="constrained")
            for part, (name, answers) in zip(
                figure.subfigures(len(models), squeeze=False).flat, models.items(), strict=True
            ):
                part.suptitle(name)
                draw(part, answers)
            figure.savefig(folder / file, dpi=90)


def confusion(answers: Answers) -> tuple[list[str], list[list[int]]]:
    """The units, commonest first, and for each written one how often each was estimated."""
    pairs = Counter((line.unit, estimate.unit) for line, estimate in answers.items())
    written = Counter(line.unit for line in answers)
    units = sorted({unit for pair in pairs for unit in pair}, key=lambda unit: (-written[unit], unit))
    return units, [[pairs[row, column] for column in units] for row in units]


def _confusion(figure: Any, answers: Answers) -> None:
    units, rows = confusion(answers)
    counts = np.array(rows)
    shares = counts / counts.sum(1, keepdims=True).clip(min=1)
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    axes.set(xlabel="estimated: percent of the row", ylabel="written (lines)")
    axes.set_xticks(range(len(units)), units, rotation=45, ha="right")
    axes.set_yticks(range(len(units)), [f"{unit} ({sum(row):,})" for unit, row in zip(units, rows, strict=True)])
    for (row, column), share in np.ndenumerate(shares):
        if share >= 0.005:
            colour = "white" if share > 0.6 else "black"
            axes.text(column, row, f"{share * 100:.0f}", ha="center", va="center", size=8, color=colour)


def _calibration(figure: Any, answers: Answers) -> None:
    left, right = figure.subplots(1, 2)
    typed = {line: estimate for line, estimate in answers.items() if line.type == estimate.type}
    for field, among in (("type", answers), ("unit", typed)):
        stated = ((getattr(line, field), getattr(each, f"{field}_probabilities")) for line, each in among.items())
        tops = [(max(chances.values()), max(chances, key=chances.get) == truth) for truth, chances in stated]
        left.plot(*_in_parts(tops), "o-", label=field)
    left.plot((0.4, 1), (0.4, 1), "k:")
    left.set(title="Probabilities", xlabel="stated for the likeliest", ylabel="share right")
    left.legend()
    if any(each.has_interval for each in answers.values()):
        covered = [(math.log10(each.high / each.low), covers(each, line.amount)) for line, each in answers.items()]
        right.plot(*_in_parts(covered), "o-")
    else:
        right.text(0.5, 0.5, "This model gives none.", ha="center", transform=right.transAxes)
    right.axhline(0.8, color="k", linestyle=":")
    right.set(title="80% intervals", xlabel="width, in decades", ylabel="share covered", ylim=(0, 1))


def _in_parts(points: Sequence[tuple[float, bool]]) -> tuple[list[float], list[float]]:
    """The means of each tenth of the points, from left to right."""
    ordered = sorted(points, key=lambda point: point[0])
    tenths = (ordered[len(ordered) * n // _PARTS : len(ordered) * (n + 1) // _PARTS] for n in range(_PARTS))
    parts = [part for part in tenths if part]
    return [fmean(x for x, _ in part) for part in parts], [fmean(y for _, y in part) for part in parts]
