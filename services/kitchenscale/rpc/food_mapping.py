"""Foods, grams and nutrition, written into their protobuf messages."""

from kitchenscale_client import foods
from kitchenscale_client.enums import EATEN_RULE, FOOD_MATCH, WEIGHT_BASIS
from kitchenscale_client.v1 import food_pb2


def write_line_weight(message: food_pb2.LineWeight, weight: foods.LineWeight) -> None:
    _write_food(message.food, weight.food)
    message.basis, message.rule = WEIGHT_BASIS.number[weight.basis], EATEN_RULE.number[weight.rule]
    _write_interval(message.grams, weight.grams)
    _write_interval(message.eaten_grams, weight.eaten_grams)
    _write_nutrition(message.nutrition, weight.nutrition)


def write_recipe_weight(message: food_pb2.RecipeWeight, weight: foods.RecipeWeight) -> None:
    _write_interval(message.grams, weight.grams)
    _write_interval(message.eaten_grams, weight.eaten_grams)
    _write_nutrition(message.total, weight.total)
    _write_nutrition(message.per_serving, weight.per_serving)
    _write_nutrition(message.per_100g, weight.per_100g)
    message.estimated_share, message.weak_share = weight.estimated_share, weight.weak_share
    message.uncertain_lines.extend(weight.uncertain_lines)
    message.unknown_lines.extend(weight.unknown_lines)


def write_shopping_item(message: food_pb2.ShoppingItem, item: foods.ShoppingItem) -> None:
    _write_food(message.food, item.food)
    _write_interval(message.grams, item.grams)
    message.aisle, message.text, message.estimated = item.aisle, item.text, item.estimated
    message.pieces, message.piece = item.pieces, item.piece
    message.recipes.extend(item.recipes)
    message.lines.extend(item.lines)


def _write_food(message: food_pb2.Food, food: foods.Food) -> None:
    message.id, message.name, message.usda_id = food.id, food.name, food.usda_id
    message.match = FOOD_MATCH.number[food.match]


def _write_nutrition(message: food_pb2.Nutrition, nutrition: foods.Nutrition | None) -> None:
    if nutrition:
        for nutrient in nutrition.__slots__:
            _write_interval(getattr(message, nutrient), getattr(nutrition, nutrient))


def _write_interval(message: food_pb2.Interval, interval: foods.Interval | None) -> None:
    """A message that is not written to stays absent."""
    if interval:
        message.value, message.low, message.high = interval.value, interval.low, interval.high
