"""Validates a request, and reads its lines. Nothing that fails here reaches a predictor."""

from typing import NamedTuple

from kitchenscale.errors import InvalidInput
from kitchenscale.limits import Limits, at_most
from kitchenscale.measures.numerals import write_quantity
from kitchenscale.measures.units import TYPES, UNITS
from kitchenscale.model.queries import LONGEST_TEXT, Query, QueryLine, Target
from kitchenscale.reading import Kind, Measure, Reading, plain_text, read_line, read_servings
from kitchenscale.reading.lines import LARGEST_AMOUNT
from kitchenscale_client.enums import STYLE, SYSTEM, TYPE, UNIT, Names
from kitchenscale_client.v1 import recipe_pb2

SMALLEST = 1e-6  # of a value or of servings: less would round to nothing


class Choices(NamedTuple):
    """A request's options."""

    system: str | None = None
    types: tuple[str, ...] = TYPES
    unit: str | None = None
    paper: bool = False


class Entry(NamedTuple):
    line: str
    reading: Reading
    pinned: str | None = None
    unplaced: bool = False


class ReadRecipe(NamedTuple):
    source: recipe_pb2.Recipe
    title: str
    tags: list[str]
    servings: float | None
    entries: list[Entry]

    def indexes(self, kind: Kind) -> list[int]:
        return [index for index, entry in enumerate(self.entries) if entry.reading.kind is kind]

    def query(self, targets: list[Target]) -> Query:
        """The question about some entries, whose own amounts are hidden. Blank lines are left out."""
        asked = {target.line for target in targets}
        places: dict[int, int] = {}
        lines: list[QueryLine] = []
        for index, (_, (kind, name, measure, *_), _, unplaced) in enumerate(self.entries):
            places[index] = len(lines)
            if measure and index not in asked:
                lines.append(QueryLine(name[:LONGEST_TEXT], measure.unit, measure.amount))
            elif kind is not Kind.BLANK:
                lines.append(QueryLine(name[:LONGEST_TEXT], None, None, kind is Kind.HEADING, unplaced))
        placed = [Target(places[line], kind, observed) for line, kind, observed in targets]
        return Query(self.title, self.tags, self.servings, lines, placed)


def read_options(options: recipe_pb2.Options) -> Choices:
    types = {named("options.types", kind, TYPE) for kind in options.types}
    if None in types:
        raise InvalidInput("options.types must not hold the unspecified type")
    allowed = tuple(kind for kind in TYPES if kind in types) or TYPES
    unit = named("options.unit", options.unit, UNIT)
    if unit and UNITS[unit].type not in allowed:
        raise InvalidInput(f"options.unit is a {UNITS[unit].type} unit, which options.types does not allow")
    style = named("options.style", options.style, STYLE)
    return Choices(named("options.system", options.system, SYSTEM), allowed, unit, style == "paper")


def read_recipe(recipe: recipe_pb2.Recipe, limits: Limits, may_be_empty: bool = False) -> ReadRecipe:
    at_most("recipe.ingredients", len(recipe.ingredients), limits.lines_per_recipe, "lines")
    at_most("recipe.tags", len(recipe.tags), limits.tags_per_recipe, "tags")
    for field in ("id", "title", "yield_text"):
        limits.check_text(f"recipe.{field}", getattr(recipe, field))
    for tag in recipe.tags:
        limits.check_text("a tag in recipe.tags", tag)
    stated = recipe.HasField("servings")
    servings = recipe.servings if stated else read_servings(recipe.yield_text)
    if servings is not None:
        limits.check_servings("recipe.servings" if stated else "the servings in recipe.yield_text", servings)
        servings = max(servings, SMALLEST)
    entries = [_entry(f"recipe.ingredients[{n}]", each, limits) for n, each in enumerate(recipe.ingredients)]
    if not may_be_empty and all(entry.reading.kind is Kind.BLANK for entry in entries):
        raise InvalidInput("recipe.ingredients must hold at least one ingredient")
    title, *tags = (plain_text(text)[:LONGEST_TEXT] for text in (recipe.title, *recipe.tags))
    return ReadRecipe(recipe, title, tags, servings, entries)


def place_target(recipe: ReadRecipe, target: str, limits: Limits) -> tuple[ReadRecipe, int]:
    """The recipe with the target in it, and its index. A line that already names it is used as it stands."""
    limits.check_text("target", target)
    reading = read_line(target)
    if reading.kind is Kind.BLANK:
        raise InvalidInput("target must name an ingredient")
    for index in recipe.indexes(Kind.MISSING):
        if recipe.entries[index].reading.name.casefold() == reading.name.casefold():
            return recipe, index
    entry = Entry(target, Reading(Kind.MISSING, reading.name), unplaced=True)
    return recipe._replace(entries=[entry, *recipe.entries]), 0


def named(field: str, number: int, names: Names) -> str | None:
    if number and number not in names.name:
        raise InvalidInput(f"{field} has the unknown value {number}")
    return names.name.get(number)


def _entry(field: str, ingredient: recipe_pb2.Ingredient, limits: Limits) -> Entry:
    line, name = ingredient.line, ingredient.name
    limits.check_text(field, line or name)
    unit = named(f"{field}.unit", ingredient.unit, UNIT)
    if line and name:
        raise InvalidInput(f"{field} has both a line and a name")
    if not name and not ingredient.HasField("value"):
        return Entry(line, read_line(line), unit)
    plain = plain_text(name)
    if not any(character.isalnum() for character in plain):
        raise InvalidInput(f"{field}.name must name an ingredient")
    if not ingredient.HasField("value"):
        return Entry(name, Reading(Kind.MISSING, plain), unit)
    measure = Measure(unit or "piece", ingredient.value, ingredient.value)
    if not (ingredient.value >= SMALLEST and measure.amount <= LARGEST_AMOUNT):
        raise InvalidInput(f"{field}.value must be above 0 and at most {LARGEST_AMOUNT:,.0f} ml, g or pieces")
    return Entry(f"{write_quantity(measure.value, measure.unit)} {name}", Reading(Kind.GIVEN, plain, measure))
