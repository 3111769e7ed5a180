"""Reads a request's ingredients, whether they are raw lines or structured."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from kitchenscale.errors import InvalidInput
from kitchenscale.measures.numerals import Notation, write_quantity
from kitchenscale.reading import Kind, Measure, Reading, plain_text, read_line
from kitchenscale.reading.lines import LARGEST_AMOUNT, may_be_a_name
from kitchenscale_client.recipes import Ingredient

SMALLEST_NUMBER = 1e-6  # of a value or of servings: less would round to nothing


@dataclass(frozen=True, slots=True)
class ReadLine:
    text: str  # as sent
    reading: Reading
    pinned_unit: str | None = None
    pinned_food: str = ""
    unplaced: bool = False  # a target that was added to the recipe, so its position says nothing


class LineReader(NamedTuple):
    """For one recipe, which has one language and one region. It raises InvalidInput."""

    language: str
    notation: Notation

    def read_all(self, ingredients: Sequence[str | Ingredient]) -> list[ReadLine]:
        """In a list of names with no amount anywhere, "bunch dill" is one more name."""
        lines = [self._read(f"recipe.ingredients[{n}]", each) for n, each in enumerate(ingredients)]
        given = [n for n, line in enumerate(lines) if line.reading.kind is Kind.GIVEN]
        only_names = all(may_be_a_name(lines[n].text, self.language) and _is_one(lines[n].reading) for n in given)
        if given and only_names and any(line.reading.kind is Kind.MISSING for line in lines):
            for n in given:
                lines[n] = replace(lines[n], reading=Reading(Kind.MISSING, lines[n].reading.name))
        return lines

    def _read(self, field: str, ingredient: str | Ingredient) -> ReadLine:
        """`field` names the ingredient in an error."""
        if isinstance(ingredient, str):
            return ReadLine(ingredient, self._reading(ingredient))
        line, name, value = ingredient.line, ingredient.name, ingredient.value
        if line and name:
            raise InvalidInput(f"{field} has both a line and a name")
        if not name and value is None:
            return ReadLine(line, self._reading(line), ingredient.unit, ingredient.food)
        plain = plain_text(name)
        if not any(character.isalnum() for character in plain):
            raise InvalidInput(f"{field}.name must name an ingredient")
        if value is None:
            return ReadLine(name, Reading(Kind.MISSING, plain), ingredient.unit, ingredient.food)
        measure = Measure(ingredient.unit or "piece", value, value).in_region(self.notation.region)
        if not (value >= SMALLEST_NUMBER and measure.amount <= LARGEST_AMOUNT):
            raise InvalidInput(f"{field}.value must be above 0 and at most {LARGEST_AMOUNT:,.0f} ml, g or pieces")
        text = f"{write_quantity(value, measure.unit, notation=self.notation)} {name}"
        return ReadLine(text, Reading(Kind.GIVEN, plain, measure), pinned_food=ingredient.food)

    def place_target(self, target: str, lines: list[ReadLine]) -> int:
        """The index of the line that names the target. If none does, one is put first."""
        reading = self._reading(target)
        if reading.kind is Kind.BLANK:
            raise InvalidInput("target must name an ingredient")
        for index, line in enumerate(lines):
            if line.reading.kind is Kind.MISSING and line.reading.name.casefold() == reading.name.casefold():
                return index
        lines.insert(0, ReadLine(target, Reading(Kind.MISSING, reading.name), unplaced=True))
        return 0

    def _reading(self, line: str) -> Reading:
        return read_line(line, self.language, self.notation.region)


def _is_one(reading: Reading) -> bool:
    return reading.measure is not None and (reading.measure.unit, reading.measure.amount) == ("piece", 1)
