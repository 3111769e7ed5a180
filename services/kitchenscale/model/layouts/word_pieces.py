"""Turns a query into the model's input. Training and serving share this composer.

    [CLS] title [SEP] tags [SEP] name₁ [SEP2] name₂ [SEP2] …

Each name's tokens also carry the line's state (its unit if its amount is known), its amount and its output slot.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kitchenscale.measures.units import BASE_UNIT, UNITS
from kitchenscale.model.bins import to_bin
from kitchenscale.model.queries import LONGEST_TEXT, Query, QueryLine

LAYOUT = "recipe"
PAD, UNKNOWN, CLS, SEP, SEP2 = range(5)
SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[SEP2]")
_NO_LINE, _MISSING, _HEADING, _UNPLACED, FIRST_UNIT_STATE = range(5)

WINDOW = 256
_TITLE_TOKENS, _TAG_TOKENS, _NAME_TOKENS = 24, 32, 24

Tensors = dict[str, NDArray[np.int64]]


class Row(NamedTuple):
    """One pass of the encoder: a whole recipe, or one window of a long one."""

    tokens: list[int]
    states: list[int]
    amounts: list[int]
    slots: list[int]  # for each token, 1 + its target's place in `targets`, or 0
    servings: int
    targets: list[int]  # indexes into the query's targets
    types: list[int]


class Words:
    """Turns text into word pieces, whatever its case."""

    def __init__(self, tokenizer: Tokenizer, cache_size: int | None = 20_000) -> None:
        self._tokenizer = tokenizer
        self._whole = {piece: n for piece, n in tokenizer.get_vocab().items() if piece.isascii() and piece.isalnum()}
        self._texts, self._words = lru_cache(cache_size)(self._split), lru_cache(cache_size)(self._tokenize)

    def __call__(self, text: str) -> tuple[int, ...]:
        return self._texts(text[:LONGEST_TEXT])

    def _split(self, text: str) -> tuple[int, ...]:
        """No piece spans a space, and a new text is mostly of known words."""
        return tuple(chain.from_iterable(map(self._words, text.upper().casefold().split(" "))))

    def _tokenize(self, word: str) -> tuple[int, ...]:
        if word in self._whole:
            return (self._whole[word],)
        # The tokenizer has no added tokens, so a literal "[SEP]" is plain text.
        return tuple(self._tokenizer.encode(word, add_special_tokens=False).ids)


class Composer:
    window = WINDOW

    def __init__(
        self, words: Words, types: Sequence[str], units: Sequence[str], servings_range: Sequence[float]
    ) -> None:
        self._words = words
        self._types = {name: n for n, name in enumerate(types)}
        self._states = {name: FIRST_UNIT_STATE + n for n, name in enumerate(units)}
        self._fewest, self._most = servings_range

    def scale(self, query: Query) -> float:
        """By how much the recipe is shrunk to bring its servings into the trained range."""
        return query.servings / min(max(query.servings, self._fewest), self._most) if query.servings else 1.0

    def compose(self, query: Query) -> list[Row]:
        """A row for each window that holds a target."""
        tags = list(chain.from_iterable((*self._words(tag), SEP2) for tag in query.tags[:_TAG_TOKENS]))[:-1]
        header = [CLS, *self._words(query.title)[:_TITLE_TOKENS], SEP, *tags[:_TAG_TOKENS], SEP]
        names = [self._words(line.name)[:_NAME_TOKENS] or (UNKNOWN,) for line in query.lines]
        wanted = {target.line: n for n, target in enumerate(query.targets)}
        scale = self.scale(query)
        servings = 1 + to_bin(query.servings / scale) if query.servings else 0
        rows = []
        for window in _windows([len(name) + 1 for name in names], WINDOW - len(header)):
            blank = [0] * len(header)
            row = Row(header.copy(), blank.copy(), blank.copy(), blank, servings, [], [])
            for index in window:
                line, name, slot = query.lines[index], names[index], 0
                if (target := wanted.get(index)) is not None:
                    kind = query.targets[target].type
                    row.targets.append(target)
                    row.types.append(self._types[kind] if kind else 0)
                    slot = len(row.targets)
                row.tokens.extend((*name, SEP2))
                row.states.extend([self._state(line)] * len(name) + [_NO_LINE])
                row.amounts.extend([1 + to_bin(line.amount / scale) if line.amount else 0] * len(name) + [0])
                row.slots.extend([slot] * len(name) + [0])
            if row.targets:
                rows.append(row)
        return rows

    def _state(self, line: QueryLine) -> int:
        if line.unit:
            return self._states.get(line.unit) or self._states[BASE_UNIT[UNITS[line.unit].type]]
        return _HEADING if line.heading else _UNPLACED if line.unplaced else _MISSING


def _windows(lengths: list[int], room: int) -> list[range]:
    """Runs of lines that fit, of about equal length so that the last is not left without context."""
    total = sum(lengths)
    share = total / -(-total // room) if total else 0
    windows, start, used = [], 0, 0
    for index, length in enumerate(lengths):
        if used + length > room or used >= share:
            windows.append(range(start, index))
            start, used = index, 0
        used += length
    return [*windows, range(start, len(lengths))]


def pad(rows: Sequence[Row], length_step: int = 1, slot_step: int = 1) -> Tensors:
    """The modules' inputs, with the length and the number of slots each rounded up to a multiple of its step."""
    length = -(-max(len(row.tokens) for row in rows) // length_step) * length_step
    slots = -(-max(len(row.targets) for row in rows) // slot_step) * slot_step
    by_token = np.zeros((5, len(rows), length), np.int64)
    types = np.zeros((len(rows), slots), np.int64)
    for n, row in enumerate(rows):
        by_token[:4, n, : len(row.tokens)] = row.tokens, row.states, row.amounts, row.slots
        by_token[4, n, : len(row.tokens)] = 1
        types[n, : len(row.types)] = row.types
    return {
        "input_ids": by_token[0],
        "attention_mask": by_token[4],
        "state_ids": by_token[1],
        "amount_ids": by_token[2],
        "slot_ids": by_token[3],
        "servings_ids": np.array([[row.servings] for row in rows], np.int64),
        "slots": np.tile(np.arange(1, slots + 1, dtype=np.int64), (len(rows), 1)),
        "type_ids": types,
    }
