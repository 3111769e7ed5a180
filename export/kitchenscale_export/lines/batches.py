"""Builds the network's inputs for some recipes, given what is hidden from it and how they are disturbed."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from kitchenscale.model.layouts.lines import (
    FIRST_UNIT_STATE,
    HEADER,
    MISSING,
    NO_SIZE,
    PADDING,
    PIECES,
    TITLE,
    UNPLACED,
)
from kitchenscale_export.lines.arrays import Arrays, Flags, Integers
from kitchenscale_export.training.batches import Batch

NO_LINE = -1
_BAGS = 3  # a position


@dataclass
class Questions:
    """What to ask about some recipes. Each field has a row for each of them; factors are log10."""

    recipes: NDArray[np.void]  # copies, whose bags may be emptied
    lines: NDArray[np.void]  # likewise; [recipes, lines]
    known: Flags
    asked: Flags
    factor: NDArray[np.float32]  # of the whole recipe
    mismatch: NDArray[np.float32]  # a further factor of its servings or yield alone
    slip: NDArray[np.float32]  # a further factor of a known amount
    unplaced: Flags
    bare: Flags  # the name is cut at its comma

    @property
    def labelled(self) -> Flags:
        flags: Flags = self.lines["state"] >= FIRST_UNIT_STATE
        return flags

    def hide_size(self, rows: Flags) -> None:
        self.recipes["size_state"][rows] = NO_SIZE

    def hide_method(self, rows: Flags) -> None:
        self.recipes["method"][rows], self.lines["cues"][rows] = 0, 0

    def hide_title(self, rows: Flags) -> None:
        self.recipes["title"][rows], self.lines["in_title"][rows] = 0, 0


def blank_questions(arrays: Arrays, recipes: Integers, lines: Integers | None = None) -> Questions:
    """Every amount is hidden and asked for. `lines` picks each recipe's lines, padded with NO_LINE."""
    chosen = arrays.recipes[recipes]
    if lines is None:
        places = np.arange(chosen["lines"].max())
        lines = np.where(places < chosen["lines"][:, None], chosen["first_line"][:, None] + places, NO_LINE)
    own = arrays.lines[lines]
    own[lines == NO_LINE] = 0
    none, ones = np.zeros(lines.shape, np.bool_), np.zeros(len(recipes), np.float32)
    asked = own["state"] >= FIRST_UNIT_STATE
    return Questions(chosen, own, none, asked, ones, ones.copy(), none.astype(np.float32), none.copy(), none.copy())


def collate(
    arrays: Arrays, questions: Questions, chance: np.random.Generator | None = None, feature_dropout: float = 0.0
) -> Batch:
    """Inputs by position, and labels by asked line."""
    recipes, lines, asked = questions.recipes, questions.lines, questions.asked
    rows, positions = len(lines), HEADER + lines.shape[1]
    states, amounts = np.full((rows, positions), PADDING), np.zeros((rows, positions), np.float32)
    sized, true = recipes["size_state"] != NO_SIZE, lines["amount"] + questions.factor[:, None]
    states[:, 0], states[:, 1] = TITLE, recipes["size_state"]
    states[:, HEADER:] = np.where(questions.labelled & ~questions.known, MISSING, lines["state"])
    states[:, HEADER:][questions.unplaced] = UNPLACED
    amounts[:, 1] = (recipes["size"] + questions.factor + questions.mismatch) * sized
    amounts[:, HEADER:] = (true + questions.slip) * questions.known
    bags = np.zeros((rows, positions, _BAGS), np.int64)
    bags[:, 0, 0], bags[:, 0, 1] = recipes["title"], recipes["language"]
    bags[:, 1, 0], bags[:, 1, 1] = recipes["tags"], recipes["method"]
    bags[:, 1, 2] = recipes["yield"] * (recipes["size_state"] == PIECES)
    bags[:, HEADER:] = np.stack([lines["name"], lines["in_title"], lines["cues"]], -1)
    bare = np.pad(questions.bare, ((0, 0), (HEADER, 0))).ravel()
    row, line = asked.nonzero()
    tensors = _features(arrays, bags.ravel(), bare, chance, feature_dropout) | {
        "state_ids": states,
        "amounts": amounts,
        "foods": np.pad(lines["food"], ((0, 0), (HEADER, 0))).ravel(),
        "asked": row * positions + HEADER + line,
        "unit_states": lines["state"][asked],
        "true_amounts": true[asked],
        "usual_amounts": lines["amount"][asked],
        "usual_sizes": recipes["size"].copy(),
        "has_unit": lines["has_unit"][asked] & (questions.factor == 0)[row],
        "packed": lines["packed"][asked],
        "conflicting": questions.mismatch != 0,
    }
    return {name: torch.from_numpy(array) for name, array in tensors.items()}


def _features(
    arrays: Arrays, bags: Integers, bare: Flags, chance: np.random.Generator | None, dropout: float
) -> dict[str, np.ndarray]:
    """The features in use, and for each position which of them it sums. A bag is divided by the root of its size."""
    starts = arrays.bag_starts[bags]
    sizes = arrays.bag_starts[bags + 1] - starts
    bag = np.repeat(np.arange(len(bags)), sizes)
    features = arrays.features[np.arange(len(bag)) + (starts - sizes.cumsum() + sizes)[bag]]
    if chance:
        kept = (chance.random(len(bag), np.float32) >= dropout) & ~(arrays.asides[features] & bare[bag // _BAGS])
        bag, features = bag[kept], features[kept]
        sizes = np.bincount(bag, minlength=len(bags))
    used = np.zeros(len(arrays.asides), np.bool_)
    used[features] = True
    counts = sizes.reshape(-1, _BAGS).sum(1)
    return {
        "features": used.nonzero()[0],
        "members": (used.cumsum() - 1)[features],
        "weights": (np.maximum(sizes, 1).astype(np.float32) ** -0.5)[bag],
        "offsets": counts.cumsum() - counts,
    }
