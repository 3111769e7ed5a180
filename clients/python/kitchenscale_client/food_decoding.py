"""Reads the contract's foods, grams and nutrition."""

from kitchenscale_client import foods
from kitchenscale_client.enums import EATEN_RULE, FOOD_MATCH, WEIGHT_BASIS
from kitchenscale_client.v1 import food_pb2


def food(message: food_pb2.Food) -> foods.Food:
    return foods.Food(message.id, message.name, message.usda_id, FOOD_MATCH.received(message.match))


def line_weight(message: food_pb2.LineWeight) -> foods.LineWeight:
    return foods.LineWeight(
        food(message.food),
        _interval(message.grams) if message.HasField("grams") else None,
        _interval(message.eaten_grams) if message.HasField("eaten_grams") else None,
        WEIGHT_BASIS.received(message.basis),
        EATEN_RULE.received(message.rule),
        _nutrition(message.nutrition) if message.HasField("nutrition") else None,
    )


def recipe_weight(message: food_pb2.RecipeWeight) -> foods.RecipeWeight:
    return foods.RecipeWeight(
        _interval(message.grams),
        _interval(message.eaten_grams),
        _nutrition(message.total),
        _nutrition(message.per_serving) if message.HasField("per_serving") else None,
        _nutrition(message.per_100g) if message.HasField("per_100g") else None,
        message.estimated_share,
        message.weak_share,
        list(message.uncertain_lines),
        list(message.unknown_lines),
    )


def shopping_item(message: food_pb2.ShoppingItem) -> foods.ShoppingItem:
    return foods.ShoppingItem(
        food(message.food),
        message.aisle,
        message.text,
        _interval(message.grams) if message.HasField("grams") else None,
        message.pieces,
        message.piece,
        message.estimated,
        list(message.recipes),
        list(message.lines),
    )


def _nutrition(message: food_pb2.Nutrition) -> foods.Nutrition:
    return foods.Nutrition(*[_interval(getattr(message, nutrient)) for nutrient in foods.Nutrition.__slots__])


def _interval(message: food_pb2.Interval) -> foods.Interval:
    return foods.Interval(message.value, message.low, message.high)
