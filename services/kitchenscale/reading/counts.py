"""The grammar of a line that opens with a count: "3 leeks", "2 (14 oz) cans beans", "2 Dosen Mais (à 400 g)"."""

import re

from kitchenscale.measures.units import VOLUME
from kitchenscale.reading.measures import Found
from kitchenscale.reading.numbers import Doubtful, UnknownSize
from kitchenscale.reading.splits import BRACKETS, CLOSE, SIZE_ADJECTIVE, Scanner, Split, check_unit, skip
from kitchenscale.reading.vocabulary import Vocabulary

_OPEN = re.compile(r"[ ,-]{0,3}(?P<bracket>[(\[] ?)?")
_STRAY_NUMBER = re.compile(r"[.,/:\\]{0,2}\d|e[+-]?\d")
_MISSPELT_UNIT = re.compile(r"(?!x)[^\W\d]{1,2}(?![^\W\d])")
_FIRST_WORD = re.compile(r" ?(?P<word>[^\W\d_]{1,30}+)(?P<dot>\.)?(?P<more> [^\W\d])?")
_SPACED_THOUSANDS = re.compile(r"\d{1,2} \d{3} ?(?:g|ml)")
_WORDS_BEFORE_SIZE = re.compile(r"(?: [^\W\d][^\W\d-]{0,15}(?:-[^\W\d]{1,15})?[,.]?){1,3}(?= \(?\d)")
_NAME_FOLLOWS = re.compile(r" [^\W\d]")
_BARE_NUMBER = re.compile(r"\d[\d/., -]{0,12}")
_PACK_UNITS = ("g", "kg", "ounce", "lb", "ml", "l")
_PLURAL = re.compile(r"s\b")
_LONGEST_ABBREVIATION = 5


