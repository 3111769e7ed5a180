"""Reads what a line's own words say of its allergens, beside what the table says of its food.

The table's `extract` holds no nuts, but "almond extract" may. Its `spaghetti` holds wheat, but "gluten-free spaghetti"
does not. Each language's words are in its allergens.toml.
"""

import tomllib
from collections.abc import Mapping
from enum import Enum, auto
from functools import cache
from itertools import compress
from typing import Any, NamedTuple

from kitchenscale.foods import allergens
from kitchenscale.foods.words import CLOSE, COMMA, OPEN, FoodWords, Phrases, add_phrase, replace_phrases, vocabulary_of
from kitchenscale.reading.vocabulary import FOLDER

_SHORTEST_PART = 4  # letters of a compound's part
_LONGEST_PART = 20
# A food that is free of one of these, though it usually holds it, is a substitute made of who knows what.
_MAIN_INGREDIENTS = allergens.bits_of(("wheat", "milk", "egg", "flesh"))


class Role(Enum):
    """How a clause stands to the line's food."""

    PART = auto()  # "tuna in olive oil", "salt and pepper"
    CHOICE = auto()  # "or margarine", "such as almonds", and anything in brackets
    OTHER = auto()  # "for frying the chicken", "not almond"


_PART, _CHOICE, _OTHER = Role


class Meaning(NamedTuple):
    """What a word or phrase says. The first four are the bits of terms."""

    contains: int = 0
    may_contain: int = 0
    free_of: int = 0  # in its whole clause: "gluten-free"
    replaces: int = 0  # in the noun that it describes: the "coconut" of "coconut milk"
    opens: Role | None = None
    ordinary: bool = False  # the "regular" of "regular or gluten-free flour"
    mask: int = 0  # of the first two


Clause = tuple[Role, list[Meaning]]


class Said(NamedTuple):
    """What a line's words say."""

    mask: int = 0  # of the allergens that they name
    free_of: int = 0  # the bits of the terms that they say its food is free of

    def applied_to(self, mask: int) -> int:
        """Give the mask of the line, from the one that the table has for its food."""
        if self.free_of:
            is_substitute = allergens.layers(mask)[0] & self.free_of & _MAIN_INGREDIENTS
            mask = allergens.without(allergens.in_doubt(mask) if is_substitute else mask, self.free_of)
        return mask | self.mask


NOTHING_SAID = Said()
_NOTHING = Meaning()


