"""An index of the corpus's recipes, as food ids, grams and title words, and the search for the most similar ones."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kitchenscale.foods.entries import FoodEntry
from kitchenscale.model.words import bare_words, stem
from kitchenscale.nutrients import NUTRIENTS

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.intp]

DATA = Path(__file__).with_name("data")
INDEX_FILE = DATA / "recipes.npz"
MOST_FOODS, MOST_TITLE_WORDS = 14, 6  # of an indexed recipe
STEPS, LIGHTEST = 40, 0.02  # a weight is stored as a byte: so many steps a decade, from so many grams. 0 is no amount.
CANDIDATES = 160
_GRAMS = np.append(0, LIGHTEST * 10 ** (np.arange(1, 256) / STEPS)).astype(np.float32)
_ONE_FAMILY = ("oil", "stock", "sugar", "pasta")  # categories whose foods stand in for each other
# Foods that play one part in a formula, by their category and whether they are dry.
_ROLES = (
    ("water/wet", "stock/wet", "milk/wet", "drink/wet"),
    ("cheese/dry", "cheese/wet"),
    ("fat/dry", "oil/dry"),
    ("sugar/dry", "syrup/dry"),
    ("flour/dry",),
    ("meat/wet", "meat/dry"),
    ("egg/wet",),
    ("nut/dry",),
    ("sweet/dry",),
    ("alcohol/wet",),
    ("grain/dry",),
)
_SOLIDS = [NUTRIENTS.index(nutrient) for nutrient in ("protein", "fat", "carbohydrate")]
_A_FOOD = 2  # added to each share of a weight, so that one sum gives both their number and their total
_DRY_FROM = 55  # g of solids in 100 g


def family_of(entry: FoodEntry) -> str:
    """Name the foods that a recipe uses in like amounts: bread flour is a flour, but cooked rice is no rice.

    It follows from the food's own row, so a food that is newer than the index still finds its kin there.
    """
    category = entry.category.name
    dry = sum(entry.per_100g[at] for at in _SOLIDS) > _DRY_FROM
    return f"{category}/{'' if category in _ONE_FAMILY else entry.id.rpartition('-')[2]}/{'dry' if dry else 'wet'}"


def _role_of(family: str) -> int:
    """Number a family's place in _ROLES from 1, or give 0."""
    kind = f"{family.partition('/')[0]}/{family.rpartition('/')[2]}"
    return next((number for number, kinds in enumerate(_ROLES, 1) if kind in kinds), 0)


def title_words(title: str) -> list[str]:
    """Give the distinct stems of a title."""
    return list(dict.fromkeys(stem(word) for word in bare_words(title) if len(word) > 2 and word.isalpha()))


class StoredIndex(NamedTuple):
    """The arrays of the index file. Number 0 is padding in each list of names, and food 1 is an unknown one."""

    food_ids: NDArray[np.str_]
    families: NDArray[np.str_]  # of each food
    words: NDArray[np.str_]
    foods: NDArray[np.uint16]  # [recipes, MOST_FOODS]
    weights: NDArray[np.uint8]  # likewise
    weighed: NDArray[np.bool_]  # likewise: the author wrote a weight
    titles: NDArray[np.uint16]  # [recipes, MOST_TITLE_WORDS], in no order


class Similar(NamedTuple):
    """The recipes that are most like one that was asked about. A food's column is that of its line."""

    recipes: Integers
    grams: Floats  # [recipes, lines]: 0 if it lacks the food or its amount
    listed: NDArray[np.bool_]  # likewise: it has the food or one of its family
    exact: Floats  # likewise: the share of those grams that is the very food
    stand_in: Floats  # likewise: the share that is other foods of its role, which the asked recipe lacks
    weighed: Floats  # likewise: the share that was written as a weight
    total: Floats  # grams
    foods: Floats  # how many it has
    title_shared: Floats  # the rarity of the words that both titles have
    title_own: Floats  # and of all its words
    title_asked: float  # and of all the asked title's words
    same_dish: NDArray[np.bool_]  # its title has the asked one's last word, as "jam" of "Raspberry jam"
    rarity: Floats  # of each line's food


class _Postings:
    """For each key of a padded table, the rows that hold it, and the sum of its `values` in each."""

    def __init__(self, table: NDArray[np.uint16], keys: int, values: Floats | None = None) -> None:
        places = np.flatnonzero(table)
        held = table.ravel()[places]
        order, counts = np.argsort(held, kind="stable"), np.bincount(held, minlength=keys)
        places, held = places[order], held[order]
        rows = places // table.shape[1]
        firsts = np.flatnonzero(np.diff(rows, prepend=-1) | np.diff(held, prepend=0))
        self.rows, self._starts = rows[firsts], held[firsts].searchsorted(np.arange(keys + 1)).tolist()
        self.sums = np.empty(0) if values is None else np.add.reduceat(values.ravel()[places], firsts)
        self.rarity: Floats = np.log(len(table) / (1 + counts), dtype=np.float32) * (np.arange(keys) > 0)

    def __getitem__(self, key: int) -> slice:
        return slice(self._starts[key], self._starts[key + 1])


