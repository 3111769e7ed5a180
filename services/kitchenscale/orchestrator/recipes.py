"""A recipe as asked and as read. Reading validates it, so nothing that fails here reaches a predictor."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from kitchenscale.errors import InvalidInput
from kitchenscale.limits import LARGEST_FACTOR, METHOD_CHARACTERS, MOST_STEPS, SMALLEST_FACTOR, Limits
from kitchenscale.measures.numerals import Notation
from kitchenscale.measures.units import COUNT, TYPES, UNITS, WEIGHT
from kitchenscale.model.queries import LONGEST_TEXT
from kitchenscale.orchestrator.lines import SMALLEST_NUMBER, LineReader, ReadLine
from kitchenscale.reading import (
    Kind,
    Yield,
    detect_language,
    language_named,
    notation,
    plain_text,
    read_yield,
)
from kitchenscale.reading.lines import LARGEST_AMOUNT
from kitchenscale_client.recipes import Ingredient, Options, Recipe


@dataclass(frozen=True, slots=True)
class Request:
    """A recipe as asked: the caller's own text, and what to do with it."""

    recipe: Recipe
    options: Options = field(default_factory=Options)
    target: str | None = None  # estimate this ingredient alone
    check: bool = False
    weigh: bool = False
    servings: float | None = None  # at most one of these three gives a size to rescale to
    factor: float | None = None
    pieces: float | None = None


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
    language: str
    notation: Notation  # how amounts are written in that language, and the sizes of the region's cups and spoons
    makes: Yield
    directions: list[str]  # as much of the method as is read

    def pinned_unit(self, index: int) -> str | None:
        return self.lines[index].pinned_unit or self.request.options.unit

    @property
    def estimates_measured_by(self) -> str | None:
        """The type to which estimates are converted, if any. Those that add up to a total are best shown as weights."""
        options = self.request.options
        if self.request.recipe.total_grams and not options.measure_by and WEIGHT in self.allowed_types:
            return WEIGHT
        return options.measure_by

    @property
    def allowed_types(self) -> list[str]:
        return [kind for kind in TYPES if kind in (self.request.options.types or TYPES)]


def validate_options(options: Options) -> None:
    if options.unit and options.types and UNITS[options.unit].type not in options.types:
        raise InvalidInput(f"options.unit is a {UNITS[options.unit].type} unit, which options.types does not allow")


def read_recipe(request: Request, limits: Limits) -> ReadRecipe:
    """Raises InvalidInput, which names the field at fault."""
    recipe = request.recipe
    _validate_size(request, limits)
    language = _language(request)
    reader = LineReader(language, notation(language, request.options.region))
    lines = reader.read_all(recipe.ingredients)
    if request.target is not None:
        missing = [reader.place_target(request.target, lines)]
    elif all(line.reading.kind is Kind.BLANK for line in lines):
        raise InvalidInput("recipe.ingredients must hold at least one ingredient")
    else:
        missing = [index for index, line in enumerate(lines) if line.reading.kind is Kind.MISSING]
    makes = read_yield(recipe.yield_text, language, request.options.region)
    servings = _servings(recipe, makes, limits)
    return ReadRecipe(
        request=request,
        title=plain_text(recipe.title)[:LONGEST_TEXT],
        tags=[plain_text(tag)[:LONGEST_TEXT] for tag in recipe.tags],
        servings=servings,
        lines=lines,
        missing=missing,
        factor=_factor(request, servings, makes, limits),
        language=language,
        notation=reader.notation,
        makes=makes,
        directions=_method(recipe.directions),
    )


def _language(request: Request) -> str:
    recipe = request.recipe
    if recipe.language:
        return language_named(recipe.language)
    return detect_language([*map(_text_of, recipe.ingredients), request.target or ""], recipe.title, recipe.yield_text)


def _text_of(ingredient: str | Ingredient) -> str:
    return ingredient if isinstance(ingredient, str) else ingredient.line or ingredient.name


def _validate_size(request: Request, limits: Limits) -> None:
    recipe = request.recipe
    limits.check_counts(len(recipe.ingredients), len(recipe.tags))
    for name in ("id", "title", "yield_text", "language"):
        limits.check_text(f"recipe.{name}", getattr(recipe, name))
    for tag in recipe.tags:
        limits.check_text("a tag in recipe.tags", tag)
    for number, ingredient in enumerate(recipe.ingredients):
        limits.check_text(f"recipe.ingredients[{number}]", _text_of(ingredient))
    limits.check_text("target", request.target or "")
    if recipe.total_grams is not None and not SMALLEST_NUMBER <= recipe.total_grams <= LARGEST_AMOUNT:
        raise InvalidInput(f"recipe.total_grams must be above 0 and at most {LARGEST_AMOUNT:,.0f}")


def _method(directions: Sequence[str]) -> list[str]:
    steps, room = [], METHOD_CHARACTERS
    for step in directions[:MOST_STEPS]:
        if text := plain_text(step[:room]):
            steps.append(text)
        room = max(0, room - len(step))
    return steps


def _servings(recipe: Recipe, makes: Yield, limits: Limits) -> float | None:
    place, servings = "recipe.servings", recipe.servings
    if servings is None:
        place, servings = "the servings in recipe.yield_text", makes.servings
    if servings is None:
        return None
    limits.check_servings(place, servings)
    return max(float(servings), SMALLEST_NUMBER)


def _factor(request: Request, servings: float | None, makes: Yield, limits: Limits) -> float | None:
    factor = request.factor
    if request.servings is not None:
        limits.check_servings("servings", request.servings)
        if not servings:
            raise InvalidInput("recipe.servings is needed to rescale to other servings; or give a factor")
        factor = request.servings / servings
    elif request.pieces is not None:
        if makes.measure is None or makes.measure.type != COUNT:
            raise InvalidInput('recipe.yield_text must count pieces, as "24 cookies" does, to rescale to other pieces')
        factor = request.pieces / makes.measure.amount
    if factor is not None and not SMALLEST_FACTOR <= factor <= LARGEST_FACTOR:
        raise InvalidInput(f"factor must be from {SMALLEST_FACTOR:g} to {LARGEST_FACTOR:g}, not {factor:g}")
    return factor
