"""Puts a recipe's lines to the food table, and their grams and nutrition on its answer."""

from dataclasses import replace

from kitchenscale.errors import InvalidInput
from kitchenscale.foods import FoodLine, FoodRecipe, FoodTable, WeighedRecipe, weigh
from kitchenscale.orchestrator.recipes import ReadRecipe
from kitchenscale.reading import Kind
from kitchenscale_client.results import Notice, Result

_UNKNOWN_FOOD = Notice("unknown_food", "the food table does not know this ingredient, so it counts as an average one")


def validate_pins(table: FoodTable, recipe: ReadRecipe) -> None:
    for index, line in enumerate(recipe.lines):
        if line.pinned_food and line.pinned_food not in table:
            raise InvalidInput(f"recipe.ingredients[{index}].food is no id in the food table; ListFoods has them")


def food_lines(recipe: ReadRecipe) -> list[FoodLine | None]:
    """The lines as written, with no estimate yet. A heading or a blank is None."""
    lines: list[FoodLine | None] = []
    heading = ""
    for line in recipe.lines:
        reading, food_line = line.reading, None
        if reading.kind is Kind.HEADING:
            heading = reading.name
        elif measure := reading.measure:
            ends = measure.least * measure.size, measure.most * measure.size
            food_line = FoodLine(
                line.text, reading.name, measure.unit, measure.amount, *ends, False, heading, line.pinned_food
            )
        elif reading.kind is not Kind.BLANK:
            food_line = FoodLine(line.text, reading.name, heading=heading, food_id=line.pinned_food)
        lines.append(food_line)
    return lines


def food_recipe(recipe: ReadRecipe, lines: list[FoodLine | None]) -> FoodRecipe:
    total_grams = recipe.request.recipe.total_grams
    return FoodRecipe(lines, recipe.title, recipe.servings, recipe.language, recipe.directions, total_grams)


def weigh_result(table: FoodTable, recipe: ReadRecipe, result: Result) -> WeighedRecipe:
    """An estimate is weighed as it is shown, so that the grams agree with the amount beside them."""
    factor, lines = recipe.factor or 1, food_lines(recipe)
    for index, (line, answered) in enumerate(zip(lines, result.ingredients, strict=True)):
        if line and (estimate := answered.estimate):
            shown = line._replace(
                unit=estimate.unit, amount=estimate.amount, low=estimate.low, high=estimate.high, estimated=True
            )
            lines[index] = shown.times(1 / factor)
    return weigh(table, food_recipe(recipe, lines), factor)


def with_weights(result: Result, weighed: WeighedRecipe) -> Result:
    lines = []
    for line, weight in zip(result.ingredients, weighed.lines, strict=True):
        unknown = weight and weight.food.match == "unknown"
        lines.append(
            replace(line, weight=weight, warnings=[*line.warnings, _UNKNOWN_FOOD] if unknown else line.warnings)
        )
    return replace(result, ingredients=lines, weight=weighed.total)
