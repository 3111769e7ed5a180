"""The read stage. It validates each recipe, so nothing that fails here reaches a predictor."""

from kitchenscale.errors import InvalidInput
from kitchenscale.foods import FoodTable
from kitchenscale.limits import Limits, at_most
from kitchenscale.measures.units import UNITS
from kitchenscale.method.prose import language_of_prose, lines_from_prose
from kitchenscale.model.words import LONGEST_TEXT
from kitchenscale.nutrients import further_nutrients
from kitchenscale.orchestrator.chunk import Chunk, ReadRecipe, Request
from kitchenscale.orchestrator.lines import SMALLEST_NUMBER, LineReader, shown_measure
from kitchenscale.reading import (
    OTHER,
    Yield,
    detect_language,
    language_named,
    notation,
    plain_text,
    read_yield,
    region_named,
)
from kitchenscale.reading.grammar import grammar_of
from kitchenscale.reading.lines import LARGEST_AMOUNT
from kitchenscale_client import results
from kitchenscale_client.recipes import Ingredient, Options, Recipe
from kitchenscale_client.results import Notice

_UNKNOWN_LANGUAGE = Notice(
    "unknown_language", "the language is none that can be read, so amounts and estimates are unsure"
)
_NO_SERVINGS = Notice("yield_without_servings", "the yield does not say how many the recipe serves")
_FROM_PROSE = Notice("ingredients_from_method", "the recipe has no list, so its ingredients were taken from its method")
_NO_MODELS = results.ModelVersions("", "", "")


def read_recipe(request: Request, limits: Limits, reader: LineReader) -> ReadRecipe:
    """Raises InvalidInput, which names the field at fault."""
    recipe, region = request.recipe, request.options.region or region_named(request.recipe.language)
    texts = ingredient_texts(recipe)
    _validate_size(request, texts, limits)
    from_prose = bool(recipe.directions) and request.target is None and not "".join(texts).strip()
    if recipe.language:
        language = language_named(recipe.language)
    elif from_prose:
        language = language_of_prose(recipe.directions)
    else:
        language = detect_language([*texts, request.target or ""], recipe.title, recipe.yield_text)
    grammar = grammar_of(language, region)
    ingredients = (
        lines_from_prose(recipe.directions, language, region, recipe.title) if from_prose else recipe.ingredients
    )
    at_most("the list taken from recipe.directions", len(ingredients), limits.lines_per_recipe, "lines")
    lines = reader.ingredients(ingredients, grammar)
    if request.target is not None:
        missing = [reader.place_target(request.target, lines, grammar)]
    elif all(line.source == "blank" for line in lines):
        raise InvalidInput(
            "recipe.ingredients must hold at least one ingredient" + ", as no step names one" * from_prose
        )
    else:
        missing = [index for index, line in enumerate(lines) if line.source == "estimated"]
    makes = read_yield(recipe.yield_text, language, region)
    servings = _servings(recipe, makes, limits)
    return ReadRecipe(
        request=request,
        title=plain_text(recipe.title)[:LONGEST_TEXT],
        tags=[plain_text(tag)[:LONGEST_TEXT] for tag in recipe.tags],
        servings=servings,
        lines=lines,
        missing=missing,
        factor=None,
        language=language,
        grammar=grammar,
        notation=notation(language, region),
        makes=makes,
        directions=list(filter(None, map(plain_text, recipe.directions))),
        from_prose=from_prose,
    )


def begin_chunk(recipes: list[ReadRecipe]) -> Chunk:
    """A chunk whose columns hold the recipes as they are written."""
    chunk = Chunk(recipes)
    chunk.result = {
        "id": [recipe.request.recipe.id for recipe in recipes],
        "title": [recipe.request.recipe.title for recipe in recipes],
        "servings": [recipe.servings for recipe in recipes],
        "model_versions": [_NO_MODELS] * len(recipes),
        "language": [recipe.language for recipe in recipes],
        "makes": [shown_yield(each.makes, each.request.recipe.yield_text, each.language) for each in recipes],
    }
    texts = [line.text for line in chunk.lines]
    chunk.line = {
        "line": texts,
        "name": [line.reading.name for line in chunk.lines],
        "source": [line.source for line in chunk.lines],
        "display": texts.copy(),
        "measure": [line.measure for line in chunk.lines],
        # A recipe with a size gets those of its rescaled lines.
        "parts": [line.shown_parts if each.factor is None else None for each in recipes for line in each.lines],
    }
    for index, line in enumerate(chunk.lines):
        if line.source == "unreadable":
            code = "not_estimated" if line.withheld else "unreadable_amount"
            chunk.line_warnings[index].append(Notice(code, line.reading.doubt))
    for number, recipe in enumerate(recipes):
        if recipe.language == OTHER:
            chunk.warnings[number].append(_UNKNOWN_LANGUAGE)
        if recipe.from_prose:
            chunk.warnings[number].append(_FROM_PROSE)
        if not recipe.servings and recipe.request.recipe.yield_text.strip():
            chunk.warnings[number].append(_NO_SERVINGS)
    return chunk


def shown_yield(makes: Yield, text: str, language: str) -> results.Yield | None:
    return results.Yield(shown_measure(makes.measure, language), makes.noun, text) if makes.measure else None


def ingredient_texts(recipe: Recipe) -> list[str]:
    return [each if isinstance(each, str) else each.line or each.name for each in recipe.ingredients]


def validate_options(options: Options) -> None:
    if options.nutrients:
        further_nutrients(options.nutrients)
    if options.unit and options.types and UNITS[options.unit].type not in options.types:
        raise InvalidInput(f"options.unit is a {UNITS[options.unit].type} unit, which options.types does not allow")


def validate_pins(recipe: Recipe, foods: FoodTable) -> None:
    for index, each in enumerate(recipe.ingredients):
        if isinstance(each, Ingredient) and each.food and each.food not in foods:
            raise InvalidInput(f"recipe.ingredients[{index}].food is no id in the food table; ListFoods has them")


def _validate_size(request: Request, lines: list[str], limits: Limits) -> None:
    recipe = request.recipe
    limits.check_counts(len(lines), len(recipe.tags))
    limits.check_method(recipe.directions)
    validate_options(request.options)
    named = {
        "recipe.id": recipe.id,
        "recipe.title": recipe.title,
        "recipe.yield_text": recipe.yield_text,
        "recipe.language": recipe.language,
        "a tag in recipe.tags": max(recipe.tags, key=len, default=""),
        "recipe.pan": recipe.pan,
        "pan": request.pan or "",
        "have": request.have or "",
        "target": request.target or "",
    }
    if max(map(len, (*named.values(), *lines))) > limits.characters_per_line:
        for field, text in (named | {f"recipe.ingredients[{n}]": line for n, line in enumerate(lines)}).items():
            limits.check_text(field, text)
    for field, grams in (("total_grams", recipe.total_grams), ("cooked_grams", recipe.cooked_grams)):
        if grams is not None and not SMALLEST_NUMBER <= grams <= LARGEST_AMOUNT:
            raise InvalidInput(f"recipe.{field} must be above 0 and at most {LARGEST_AMOUNT:,.0f}")


def _servings(recipe: Recipe, makes: Yield, limits: Limits) -> float | None:
    place, servings = "recipe.servings", recipe.servings
    if servings is None:
        place, servings = "the servings in recipe.yield_text", makes.servings
    if servings is None:
        return None
    limits.check_servings(place, servings)
    return max(float(servings), SMALLEST_NUMBER)
