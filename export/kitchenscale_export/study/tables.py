"""Writes the study's tables beside the paper's, and tests the paper's conclusions on them."""

from collections.abc import Mapping, Sequence
from typing import Any

from kitchenscale_export.evaluation.measures import (
    HIGHER_IS_BETTER,
    TITLES,
    Figure,
    Values,
    errors,
    markdown,
    matches,
    summarise,
)
from kitchenscale_export.paper.instances import PAPER_TYPES, PAPER_UNITS, Instance
from kitchenscale_export.study.rows import (
    BY_NAME,
    CLAIMS,
    CONTEXTS,
    ENCODERS,
    FULL,
    HEADS,
    QUANTITY_MEASURES,
    ROWS,
    TABLES,
    TableRow,
)

Done = Mapping[str, Mapping[str, Any]]  # what each finished model stored, by its name
_HEADINGS = {"2": "type", "3": "unit", "4a": "quantity, by model", "4b": "quantity, by input"}


def write_tables(about: Mapping[str, Any], valid: Sequence[Instance], done: Done) -> str:
    scored = {row.name: _values(row, valid, done) for row in ROWS if all(setup.name in done for setup in row.needs)}
    minutes = sum(stored["seconds"] for stored in done.values()) / 60
    hardware = ", ".join(sorted({stored["hardware"] for stored in done.values()}))
    parts = [
        f"Encoder: `{about['encoder']}`, layers: {about['layers']}. Word vectors: {about['word_vectors']}. "
        f"Instances: {about['instances']:,} for training, {len(valid):,} for validation. Epochs: {about['epochs']}. "
        f"Training took {minutes:.0f} minutes on: {hardware}."
    ]
    for table, task in TABLES.items():
        measures = QUANTITY_MEASURES if task == "quantity" else (task,)
        header = ["Configuration", "Model", "Input", *(f"{TITLES[m]}: ours / the paper's" for m in measures)]
        rows = [_cells(row, measures, scored.get(row.name)) for row in ROWS if row.table == table]
        parts += f"### Table {table}: {_HEADINGS[table]}", markdown(header, rows)
    claims = [
        [claim, *_tested(better, worse, scored)]
        for claim, pairs in CLAIMS.items()
        for better, worse in pairs
        if better in scored and worse in scored
    ]
    parts += "### The paper's conclusions", markdown(["Conclusion", "Measure", "Gain (95% interval)", "Here"], claims)
    return "\n\n".join(parts) + "\n"


def verdict(gain: Figure) -> str:
    if gain.low > 0:
        return "holds"
    return "fails" if gain.high < 0 else "cannot be told"


def _values(row: TableRow, valid: Sequence[Instance], done: Done) -> dict[str, Values]:
    by_type, task = done[row.setup.name]["by_type"], row.setup.task
    guesses = by_type["true"]
    if row.predicted_type:
        types = done[FULL["type"].name]["by_type"]["true"]
        guesses = [by_type[PAPER_TYPES[kind]][number] for number, kind in enumerate(types)]
    if task == "quantity":
        return errors([instance.amount for instance in valid], guesses)
    labels = PAPER_TYPES if task == "type" else PAPER_UNITS
    return {task: matches([getattr(instance, task) for instance in valid], [labels[guess] for guess in guesses])}


def _cells(row: TableRow, measures: Sequence[str], values: dict[str, Values] | None) -> list[str]:
    setup = row.setup
    model = ENCODERS[setup.encoder] + (f", {HEADS[setup.head]}" if setup.head else "")
    ours = [_number(values[measure].mean()) if values else "not run" for measure in measures]
    figures = [f"{own} / {_number(theirs)}" for own, theirs in zip(ours, row.published, strict=True)]
    return [f"`{row.name}`", model, CONTEXTS[setup.context] + ", predicted type" * row.predicted_type, *figures]


def _tested(better: str, worse: str, scored: Mapping[str, dict[str, Values]]) -> list[str]:
    task = BY_NAME[better].setup.task
    measure = "lmae" if task == "quantity" else task
    difference = scored[better][measure] - scored[worse][measure]
    gain = summarise({measure: difference if measure in HIGHER_IS_BETTER else -difference})[measure]
    return [TITLES[measure], gain.text(signed=True), verdict(gain)]


def _number(value: float) -> str:
    return f"{value:.3f}" if value < 10 else f"{value:,.1f}"
