"""Builds the contract's requests."""

from collections.abc import Iterable
from typing import Any

from kitchenscale_client.enums import STYLE, SYSTEM, TYPE, UNIT
from kitchenscale_client.errors import InvalidRecipe
from kitchenscale_client.recipes import Ingredient, Options, Recipe
from kitchenscale_client.v1 import recipe_pb2
from kitchenscale_client.v1 import recipe_service_pb2 as api


def predict(target: str, recipe: Recipe | None, options: Options | None) -> api.PredictIngredientRequest:
    return api.PredictIngredientRequest(
        target=Ingredient(target).name, recipe=_recipe(recipe or Recipe()), options=_options(options)
    )


def complete(recipe: Recipe, options: Options | None) -> api.CompleteRecipeRequest:
    return api.CompleteRecipeRequest(recipe=_recipe(recipe), options=_options(options))


def check(recipe: Recipe, options: Options | None) -> api.CheckRecipeRequest:
    return api.CheckRecipeRequest(recipe=_recipe(recipe), options=_options(options))


def rescale(
    recipe: Recipe, servings: float | None, factor: float | None, options: Options | None
) -> api.RescaleRecipeRequest:
    if (servings is None) == (factor is None):
        raise InvalidRecipe("give either servings or factor")
    size: dict[str, Any] = {"servings": servings, "factor": factor}
    return api.RescaleRecipeRequest(recipe=_recipe(recipe), options=_options(options), **size)


def batch(recipes: Iterable[Recipe], options: Options | None, check: bool) -> api.CompleteRecipesRequest:
    return api.CompleteRecipesRequest(recipes=map(_recipe, recipes), options=_options(options), check=check)


def streamed(recipe: Recipe, options: Options | None, check: bool) -> api.StreamRecipesRequest:
    return api.StreamRecipesRequest(recipe=_recipe(recipe), options=_options(options), check=check)


def _recipe(recipe: Recipe) -> recipe_pb2.Recipe:
    message = recipe_pb2.Recipe(
        id=recipe.id, title=recipe.title, tags=recipe.tags, servings=recipe.servings, yield_text=recipe.yield_text
    )
    for each in recipe.ingredients:
        if isinstance(each, str):
            message.ingredients.add(line=each)
        else:
            unit = UNIT.number.get(each.unit or "")
            message.ingredients.add(line=each.line, name=each.name, value=each.value, unit=unit)
    return message


def _options(options: Options | None) -> recipe_pb2.Options | None:
    if options is None:
        return None
    return recipe_pb2.Options(
        system=SYSTEM.number.get(options.system or "", 0),
        types=[TYPE.number[kind] for kind in options.types],
        unit=UNIT.number.get(options.unit or "", 0),
        style=STYLE.number.get(options.style, 0),
    )