class Counts:
    """With `wary`, the language is unknown, so any strange word after the number may be a unit."""

    def __init__(self, vocabulary: Vocabulary, scanner: Scanner, wary: bool) -> None:
        pattern = vocabulary.pattern
        self._scanner, self._measures, self._wary = scanner, scanner.measures, wary
        self._known = vocabulary.known_words
        self._not_a_food = pattern(r" (?:{not_foods}|{durations}(?! {descriptors}))(?!-)| ?°")
        self._pieces = pattern(r" ?{pieces}(?:\({plural_marks}\)|/{plural_marks})?\.?(?= )")
        self._adjectives = pattern(r"(?: (?:{descriptors}|{sizes}|{preparations}|\w{1,15}-\w{1,15})[,.]?){1,3}")
        self._size = pattern(r"\b{sizes}")
        self._no_adjective = pattern(r" (?:{leads}|{or}|{plus}|{packs}|{portions})(?!-)")
        # Where nouns come first, no name opens with a number, and "6-huevos" is a count.
        self._compound = pattern(r"(?!)" if vocabulary.settings["noun_first"] else r"-(?!{packs})[^\W\d]")
        # "80 of sugar" has lost its unit, but "20 of the biscuits" has not.
        self.lost_unit = pattern(r"(?:[2-9]\d|\d{3,4}) {links}(?: |(?<='))(?!{definite_articles})")
        self._link = pattern(r" ?{links} ?")
        self._noun_and_half = pattern(r" [^\W\d]{1,20}+(?= {and} {fractions}(?:$|,| {links}| {preparations}))")

    def split(self, text: str, count: Found) -> Split | None:
        """None if the number is part of the name. Raises Doubtful."""
        scanner, measure, start = self._scanner, count.measure, count.start
        self._check(text, count)
        end = skip(scanner.times, text, count.end)
        if (noun := self._noun_and_half.match(text, end)) and (half := self._measures.and_a_half(text, noun.end())):
            name = (slice(end + 1, noun.end()), slice(half.end, len(text)))
            total = measure.plus(self._measures.new("piece", half.value, half.value))
            return Split(total, name, start, half=range(noun.end(), half.end))
        if split := self._size_then_pack(text, count, end) or self._pack_then_size(text, count, end):
            return split
        if measure.value >= 1 and self._compound.match(text, end):
            return None  # "five-spice", "7-Up"
        brackets = BRACKETS.match(text, end)
        unit = self._measures.units.read(text, brackets.end()) if brackets else None
        if brackets and unit and not unit.meaning.doubt:
            if _BARE_NUMBER.fullmatch(brackets["inside"]) and unit.meaning.unit in _PACK_UNITS:  # "1 (3 1/2) lb hen"
                closed_later = f"{text[: brackets.end() - 1]}{text[brackets.end() : unit.end]}){text[unit.end :]}"
                if split := self._size_then_pack(closed_later, count, end):
                    return split
            size = range(*brackets.span())
            return Split(measure._replace(unit=unit.meaning.unit), scanner.name(text, unit.end), start, size=size)
        described = self._described_size(text, count, end)
        return described or Split(measure, scanner.name(text, skip(self._pieces, text, end)), start)

    def opens_with_packs(self, text: str, at: int) -> bool:
        """Say whether a size and several packs follow, as "15 oz. cans" does. A number before them is their count."""
        size = self._measures.sized(text, at)
        pack = size and self._scanner.pack.match(text, size.end)
        return bool(pack and _PLURAL.search(pack[0]))

    def _check(self, text: str, count: Found) -> None:
        check_unit(count)
        if _STRAY_NUMBER.match(text, count.end):
            raise Doubtful("the number is malformed")
        if self._not_a_food.match(text, count.end):
            raise Doubtful("the number does not count an ingredient")
        if self.lost_unit.match(text, count.start):
            raise UnknownSize("the unit is missing")
        first = _FIRST_WORD.match(text, count.end)
        if first is None:
            return
        word = first["word"]
        if text[count.end - 1].isdigit() and _MISSPELT_UNIT.match(text, count.end) and not self._is_word(text, count):
            raise UnknownSize("the unit is unknown")
        if word in self._known or not first["more"]:
            return
        abbreviated = first["dot"] and len(word) <= _LONGEST_ABBREVIATION
        if self._wary or abbreviated or self._measures.units.is_near_miss(word):
            raise UnknownSize("the unit is unknown")

    def _is_word(self, text: str, count: Found) -> bool:
        return bool(self._pieces.match(text, count.end) or self._scanner.pack.match(text, count.end))

    def _size_then_pack(self, text: str, count: Found, at: int) -> Split | None:
        """As in "3 (14 ounce) cans beans", "2 x 250g halloumi", "two 6-ounce fillets"."""
        scanner = self._scanner
        opened = skip(_OPEN, text, at)
        size = self._measures.sized(text, opened)
        if size is None:
            return None
        end = skip(scanner.each, text, scanner.skip_restatements(text, size.end))
        if text[at:opened].strip().endswith(("(", "[")):
            end = skip(CLOSE, text, end)
            unit = self._measures.units.read(text, end)
            if unit and self._measures.new(unit.meaning.unit, 1, 1).type == VOLUME:
                return None  # "1 (8 oz) cup"
        pack = scanner.pack.match(text, end)
        roughly = size.start > opened and not scanner.each.search(text, size.end, end)
        if scanner.in_all.match(text, size.end) or (roughly and not pack):
            return Split(count.measure, scanner.name(text, end), count.start)
        if not pack and _SPACED_THOUSANDS.fullmatch(text, 0, size.end):
            raise Doubtful("the space may mark thousands or a number of packs")
        end = scanner.skip_restatements(text, pack.end()) if pack else end
        total = size.measure.times(count.measure)
        return Split(total, scanner.name(text, end), count.start, size=range(at, end), packs=count.measure.value)

    def _described_size(self, text: str, count: Found, at: int) -> Split | None:
        """As in "2 skinless 8-ounce fillets", "1 large (28 oz) can tomatoes"."""
        words = _WORDS_BEFORE_SIZE.match(text, at)
        if words is None or self._no_adjective.search(words[0]):
            return None
        split = self._size_then_pack(text, count, words.end())
        if split is None or split.packs is None or not _NAME_FOLLOWS.match(text, split.size.stop):
            return None
        size = text[split.size.start : split.size.stop]
        certain = bool(SIZE_ADJECTIVE.search(size) or self._scanner.pack.search(size, size.find(")") + 1))
        # The bracket of "2 large (100 g) eggs" is a total, and a second figure beside a count that matters more.
        aside = size.startswith(" (") and self._size.search(words[0])
        if not certain and (aside or not self._adjectives.fullmatch(words[0])):
            return None
        return split._replace(name=(slice(at + 1, words.end() + 1), *split.name))

    def _pack_then_size(self, text: str, count: Found, at: int) -> Split | None:
        """As in "2 cans (14 oz each) beans", "1 tin tomatoes, 400g", "2 latas de 120 g de sardinas"."""
        scanner = self._scanner
        pack = scanner.pack.match(text, at)
        inner = scanner.inner_measure(text, pack.end()) if pack else None
        if pack is None or inner is None:
            return None
        start, size = inner
        between = text[pack.end() : start]
        linked = self._link.fullmatch(between) or scanner.size_link.search(between)
        if not linked and scanner.leads_elsewhere.search(between):
            return None
        name, packs = scanner.without(text, start, size.end, pack.end()), count.measure.value
        if scanner.in_all.match(text, size.end):
            return Split(size.measure, name, count.start, packs=packs)
        written = range(start, scanner.skip_restatements(text, size.end))
        return Split(size.measure.times(count.measure), name, count.start, size=written, packs=packs)
