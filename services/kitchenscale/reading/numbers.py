"""The grammar of one number: digits, fractions, separators and words."""

import re
from typing import NamedTuple


class Doubtful(Exception):
    """The text holds an amount that cannot be read for certain. The message says why."""


class Number(NamedTuple):
    value: float
    end: int
    text: str


_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_WORDS = {word: n for n, word in enumerate(f"{_SMALL} eighteen nineteen".split(), 1)}
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "eighth": 8}

_DIGITS = re.compile(
    r"(?:(?P<whole>\d{1,4})(?: and | ?[&+] ?| ?- ?| ))?(?P<top>\d{1,3}) ?/ ?(?P<bottom>\d{1,2})(?!\d)(?:rds?\b|ths?\b)?"
    r"|(?P<grouped>[1-9]\d{0,2}(?:,\d{3}){1,2}(?:\.\d{1,3})?|[1-9]\d{0,2} 0\d\d)(?!\d)"
    r"|(?P<decimal>\d{0,6}[.,]\d{1,16}|\d{1,7})(?!\d)",
    re.I,
)
_WORD = re.compile(
    rf"(?:(?P<tens>{'|'.join(_TENS)})(?:[ -](?P<ones>{'|'.join(list(_WORDS)[:9])}))?|(?P<small>{'|'.join(_WORDS)}))\b",
    re.I | re.A,
)
_PART = re.compile(
    rf"(?:(?P<top>an?|one|two|three)[ -])?(?P<part>{'|'.join(_PARTS)})(?(top)s?)\b(?![ -](?:and|&|n)[ -]half)",
    re.I | re.A,
)
_AND = re.compile(r"[ -](?:and|&)[ -]", re.I)
_COUPLE = re.compile(r"(?:a )?(?:couple|pair)\b(?: of\b)?", re.I)
_ARTICLE = re.compile(r"an? (?!few\b|little\b|bit\b|touch\b|lot\b|mix|selection|variety|combination)", re.I)
_OF_A = re.compile(r"(?: of)?[ -]an?\b(?![.-]?\d)| of\b", re.I)
_DOZEN = re.compile(r"[ -]?(?:dozen\b|doz\b\.?)", re.I)


def read_number(text: str, at: int) -> Number | None:
    """The number that starts at `at`, if one does."""
    found = _digits(text, at) or _part(text, at) or _word(text, at)
    if found is None:
        return None
    value, end = found
    if value >= 1 and (joint := _AND.match(text, end)) and (part := _part(text, joint.end())):
        value, end = value + part[0], part[1]
    written = text[at:end]
    if value < 1 and (of := _OF_A.match(text, end)):
        end = of.end()
    if dozen := _DOZEN.match(text, end):
        value, end = value * 12, dozen.end()
    return Number(value, end, written)


def _digits(text: str, at: int) -> tuple[float, int] | None:
    match = _DIGITS.match(text, at)
    if match is None:
        return None
    if match["grouped"]:
        return float(match["grouped"].replace(",", "").replace(" ", "")), match.end()
    if match["decimal"]:
        return float(match["decimal"].replace(",", ".")), match.end()
    top, bottom = int(match["top"]), int(match["bottom"])
    if top >= bottom:
        raise Doubtful("the fraction may be a mixed number that lost its space, or a range")
    return int(match["whole"] or 0) + top / bottom, match.end()


def _part(text: str, at: int) -> tuple[float, int] | None:
    match = _PART.match(text, at)
    if match is None:
        return None
    return _WORDS.get((match["top"] or "").lower(), 1) / _PARTS[match["part"].lower()], match.end()


def _word(text: str, at: int) -> tuple[float, int] | None:
    if match := _WORD.match(text, at):
        small = (match["small"] or match["ones"] or "").lower()
        return _TENS.get((match["tens"] or "").lower(), 0) + _WORDS.get(small, 0), match.end()
    if match := _COUPLE.match(text, at):
        return 2, match.end()
    if match := _ARTICLE.match(text, at):
        return 1, match.end() - 1
    return None
