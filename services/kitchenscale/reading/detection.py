"""Finds a recipe's language from all its words together, since "1 c." alone is a cup or the start of a spoon."""

import math
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from operator import itemgetter

from kitchenscale.reading.cleanup import fold, plain_text
from kitchenscale.reading.vocabulary import ENGLISH, LANGUAGES, OTHER, WORD, other_words, vocabulary_of

_CANDIDATES = (*LANGUAGES, OTHER)
_ENOUGH = 1500  # characters: more would not change the answer
_RAREST = 20_000  # the rank that a word is taken to have in a language whose list lacks it
_GRAMMAR_RANK, _OTHER_RANK = 600, 60  # for words that are listed without a rank
_ENGLISH_LEAD = 5.0  # English recipes borrow many words, so another language must win by about one telling word
_FEWEST_STRANGE, _STRANGE_SHARE = 4, 0.65  # words that no list has, before the language is taken to be another
_AFTER_SYMBOL = re.compile(r"\d ?(?:k?g|[mcd]?l) ([a-z]{1,3})\b")
_ONLY_LETTERS = {code: chr(code).lower() if chr(code).isalpha() else " " for code in range(128)}
_COMMON_SYMBOLS, _ENTITY = re.compile("Â?[¼-¾®°\xa0]|[⅐-⅞™–—’]"), re.compile(r"&[#\w]")
_LAST_LATIN = "\u024f"


def detect_language(lines: Iterable[str], title: str = "", yield_text: str = "") -> str:
    """One of LANGUAGES, or OTHER. English unless the words say otherwise."""
    text = " ".join([*lines, yield_text])[:_ENOUGH]
    words = _words(text)
    linked = _is_linked(text, words)
    if not linked and words <= vocabulary_of(ENGLISH).known_words:
        return ENGLISH  # "pasta" and "tortilla" are English too
    known = list(filter(None, map(_odds, words)))
    if _is_strange(words, len(known)):
        return OTHER
    scores: dict[str, float] = dict(zip(_CANDIDATES, map(sum, zip(*known, strict=True)), strict=False))
    if not scores:
        return ENGLISH
    scores[ENGLISH] += -_ENGLISH_LEAD if linked else _ENGLISH_LEAD
    # A dish often has a foreign name, so the title only settles which of the other languages it is.
    if max(scores.items(), key=itemgetter(1))[0] == ENGLISH:
        return ENGLISH
    weights = _weights()
    for word in _words(title[:_ENOUGH]) & weights.keys():
        for language, weight in zip(_CANDIDATES, weights[word], strict=True):
            scores[language] += weight / 2
    return max(scores.items(), key=itemgetter(1))[0]


def _words(text: str) -> set[str]:
    if not text.isascii():
        text = _COMMON_SYMBOLS.sub(" ", text)
    if text.isascii() and not _ENTITY.search(text):
        return set(text.translate(_ONLY_LETTERS).split())
    return set(WORD.findall(fold(plain_text(text))))


@lru_cache(20_000)
def _odds(word: str) -> list[float] | None:
    """How much a word tells of each language. German and Dutch make new words at will, so "Roggenmehl" is a "Mehl"."""
    weights = _weights()
    endings = (word[-length:] for length in range(min(len(word) - 3, 12), 3, -1))
    return weights.get(word) or next((weights[ending] for ending in endings if ending in weights), None)


def _is_linked(text: str, words: set[str]) -> bool:
    """Whether units are joined to foods as in "3 cl de gin", which tells even where every food has an English name."""
    links = _links()
    return not links.isdisjoint(words) and not links.isdisjoint(_AFTER_SYMBOL.findall(text))


@cache
def _links() -> frozenset[str]:
    links = (vocabulary_of(code).written[key] for code in LANGUAGES for key in ("link", "link_before_vowel"))
    return frozenset(WORD.findall(" ".join(links)))


def _is_strange(words: set[str], known: int) -> bool:
    """Whether most words are in no list, and there are several of them or they are in another script."""
    strange = len(words) - known
    if not strange or strange < len(words) / 2:
        return False
    if sum(word[0] > _LAST_LATIN for word in words) >= len(words) / 2:
        return True
    return strange >= _FEWEST_STRANGE and strange >= len(words) * _STRANGE_SHARE


@cache
def _weights() -> dict[str, list[float]]:
    """For each word, its log odds in each candidate against a word unknown there, by Zipf's law."""
    weights: dict[str, list[float]] = {}
    for column, language in enumerate(_CANDIDATES):
        for word, rank in _ranks(language).items():
            weights.setdefault(word, [0.0] * len(_CANDIDATES))[column] = math.log(_RAREST / (rank + 10))
    return weights


def _ranks(language: str) -> dict[str, int]:
    if language == OTHER:
        return dict.fromkeys((*other_words("units"), *other_words("common")), _OTHER_RANK)
    vocabulary = vocabulary_of(language)
    ranks = dict.fromkeys(vocabulary.grammar_words, _GRAMMAR_RANK)
    return ranks | {word: rank for rank, word in enumerate(vocabulary.common_words)}
