"""Grams and nutrients in words, for the writers that people read."""

from kitchenscale.measures.numerals import significant
from kitchenscale_client import Interval, Nutrition, RecipeWeight

CAVEAT = "These are estimates: no basis for a legal label or a medical diet."
NUTRIENTS = {  # each field's name and unit
    "kcal": ("Energy", "kcal"),
    "protein": ("Protein", "g"),
    "fat": ("Fat", "g"),
    "saturated_fat": ("Saturated fat", "g"),
    "carbohydrate": ("Carbohydrate", "g"),
    "sugars": ("Sugars", "g"),
    "fibre": ("Fibre", "g"),
    "sodium_mg": ("Sodium", "mg"),
}


def figure(value: float) -> str:
    """No more digits than an estimate deserves."""
    return f"{significant(value, 3):,.0f}" if value >= 10 else f"{round(value, 1):g}"


def span(interval: Interval | None) -> str:
    """Nothing where both ends show alike."""
    if interval is None or figure(interval.low) == figure(interval.high):
        return ""
    return f"{figure(interval.low)}-{figure(interval.high)}"


def with_span(interval: Interval, unit: str) -> str:
    return f"{figure(interval.value)} {unit}" + (f" ({span(interval)})" if span(interval) else "")


def headline(weight: RecipeWeight) -> tuple[str, Nutrition]:
    """A serving's nutrition where there are servings, or else the whole recipe's."""
    return ("Per serving", weight.per_serving) if weight.per_serving else ("Whole recipe", weight.total)
