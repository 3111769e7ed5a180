"""What the grammar of amounts returns, and the steps that its three parts share."""

import re
from typing import NamedTuple

from kitchenscale.measures.measure import Measure
from kitchenscale.reading.measures import Found, Measures
from kitchenscale.reading.numbers import UnknownSize
from kitchenscale.reading.vocabulary import Vocabulary

BRACKETS = re.compile(r" ?[(\[](?P<inside>[^()\[\]]{0,80})[)\]]")
CLOSE = re.compile(r"[^()\[\]]{0,60}[)\]]")
# The 6 of "6 x 15cm tortillas", and the 4 of "4 1/2-inch slices".
COUNT_BEFORE_LENGTH = re.compile(r"(?P<count>(?:\d{1,3} )?\d/\d(?= x )|\d{1,3})(?:(?P<times> ?x ?)(?=\d)| (?=\d/))")
SIZE_ADJECTIVE = re.compile(r"\d-[^\W\d]")
_DIGIT = re.compile(r"\d")
_DIMENSION = r"\d[\d.,/]{0,5}(?:[ -]\d/\d{1,2})?"

Name = tuple[slice, ...]


class Split(NamedTuple):
    """A line's amount, and where its pieces stand in the text."""

    measure: Measure
    name: Name  # the stretches of text that make up the name
    start: int  # of the line's own number, or of the place where a "1" is implied
    implied: bool = False  # no number is written: "pinch of salt", "400 g can tomatoes"
    size: range = range(0)  # where the size of one piece or pack is written
    half: range = range(0)  # where a fraction follows the noun: the " y media" of "1 cebolla y media"
    packs: float | None = None  # how many packs of a stated size were multiplied out
    opening: int = 0  # if not 0, the line is split as its first so many characters are before any food


class Scanner:
    """Small steps over folded text."""

    def __init__(self, vocabulary: Vocabulary, measures: Measures) -> None:
        pattern = vocabulary.pattern
        self.measures = measures
        self.pack = pattern(
            r"[ -]?(?:(?:{pack_adjectives}|{sizes})\.? )?{packs}(?:\({plural_marks}\)|/{plural_marks})?"
            r"(?: {or} {packs})?\.?"
        )
        self.numbered_name = pattern(
            r"\d{1,3}(?:[.,]\d)?(?: ?(?:-|{to}) ?\d{1,3})?[ -]?(?:%|{percent})|0{1,3} (?:[^\W\d]{1,20} )?{flour}"
            r"|\d\d/\d\d (?=[^\W\d])|\d{1,2}{ordinal_endings}|{numbered_names}"
        )
        self.length = pattern(
            rf"{_DIMENSION}(?:[ -]{{0,2}}(?:x|{{by}}|{{to}}|-)[ -]{{0,2}}{_DIMENSION}){{0,2}}"
            r"(?P<joint>[ -]?)(?:{lengths}(?! {cubic})|(?:\"|'')(?<! \")|\"(?![^\W\d])|'')"
        )
        self.times = re.compile(r" ?x(?![^\W\d])")
        self.each = pattern(r"[ -]{each}")
        self.in_all = pattern(r"[^()]{0,20}\b{in_all}")
        self.leads_elsewhere = pattern(r"\b(?:{leads}|{plus}|{and}|{or}|{each})[ (]{1,2}$")
        self.size_link = pattern(r"\b{size_links} ?(?:{roughly}\.? ?)?$")
        self._dual = pattern(r" ?[/|=] ?| ?(?:{or}|-) ?| ")
        self._may_be_restated = pattern(r" ?(?:[/|=(\[\d.~≈-]|{or}|{roughly}|{articles}|{numbers}|{fractions})")
        self._before_name = pattern(r"[ ,.:;)\]/-]{0,40}(?:{links}(?: |(?<=')))?")
        self._inner_start = pattern(
            r"(?:(?<=[ (\[:,])|(?<=\b[^\W\d]'))(?<!\d,)(?!0{1,3} )(?:{idioms}|(?P<number>(?:{roughly}\.? ?|[~±] ?)?"
            r"(?:\.?\d|(?:{articles}|{numbers}|{fractions}) ))|(?P<unit>{lone_units}))"
        )

    def name(self, text: str, at: int) -> Name:
        """The rest of the line, past punctuation and a linking word."""
        return (slice(skip(self._before_name, text, at), len(text)),)

    def without(self, text: str, start: int, end: int, at: int = 0) -> Name:
        """The text from `at`, less one measure and the brackets or punctuation that held it."""
        before, end = text[:start], skip(self.each, text, self.skip_restatements(text, end))
        if link := self.size_link.search(before, max(at, start - 24)):
            before = before[: link.start()]
        if before.rstrip().endswith(("(", "[")):
            end = skip(CLOSE, text, end)
        cut = len(before.rstrip(" ([,:;=-"))
        if at and (at := skip(self._before_name, text, at)) >= cut:
            return self.name(text, end)
        return slice(at, cut), slice(end, len(text))

    def count_at(self, text: str, at: int) -> Found | None:
        found = self.measures.read(text, at + text.startswith(" ", at))
        if found is None or found.measure.unit != "piece":
            return None
        check_unit(found)
        return found

    def inner_measure(self, text: str, at: int) -> tuple[int, Found] | None:
        """The first volume or weight from `at` on, and where it starts, with any "about"."""
        for start in self._inner_start.finditer(text, at):
            if start["number"] and (found := self.measures.sized(text, start.start())):
                return start.start(), found
            unit = self.measures.units.read(text, start.start()) if start["unit"] else None
            if unit and unit.end == len(text) and text[: start.start()].rstrip()[-1:] in ",:-":
                return start.start(), Found(self.measures.new(unit.meaning.unit, 1, 1), (), unit.start, unit.end)
        return None

    def skip_restatements(self, text: str, at: int) -> int:
        """Pass the same amount said again: "/5 oz", "(2 sticks)", "or 250 ml"."""
        for _ in range(3):
            if not self._may_be_restated.match(text, at):
                break
            dual, brackets = self._dual.match(text, at), BRACKETS.match(text, at)
            again = self.measures.sized(text, dual.end()) if dual else None
            if again and (text.startswith("/", at) or not SIZE_ADJECTIVE.search(text, at, again.end)):
                at = again.end
            elif brackets and _DIGIT.search(inside := brackets["inside"]):
                if self.length.match(inside) or self.numbered_name.match(inside):
                    break
                at = brackets.end()
            else:
                break
        return at


def check_unit(found: Found) -> None:
    """Refuse a count whose next word is a unit of unknown size, so that it never passes for pieces."""
    if (word := found.terms[0].unit) and word.meaning.doubt:
        raise UnknownSize(word.meaning.doubt)


def skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


def name_text(text: str, name: Name) -> str:
    """The name's stretches of `text`, joined."""
    joined = text[name[0]]
    for stretch in name[1:]:
        piece = text[stretch]
        joined += f" {piece}" if joined[-1:].isalnum() and piece[:1].isalnum() else piece
    return joined
