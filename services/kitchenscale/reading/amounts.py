"""Splits a line into its amount and its name. This file reads an amount that opens the line."""

import re
from functools import lru_cache
from typing import Literal

from kitchenscale.reading.counts import Counts
from kitchenscale.reading.measures import Found
from kitchenscale.reading.numbers import Doubtful, UnknownSize
from kitchenscale.reading.openings import Openings
from kitchenscale.reading.splits import COUNT_BEFORE_LENGTH, Scanner, Split, name_text, skip
from kitchenscale.reading.trailing import Trailing
from kitchenscale.reading.vocabulary import Vocabulary

_LABEL = re.compile(r"[^\d:]{1,30}: ")
_DASH = re.compile(r" ?- ?(?=\d)")
_CACHED_OPENINGS = 8000
_MOST_PACKS = 9
_SLASH = re.compile(r" ?/ ?")
_MOST_LENGTHS = 12  # "6 x 15cm/6in" counts things; "20 x 30cm/8 x 12in" measures one
_LONGEST_ADDITION = 40  # characters


class Amounts:
    """Works on folded text without decoration."""

    def __init__(self, vocabulary: Vocabulary, scanner: Scanner, wary: bool) -> None:
        pattern = vocabulary.pattern
        self._scanner, self._measures = scanner, scanner.measures
        self.counts, self._trailing = Counts(vocabulary, scanner, wary), Trailing(vocabulary, scanner)
        self._one = scanner.measures.new("piece", 1, 1)
        self._one_piece = pattern(r".{0,16}\b{lengths_of}")
        self._several = pattern(r"[^,]{0,40}[^\W\d]{2}(?<![su]){plural_marks}")
        self._loose_one = pattern(
            r"(?:(?:{modifiers}|{sizes}) ){0,2}(?:{lone_portions} |{portions_of} {links}(?: |(?<=')))"
            r"|{sizes} {portions_of} (?=[^\W\d])"
        )
        self._not_a_portion = pattern(r"(?:{sizes} )?{not_portions}")
        self._count_mark = pattern(r"(?:{pieces}[.°]? ?|{of_each} )(?=\d)")
        self._plural_pack = pattern(r"[^\W\d]{2}(?<!s){plural_marks}\.?$")
        self._bare_unit = pattern(r"{bare_units}")
        self._lone_unit = pattern(r"{lone_units}")
        self._link = pattern(r" {links}(?: |(?<='))")
        self._part_of = pattern(
            r"(?:[^\W\d]{1,15},? |& ){0,6}?{food_parts}(?:\({plural_marks}\))? (?:(?:{links}|{from}) ?)?"
            r"(?=\d|{articles}|{numbers}|{fractions}|{roughly})"
            r"|(?P<loose>(?:[^\W\d]{1,15} ){1,4}(?!{size_links})(?:{from}|{links}) (?=\d|{numbers}))"
        )
        self.openings = Openings(vocabulary, scanner)
        self._by_opening = lru_cache(_CACHED_OPENINGS)(self._read_opening)
        self._only_prepared = pattern(r"(?:{adverbs} )?{preparations}\.?")
        self._plus = pattern(r"[,;]? (?:{plus}|\+) (?=.{1,30}$)")

    def split(self, text: str) -> Split | None:
        """None if the line has no amount. Raises Doubtful."""
        if (end := self.openings.end(text)) is not None and (split := self._by_opening(text[:end])) is not False:
            return split
        if split := self._leading(text):
            return split
        part = self._part_of.match(text)
        split = self._leading_from(text, part.end()) if part else None
        if part and split and (split.measure.unit == "piece" or not part["loose"]):
            return split._replace(name=(slice(part.end()), *split.name))
        if (label := _LABEL.match(text)) and (split := self._leading_from(text, label.end())):
            name = name_text(text, split.name)
            is_remark = text[: split.name[0].start].rstrip().endswith(",")  # "flour: 200 g, sifted"
            is_remark = is_remark or bool(self._only_prepared.fullmatch(name))  # "butter: 100 g softened"
            if name[:1].isalpha() and split.measure.unit != "piece" and not is_remark:
                return split
            if name[:1].isalpha() and " " in name.strip() and not self._only_prepared.fullmatch(name):
                return self._trailing.counted(text) or split  # "thyme: 4 sprigs, picked", "Garnish: 2 lime wedges"
        return self._trailing.split(text)

    def _read_opening(self, opening: str) -> Split | Literal[False] | None:
        """The split of any line that has this opening, or False if that depends on the rest."""
        text = opening + self.openings.any_food
        try:
            split = self.openings.stands_alone(opening) and self._leading(text)
        except Doubtful:
            return False
        if not split:
            return split if not self.openings.holds_amount(opening) else False
        *before, last = split.name
        start, stop, _ = last.indices(len(text))
        if start > len(opening) or stop < len(text):
            return False
        return split._replace(name=(*before, slice(start, None)), opening=len(opening))

    def _leading_from(self, text: str, at: int) -> Split | None:
        rest = text[at:]
        split = self._leading(rest)
        if split is None:
            return None
        spans = (stretch.indices(len(rest)) for stretch in split.name)
        name = tuple(slice(start + at, stop + at) for start, stop, _ in spans)
        size = range(split.size.start + at, split.size.stop + at)
        half = range(split.half.start + at, split.half.stop + at)
        return split._replace(name=name, start=split.start + at, size=size, half=half)

    def _leading(self, text: str) -> Split | None:
        scanner = self._scanner
        start = 0 if text[:1].isdigit() else skip(self._count_mark, text, self._measures.skip_roughly(text, 0))
        if scanner.numbered_name.match(text, start):
            return None
        if length := scanner.length.match(text, start):
            return self._after_length(text, length)
        found = self._measures.read(text, start)
        if found is None:
            if text[start : start + 1].isdigit():
                raise Doubtful("the number is too long")
            return self._numberless(text)
        if found.measure.unit == "piece":
            return self.counts.split(text, found)
        return self._measured(text, found)

    def _measured(self, text: str, found: Found) -> Split:
        """A line that opens with a volume or a weight."""
        scanner, start = self._scanner, found.start
        end = scanner.skip_restatements(text, found.end)
        if end > found.end:
            found = self._dual_range(text, found) or self._measures.added(text, found, end) or found
            end = max(end, scanner.skip_restatements(text, found.end))
        measure = found.measure
        if (times := scanner.times.match(text, end)) and (count := scanner.count_at(text, times.end())):
            name, packs = scanner.name(text, skip(scanner.pack, text, count.end)), count.measure
            return Split(measure.times(packs), name, count.start, size=range(start, end), packs=packs.value)
        if pack := scanner.pack.match(text, end):
            end = scanner.skip_restatements(text, pack.end())
            if dash := self._dash_before_size(text, found, pack[0]):
                each = measure._replace(least=measure.most)
                total = each.times(self._measures.new("piece", measure.least, measure.least))
                return Split(total, scanner.name(text, end), start, size=range(dash, end), packs=measure.least)
            return Split(measure, scanner.name(text, end), start, implied=True, size=range(start, end), packs=1)
        name = scanner.name(text, end)
        plus = self._plus.search(text, max(name[0].start, len(text) - _LONGEST_ADDITION))
        more = self._measures.sized(text, plus.end()) if plus else None
        if plus and more and more.end == len(text) and more.measure.type == measure.type:
            return Split(measure.plus(more.measure), (slice(name[0].start, plus.start()),), start)
        return Split(measure, name, start)

    def _dash_before_size(self, text: str, found: Found, pack: str) -> int | None:
        """Where the dash of "2-15 oz cans" is, which is no range as that of "14-16 oz can" is."""
        measure, dash = found.measure, _DASH.search(text, found.start, found.terms[0].number_end)
        if dash is None or measure.least == measure.most or measure.least > _MOST_PACKS:
            return None
        several = self._plural_pack.search(pack)
        return dash.start() if several or (measure.least <= 1 and measure.most > 2) else None

    def _dual_range(self, text: str, least: Found) -> Found | None:
        """As in "200g/7oz-300g/10oz"."""
        slash = _SLASH.match(text, least.end)
        again = self._measures.sized(text, slash.end()) if slash else None
        to = self._measures.to.match(text, again.end) if again else None
        most = self._measures.sized(text, to.end()) if to else None
        if most is None or most.measure.type != least.measure.type or not _SLASH.match(text, most.end):
            return None
        if most.measure.amount <= least.measure.amount:
            return None
        return least._replace(measure=least.measure.up_to(most.measure), end=most.end)

    def _after_length(self, text: str, length: re.Match[str]) -> Split | None:
        """A line that opens with a length: "2-inch piece ginger", "6 x 15cm tortillas", "9-inch pie crust"."""
        start, end = length.span()
        joint = COUNT_BEFORE_LENGTH.match(text, start)
        count = self._measures.read(text[: joint.end("count")], start) if joint else None
        if joint and count and joint["times"]:
            if self._counts_lengths(text, count.measure.value, joint.end(), end):
                return Split(count.measure, (slice(joint.end(), len(text)),), start)
            count = None
        if self._one_piece.match(text, end):
            name = slice(start + 2 if text.startswith("1 ", start) else start, len(text))
            return Split(self._one, (name,), start, implied=True)
        if joint and count:
            return Split(count.measure, (slice(joint.end(), len(text)),), start)
        if length["joint"] == " ":
            raise UnknownSize("a length is not a volume, a weight or a count")
        return None

    def _counts_lengths(self, text: str, count: float, start: int, end: int) -> bool:
        """Whether the first number of "8 x 2cm slices" is a count, where that of "9 x 13 inch pan" is a side."""
        dual = text.startswith("/", end) and count <= _MOST_LENGTHS and "x" not in text[start : end + 6]
        return count <= 1 or dual or self._several.match(text, end) is not None

    def _numberless(self, text: str) -> Split | None:
        """A "pinch of salt" and a "small bunch dill" mean one; "pound cake" and "gram flour" do not."""
        if self._bare_unit.match(text):
            raise Doubtful("the unit has no number")
        unit = self._measures.units.read(text, 0)
        if unit and not unit.meaning.doubt:
            half = self._measures.and_a_half(text, unit.end)
            if half or self._lone_unit.match(text, unit.start) or self._link.match(text, unit.end):
                value = unit.meaning.times * (1 + half.value if half else 1)
                name = self._scanner.name(text, (half or unit).end)
                return Split(self._measures.new(unit.meaning.unit, value, value), name, 0, implied=True)
        if self._loose_one.match(text) and not self._not_a_portion.match(text):
            return Split(self._one, (slice(len(text)),), 0, implied=True)
        return None
