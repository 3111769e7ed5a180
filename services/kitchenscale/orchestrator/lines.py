"""Reads each ingredient once, into one record that every stage uses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from kitchenscale.errors import InvalidInput
from kitchenscale.foods import FoodLine, LineFood
from kitchenscale.foods.hazards import Hazard
from kitchenscale.measures.numerals import write_quantity
from kitchenscale.model.queries import QueryLine
from kitchenscale.reading import Kind, Measure, Parts, Reading, RescaledLine, is_discretionary, notation, plain_text
from kitchenscale.reading.grammar import Grammar
from kitchenscale.reading.lines import LARGEST_AMOUNT, Analysis, analyse, may_be_a_name
from kitchenscale.reading.parts import parts_of
from kitchenscale_client import results
from kitchenscale_client.recipes import Ingredient
from kitchenscale_client.records import constructor
from kitchenscale_client.v1 import result_pb2

SMALLEST_NUMBER = 1e-6  # of a value or of servings: less would round to nothing
_CACHED_LINES, _LONGEST_CACHED = 40_000, 100  # a longer line is seldom met twice
_LONGEST_ABBREVIATION = 4  # letters
_new_parts: Callable[..., results.Parts] = constructor(result_pb2.Parts.DESCRIPTOR)


@dataclass(slots=True, eq=False)
class ReadLine:
    """All that a line says by itself. Recipes share the record, so only what is found on first need is ever set."""

    text: str  # as sent
    analysis: Analysis  # of that text
    reading: Reading  # the analysis's own, unless the amount came apart from the name
    grammar: Grammar
    source: str  # this and `measure` are as an answer gives them
    measure: results.Measure | None
    discretionary: bool  # its amount is missing, and left to the cook
    pinned_unit: str | None = None
    pinned_food: str = ""
    fixed: bool = False  # its stated amount is never rescaled
    food_line: FoodLine | None = field(default=None, init=False)  # this and `food` are set when it is first weighed
    food: LineFood | None = field(default=None, init=False)
    rescaled: "Rescaled | None" = field(default=None, init=False)  # as it last was
    scanned: bool = False  # for a `hazard`, as it is when it is first checked or estimated
    hazard: Hazard | None = None
    withheld: bool = False  # it has no amount, and its hazard bars an estimate
    unplaced: bool = False  # it is a target that the list lacks
    # These are found in a pass over a whole chunk, which is faster than taking each line through every step.
    _parts: Parts | None = field(default=None, init=False)
    _shown_parts: results.Parts | None = field(default=None, init=False)
    _query_line: QueryLine | None = field(default=None, init=False)

    @property
    def parts(self) -> Parts:
        if self._parts is None:
            self._parts = parts_of(self.analysis, self.grammar)
        return self._parts

    @property
    def shown_parts(self) -> results.Parts | None:
        """The parts as an answer gives them."""
        if self._shown_parts is None and self.source not in ("heading", "blank"):
            parts = self.parts
            second = parts.second and shown_measure(parts.second, self.grammar.language)
            self._shown_parts = _new_parts(*parts[:5], second, parts.optional, parts.ratio)
        return self._shown_parts

    @property
    def query_line(self) -> QueryLine:
        """The line as a model sees it."""
        if self._query_line is None:
            name, measure = self.reading.name, self.reading.measure
            if measure and not (measure.unit == "piece" and self.parts.ratio):  # "2 parts gin" is only a proportion
                self._query_line = QueryLine(name, measure.unit, measure.amount)
            else:
                self._query_line = QueryLine(name, None, None, self.source == "heading", self.unplaced)
        return self._query_line

    def factor_in(self, recipe_factor: float | None) -> float:
        """What the line is multiplied by when its recipe is rescaled by this factor."""
        return 1 if self.fixed else recipe_factor or 1


class Rescaled(NamedTuple):
    """A line at another size, or in another system."""

    asked: tuple[float, str | None, str]  # the factor, the system that the caller chose, and the recipe's own
    line: RescaledLine
    parts: results.Parts | None


class LineReader:
    """Reads ingredients, and remembers recent lines. Its methods raise InvalidInput."""

    def __init__(self) -> None:
        self._read_cached = lru_cache(_CACHED_LINES)(_read_line)

    def line(self, text: str, grammar: Grammar) -> ReadLine:
        return self._read_cached(text, grammar) if len(text) <= _LONGEST_CACHED else _read_line(text, grammar)

    def ingredients(self, ingredients: Sequence[str | Ingredient], grammar: Grammar) -> list[ReadLine]:
        """Read a recipe's list. In one of names with no amount anywhere, "bunch dill" is one more name."""
        lines = [
            self.line(each, grammar) if isinstance(each, str) else self._structured(number, each, grammar)
            for number, each in enumerate(ingredients)
        ]
        given = [number for number, line in enumerate(lines) if line.measure]
        if 2 * len(given) > len(lines):
            for n in [n - 1 for n in given if n and _is_shouted_heading(lines[n - 1], lines[n], ingredients[n - 1])]:
                lines[n] = _read_line(lines[n].text, grammar, Reading(Kind.HEADING, lines[n].reading.name.strip(" :-")))
        only_names = all(_is_one(lines[n]) and may_be_a_name(lines[n].text, grammar.language) for n in given)
        if given and only_names and any(line.source == "estimated" for line in lines):
            for n in given:
                name = _read_line(lines[n].text, grammar, Reading(Kind.MISSING, lines[n].reading.name))
                lines[n] = replace(name, pinned_unit=lines[n].pinned_unit, pinned_food=lines[n].pinned_food)
        return lines

    def place_target(self, target: str, lines: list[ReadLine], grammar: Grammar) -> int:
        """The index of the line that names the target. If none does, one is put first."""
        reading = self.line(target, grammar).reading
        if reading.kind is Kind.BLANK:
            raise InvalidInput("target must name an ingredient")
        for index, line in enumerate(lines):
            if line.reading.kind is Kind.MISSING and line.reading.name.casefold() == reading.name.casefold():
                return index
        added = _read_line(target, grammar, Reading(Kind.MISSING, reading.name))
        lines.insert(0, replace(added, unplaced=True))
        return 0

    def _structured(self, number: int, ingredient: Ingredient, grammar: Grammar) -> ReadLine:
        place, name, value = f"recipe.ingredients[{number}]", ingredient.name, ingredient.value
        pinned_unit, plain = ingredient.unit, plain_text(name)
        if ingredient.line and name:
            raise InvalidInput(f"{place} has both a line and a name")
        if not name and value is None:
            line = self.line(ingredient.line, grammar)
        elif not any(character.isalnum() for character in plain):
            raise InvalidInput(f"{place}.name must name an ingredient")
        elif value is None:
            line = _read_line(name, grammar, Reading(Kind.MISSING, plain))
        else:
            measure = Measure(ingredient.unit or "piece", float(value), float(value), grammar.region)
            if not (value >= SMALLEST_NUMBER and measure.amount <= LARGEST_AMOUNT):
                raise InvalidInput(f"{place}.value must be above 0 and at most {LARGEST_AMOUNT:,.0f} ml, g or pieces")
            written = write_quantity(measure.value, measure.unit, notation=notation(grammar.language, grammar.region))
            line, pinned_unit = _read_line(f"{written} {name}", grammar, Reading(Kind.GIVEN, plain, measure)), None
        fixed = ingredient.fixed and line.source != "estimated"
        return replace(line, pinned_unit=pinned_unit, pinned_food=ingredient.food, fixed=fixed)