class AllergenWords:
    """One language's allergens.toml."""

    def __init__(self, vocabulary: FoodWords, data: Mapping[str, Any]) -> None:
        self._vocabulary = vocabulary
        self._phrases: Phrases = {}
        self._meanings: dict[str, Meaning] = {}
        for field in ("contains", "may_contain", "free_of", "replaces"):
            for terms, words in data[field].items():
                bits = allergens.bits_of(terms.split())
                for word in self._add(words):
                    self._meanings[word] = self._meanings[word]._replace(
                        **{field: getattr(self._meanings[word], field) | bits}
                    )
        for role in Role:
            self._meanings |= dict.fromkeys(self._add(data[role.name.lower()]), Meaning(opens=role))
        self._meanings |= {word: self._meanings[word]._replace(ordinary=True) for word in self._add(data["ordinary"])}
        self._add(data["harmless"])
        self._meanings = {
            word: each._replace(mask=allergens.mask_of(*each[:2])) for word, each in self._meanings.items()
        }
        self._freeing = frozenset(word for word, each in self._meanings.items() if each.free_of or each.ordinary)
        telling = (word for word, each in self._meanings.items() if each.contains or each.may_contain or each.free_of)
        self._openings = frozenset(word.split()[0] for word in telling)
        self._tags: dict[str, list[str]] = {
            word: terms.split() for terms, tags in data["tags"].items() for word in self._keys(tags)
        }
        self._ignored = frozenset(self._add(data["ignored"]))

    def _add(self, listed: str) -> list[str]:
        """Note each phrase of a list, and give the one word that stands for each."""
        phrases = [self._vocabulary.stems(phrase) for phrase in listed.split(";") if phrase.strip()]
        for stems in phrases:
            self._meanings.setdefault(" ".join(stems), _NOTHING)
            if len(stems) > 1:
                add_phrase(self._phrases, stems, " ".join(stems))
        return [" ".join(stems) for stems in phrases]

    def _keys(self, listed: str) -> list[str]:
        return ["".join(self._vocabulary.stems(tag)) for tag in listed.split(";")]

    def ruled_out_by(self, tag: str) -> list[str]:
        """List the terms that a tag rules out. Only a whole tag counts, as "vegan option" promises nothing."""
        return self._tags.get("".join(self._vocabulary.stems(tag)), [])

    def read(self, stems: list[str]) -> Said:
        """Find what the stems of a line's name say of allergens."""
        if self._openings.isdisjoint(stems) and not self._vocabulary.compounds:
            return NOTHING_SAID
        words = self._words(stems)
        clauses = self._clauses(words)
        mask = free = 0
        claimed = not self._freeing.isdisjoint(words)
        if claimed:
            ordinary = any(word.ordinary for _, own in clauses for word in own)
            claimed = not (ordinary and any(role is _CHOICE for role, _ in clauses))
            free = _freedom_of_food(clauses) if claimed else 0
        for place, (role, own) in enumerate(clauses):
            if role is not _OTHER:
                absent = allergens.union(word.free_of for word in own) | (0 if place else free) if claimed else 0
                named = self._named(own, absent)
                mask |= allergens.as_possible(named) if role is _CHOICE else named
        return Said(mask, free)

    def _named(self, words: list[Meaning], free: int) -> int:
        """Give the mask of one clause's words."""
        mask, absent = 0, free
        for word in words if self._vocabulary.head_last else reversed(words):
            if absent and word.mask:
                kept = ~allergens.with_implying(absent)
                mask |= allergens.mask_of(word.contains & kept, word.may_contain & kept)
            else:
                mask |= word.mask
            replaced = word.contains & absent  # and so is the next noun: "cashew cream cheese"
            absent = free | word.replaces | replaced
        return mask

    def _clauses(self, words: list[str]) -> list[Clause]:
        own: list[Meaning] = []
        clauses = [(_PART, own)]
        lasting = [_PART]  # the role that a comma returns to, outside brackets and within each
        for word in words:
            meaning = self._meanings.get(word, _NOTHING)
            if word == OPEN:
                lasting.append(_CHOICE)
            elif word == CLOSE:
                lasting = lasting[:-1] or lasting
            elif meaning.opens is _CHOICE:
                lasting[-1] = _CHOICE
            elif word != COMMA and meaning.opens is None:
                own.append(meaning)
                continue
            other = meaning.opens is _OTHER or (meaning.opens is not None and clauses[-1][0] is _OTHER)
            clauses.append((_OTHER if other else lasting[-1], own := []))
        return [clause for clause in clauses if clause[1]]

    def _words(self, stems: list[str]) -> list[str]:
        words = replace_phrases(self._phrases, stems)
        if not self._ignored.isdisjoint(words):
            words = [word for word in words if word not in self._ignored]
        if not self._vocabulary.compounds:
            return words
        return [part for word in words for part in (word not in self._meanings and self._parts(word)) or (word,)]

    def _parts(self, word: str) -> list[str]:
        """Find the known words within a compound, the longest first: "Mandelmilch" is "Mandel" and "Milch"."""
        parts, at = [], 0
        while at <= len(word) - _SHORTEST_PART:
            pieces = (word[at : at + length] for length in range(_LONGEST_PART, _SHORTEST_PART - 1, -1))
            part = next((piece for piece in pieces if piece in self._meanings and not self._meanings[piece].opens), "")
            parts += [part] if part else []
            at += len(part) or 1
        return parts


def _freedom_of_food(clauses: list[Clause]) -> int:
    """Give what the food's own clause says that it is free of, or a clause that says nothing else: "oats (vegan)"."""
    bare = [role is not _OTHER and all(word.free_of for word in words) for role, words in clauses]
    own = bare.index(False) if False in bare else len(clauses)
    claims = [clause for clause in clauses[: own + 1] if clause[0] is _PART]
    if not any(role is _OTHER for role, _ in clauses[own:]):  # unlike "flour (gluten-free if you like)"
        claims += compress(clauses, bare)
    return allergens.with_implying(allergens.union(word.free_of for _, words in claims for word in words))


@cache
def _read_words(language: str) -> AllergenWords:
    data = tomllib.loads((FOLDER / language / "allergens.toml").read_text(encoding="utf-8"))
    return AllergenWords(vocabulary_of(language), data)


def allergen_words(language: str) -> AllergenWords:
    """Give a language's words. English stands in for a language that has none."""
    return _read_words(vocabulary_of(language).language)
