"""Splits text into plain words, whatever its case and accents."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

_WORD = re.compile(r"[^\W\d_]+|\d+(?:/\d+)?|[,(.]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_BEFORE_A_FRACTION = re.compile("(?=[¼-¾⅐-⅞])")
_ENDING = re.compile(r"(?<=...)(?:es|s|e|en)$")
_PUNCTUATION = frozenset(",(.")
# What follows one of these says how the food is prepared or used, or names another that would do.
_ASIDES = frozenset({",", "(", "for", "to", "or", "plus", "pour", "ou", "para", "o", "per", "voor", "zum", "oder"})


class Name(NamedTuple):
    """An ingredient's name in two parts: "unsalted butter" and "softened"."""

    food: tuple[str, ...]
    aside: tuple[str, ...]


def split_words(text: str) -> list[str]:
    """Words, numbers, and the marks that end a clause."""
    if text.isascii():
        return _WORD.findall(text.lower())
    spaced = _BEFORE_A_FRACTION.sub(" ", text.upper().casefold())
    return _WORD.findall(_ACCENTS.sub("", unicodedata.normalize("NFKD", spaced)).replace("\u2044", "/"))


def bare_words(text: str) -> list[str]:
    """Words and numbers alone."""
    return [word for word in split_words(text) if word not in _PUNCTUATION]


@lru_cache(20_000)
def split_name(name: str) -> Name:
    """The food runs up to the first aside. A bracket that comes before it, as a pack's size does, is an aside too."""
    opening = ""
    if name.startswith("(") and ")" in name.rstrip(")"):
        opening, _, name = name.partition(")")
    words = split_words(name)
    cut = next((at for at, word in enumerate(words) if at and word in _ASIDES), len(words))
    food = tuple(word for word in words[:cut] if word not in _PUNCTUATION)
    return Name(food, tuple(word for word in split_words(opening) + words[cut:] if word not in _PUNCTUATION))


@lru_cache(50_000)
def stem(word: str) -> str:
    """Crude, but enough for "tomatoes" in a list to meet "tomato" in a method."""
    return _ENDING.sub("", word)