@lru_cache(4096)
def shown_measure(measure: Measure, language: str) -> results.Measure:
    """A measure as an answer gives it."""
    unit, least, most, region = measure
    text = write_quantity(least, unit, most, notation=notation(language, region))
    return results.Measure(measure.type, unit, measure.value, text, round(measure.amount, 9), float(least), float(most))


def _read_line(text: str, grammar: Grammar, reading: Reading | None = None) -> ReadLine:
    """A `reading` takes the place of the text's own, as for an ingredient that came with its amount apart."""
    analysis, language = analyse(text, grammar), grammar.language
    reading = reading or analysis.reading
    missing, measure = reading.kind is Kind.MISSING, reading.measure and shown_measure(reading.measure, language)
    discretionary = missing and (bool(reading.vague) or is_discretionary(reading.name, language))
    source = "estimated" if missing else reading.kind.value
    return ReadLine(text, analysis, reading, grammar, source, measure, discretionary)


def _is_shouted_heading(line: ReadLine, following: ReadLine, asked: str | Ingredient) -> bool:
    """Whether a line is like "MEATBALLS" above "500 g pork". A short one may be an abbreviation, as "EVOO" is."""
    if line.source != "estimated" or line.discretionary or not isinstance(asked, str):
        return False
    name = line.reading.name
    return name.isupper() and len(name) > _LONGEST_ABBREVIATION and not following.reading.name.isupper()


def _is_one(line: ReadLine) -> bool:
    return line.measure is not None and (line.measure.unit, line.measure.amount) == ("piece", 1)
