"""The modules' inputs in the two layouts whose positions are word pieces."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kitchenscale.model.layouts.layout import Tensors
from kitchenscale.model.tokenizer import CLS

INPUT_AXES = {
    **dict.fromkeys(("input_ids", "attention_mask", "state_ids", "amount_ids", "slot_ids"), ("rows", "tokens")),
    "servings_ids": ("rows",),
    **dict.fromkeys(("slots", "type_ids"), ("rows", "targets")),
}


class TokenRow(NamedTuple):
    """One pass of the encoder: a recipe, a window of a long one, or in the paper's layout one ingredient."""

    tokens: list[int]
    states: list[int]
    amounts: list[int]
    slots: list[int]  # for each token, 1 + its target's place in `targets`, or 0
    servings: int
    targets: list[int]  # indexes into the query's targets
    types: list[int]

    @property
    def length(self) -> int:
        return len(self.tokens)


def pad(rows: Sequence[TokenRow], length_step: int = 1, slot_step: int = 1) -> Tensors:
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


def sample_row(length: int) -> TokenRow:
    """A row that any bundle can run, with a target for every eighth token."""
    targets = list(range(length // 8))
    slots = [n // 8 + 1 for n in range(length)]
    return TokenRow([CLS] * length, [0] * length, [0] * length, slots, 0, targets, [0] * len(targets))
