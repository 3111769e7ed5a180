"""Says what one line of an ingredient list is."""

import re
from enum import Enum
from typing import NamedTuple

from kitchenscale.measures.measure import Measure
from kitchenscale.reading.cleanup import fold, plain_text, strip_decoration
from kitchenscale.reading.grammar import Grammar, grammar_of
from kitchenscale.reading.numbers import Doubtful, UnknownSize
from kitchenscale.reading.splits import Split, name_text
from kitchenscale.reading.vocabulary import ENGLISH, OTHER

LARGEST_AMOUNT = 1e8  # ml, g or pieces: a hundred tonnes
SOME, A_FEW = "some", "a few"
_LONGEST_VAGUE = 24  # characters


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
    vague: str = ""  # SOME or A_FEW, where such words stand for the amount


class Analysis(NamedTuple):
    """A reading, with the text that it was made from."""

    reading: Reading
    text: str  # the end of the plain line, without decoration
    folded: str
    split: Split | None = None
    scalable: bool = False  # its numbers are certain, even if a unit is not


_MARKED_HEADING = re.compile(r"#{1,6}(?!\d)|\[[^\[\]]{2,200}\]$")
_RULE = re.compile(r"[-=~_]{2}")
_TAGGED_HEADING = re.compile(r"<h[1-6][ >]", re.I)
_BOLD = re.compile(r"\*\*[^*]{1,200}\*\*|__[^_]{1,200}__|<b>[^<]{1,200}</b>|<strong>[^<]{1,200}</strong>", re.I)
_LIST_NUMBER = re.compile(r"\(?\d{1,2}[.)] ")
_LETTER, _DIGIT, _LETTER_OR_DIGIT = re.compile(r"[^\W\d_]"), re.compile(r"\d"), re.compile(r"[^\W_]")
_OUTER_BRACKETS = re.compile(r" ?\((?:[^()]|\([^()]{0,60}\)){0,80}\)")


def read_line(line: str, language: str = ENGLISH, region: str | None = None) -> Reading:
    """`region` gives the sizes of cups, pints and spoons. Without one, they are the language's own."""
    return analyse(line, grammar_of(language, region)).reading


def analyse(line: str, grammar: Grammar) -> Analysis:
    """Read a line, and keep what taking it apart or rescaling it needs."""
    plain = grammar.number_first(plain_text(line))
    text = strip_decoration(plain)
    if not _LETTER_OR_DIGIT.search(text):
        return Analysis(Reading(Kind.BLANK, ""), "", "")
    folded = fold(text)
    if (number := _LIST_NUMBER.match(text)) and not grammar.measures.units.read(folded, number.end()):
        text, folded = text[number.end() :], folded[number.end() :]
    if not plain[0].isdigit() and _is_marked_heading(line, plain):
        return Analysis(_heading(text), text, folded)
    if grammar.worded_heading.match(folded):
        return Analysis(_heading(text), text, folded)
    try:
        split = grammar.amounts.split(folded)
        reading = _given(text, split, grammar) if split else _without_amount(line, text, folded, grammar)
    except Doubtful as doubt:
        return Analysis(
            Reading(Kind.UNREADABLE, text, doubt=str(doubt)), text, folded, None, isinstance(doubt, UnknownSize)
        )
    return Analysis(reading, text, folded, split, split is not None)


def is_discretionary(name: str, language: str = ENGLISH) -> bool:
    """Whether the recipe leaves the amount to the cook: "to taste", "for frying"."""
    return grammar_of(language).discretionary.search(fold(name)) is not None


def may_be_a_name(line: str, language: str = ENGLISH) -> bool:
    """Whether a line such as "bunch dill", which means one among amounts, may also be a name that lacks its number."""
    return grammar_of(language).portion_name.match(fold(strip_decoration(plain_text(line)))) is not None


def holds_measure(name: str, language: str = ENGLISH) -> bool:
    """Whether a volume or a weight is left in a name: "water, plus 2 cups for the pan"."""
    return grammar_of(language).scanner.inner_measure(fold(name), 1) is not None


def read_amount(text: str, language: str = ENGLISH) -> Measure | None:
    """The amount that is the whole of `text`, such as "1 1/2", "two", "200 g" or "a pinch"."""
    folded = f"{fold(plain_text(text))} "
    try:
        split = grammar_of(language).amounts.split(folded)
    except Doubtful:
        return None
    if split is None or _LETTER_OR_DIGIT.search(name_text(folded, split.name)):
        return None
    return split.measure if split.measure.amount > 0 else None


def unit_named(spelling: str, language: str = ENGLISH) -> str | None:
    """The unit that the whole of `spelling` names: "Tbsp." is "tablespoon"."""
    folded = fold(plain_text(spelling))
    word = grammar_of(language).measures.units.read(folded, 0)
    if word is None or word.end < len(folded) or word.meaning.doubt or word.meaning.times != 1:
        return None
    return word.meaning.unit


def _given(text: str, split: Split, grammar: Grammar) -> Reading:
    name, measure = name_text(text, split.name), split.measure
    if not grammar.vocabulary.settings["names_keep_measures"] and "(" in name:
        name = _OUTER_BRACKETS.sub(lambda aside: "" if _is_amount(fold(aside[0]), grammar) else aside[0], name)
    if not _LETTER.search(name):
        raise Doubtful("the amount has no ingredient")
    if measure.least < 0 or not 0 < measure.amount <= LARGEST_AMOUNT:
        raise Doubtful("the amount is zero or beyond any kitchen")
    return Reading(Kind.GIVEN, name, measure, split.packs is not None)


def _is_amount(brackets: str, grammar: Grammar) -> bool:
    return bool(grammar.bracketed_count.match(brackets) or grammar.scanner.inner_measure(brackets, 1))


def _without_amount(line: str, text: str, folded: str, grammar: Grammar) -> Reading:
    if text.endswith(":") or _BOLD.fullmatch(line.strip()):
        return _heading(text)
    if grammar.language == OTHER and _DIGIT.search(text):
        raise Doubtful("the number may be an amount in a language that is not read")
    if vague := grammar.vague_opening.match(folded):
        return Reading(Kind.MISSING, text[vague.end() :], vague=A_FEW if vague["few"] else SOME)
    if vague := grammar.vague_ending.search(folded, max(1, len(folded) - _LONGEST_VAGUE)):
        return Reading(Kind.MISSING, text[: vague.start()], vague=SOME)
    return Reading(Kind.MISSING, text)


def _is_marked_heading(line: str, plain: str) -> bool:
    ruled = _RULE.match(plain) and _RULE.match(plain, max(2, len(plain) - 2))
    return bool(ruled or _MARKED_HEADING.match(plain) or _TAGGED_HEADING.match(line.lstrip()))


def _heading(text: str) -> Reading:
    return Reading(Kind.HEADING, text.strip(" #=~_:[]-"))
