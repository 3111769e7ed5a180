"""Builds the contract's requests."""

from collections.abc import Iterable
from typing import Any

from kitchenscale_client.enums import REGION, STYLE, SYSTEM, TYPE, UNIT
from kitchenscale_client.errors import InvalidRecipe
from kitchenscale_client.recipes import Ingredient, Options, Recipe, SizedRecipe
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


def rescale(sized: SizedRecipe, options: Options | None) -> api.RescaleRecipeRequest:
    if not sized.size:
        raise InvalidRecipe("give either servings or factor, or pieces")
    return api.RescaleRecipeRequest(**_sized(sized), options=_options(options))


def weigh(sized: SizedRecipe, options: Options | None) -> api.WeighRecipeRequest:
    return api.WeighRecipeRequest(**_sized(sized), options=_options(options))


def shopping(recipes: Iterable[Recipe | SizedRecipe], options: Options | None) -> api.BuildShoppingListRequest:
    sized = (each if isinstance(each, SizedRecipe) else SizedRecipe(each) for each in recipes)
    return api.BuildShoppingListRequest(
        recipes=[api.SizedRecipe(**_sized(each)) for each in sized], options=_options(options)
    )


def batch(
    recipes: Iterable[Recipe], options: Options | None, check: bool, weigh: bool = False
) -> api.CompleteRecipesRequest:
    return api.CompleteRecipesRequest(
        recipes=map(_recipe, recipes), options=_options(options), check=check, weigh=weigh
    )


def streamed(recipe: Recipe, options: Options | None, check: bool, weigh: bool = False) -> api.StreamRecipesRequest:
    return api.StreamRecipesRequest(recipe=_recipe(recipe), options=_options(options), check=check, weigh=weigh)


def _sized(sized: SizedRecipe) -> dict[str, Any]:
    return {"recipe": _recipe(sized.recipe), **sized.size}


def _recipe(recipe: Recipe) -> recipe_pb2.Recipe:
    message = recipe_pb2.Recipe(
        id=recipe.id,
        title=recipe.title,
        tags=recipe.tags,
        servings=recipe.servings,
        yield_text=recipe.yield_text,
        directions=recipe.directions,
        language=recipe.language,
        total_grams=recipe.total_grams,
    )
    for each in recipe.ingredients:
        if isinstance(each, str):
            message.ingredients.add(line=each)
        else:
            unit = UNIT.number.get(each.unit or "")
            message.ingredients.add(line=each.line, name=each.name, value=each.value, unit=unit, food=each.food)
    return message


def _options(options: Options | None) -> recipe_pb2.Options | None:
    if options is None:
        return None
    return recipe_pb2.Options(
        system=SYSTEM.number.get(options.system or "", 0),
        types=[TYPE.number[kind] for kind in options.types],
        unit=UNIT.number.get(options.unit or "", 0),
        style=STYLE.number.get(options.style, 0),
        region=REGION.number.get(options.region or "", 0),
        sensitivity=options.sensitivity,
        measure_by=TYPE.number.get(options.measure_by or "", 0),
    )
