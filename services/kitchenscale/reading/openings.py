"""Finds where the amount of a line is certain to have ended, so that what comes before is read only once.

Most lines are an opening, such as "1 (14 oz) can ", and then words that the grammar of amounts takes no notice of. It
reads such a line as it reads that opening before any other food, and openings repeat far more than lines do.
"""

import re

from kitchenscale.reading.splits import Scanner
from kitchenscale.reading.vocabulary import Vocabulary

# These lists matter to an amount only where a number follows them, and the last two also where one is just before.
_BESIDE_FOODS = ("everyday", "descriptors", "adverbs", "preparations", "food_parts", "indivisible", "headings", "rated")
_AFTER_NUMBERS = ("numbered_names", "flour")
_MARK = re.compile(r"[\d:+/]")
_LONGEST_OPENING = 48  # characters


class Openings:
    """Works on folded text without decoration."""

    def __init__(self, vocabulary: Vocabulary, scanner: Scanner) -> None:
        units = scanner.measures.units
        self._is_unit, self._length = units.is_unit, scanner.length
        self._foods = vocabulary.known_words - vocabulary.words_but(_BESIDE_FOODS) - units.words
        self._after_units = vocabulary.words_but((*_BESIDE_FOODS, *_AFTER_NUMBERS)) | units.words
        plain_foods = self._foods - vocabulary.grammar_words
        self.any_food = next(filter(plain_foods.__contains__, vocabulary.common_words))
        self._amount_word = vocabulary.pattern(
            r"\W(?:{articles}|{numbers}|{tens}|{fractions}|{lone_units}|{sure_units}|{likely_units}|{in_all}|{per})"
        )

    def end(self, text: str) -> int | None:
        """Where the line's opening ends, which may be at 0. None if an amount may stand anywhere in the line."""
        at, has_unit = 0, False
        for word in text.split(" "):
            word, end = word.rstrip(",.)"), at + len(word) + 1
            # Until there is a unit, a word that is not known may be a misspelt one.
            if word in self._foods or (has_unit and self._is_plain(word)):
                return None if _MARK.search(text, at) or self._amount_word.search(text, at) else at
            has_unit = has_unit or self._is_unit(word.lstrip("0123456789(/-"))
            if (at := end) > _LONGEST_OPENING:
                break
        return None

    def _is_plain(self, word: str) -> bool:
        first = word.partition("-")[0]
        return first.isalpha() and first not in self._after_units

    def stands_alone(self, opening: str) -> bool:
        """Whether the rest of the line has no bearing on this opening. It has on "00", a length or an open bracket."""
        is_closed = opening.count("(") + opening.count("[") == opening.count(")") + opening.count("]")
        return is_closed and not (opening.startswith(("0 ", "00")) or self._length.search(opening))

    def holds_amount(self, opening: str) -> bool:
        return bool(_MARK.search(opening) or self._amount_word.search(f" {opening}"))
