"""The grammar of an amount that follows the name: "coconut cream 3 tbsp", "eggs x 2", "Aglio 2 spicchi"."""

import re

from kitchenscale.reading.measures import Found
from kitchenscale.reading.numbers import UnknownSize
from kitchenscale.reading.splits import Scanner, Split
from kitchenscale.reading.vocabulary import Vocabulary

_MAY_COUNT = re.compile(r"[\d:]")
_LOOK_BACK = 32  # characters: enough for any linking word
_LONGEST_COUNT = 96  # characters, with the words after it
_LARGEST_BARE_COUNT = 40  # more is a kind of flour or a brand: "farine 55", "Pastis 51"


class Trailing:
    def __init__(self, vocabulary: Vocabulary, scanner: Scanner) -> None:
        pattern = vocabulary.pattern
        self._scanner = scanner
        self._amount_last: bool = vocabulary.settings["amount_last"]
        bare = r"(?<=[\w.)])" if self._amount_last else "(?<=s)"
        self._clause_end = pattern(
            r" ?(?:$|[,;)\](]|\.$|{for}|{or}|{in_all}|{discretionary}|(?:{roughly}|(?:{adverbs} )?{preparations})\.?$)"
        )
        self._count = pattern(
            rf"(?!(?<=\d):\d)(?: ?: ?| - |, | ?\(| x ?|(?P<bare>{bare} ))"
            r"(?=(?:(?:~ ?|{roughly}\.? )?[\d/., -]{0,8}\d(?: (?:{to}|{or}) [\d/., ]{0,6}\d)?|(?<=: ){numbers})"
            r"(?: ?(?:x|(?P<noun>(?:(?:{sizes}|{descriptors}) )?"
            r"(?:{pieces}|{counters}|{sizes}|{packs}|{portions}|{vague_units})"
            r"(?:\({plural_marks}\))?\.?|(?<= )(?!{lengths}|{durations}|{not_amounts})(?P<any>[^\W\d]{4,20}))))?"
            r"\)?(?P<rest>(?:[,;] | \(| (?={preparations}|{discretionary}))[^\d]{1,40})?$)"
        )
        self._packs_before = pattern(r"(?<=[ (])(\d{1,3})(?: ?x | {packs}(?: {size_links} |,? \(?)(?:{size_links} )?)$")
        self._grade = pattern(r"\b(?:{grades}|{leads}|{size_links})\.?$")

    def split(self, text: str) -> Split | None:
        """Raises Doubtful."""
        scanner = self._scanner
        inner = scanner.inner_measure(text, 1)
        if inner is None:
            return self.counted(text)
        start, found = inner
        aside = self._is_led(text, start) or text.count("(", 0, start) > text.count(")", 0, start)
        if self._amount_last and aside and (last := self._last(text, found.end)):
            return last
        return self._measured(text, start, found)

    def _last(self, text: str, at: int) -> Split | None:
        """The amount that ends the line, past a size: "Tacchino da 2 kg 1", "Pelati (da 400 g) 800 g"."""
        inner = self._scanner.inner_measure(text, at)
        if inner and inner[1].end == len(text) and not self._is_led(text, inner[0]):
            return self._measured(text, *inner)
        counted = self.counted(text)
        return counted if counted and counted.start > at else None

    def _measured(self, text: str, start: int, found: Found) -> Split:
        scanner = self._scanner
        end = scanner.skip_restatements(text, found.end)
        linked = scanner.size_link.search(text, max(0, start - _LOOK_BACK), start)  # "poulet de 1,5 kg"
        if (self._is_led(text, start) and not linked) or not self._clause_end.match(text, end):
            raise UnknownSize("the measure in the middle of the line may not be its amount")
        times = self._packs_before.search(text, max(0, start - _LOOK_BACK), start)
        if times is None:
            return Split(found.measure, scanner.without(text, start, end), found.start, implied=not found.terms)
        packs = int(times[1])
        total = found.measure.times(scanner.measures.new("piece", packs, packs))
        end += times[0].endswith("(") and text.startswith(")", end)
        name = scanner.without(text, times.start(), end)
        return Split(total, name, times.start(), size=range(start, end), packs=packs)

    def counted(self, text: str) -> Split | None:
        """A count that ends the line, but for its noun and a few words more."""
        if not _MAY_COUNT.search(text):
            return None
        for joint in self._count.finditer(text, max(0, len(text) - _LONGEST_COUNT)):
            if joint["bare"] and self._grade.search(text, max(0, joint.start() - _LOOK_BACK), joint.start()):
                continue
            if text.startswith(("0 ", "00"), joint.end()) or self._scanner.numbered_name.match(text, joint.end()):
                continue  # "Farina 00", "poivre 5 baies"
            if joint["any"] and not (self._amount_last or joint[0].strip() in (":", "-")):
                continue
            if joint["rest"] and not (joint["noun"] or self._amount_last or ":" in joint[0]):
                continue
            count = self._scanner.count_at(text, joint.end())
            if count is None:
                return None
            unmarked = self._amount_last and joint["bare"] and not joint["noun"]
            if unmarked and not 0 < count.measure.value <= _LARGEST_BARE_COUNT:
                return None
            noun = slice(*joint.span("noun")) if joint["noun"] else slice(0)
            rest = slice(*joint.span("rest")) if joint["rest"] else slice(0)
            return Split(count.measure, (slice(joint.start()), noun, rest), count.start)
        return None

    def _is_led(self, text: str, start: int) -> bool:
        """Whether a word such as "in" or "from" stands before `start`, so that the measure is of something else."""
        return self._scanner.leads_elsewhere.search(text, max(0, start - _LOOK_BACK), start) is not None
