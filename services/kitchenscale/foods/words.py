"""Reduces a name to words that compare equal however they were written: "Tinned Tomatoes" is "canned tomato"."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from kitchenscale.foods.entries import FoodEntry
from kitchenscale.foods.names import FALLBACK
from kitchenscale.foods.terms import TERM_EFFECTS
from kitchenscale.reading import fold
from kitchenscale.reading.vocabulary import FOLDER
from kitchenscale_client.foods import Food

DATA = Path(__file__).parent / "data"
COMMA, LINK, AND, OR, MAYBE, OPEN, CLOSE = ",", "with", "and", "or", "maybe", "(", ")"
_LEAN_TO_FAT = re.compile(r"\b[7-9]\d/\d\d?\b")
_WORD = re.compile(rf"[^\W\d_]+|\d{{1,3}}(?:[.,]\d)? ?%|{_LEAN_TO_FAT.pattern}|[,;:()\[\]&+]|/(?!\d)| - |\. ")
_MARKS = {";": COMMA, ":": COMMA, "+": "more", " - ": COMMA, ". ": COMMA, "[": OPEN, "]": CLOSE, "&": AND, "/": OR}
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "ß": "ss"})

Phrases = dict[str, list[tuple[tuple[str, ...], str]]]
"""By their first word: runs of words, the longest first, and the one word that stands for each."""


class FoodWords:
    """One language's foods.toml."""

    def __init__(self, language: str, data: Mapping[str, Any]) -> None:
        self.language = language
        self.head_last = data["head"] == "last"  # whether the food's noun ends its name, or begins it
        self.compounds = data.get("compounds", False)  # whether nouns are written as one word
        self.names = {food_id: _listed(names) for food_id, names in data.get("names", {}).items()}
        self.spelling = {word: _listed(spellings)[0] for word, spellings in data["words"].items()}  # the usual one
        self._signs = {sign: _listed(fold(stems)) for sign, stems in data["signs"].items()}
        self._endings = [(re.compile(ending), stem) for ending, stem in data["endings"]]
        self.stem = lru_cache(50_000)(self._stem)
        self.phrases: Phrases = {}
        for word, spellings in {**data["words"], "": data["ignored"]}.items():
            for spelling in _listed(spellings):
                add_phrase(self.phrases, self.stems(spelling), word)
        # What each word does to a food whose name it is no part of.
        self.effects = {stem: effect for effect, words in data["effects"].items() for stem in self.stems(words)}
        self.effects |= TERM_EFFECTS

    def stems(self, text: str) -> list[str]:
        return list(map(self.stem, _WORD.findall(fold(text))))

    def name_of(self, entry: FoodEntry) -> str:
        """The food's first name in this language, or else its own."""
        return self.names[entry.id][0].removeprefix(FALLBACK) if entry.id in self.names else entry.name

    def food_of(self, entry: FoodEntry, match: str = "") -> Food:
        """The food as an answer gives it."""
        return Food(entry.id, self.name_of(entry), entry.usda_id, match)

    def shows(self, sign: str, text: str) -> bool:
        """Whether a title, heading or step holds one of the sign's words."""
        folded = fold(text)
        return any(stem in folded for stem in self._signs[sign])

    def _stem(self, word: str) -> str:
        if word in _MARKS:
            return _MARKS[word]
        if _LEAN_TO_FAT.fullmatch(word):
            lean, fat = map(int, word.split("/"))
            return f"{fat}%" if lean + fat == 100 else ""
        if word[-1] == "%":
            return word.replace(" ", "").replace(",", ".")
        word = word.lower().translate(_LIGATURES)  # folding keeps a lone "T", which may be a tablespoon
        for ending, stem in self._endings:
            word = ending.sub(stem, word)
        return word


@cache
def _read_vocabulary(language: str) -> FoodWords:
    return FoodWords(language, tomllib.loads((FOLDER / language / "foods.toml").read_text(encoding="utf-8")))


LANGUAGES = frozenset(path.parent.name for path in FOLDER.glob("*/foods.toml"))


def vocabulary_of(language: str) -> FoodWords:
    """English stands in for a language that has no file."""
    return _read_vocabulary(language if language in LANGUAGES else "en")


def add_phrase(phrases: Phrases, stems: Sequence[str], word: str) -> None:
    starting = [*phrases.get(stems[0], ()), (tuple(stems), word)]
    phrases[stems[0]] = sorted(starting, key=lambda phrase: -len(phrase[0]))


def replace_phrases(phrases: Phrases, stems: list[str]) -> list[str]:
    """The stems, with each known phrase replaced by its word, or dropped if that is empty."""
    words, end = [], 0
    for at, stem in enumerate(stems):
        if at < end:
            continue
        if stem in phrases:
            for phrase, standing_for in phrases[stem]:
                if tuple(stems[at : at + len(phrase)]) == phrase:
                    stem, end = standing_for, at + len(phrase)
                    break
        if stem:
            words.append(stem)
    return words


def _listed(text: str) -> list[str]:
    return [" ".join(each.split()) for each in text.split(";") if each.strip()]
