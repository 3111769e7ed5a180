"""The line layout: one position for each ingredient line, after two for the whole recipe.

    [title, language] [tags, method, yield] [line₁] [line₂] …

A position enters the module as a vector, pooled here from its features, with a state and a log10 amount. The second
position's amount is the servings or the yield.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kitchenscale.measures.units import BASE_UNIT, TYPES, UNITS
from kitchenscale.model.bundle import CAPABILITIES, DIRECTIONS, LANGUAGES, NEIGHBOURS, YIELDS, Bundle
from kitchenscale.model.distributions import decode_shifted_bins
from kitchenscale.model.feature_table import VECTOR_WIDTH, FeatureTable, open_table
from kitchenscale.model.layouts.layout import Layout, Rows, Tensors
from kitchenscale.model.queries import FIRST_UNIT, Floats, Ints, Queries, Recipes, Targets, ints, starts

HEADER = 2  # positions before the first line
PADDING, TITLE, NO_SIZE, SERVINGS, PIECES, MISSING, HEADING, UNPLACED, FIRST_UNIT_STATE = range(9)
WINDOW = 96  # positions; a longer recipe is read in parts
_NOTHING, _ZERO, _PAST_THE_END = np.zeros((1, VECTOR_WIDTH), np.float32), ints([0]), ints([-1])


class _Positions(NamedTuple):
    """The positions of all the rows, end to end, and likewise their targets. Each array ends with one for padding."""

    spans: Ints  # for each row: where its positions start and end, and where its targets do
    vectors: NDArray[np.float32]
    sources: Ints  # each position's index in `vectors`
    states: Ints
    amounts: NDArray[np.float32]
    slots: Ints  # each target's position in its row
    types: Ints

    def pad(self, rows: Ints, length: int, targets: int) -> Tensors:
        first, end, first_target, target_end = self.spans[:, rows, None]
        places, asked = first + np.arange(length), first_target + np.arange(targets)
        places[places >= end] = asked[asked >= target_end] = -1
        states = self.states[places]
        return {
            "vectors": self.vectors.take(self.sources[places], 0),
            "attention_mask": np.sign(states),
            "state_ids": states,
            "amounts": self.amounts[places],
            "slots": self.slots[asked],
            "type_ids": self.types[asked],
        }


def _spans(lengths: Ints, target_counts: Ints) -> Ints:
    ends, target_ends = lengths.cumsum(), target_counts.cumsum()
    return np.array((ends - lengths, ends, target_ends - target_counts, target_ends))


def _windows(lines: Ints, targets: Targets) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """Cut queries of so many `lines` into windows of about equal length, and keep those that hold a target.

    It gives each window's query, first line, lines and number of targets, and then each target's place in its window.
    """
    windows = (lines + (WINDOW - HEADER - 1)) // (WINDOW - HEADER)
    span = ((lines + windows - 1) // windows).repeat(targets.counts)  # this and the next two are by target
    slots = targets.lines % span
    window_of = starts(windows).repeat(targets.counts) + targets.lines // span
    counts = (every := np.bincount(window_of))[every.nonzero()]
    firsts = starts(counts)
    query, start = np.arange(len(lines)).repeat(targets.counts)[firsts], (targets.lines - slots)[firsts]
    return query, start, np.minimum(span[firsts], lines[query] - start), counts, slots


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
        self._table = table
        self._states = ints([MISSING, HEADING, UNPLACED, *unit_states(units).values()])  # by a query's own
        self._types = ints([types.index(kind) if kind in types else 0 for kind in TYPES] + [0])
        self._fewest, self._most = servings_range

    def rows(self, queries: Queries) -> Rows:
        """A row for each window that holds a target."""
        recipes, targets = queries
        recipe, target_counts, scales = targets.recipes, targets.counts, self._scales(queries)  # these five are by row
        lines, firsts = recipes.line_counts[recipe], starts(recipes.line_counts)[recipe]
        slots = targets.lines
        if max(lines.tolist()) > WINDOW - HEADER:
            query, window, lines, target_counts, slots = _windows(lines, targets)
            recipe, firsts, scales = recipe[query], firsts[query] + window, scales[query]
        lengths = HEADER + lines
        spans = _spans(lengths, target_counts)

        # A position's source is a line; or after all lines, a recipe's title; or after those, its size; or padding.
        line_count, recipe_count, heads = len(recipes.line_names), len(recipes.titles), spans[0]
        offsets = firsts - heads - HEADER
        sources = np.concatenate((np.arange(spans[1, -1]) + offsets.repeat(lengths), _PAST_THE_END))
        sources[heads], sources[heads + 1] = line_count + recipe, line_count + recipe_count + recipe
        size_states = np.where(recipes.servings, SERVINGS, np.where(recipes.pieces, PIECES, NO_SIZE))
        size = np.where(recipes.servings, recipes.servings, recipes.pieces)
        states = np.concatenate((self._states[recipes.line_states], 0 * size_states + TITLE, size_states, _ZERO))
        states, amounts = states[sources], np.concatenate((recipes.line_amounts, 0 * size, size, _ZERO))[sources]

        slots = slots + HEADER
        hidden = heads.repeat(target_counts) + slots
        states[hidden], amounts[hidden] = np.where(amounts[hidden], MISSING, states[hidden]), 0
        amounts[heads + 1] /= scales
        positions = _Positions(
            spans=spans,
            vectors=self._vectors(recipes),
            sources=sources,
            states=states,
            amounts=np.log10(np.where(amounts, amounts, 1)).astype(np.float32),
            slots=np.concatenate((slots, _ZERO)),
            types=np.concatenate((self._types[targets.types], _ZERO)),
        )
        return Rows(lengths, target_counts, scales.repeat(target_counts), positions.pad)

    def _scales(self, queries: Queries) -> Floats:
        """Servings outside the trained range are brought into it, unless written amounts are there to set the size."""
        recipes, targets = queries
        servings = recipes.servings[targets.recipes]
        scales = np.ones(len(servings))
        if any(each and not self._fewest <= each <= self._most for each in set(servings.tolist())):
            scales = np.where(servings, servings / servings.clip(self._fewest, self._most), 1)
            known = recipes.line_states >= FIRST_UNIT
            written = np.add.reduceat(known, starts(recipes.line_counts), dtype=int)[targets.recipes]
            scales[written > np.add.reduceat(known[queries.target_lines()], starts(targets.counts), dtype=int)] = 1
        return scales

    def _vectors(self, recipes: Recipes) -> NDArray[np.float32]:
        """The vector of each source."""
        pooled = self._table.vectors(recipes.name_words, recipes.title_words, recipes.bags)
        names, count = len(recipes.name_words), len(recipes.titles)
        titles, bags = pooled[names : names + count], pooled[names + count :]
        language, tags, method, counted = bags.take(recipes.recipe_bags.reshape(-1, 4).T, 0)
        in_title, cues = bags.take(recipes.line_bags.reshape(-1, 2).T, 0)
        lines = pooled.take(recipes.line_names, 0) + in_title + cues
        return np.concatenate((lines, titles + language, tags + method + counted, _NOTHING))


def _sample_rows(lengths: Sequence[int]) -> Rows:
    states = ints([state for length in lengths for state in (TITLE, NO_SIZE, *[MISSING] * (length - HEADER))] + [0])
    slots, sizes = ints([slot for length in lengths for slot in range(HEADER, length)] + [0]), ints(lengths)
    amounts = np.zeros(len(states), np.float32)
    positions = _Positions(_spans(sizes, sizes - HEADER), _NOTHING, 0 * states, states, amounts, slots, 0 * slots)
    return Rows(sizes, sizes - HEADER, np.ones(len(slots) - 1), positions.pad)


def _open_composer(bundle: Bundle) -> LineComposer:
    manifest = bundle.manifest
    return LineComposer(open_table(bundle), manifest.types, manifest.units, manifest.servings_range)


LINES = Layout(
    name="lines",
    capabilities=(*CAPABILITIES, DIRECTIONS, YIELDS, LANGUAGES, NEIGHBOURS),
    open_composer=_open_composer,
    longest_row=WINDOW,
    input_axes={
        **dict.fromkeys(("vectors", "attention_mask", "state_ids", "amounts"), ("rows", "positions")),
        **dict.fromkeys(("slots", "type_ids"), ("rows", "targets")),
    },
    sample_rows=_sample_rows,
    decode_quantities=decode_shifted_bins,
    fp32_modules=True,
)