class RecipeIndex:
    """Finds similar recipes. It never changes, so threads may share it."""

    def __init__(self, stored: StoredIndex) -> None:
        self._stored = stored
        families, family_of_food = np.unique(stored.families, return_inverse=True)
        self._food_numbers, self._family_numbers, self._word_numbers = (
            {name: number for number, name in enumerate(names.tolist())}
            for names in (stored.food_ids, families, stored.words)
        )
        self._families = family_of_food.astype(np.uint16)[stored.foods]
        self._roles = np.array([_role_of(family) for family in families.tolist()])
        grams = _GRAMS[stored.weights]
        self._totals, self._counts = grams.sum(1), np.count_nonzero(stored.foods, axis=1).astype(np.float32)
        self._by_family = _Postings(self._families, len(families), grams / self._totals[:, None])
        self._by_family.sums += _A_FOOD
        self._by_word = _Postings(stored.titles, len(stored.words))

    @classmethod
    def load(cls, path: Path = INDEX_FILE) -> "RecipeIndex":
        """Read an index file."""
        with np.load(path) as arrays:
            return cls(StoredIndex(**arrays))

    def search(self, title: str, foods: Sequence[FoodEntry], anchor: int) -> Similar | None:
        """Find the recipes most like one with these distinct foods, among those that hold the food at `anchor`."""
        own = np.array([self._food_numbers.get(food.id, -1) if food.id else -1 for food in foods])
        families = np.array([self._family_numbers.get(family_of(food), -1) if food.id else -1 for food in foods])
        if families[anchor] < 0:
            return None
        words = [self._word_numbers[word] for word in title_words(title) if word in self._word_numbers]
        asked = float(self._by_word.rarity[words].sum())
        recipes, shared = self._best(set(families[families > 0].tolist()), families[anchor], words, asked)
        stored, grams = self._stored, _GRAMS[self._stored.weights[recipes]]
        same = stored.foods[recipes, None] == own[:, None]
        # Two foods of one family, such as white and rye flour, are each matched only by itself.
        alone = (families[:, None] == families).sum(1) == 1
        matched = same | ((self._families[recipes, None] == families[:, None]) & alone[:, None])
        stand_ins = self._stand_ins(recipes, families, matched, grams)
        amounts = (matched | stand_ins) * grams[:, None]
        sums = amounts.sum(2)
        return Similar(
            recipes=recipes,
            grams=sums,
            listed=matched.any(2),
            exact=(amounts * same).sum(2) / np.maximum(sums, LIGHTEST),
            stand_in=(amounts * stand_ins).sum(2) / np.maximum(sums, LIGHTEST),
            weighed=(amounts * stored.weighed[recipes, None]).sum(2) / np.maximum(sums, LIGHTEST),
            total=self._totals[recipes],
            foods=self._counts[recipes],
            title_shared=shared,
            title_own=self._by_word.rarity[stored.titles[recipes]].sum(1),
            title_asked=asked,
            same_dish=(stored.titles[recipes] == (words[-1] if words else -1)).any(1),
            rarity=self._by_family.rarity[np.maximum(families, 0)],
        )

    def _stand_ins(
        self, recipes: Integers, families: Integers, matched: NDArray[np.bool_], grams: Floats
    ) -> NDArray[np.bool_]:
        """Count a similar recipe's further foods with the heaviest asked one of their role: its milk with the water."""
        roles = self._roles[np.maximum(families, 0)]
        possible = (self._roles[self._families[recipes, None]] == roles[:, None]) & (roles > 0)[:, None]
        possible &= ~matched.any(1, keepdims=True)
        claims = possible * (1 + (matched * grams[:, None]).sum(2, keepdims=True))
        chosen: NDArray[np.bool_] = possible & (claims.argmax(1, keepdims=True) == np.arange(len(roles))[:, None])
        return chosen

    def _best(self, families: set[int], anchor: int, words: list[int], asked: float) -> tuple[Integers, Floats]:
        """Rank by the share of a recipe's weight that is in these foods, by its foods in common, and by its title."""
        held, named = np.zeros((2, len(self._totals)), np.float32)
        for family in sorted(families):
            span = self._by_family[family]
            np.add.at(held, self._by_family.rows[span], self._by_family.sums[span])
        for word in words:
            np.add.at(named, self._by_word.rows[self._by_word[word]], self._by_word.rarity[word])
        rows = self._by_family.rows[self._by_family[anchor]]
        held = held.take(rows)
        common = np.floor(held / _A_FOOD)
        overlap = common / (self._counts.take(rows) + len(families) - common)
        scores = held - _A_FOOD * common + overlap + named.take(rows) / (asked + 2)
        if len(rows) > CANDIDATES:
            rows = rows[scores >= np.partition(scores, -CANDIDATES)[-CANDIDATES]][:CANDIDATES]
        return rows, named[rows]
