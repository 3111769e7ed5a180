"""The foods' names in one language, indexed by their nouns."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

# The marks that may stand before a name in the table.
FALLBACK = "?"  # it is seldom the food where another name stands beside it: "salmon steak" is no steak
VARIETY = "+"  # a kind of the food that is bought under its own name, as penne is of pasta
STAND_IN = "~"  # another food, for which this one stands in
MARKS = FALLBACK + VARIETY + STAND_IN
_SHORTEST_MISSPELT = 5  # letters; shorter words are too near each other
_SHORTEST_PART = 3  # letters of a compound's part
_LONGEST_WORD = 40  # letters; a longer one is neither split nor respelt


@dataclass(slots=True, eq=False)
class FoodName:
    words: list[str]  # with the food's noun last, in every language
    bag: frozenset[str]  # the same words
    food: str  # its id
    mark: str
    written: str
    borrowed: bool  # it is English, and the index is of another language


class NameIndex:
    def __init__(self) -> None:
        self.alone: dict[str, FoodName] = {}  # the names of one word
        # The longer names: by the noun, then by the word before it. Every noun is a key.
        self.by_noun: dict[str, dict[str, dict[tuple[str, ...], FoodName]]] = {}
        self.words: set[str] = set()
        self.of_food: defaultdict[str, set[str]] = defaultdict(set)  # the words of each food's own names
        self.parts: set[str] = set()  # what a compound may be made of
        self._long_nouns: dict[str, list[str]] = {}  # by first letter

    def add(self, name: FoodName) -> None:
        """Index a name. A later food takes it from an earlier one."""
        words = tuple(name.words)
        noun = words[-1]
        if noun not in self.by_noun and len(noun) >= _SHORTEST_MISSPELT and name.mark != FALLBACK:
            self._long_nouns.setdefault(noun[0], []).append(noun)
        longer = self.by_noun.setdefault(noun, {})
        if len(words) > 1:
            longer.setdefault(words[-2], {})[words] = name
        else:
            self.alone[noun] = name
        self.words.update(words)
        self.of_food[name.food].update(() if name.mark in (FALLBACK, STAND_IN) else words)

    def with_noun(self, noun: str, bag: Set[str]) -> list[FoodName]:
        """List the names that have this noun, and whose other words are all in `bag`."""
        by_word = self.by_noun[noun]
        names = [self.alone[noun]] if noun in self.alone else []
        for word in sorted(filter(by_word.__contains__, bag)):
            for name in by_word[word].values():
                if name.bag <= bag:
                    names.append(name)
        return names

    def holding(self, words: Sequence[str]) -> list[str]:
        """List the foods with a name that holds all the words, the shortest name first. The last may be unfinished."""
        if not words:
            return []
        whole, endings = set(words[:-1]), {word for word in self.words if word.startswith(words[-1])}
        every = (name for by_word in self.by_noun.values() for names in by_word.values() for name in names.values())
        names = [
            name
            for name in (*self.alone.values(), *every)
            if not endings.isdisjoint(name.words) and whole.issubset(name.words)
        ]
        return [
            name.food for name in sorted(names, key=lambda name: (name.words[-1] not in endings, len(name.written)))
        ]

    def respell(self, word: str, before: Iterable[str] = ()) -> str:
        """Give the noun that is one slip of the pen away, or two for a long word; otherwise the word itself.

        With `before`, give instead a word that stands before one of these nouns in some name: "ceasar dressing".
        """
        if not _SHORTEST_MISSPELT <= len(word) <= _LONGEST_WORD:
            return word
        from rapidfuzz import distance, process  # slow to import, and seldom needed

        partners = [each for noun in before for each in self.by_noun.get(noun, ()) if each[0] == word[0]]
        nouns = sorted(partners) if before else self._long_nouns.get(word[0], ())
        slips = 1 if len(word) < 9 else 2
        nearest = process.extractOne(word, nouns, scorer=distance.OSA.distance, score_cutoff=slips)
        return nearest[0] if nearest else word

    def split(self, word: str) -> Sequence[str]:
        """Cut a compound into its parts: "kipfilet" is "kip" and "filet". Only joining letters are dropped."""
        if word in self.words or word in self.parts or len(word) > _LONGEST_WORD:
            return (word,)
        joints = [start for start in range(2, len(word) - _SHORTEST_PART + 1) if word[start:] in self.parts]
        for start in joints:
            shared = word[: start + 1]  # a doubled letter at the joint has been made one
            if first := self._known_start(word[:start]) or self._known_start(shared):
                return (*first, word[start:])
        if joints:
            return (*_unknown(word[: joints[0]]), word[joints[0] :])
        return self._known_start(word) or (word,)

    def _known_start(self, word: str) -> tuple[str, ...]:
        for end in range(len(word), min(len(word), _SHORTEST_PART) - 1, -1):
            if word[:end] in self.parts:
                return (word[:end], *((word[end:],) if word[end:] in self.parts else _unknown(word[end:])))
        return ()


def _unknown(letters: str) -> tuple[str, ...]:
    return (letters,) if len(letters) >= _SHORTEST_PART else ()
