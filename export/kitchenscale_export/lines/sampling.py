"""Draws each training step's questions: which amounts are known, and how the recipes are disturbed."""

from dataclasses import dataclass, replace

import numpy as np
from torch.utils.data import Dataset

from kitchenscale.model.layouts.lines import FIRST_UNIT_STATE, NO_SIZE, PIECES
from kitchenscale_export.lines.arrays import Arrays, Flags, Integers
from kitchenscale_export.lines.batches import NO_LINE, Questions, blank_questions, collate
from kitchenscale_export.training.batches import Batch
from kitchenscale_export.training.distributed import ProcessGroup
from kitchenscale_export.training.loop import TrainingConfig

_FACTORS = np.log10([0.25, 0.5, 0.5, 2, 2, 2, 3, 3, 3, 4, 4, 6, 10, 10, 20], dtype=np.float32)
_CANTEEN = np.float32(1.2)  # log10 of a further factor
_SHORT_LIST = 8  # lines


@dataclass(frozen=True)
class Shares:
    """How often each thing is done to a recipe."""

    feature_dropout: float
    rescaled: float
    rescaled_without_size: float = 0.35  # when only amounts tell the size
    some_known: float = 0.35
    one_known: float = 0.15
    one_known_if_short: float = 0.15
    canteen: float = 0.0  # of those whose amounts alone tell the size
    no_size: float = 0.06
    no_size_if_known: float = 0.25
    no_size_if_one_known: float = 0.7
    mismatched: float = 0.07
    slip: float = 0.05
    no_method: float = 0.5
    no_title: float = 0.04
    no_tags: float = 0.25
    no_language: float = 0.3
    thinned: float = 0.08
    bare_names: float = 0.1
    unplaced: float = 0.1

    def for_ratios(self) -> "Shares":
        """For a run's second half. Once the usual amounts are known, what is left to learn is how they go together."""
        return replace(self, one_known=0.18, one_known_if_short=0.42, some_known=0.3, canteen=0.3, thinned=0.12)


