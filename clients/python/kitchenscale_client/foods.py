"""Foods, grams and nutrition. These mirror food.proto, with enums as plain names."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Interval:
    """A figure and its 80% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Food:
    """`match` is "pinned", "name", "spelling", "similar", "category" or "unknown". An unknown food has no id."""

    id: str
    name: str
    usda_id: str
    match: str


@dataclass(frozen=True, slots=True)
class Nutrition:
    """In grams, but for `kcal` and `sodium_mg`. No basis for a legal label or a medical diet."""

    kcal: Interval
    protein: Interval
    fat: Interval
    saturated_fat: Interval
    carbohydrate: Interval
    sugars: Interval
    fibre: Interval
    sodium_mg: Interval


@dataclass(frozen=True, slots=True)
class LineWeight:
    """One line's grams as bought and as eaten, and what the eaten part holds.

    `basis` is "weight", "author", "portion", "density", "category", or "none" for an unreadable amount, which has no
    figures. `rule` is "all", "trimmed", "drained", "juice_or_zest", "frying_oil", "marinade", "cooking_water",
    "coating", "to_serve", "discarded" or "fat_poured_off".
    """

    food: Food
    grams: Interval | None
    eaten_grams: Interval | None
    basis: str
    rule: str
    nutrition: Nutrition | None


@dataclass(frozen=True, slots=True)
class RecipeWeight:
    """A recipe's totals. The shares are of its energy, from 0 to 1; the lists hold indexes of lines."""

    grams: Interval
    eaten_grams: Interval
    total: Nutrition
    per_serving: Nutrition | None
    per_100g: Nutrition | None
    estimated_share: float
    weak_share: float
    uncertain_lines: list[int]
    unknown_lines: list[int]


@dataclass(frozen=True, slots=True)
class ShoppingItem:
    """One thing to buy. `pieces` is 0 for a food sold by weight or volume; `recipes` holds indexes."""

    food: Food
    aisle: str
    text: str
    grams: Interval | None
    pieces: int
    piece: str
    estimated: bool
    recipes: list[int]
    lines: list[str]
