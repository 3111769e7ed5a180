"""The grammar of one number: digits, fractions, separators and words."""

import re
from fractions import Fraction
from typing import NamedTuple

from kitchenscale.reading.vocabulary import Vocabulary, squeezed

_FRACTION = re.compile(r"\d/\d")
_NOT_A_DIGIT = re.compile(r"\D")


class Doubtful(Exception):
    """The text holds an amount that cannot be read for certain. The message says why."""


class UnknownSize(Doubtful):
    """The number is certain, so the line can be rescaled, but what it measures is not."""


class Number(NamedTuple):
    value: float
    end: int


class Multiplier(NamedTuple):
    times: int
    start: int
    end: int


class Numbers:
    """Reads numbers in folded text of one language."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        pattern = vocabulary.pattern
        self.decimal_mark: str = vocabulary.settings["decimal_mark"]
        thousands = re.escape(vocabulary.settings["thousands_marks"])
        self._digits = pattern(
            r"(?:(?P<whole>\d{1,4})(?: {and} | ?[&+] ?| ?- ?| ))?(?P<top>\d{1,3}) ?/ ?(?P<bottom>\d{1,2})(?!\d)"
            r"{fraction_endings}?"
            rf"|(?P<grouped>[1-9]\d{{0,2}}(?:(?:[{thousands}]\d{{3}}){{1,2}}| 0\d\d))"
            rf"(?:[{self.decimal_mark}](?P<places>\d{{1,3}}))?(?!\d)"
            r"|(?P<decimal>\d{0,6}[.,]\d{1,16}|\d'\d{1,2}|\d{1,7})(?!\d)"
        )
        self._word = pattern(
            r"(?!{not_numbers})(?:(?P<tens>{tens})(?:[ -](?:{and} )?(?P<ones>{numbers}))?"
            r"|(?P<number>{numbers})|{articles}(?:(?= )|(?<=')))"
        )
        self._fraction = pattern(
            r"(?!{numbered_names})(?:(?P<top>{numerators})[ -](?P<parts>{fractions}|{plural_fractions})"
            r"|(?P<part>{fractions}))(?![ -](?:{and}|&|n)[ -]{fractions})"
        )
        self._tail = pattern(
            r"(?P<and>[ -](?:{and}|&)[ -])|(?P<plus> ?(?:\+|{plus}) ?(?=\d))"
            r"|[ -]?(?P<multiplier>{multipliers})\.?(?: {links})?"
        )
        self._of_a = pattern(r"(?: {links})?[ -]{articles}(?![.-]?\d)| {links}")
        tables = ("numbers", "tens", "fractions", "plural_fractions", "numerators")
        self._values = {word: float(Fraction(row)) for word, row in vocabulary.lookup(*tables).items()}
        self._multipliers = vocabulary.lookup("multipliers")

    def read(self, text: str, at: int) -> Number | None:
        """The number that starts at `at`, if one does. Raises Doubtful."""
        number = self._in_digits(text, at) or self._in_words(text, at)
        if number is None:
            return None
        tail = self._tail.match(text, number.end)
        if tail and (more := self._addend(text, number, tail)):
            number = Number(number.value + more.value, more.end)
            tail = self._tail.match(text, number.end)
        if number.value < 1 and (of := self._of_a.match(text, number.end)):
            number = Number(number.value, of.end())
            tail = self._tail.match(text, number.end)
        if tail and tail["multiplier"]:
            return Number(number.value * int(self._multipliers[squeezed(tail["multiplier"])]), tail.end())
        return number

    def fraction_in_words(self, text: str, at: int) -> Number | None:
        match = self._fraction.match(text, at)
        if match is None:
            return None
        return Number(self._value(match["top"], 1) * self._value(match["parts"] or match["part"]), match.end())

    def multiplier_in(self, text: str, start: int, end: int) -> Multiplier | None:
        """A word such as "dozen" in a number's text."""
        for tail in self._tail.finditer(text, start, end):
            if word := tail["multiplier"]:
                return Multiplier(int(self._multipliers[squeezed(word)]), *tail.span("multiplier"))
        return None

    def _addend(self, text: str, number: Number, tail: re.Match[str]) -> Number | None:
        """The second part of "one and a half", or of "1/2 + 1/3"."""
        if tail["plus"]:
            return self._in_digits(text, tail.end())
        if tail["and"] and number.value < 1 and _FRACTION.match(text, tail.end()):
            return self._in_digits(text, tail.end())
        return self.fraction_in_words(text, tail.end()) if tail["and"] and number.value >= 1 else None

    def _in_digits(self, text: str, at: int) -> Number | None:
        if text.startswith(("1 ", "1-"), at) and (fraction := self._fraction.match(text, at)):
            return Number(self._value(fraction["parts"]), fraction.end())  # "1 demi citron"
        match = self._digits.match(text, at)
        if match is None:
            return None
        if decimal := match["decimal"]:
            return Number(float(decimal.replace(",", ".").replace("'", ".")), match.end())
        if grouped := match["grouped"]:
            return Number(float(f"{_NOT_A_DIGIT.sub('', grouped)}.{match['places'] or 0}"), match.end())
        top, bottom = int(match["top"]), int(match["bottom"])
        if top >= bottom:
            raise Doubtful("the fraction may be a mixed number that lost its space, or a range")
        return Number(int(match["whole"] or 0) + top / bottom, match.end())

    def _in_words(self, text: str, at: int) -> Number | None:
        if fraction := self.fraction_in_words(text, at):
            return fraction
        match = self._word.match(text, at)
        if match is None:
            return None
        if match["tens"]:
            return Number(self._value(match["tens"]) + self._value(match["ones"]), match.end())
        return Number(self._value(match["number"], 1), match.end())

    def _value(self, word: str | None, default: float = 0) -> float:
        return self._values[squeezed(word)] if word else default
