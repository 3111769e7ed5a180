"""Says what one line of an ingredient list is."""

import re
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from kitchenscale.reading.amounts import split_amount
from kitchenscale.reading.cleanup import plain_text, strip_decoration
from kitchenscale.reading.measures import Measure, read_unit
from kitchenscale.reading.numbers import Doubtful

LARGEST_AMOUNT = 1e8  # ml, g or pieces: a hundred tonnes
_SHORT = 48  # characters: such lines recur from recipe to recipe, and their readings are remembered


class Kind(Enum):
    GIVEN = "given"
    MISSING = "missing"
    HEADING = "heading"
    BLANK = "blank"
    UNREADABLE = "unreadable"


class Reading(NamedTuple):
    kind: Kind
    name: str
    measure: Measure | None = None
    packed: bool = False  # the amount is a pack's size, multiplied out
    doubt: str = ""  # why the line is unreadable


_MARKED_HEADING = re.compile(r"#{1,6}(?!\d)|[-=~_]{2,}.*[-=~_]{2}$|\[[^\[\]]{2,}\]$")
_TAGGED_HEADING = re.compile(r"\s*<h[1-6][ >]", re.I)
_BOLD = re.compile(r"\s*(?:\*\*[^*]+\*\*|__[^_]+__|<(b|strong)>[^<]+</\1>)\s*$", re.I)
# A heading is known by its words and punctuation, never by its capitals: some recipes shout every line.
_WORDED_HEADING = re.compile(
    r"(?:for|to make) (?!.{0,40}[:,] ?\w)|(?:special )?equipment\b|notes?:|available (?:at|in|from)\b|ingredient info\b"
    r"|(?:(?:the )?(?:sauce|filling|toppings?|crust|dressing|frosting|glaze|marinade|garnish(?:es)?|batter|dough|base"
    r"|cake|salad|assembly|method|optional|streusel)|(?:\w+ )?ingredients"
    r"|to (?:serve|garnish|finish|decorate|assemble))$",
    re.I,
)
_LIST_NUMBER = re.compile(r"\(?\d{1,2}[.)] ")
_DISCRETIONARY = re.compile(
    r"\b(?:to (?:your )?(?:taste|serve|garnish|decorate|finish|season|dust|drizzle|sprinkle|grease|cover|coat|fry)"
    r"|(?:as|if) (?:needed|desired|required|necessary|you like|liked|using)|optional|q\.?b|garnish:"
    r"|for (?:the )?(?:(?:deep|shallow|pan)[ -](?:fat[ -])?)?(?:frying|serving|garnish(?:ing)?|dusting|greasing"
    r"|brushing|drizzling|sprinkling|decorati(?:ng|on)|dredging|rolling|dipping|topping|coating|cooking|seasoning|pan))"
    r"(?!\w)",
    re.I,
)


def read_line(line: str) -> Reading:
    return _remembered(line) if len(line) <= _SHORT else _read(line)


def _read(line: str) -> Reading:
    plain = plain_text(line)
    text = strip_decoration(plain)
    if not any(character.isalnum() for character in text):
        return Reading(Kind.BLANK, "")
    if (number := _LIST_NUMBER.match(text)) and not read_unit(text, number.end()):
        text = text[number.end() :]
    if _MARKED_HEADING.match(plain) or _TAGGED_HEADING.match(line) or _WORDED_HEADING.match(text):
        return _heading(text)
    try:
        split = split_amount(text)
    except Doubtful as doubt:
        return Reading(Kind.UNREADABLE, text, doubt=str(doubt))
    if split is None:
        return _heading(text) if text.endswith(":") or _BOLD.match(line) else Reading(Kind.MISSING, text)
    if not any(character.isalpha() for character in split.name):
        return Reading(Kind.UNREADABLE, text, doubt="the amount has no ingredient")
    if split.measure.amount <= 0 or split.measure.least < 0 or split.measure.amount > LARGEST_AMOUNT:
        return Reading(Kind.UNREADABLE, text, doubt="the amount is zero or beyond any kitchen")
    return Reading(Kind.GIVEN, split.name, split.measure, split.packed)


_remembered = lru_cache(20_000)(_read)


def is_discretionary(name: str) -> bool:
    """Whether the recipe leaves the amount to the cook: "to taste", "for frying"."""
    return _DISCRETIONARY.search(name) is not None


def _heading(text: str) -> Reading:
    return Reading(Kind.HEADING, text.strip(" #=~_:[]-"))
