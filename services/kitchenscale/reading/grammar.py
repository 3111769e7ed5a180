"""Puts the grammar together with one language's words and one region's unit sizes."""

from functools import cache

from kitchenscale.measures.units import REGIONS
from kitchenscale.reading.amounts import Amounts
from kitchenscale.reading.measures import Measures
from kitchenscale.reading.numbers import Numbers
from kitchenscale.reading.splits import Scanner
from kitchenscale.reading.unit_words import UnitWords
from kitchenscale.reading.vocabulary import OTHER, vocabulary_of


class Grammar:
    def __init__(self, language: str, region: str) -> None:
        self.vocabulary = vocabulary = vocabulary_of(language)
        self.language, self.region = language, region
        self.measures = Measures(vocabulary, Numbers(vocabulary), UnitWords(vocabulary), region)
        self.scanner = Scanner(vocabulary, self.measures)
        self.amounts = Amounts(vocabulary, self.scanner, wary=language == OTHER)
        # A heading is known by its words and punctuation, never by its capitals: some recipes shout every line.
        self.worded_heading = vocabulary.pattern(
            r"{heading_openers} (?!.{0,40}[:,] ?\w)|{asides}|(?:(?:{definite_articles} ?)?{headings}"
            r"|(?:\w{1,20} )?{ingredients})$"
        )
        self.bracketed_count = vocabulary.pattern(r" ?\( ?(?:{roughly}\.? )?\d[\d/,. -]{0,8}+(?!%|{lengths})")
        self.opening_link = vocabulary.pattern(r"{links}(?: |(?<='))")
        self.discretionary = vocabulary.pattern(r"\b(?:{discretionary}|{optional})")


@cache
def grammar_of(language: str, region: str | None = None) -> Grammar:
    """Built on first use. Without a `region`, the language's own."""
    if region is None:
        return grammar_of(language, vocabulary_of(language).settings["region"])
    if region not in REGIONS:
        raise ValueError(f"the region must be one of {', '.join(REGIONS)}")
    return Grammar(language, region)
