"""Finds the unit that follows a number: "tbsp", "loosely packed cups", "c. à s.", "colheres (sopa) rasas"."""

import re
from typing import NamedTuple

from kitchenscale.measures.units import SPOONS
from kitchenscale.reading.vocabulary import LANGUAGES, WORD, Vocabulary, other_words, vocabulary_of

_LONGEST_PHRASE = 7  # words
_MOST_MODIFIERS = 3
_LONGEST_SYMBOL = 3  # letters
_SHORTEST_MISSPELT = 7  # letters: shorter units are one slip away from ordinary words
_SHORTEST_GLUED = 3  # letters
_CAN_BE_HEAPED = (*SPOONS, "dessertspoon", "cup")
_UNIT_WORD = re.compile(r"(?:[a-z]/[a-z]\b|[^\W\d_]{1,24}+)")
_CLOSE = re.compile(r"\.? ?\)")
_HYPHENATED = re.compile(r"-[^\W\d]")


class Meaning(NamedTuple):
    """What a spelling stands for: `times` of a unit, or a measure of unknown size and the reason why."""

    unit: str = "piece"
    times: float = 1
    doubt: str = ""


class UnitWord(NamedTuple):
    meaning: Meaning
    start: int
    end: int
    modified: bool  # heaped, level, packed


class UnitWords:
    """Reads units in folded text of one language, and knows the units of the others when it meets them."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        pattern = vocabulary.pattern
        word = rf"({_UNIT_WORD.pattern}|#(?!\d))" + r"(?![^\W\d]|')(?:\({plural_marks}\)|/{plural_marks})?"
        self._first = pattern(rf"(?: ?- ?| ?[x+,] | )?{word}")
        self._next = pattern(rf"[ .()-]{{1,3}}{word}")
        self._modifier = pattern(r"(?: ?- ?| )?(?:{modifiers}|\({modifiers}\))\.?(?=[ -])")
        self._any_modifiers = pattern(
            r"(?: (?!{packs}|{portions}|{articles}|{leads}|{and}|{or})[^\W\d]{2,15}+| \([^()]{1,20}\)){1,2}?"
            r"(?= {sure_units})"
            r"|(?: [^\W\d]{2,12}{modifier_endings}){1,2}(?= {likely_units} [^\W\d])"
        )
        self._modifier_after = pattern(r"\.?(?:,? {modifiers_after}| \({modifiers_after}\))")
        self._meanings = _meanings(vocabulary)
        phrases = [phrase.split() for phrase in self._meanings]
        self.words = {word for words in phrases for word in words}  # of the units of every language
        self._beginnings = {" ".join(words[:count]) for words in phrases for count in range(1, len(words))}
        units = [word for word in vocabulary.words("units") if len(word) >= _SHORTEST_GLUED and word.isalpha()]
        self._gluable = re.compile("|".join(sorted(units, key=len, reverse=True)))
        self._known, self._compound_ends = vocabulary.known_words, vocabulary.words("after_units")
        long_words = {word for word in WORD.findall(" ".join(vocabulary.words("units"))) if _is_long(word)}
        self._near_misses = {slip for word in long_words for slip in _slips(word)}

    def read(self, text: str, at: int) -> UnitWord | None:
        """The unit at `at`, past a space or a hyphen and words such as "heaped"."""
        for modifiers in range(_MOST_MODIFIERS + 1):
            if unit := self._phrase(text, at, modified=modifiers > 0):
                return unit
            modifier = self._modifier.match(text, at) or self._any_modifiers.match(text, at)
            if modifier is None:
                break
            at = modifier.end()
        return None

    def is_unit(self, word: str) -> bool:
        return self._meanings.get(word) is not None

    def is_near_miss(self, word: str) -> bool:
        """Whether a word is one slip of the finger away from a unit: "tablespooon"."""
        return _is_long(word) and not self._near_misses.isdisjoint(_slips(word))

    def _glued(self, word: str, start: int, modified: bool) -> UnitWord | None:
        """A unit that has lost the space before its food: "cupcanola oil", but no "cupcake"."""
        unit = self._gluable.match(word)
        if unit is None or word in self._known or word[unit.end() :] in self._compound_ends:
            return None
        for end in range(unit.end(), _SHORTEST_GLUED - 1, -1):  # "cupsugar" is not "cups" and "ugar"
            if (meaning := self._meanings.get(word[:end])) and word[end:] in self._known and word[end + 2 :]:
                return UnitWord(meaning, start, start + end, modified)
        return None

    def _phrase(self, text: str, at: int, modified: bool) -> UnitWord | None:
        """The longest spelling at `at`."""
        word = self._first.match(text, at)
        if word is None:
            return None
        phrase, start, end = word[1], word.start(1), word.end()
        meaning = self._meanings.get(phrase)
        if phrase not in self._meanings and phrase not in self._beginnings:
            return self._glued(phrase, start, modified)
        for _ in range(_LONGEST_PHRASE):
            if phrase not in self._beginnings:
                break
            inner = self._modifier_after.match(text, word.end())
            word = self._next.match(text, (inner or word).end())
            if word is None:
                break
            phrase = f"{phrase} {word[1]}"
            if phrase in self._meanings:
                meaning, end, modified = self._meanings[phrase], word.end(), modified or inner is not None
        if meaning is None or (end == start + 1 and _HYPHENATED.match(text, end)):
            return None
        if text.count("(", start, end) > text.count(")", start, end) and (close := _CLOSE.match(text, end)):
            end = close.end()
        if meaning.unit in _CAN_BE_HEAPED and (after := self._modifier_after.match(text, end)):
            end, modified = after.end(), True
        return UnitWord(meaning, start, end + text.startswith(".", end), modified)


def _meanings(vocabulary: Vocabulary) -> dict[str, Meaning | None]:
    """By phrase, its words joined by single spaces. None marks a phrase that only begins like a unit."""
    strangers = [phrase for code in LANGUAGES for phrase in vocabulary_of(code).words("units")]
    foreign = Meaning(doubt="the unit is of another language")
    meanings: dict[str, Meaning | None] = {
        phrase: foreign for phrase in (*strangers, *other_words("units")) if not _is_own(_key(phrase), vocabulary)
    }
    meanings |= dict.fromkeys(vocabulary.words("vague_units"), Meaning(doubt="the unit has no fixed size"))
    meanings |= {phrase: Meaning(unit) for phrase, unit in vocabulary.table("units").items()}
    for phrase, row in vocabulary.table("multiples").items():
        times, unit = row.split()
        meanings[phrase] = Meaning(unit, float(times))
    meanings |= dict.fromkeys(vocabulary.words("not_units"))
    own = {*vocabulary.words("units"), *vocabulary.words("multiples"), *vocabulary.words("vague_units")}
    return {_key(phrase): meanings[phrase] for phrase in sorted(meanings, key=own.__contains__)}


def _is_own(word: str, vocabulary: Vocabulary) -> bool:
    """Whether another language's unit is an ordinary word here: "chili" is kilos in Italian."""
    return word in (vocabulary.known_words if len(word) > _LONGEST_SYMBOL else vocabulary.grammar_words)


def _key(phrase: str) -> str:
    return " ".join(_UNIT_WORD.findall(phrase)) or phrase


def _is_long(word: str) -> bool:
    return _SHORTEST_MISSPELT <= len(word) <= 3 * _SHORTEST_MISSPELT


def _slips(word: str) -> set[str]:
    """The word, and the word less each letter. Two words one slip apart have one of these in common."""
    return {word[:index] + word[index + 1 :] for index in range(len(word) + 1)}
