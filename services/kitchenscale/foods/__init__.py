"""From a line to its food, grams and nutrition. docs/foods.md gives the method and the rules."""

from kitchenscale.foods.converting import by_volume, by_weight, convert
from kitchenscale.foods.line_foods import LineFood, foods_of_lines, line_food
from kitchenscale.foods.loading import load_table
from kitchenscale.foods.matching import MATCHES
from kitchenscale.foods.recipes import FoodLine, FoodRecipe, WeighedRecipe
from kitchenscale.foods.search import search
from kitchenscale.foods.table import FoodTable
from kitchenscale.foods.weighing import Weights, weigh, weigh_all

__all__ = [
    "MATCHES",
    "FoodLine",
    "FoodRecipe",
    "FoodTable",
    "LineFood",
    "WeighedRecipe",
    "Weights",
    "by_volume",
    "by_weight",
    "convert",
    "foods_of_lines",
    "line_food",
    "load_table",
    "search",
    "weigh",
    "weigh_all",
]