class LineBatches(Dataset[Batch]):
    """A batch depends only on the seed and its step, whichever worker builds it and wherever a run resumes."""

    def __init__(self, arrays: Arrays, shares: Shares, config: TrainingConfig, processes: ProcessGroup) -> None:
        self._arrays, self._shares, self._processes = arrays, shares, processes
        self._epochs, self._size, self._seed = config.epochs, config.batch_size, abs(config.seed)
        self.steps_an_epoch = -(-len(arrays.recipes) // self._size)
        self._plans: dict[int, _Plan] = {}

    def __len__(self) -> int:
        return self._epochs * self.steps_an_epoch

    def __getitem__(self, step: int) -> Batch:
        epoch, within = divmod(step, self.steps_an_epoch)
        if epoch not in self._plans:
            self._plans = {epoch: self._plan(epoch)}
        plan = self._plans[epoch]
        recipes = np.array(self._processes.share(plan.batches[within].tolist()))
        places = np.arange(plan.lengths[recipes].max())
        at = np.minimum(plan.starts[recipes, None] + places, len(plan.lines) - 1)
        lines = np.where(places < plan.lengths[recipes, None], plan.lines[at], NO_LINE)
        questions = blank_questions(self._arrays, recipes, lines)
        chance = np.random.default_rng([self._seed, 1, step, self._processes.rank])
        _disturb(questions, self._shares_in(epoch), chance)
        return collate(self._arrays, questions, chance, self._shares.feature_dropout)

    def _shares_in(self, epoch: int) -> Shares:
        return self._shares.for_ratios() if 2 * epoch + 1 >= self._epochs else self._shares

    def _plan(self, epoch: int) -> "_Plan":
        """Some recipes lose lines, as a list typed from memory does. Then those of one length are batched together."""
        recipes, lines = self._arrays.recipes, self._arrays.lines
        chance, thinned = np.random.default_rng([self._seed, 0, epoch]), self._shares_in(epoch).thinned
        owner = np.repeat(np.arange(len(recipes)), recipes["lines"])
        keeping = np.where(chance.random(len(recipes)) < thinned, chance.uniform(0.4, 1, len(recipes)), 1)
        kept = chance.random(len(lines)) < keeping[owner]
        kept |= (np.bincount(owner, kept & (lines["state"] >= FIRST_UNIT_STATE)) == 0)[owner]
        lengths = np.bincount(owner[kept], minlength=len(recipes))
        order = np.argsort(lengths + chance.random(len(recipes)))
        batches = [order[at : at + self._size] for at in chance.permutation(self.steps_an_epoch) * self._size]
        return _Plan(batches, kept.nonzero()[0], lengths.cumsum() - lengths, lengths)


@dataclass(frozen=True)
class _Plan:
    """One epoch's batches, and the lines that each recipe keeps in it."""

    batches: list[Integers]
    lines: Integers
    starts: Integers
    lengths: Integers


def _disturb(questions: Questions, shares: Shares, chance: np.random.Generator) -> None:
    rows, shape, labelled = len(questions.recipes), questions.lines.shape, questions.labelled

    def sometimes(share: float | np.ndarray) -> Flags:
        return chance.random(rows) < share

    def one_of(lines: Flags, weights: np.ndarray | float = 1.0) -> Flags:
        scores = lines * weights * chance.random(shape)
        chosen: Flags = lines & (np.arange(shape[1]) == scores.argmax(1)[:, None])
        return chosen

    kind = chance.random(rows)
    one = kind < (shares.one_known_if_short if shape[1] <= _SHORT_LIST else shares.one_known)
    some = kind > 1 - shares.some_known
    main = one_of(labelled, 10 ** (questions.lines["amount"] * chance.choice((0.2, 1), (rows, 1))))
    several = labelled & (chance.random(shape) < 0.95 * chance.random((rows, 1)) ** 0.7) & ~one_of(labelled)
    questions.known = (main & one[:, None]) | (several & some[:, None])
    questions.asked = labelled & ~questions.known
    told = questions.known.any(1)

    hiding = np.select([one, told], [shares.no_size_if_one_known, shares.no_size_if_known], shares.no_size)
    in_pieces = questions.recipes["size_state"] == PIECES
    questions.hide_size(sometimes(np.where(in_pieces, np.maximum(hiding, 0.35), hiding)))
    sized = questions.recipes["size_state"] != NO_SIZE
    rescaled = sometimes(np.select([sized, told], [shares.rescaled, shares.rescaled_without_size], 0))
    questions.factor = chance.choice(_FACTORS, rows) * rescaled
    if shares.canteen:
        questions.factor += _CANTEEN * (told & ~sized & sometimes(shares.canteen))

    # Written amounts must win over servings that disagree with them.
    substantial = (questions.known & (questions.lines["amount"] > 1.7)).any(1)
    mismatched = sized & substantial & sometimes(shares.mismatched)
    questions.mismatch = (chance.uniform(0.45, 1.3, rows) * chance.choice((-1, 1), rows) * mismatched).astype("f4")
    questions.factor -= np.minimum(questions.mismatch, 0) * sometimes(0.8)

    # One wrong amount must not mislead the checks of the others.
    wrong = one_of(questions.known) & (sometimes(shares.slip) & (questions.known.sum(1) > 2))[:, None]
    questions.slip = (chance.uniform(0.45, 1.3, shape) * chance.choice((-1, 1), shape) * wrong).astype("f4")

    questions.unplaced = one_of(questions.asked) & sometimes(shares.unplaced)[:, None]
    questions.bare = np.repeat(sometimes(shares.bare_names)[:, None], shape[1], 1)
    questions.hide_method(sometimes(shares.no_method))
    questions.hide_title(sometimes(shares.no_title))
    questions.recipes["tags"][sometimes(shares.no_tags)] = 0
    questions.recipes["language"][sometimes(shares.no_language)] = 0
