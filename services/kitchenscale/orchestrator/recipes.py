"""A recipe as asked and as read. Reading validates it, so nothing that fails here reaches a predictor."""

from dataclasses import dataclass, field

from kitchenscale.errors import InvalidInput
from kitchenscale.limits import LARGEST_FACTOR, SMALLEST_FACTOR, Limits
from kitchenscale.measures.numerals import write_quantity
from kitchenscale.measures.units import TYPES, UNITS
from kitchenscale.model.queries import LONGEST_TEXT
from kitchenscale.reading import Kind, Measure, Reading, plain_text, read_line, read_servings
from kitchenscale.reading.lines import LARGEST_AMOUNT
from kitchenscale_client.recipes import Ingredient, Options, Recipe

_SMALLEST_NUMBER = 1e-6  # of a value or of servings: less would round to nothing


@dataclass(frozen=True, slots=True)
class Request:
    """A recipe as asked: the caller's own text, and what to do with it."""

    recipe: Recipe
    options: Options = field(default_factory=Options)
    target: str | None = None  # estimate this ingredient alone
    check: bool = False
    servings: float | None = None  # rescale to so many,
    factor: float | None = None  # or by so much


@dataclass(frozen=True, slots=True)
class ReadLine:
    text: str  # as sent
    reading: Reading
    pinned_unit: str | None = None
    unplaced: bool = False  # a target that was added to the recipe, so its position says nothing


@dataclass(frozen=True, slots=True)
class ReadRecipe:
    """A recipe as read: plain text, and each line's amount in ml, g or pieces."""

    request: Request
    title: str
    tags: list[str]
    servings: float | None
    lines: list[ReadLine]
    missing: list[int]  # the indexes of the lines to estimate
    factor: float | None  # by which to rescale

    def pinned_unit(self, index: int) -> str | None:
        return self.lines[index].pinned_unit or self.request.options.unit

    def allowed_types(self, index: int) -> list[str]:
        """Those that a line's estimate may have."""
        if unit := self.pinned_unit(index):
            return [UNITS[unit].type]
        return [kind for kind in TYPES if kind in (self.request.options.types or TYPES)]


def validate_options(options: Options) -> None:
    if options.unit and options.types and UNITS[options.unit].type not in options.types:
        raise InvalidInput(f"options.unit is a {UNITS[options.unit].type} unit, which options.types does not allow")


def read_recipe(request: Request, limits: Limits) -> ReadRecipe:
    """Raises InvalidInput, which names the field at fault."""
    recipe = request.recipe
    _validate_size(recipe, limits)
    servings = _servings(recipe, limits)
    lines = [_read_ingredient(f"recipe.ingredients[{n}]", each, limits) for n, each in enumerate(recipe.ingredients)]
    if request.target is not None:
        missing = [_place_target(request.target, lines, limits)]
    elif all(line.reading.kind is Kind.BLANK for line in lines):
        raise InvalidInput("recipe.ingredients must hold at least one ingredient")
    else:
        missing = [index for index, line in enumerate(lines) if line.reading.kind is Kind.MISSING]
    title, *tags = (plain_text(text)[:LONGEST_TEXT] for text in (recipe.title, *recipe.tags))
    return ReadRecipe(request, title, tags, servings, lines, missing, _factor(request, servings, limits))


def _validate_size(recipe: Recipe, limits: Limits) -> None:
    limits.check_counts(len(recipe.ingredients), len(recipe.tags))
    for name in ("id", "title", "yield_text"):
        limits.check_text(f"recipe.{name}", getattr(recipe, name))
    for tag in recipe.tags:
        limits.check_text("a tag in recipe.tags", tag)


def _servings(recipe: Recipe, limits: Limits) -> float | None:
    place, servings = "recipe.servings", recipe.servings
    if servings is None:
        place, servings = "the servings in recipe.yield_text", read_servings(recipe.yield_text)
    if servings is None:
        return None
    limits.check_servings(place, servings)
    return max(float(servings), _SMALLEST_NUMBER)


def _factor(request: Request, servings: float | None, limits: Limits) -> float | None:
    factor = request.factor
    if request.servings is not None:
        limits.check_servings("servings", request.servings)
        if not servings:
            raise InvalidInput("recipe.servings is needed to rescale to other servings; or give a factor")
        factor = request.servings / servings
    if factor is not None and not SMALLEST_FACTOR <= factor <= LARGEST_FACTOR:
        raise InvalidInput(f"factor must be from {SMALLEST_FACTOR:g} to {LARGEST_FACTOR:g}, not {factor:g}")
    return factor


def _place_target(target: str, lines: list[ReadLine], limits: Limits) -> int:
    """The index of the line that names the target. If none does, one is put first."""
    limits.check_text("target", target)
    reading = read_line(target)
    if reading.kind is Kind.BLANK:
        raise InvalidInput("target must name an ingredient")
    for index, line in enumerate(lines):
        if line.reading.kind is Kind.MISSING and line.reading.name.casefold() == reading.name.casefold():
            return index
    lines.insert(0, ReadLine(target, Reading(Kind.MISSING, reading.name), unplaced=True))
    return 0


def _read_ingredient(place: str, ingredient: str | Ingredient, limits: Limits) -> ReadLine:
    if isinstance(ingredient, str):
        limits.check_text(place, ingredient)
        return ReadLine(ingredient, read_line(ingredient))
    line, name, value, unit = ingredient.line, ingredient.name, ingredient.value, ingredient.unit
    limits.check_text(place, line or name)
    if line and name:
        raise InvalidInput(f"{place} has both a line and a name")
    if not name and value is None:
        return ReadLine(line, read_line(line), unit)
    plain = plain_text(name)
    if not any(character.isalnum() for character in plain):
        raise InvalidInput(f"{place}.name must name an ingredient")
    if value is None:
        return ReadLine(name, Reading(Kind.MISSING, plain), unit)
    measure = Measure(unit or "piece", value, value)
    if not (value >= _SMALLEST_NUMBER and measure.amount <= LARGEST_AMOUNT):
        raise InvalidInput(f"{place}.value must be above 0 and at most {LARGEST_AMOUNT:,.0f} ml, g or pieces")
    return ReadLine(f"{write_quantity(measure.value, measure.unit)} {name}", Reading(Kind.GIVEN, plain, measure))
