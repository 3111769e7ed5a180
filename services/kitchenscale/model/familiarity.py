"""Tells whether an ingredient is of a kind that the model was trained on."""

import re
import unicodedata
from collections.abc import Container

_BRACKETS = re.compile(r"\([^()]*\)")
_AFTER_THE_FOOD = re.compile(r"[,;(]| - |\b(?:for|to|plus|such as|with|in|from|as|or|if|at|cut)\b")
_WORD = re.compile(r"[^\W\d_]{2,}")


def food_words(name: str) -> list[str]:
    """The last word of each clause: in English, "fresh chopped parsley" is a kind of parsley."""
    text = name.upper().casefold()
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    clauses = (_WORD.findall(clause) for clause in _AFTER_THE_FOOD.split(_BRACKETS.sub(" ", text)))
    return [words[-1].removesuffix("s") for words in clauses if words]


def is_unfamiliar(name: str, known: Container[str]) -> bool:
    words = food_words(name)
    return not words or words[0] not in known
