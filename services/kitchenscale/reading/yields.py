"""Finds the number of servings in a recipe's yield. "Makes 30 biscotti" has none."""

import re

from kitchenscale.reading.cleanup import plain_text
from kitchenscale.reading.measures import Found, read_measure
from kitchenscale.reading.numbers import Doubtful

_NUMBER_START = re.compile(r"(?<![\w/.,-])(?!an? )\w")
_VERB = re.compile(r"\b(?:serves?|feeds?|servings?|portions?|people|(?P<weak>for))(?:[ :=-]|\(s\)){1,4}$", re.I)
_DINERS = re.compile(
    r"(?: ?\([^()]{1,30}\))?[ -]?(?:(?!per |each )[^\W\d][\w-]{0,14} ){0,2}"
    r"(?:servings?|serves?|portions?|people|persons?|guests|adults|helpings?|pax)\b(?! ?:? ?\d)",
    re.I,
)
_BARE = re.compile(r"(?:yields?[: ]{1,3})?", re.I)
_CLAUSE_END = re.compile(r" ?(?:$|[,.;)(]|as\b)", re.I)


def read_servings(text: str) -> float | None:
    """How many it serves (a range's midpoint), or None if the yield does not say."""
    text = plain_text(text)
    end = 0
    for word in _NUMBER_START.finditer(text):
        start = word.start()
        if start < end or (found := _count(text, start)) is None:
            continue
        end = found.end
        if found.measure.unit != "piece" or found.measure.value <= 0:
            continue
        verb = _VERB.search(text, max(0, start - 16), start)
        after_verb = verb and (not verb["weak"] or _CLAUSE_END.match(text, end))
        if after_verb or _DINERS.match(text, end) or (end == len(text) and _BARE.fullmatch(text, 0, start)):
            return found.measure.value
    return None


def _count(text: str, at: int) -> Found | None:
    try:
        return read_measure(text, at)
    except Doubtful:
        return None
