"""The foods' names in one language, and the search for one among the words of a clause."""

from collections.abc import Sequence, Set
from functools import lru_cache
from typing import NamedTuple

from kitchenscale.foods.entries import FoodEntry

# The marks that may stand before a name in the table.
FALLBACK = "?"  # it counts only where no other name does: "salmon steak" is no steak
KIND = "+"  # a kind of the food that is bought under its own name, as penne is of pasta
STAND_IN = "~"  # another food, for which this one stands in
# Foods whose name may follow that of one of their own kinds: "penne pasta", "romaine lettuce".
_GENERAL = ("pasta", "egg-noodles", "rice", "lettuce", "mushroom", "sausage", "ham", "winter-squash", "chilli",
            "potato", "bread", "cracker", "white-wine", "liqueur", "sugar", "olive", "flour", "salt")  # fmt: skip
_SHORTEST_MISSPELT = 5  # letters; shorter words are too near each other
_SHORTEST_PART = 3  # letters of a compound's part


class FoodName(NamedTuple):
    words: tuple[str, ...]  # with the food's noun last, in every language
    bag: frozenset[str]
    entry: FoodEntry
    mark: str
    written: str

    @property
    def fallback(self) -> bool:
        return self.mark == FALLBACK


def _is_general(name: FoodName) -> bool:
    return len(name.words) == 1 and (name.entry.id in _GENERAL or name.entry.match == "category")


class NameIndex:
    def __init__(self) -> None:
        self._by_noun: dict[str, dict[tuple[str, ...], FoodName]] = {}
        self._long_nouns: dict[str, list[str]] = {}  # by first letter
        self.words: set[str] = set()
        self.parts: set[str] = set()  # what a compound may be made of
        self.respell = lru_cache(10_000)(self._respell)
        self.split = lru_cache(10_000)(self._split)

    def add(self, words: Sequence[str], entry: FoodEntry, mark: str, written: str) -> None:
        """A later food takes the name from an earlier one."""
        name = FoodName(tuple(words), frozenset(words), entry, mark, written)
        self._by_noun.setdefault(words[-1], {})[name.words] = name
        self.words.update(words)
        if len(words[-1]) >= _SHORTEST_MISSPELT and mark != FALLBACK and entry.id != "equipment":
            self._long_nouns.setdefault(words[-1][0], []).append(words[-1])

    def ending_at(self, clause: Sequence[str], at: int, bag: Set[str]) -> FoodName | None:
        """The longest name whose noun is the clause's word `at`, and whose other words are all in `bag`.

        Of two as long, the one that begins nearer the noun wins.
        """
        if clause[at] not in self._by_noun:
            return None
        fitting = [name for name in self._by_noun[clause[at]].values() if name.bag <= bag]
        if len(fitting) < 2:
            return fitting[0] if fitting else None
        places = {word: place for place, word in enumerate(clause[:at])}
        return max(fitting, key=lambda name: (len(name.words), places.get(name.words[0], -1)))

    def last_in(self, clause: Sequence[str], bag: Set[str]) -> FoodName | None:
        """The name whose noun comes last, unless the word before it says which kind: "gouda cheese"."""
        fallback = None
        for at in reversed(range(len(clause))):
            name = self.ending_at(clause, at, bag)
            if name is None:
                continue
            if name.fallback:
                fallback = fallback or name
                continue
            kind = self.ending_at(clause, at - 1, bag) if at and _is_general(name) else None
            if kind and not kind.fallback and kind.entry.category is name.entry.category:
                return kind
            return name
        return fallback

    def _respell(self, word: str) -> str:
        """The noun that is one slip of the pen away, or two for a long word; otherwise the word itself."""
        if len(word) < _SHORTEST_MISSPELT or word in self.words:
            return word
        from rapidfuzz import distance, process  # slow to import, and seldom needed

        nouns = self._long_nouns.get(word[0], ())
        slips = 1 if len(word) < 9 else 2
        nearest = process.extractOne(word, nouns, scorer=distance.OSA.distance, score_cutoff=slips)
        return nearest[0] if nearest else word

    def _split(self, word: str) -> tuple[str, ...]:
        """A compound's known parts: "kipfilet" is "kip" and "filet". An unknown start or joining letter is dropped."""
        if word in self.words or word in self.parts:
            return (word,)
        for start in range(2, len(word) - _SHORTEST_PART + 1):
            if word[start:] in self.parts:
                shared = word[: start + 1]  # a doubled letter at the joint has been made one
                return (*(self._known_start(word[:start]) or self._known_start(shared)), word[start:])
        return self._known_start(word) or (word,)

    def _known_start(self, word: str) -> tuple[str, ...]:
        ends = range(len(word), min(len(word), _SHORTEST_PART) - 1, -1)
        return next(((word[:end],) for end in ends if word[:end] in self.parts), ())
