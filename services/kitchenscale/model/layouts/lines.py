"""The line layout: one position for each ingredient line, after two for the whole recipe.

    [title, language] [tags, method, yield] [line₁] [line₂] …

A position enters the module as a vector, pooled here from its features, with a state and a log10 amount. The second
position's amount is the servings or the yield.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kitchenscale.measures.units import BASE_UNIT, UNITS
from kitchenscale.model.bundle import CAPABILITIES, DIRECTIONS, LANGUAGES, YIELDS, Bundle
from kitchenscale.model.distributions import decode_shifted_bins
from kitchenscale.model.feature_table import VECTOR_WIDTH, FeatureTable, open_table
from kitchenscale.model.features import IN_TITLE, in_title, language_features, tag_features, yield_features
from kitchenscale.model.layouts.layout import Layout, Tensors
from kitchenscale.model.queries import Query

HEADER = 2  # positions before the first line
PADDING, TITLE, NO_SIZE, SERVINGS, PIECES, MISSING, HEADING, UNPLACED, FIRST_UNIT_STATE = range(9)
WINDOW = 96  # positions; a longer recipe is read in parts


class LineRow(NamedTuple):
    """One pass of the encoder: a recipe, or a window of a long one."""

    vectors: NDArray[np.float32]  # [positions, width]
    states: list[int]
    amounts: list[float]
    slots: list[int]  # the positions of its targets
    targets: list[int]  # indexes into the query's targets
    types: list[int]

    @property
    def length(self) -> int:
        return len(self.states)


def unit_states(units: Sequence[str]) -> dict[str, int]:
    """The state of a line written in each unit. One that the model has no label for counts as ml, g or pieces."""
    own = {unit: FIRST_UNIT_STATE + number for number, unit in enumerate(units)}
    return {name: own.get(name) or own[BASE_UNIT[unit.type]] for name, unit in UNITS.items()}


def stated_size(servings: float | None, pieces: float | None) -> tuple[int, float]:
    """The second position's state, and its amount before the logarithm."""
    if servings:
        return SERVINGS, servings
    return (PIECES, pieces) if pieces else (NO_SIZE, 1)


class LineComposer:
    def __init__(
        self, table: FeatureTable, types: Sequence[str], units: Sequence[str], servings_range: Sequence[float]
    ) -> None:
        self._table, self._states = table, unit_states(units)
        self._types: dict[str | None, int] = {None: 0} | {name: number for number, name in enumerate(types)}
        self._fewest, self._most = servings_range
        self._in_title = table.pool([IN_TITLE])

    def scale(self, query: Query) -> float:
        """Servings outside the trained range are brought into it, unless written amounts are there to set the size."""
        if not query.servings or self._fewest <= query.servings <= self._most or any(x.unit for x in query.lines):
            return 1.0
        return query.servings / min(max(query.servings, self._fewest), self._most)

    def compose(self, query: Query) -> list[LineRow]:
        """A row for each window that holds a target."""
        size_state, size = stated_size(query.servings, query.pieces)
        header = self._header(query, size_state)
        vectors, states, amounts = self._lines(query)
        windows = -(-len(states) // (WINDOW - HEADER))
        span = -(-len(states) // windows)
        rows = []
        for start in range(0, len(states), span):
            end = start + span
            own = [number for number, target in enumerate(query.targets) if start <= target.line < end]
            if own:
                row = LineRow(
                    vectors=np.array(header + vectors[start:end]),
                    states=[TITLE, size_state, *states[start:end]],
                    amounts=[0.0, math.log10(size / self.scale(query)), *amounts[start:end]],
                    slots=[HEADER + query.targets[number].line - start for number in own],
                    targets=own,
                    types=[self._types[query.targets[number].type] for number in own],
                )
                rows.append(row)
        return rows

    def _header(self, query: Query, size_state: int) -> list[NDArray[np.float32]]:
        bag = self._table.bag
        dish = self._table.title(query.title) + bag(tuple(language_features(query.language)))
        rest = bag(tuple(tag_features(query.tags))) + bag(query.cues)
        if size_state == PIECES:
            rest += bag(tuple(yield_features(query.yield_name)))
        return [dish, rest]

    def _lines(self, query: Query) -> tuple[list[NDArray[np.float32]], list[int], list[float]]:
        """Each line's vector, state and amount."""
        vectors, states, amounts = [], [], []
        for line, named in zip(query.lines, in_title([x.name for x in query.lines], query.title), strict=True):
            vector = self._table.name(line.name)
            if named:
                vector = vector + self._in_title
            vectors.append(vector + self._table.bag(line.cues) if line.cues else vector)
            amounts.append(math.log10(line.amount) if line.amount else 0.0)
            if line.unit:
                states.append(self._states[line.unit])
            elif line.heading:
                states.append(HEADING)
            else:
                states.append(UNPLACED if line.unplaced else MISSING)
        return vectors, states, amounts


def pad(rows: Sequence[LineRow], length_step: int = 1, slot_step: int = 1) -> Tensors:
    """The modules' inputs, with the length and the number of slots each rounded up to a multiple of its step."""
    length = -(-max(len(row.states) for row in rows) // length_step) * length_step
    slots = -(-max(len(row.slots) for row in rows) // slot_step) * slot_step
    vectors = np.zeros((len(rows), length, VECTOR_WIDTH), np.float32)
    for own, row in zip(vectors, rows, strict=True):
        own[: len(row.states)] = row.vectors
    states = np.array([row.states + [PADDING] * (length - len(row.states)) for row in rows], np.int64)
    return {
        "vectors": vectors,
        "attention_mask": (states != PADDING).astype(np.int64),
        "state_ids": states,
        "amounts": np.array([row.amounts + [0.0] * (length - len(row.states)) for row in rows], np.float32),
        "slots": np.array([row.slots + [0] * (slots - len(row.slots)) for row in rows], np.int64),
        "type_ids": np.array([row.types + [0] * (slots - len(row.slots)) for row in rows], np.int64),
    }


def sample_row(length: int) -> LineRow:
    """A row that any bundle can run, with every line a target."""
    lines = length - HEADER
    vectors, states = np.zeros((length, VECTOR_WIDTH), np.float32), [TITLE, NO_SIZE, *[MISSING] * lines]
    return LineRow(vectors, states, [0.0] * length, list(range(HEADER, length)), list(range(lines)), [0] * lines)


def _open_composer(bundle: Bundle) -> LineComposer:
    manifest = bundle.manifest
    return LineComposer(open_table(bundle), manifest.types, manifest.units, manifest.servings_range)


LINES = Layout(
    name="lines",
    capabilities=(*CAPABILITIES, DIRECTIONS, YIELDS, LANGUAGES),
    open_composer=_open_composer,
    longest_row=WINDOW,
    input_axes={
        **dict.fromkeys(("vectors", "attention_mask", "state_ids", "amounts"), ("rows", "positions")),
        **dict.fromkeys(("slots", "type_ids"), ("rows", "targets")),
    },
    pad=pad,
    sample_row=sample_row,
    decode_quantities=decode_shifted_bins,
    fp32_modules=True,
)
