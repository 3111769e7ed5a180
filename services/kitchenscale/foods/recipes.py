"""A recipe as it comes to be weighed, with its amounts read or estimated, and as it leaves."""

from collections.abc import Sequence
from typing import NamedTuple

from kitchenscale.foods.uses import Use
from kitchenscale.measures.units import UNITS
from kitchenscale.reading import Measure, Parts, read_parts
from kitchenscale_client.foods import LineWeight, RecipeWeight

_TYPES: dict[str | None, str] = {name: unit.type for name, unit in UNITS.items()}


class FoodLine(NamedTuple):
    """One ingredient. `amount`, `low` and `high` are in ml, g or pieces; an unreadable line has no unit or amount."""

    line: str  # as written
    name: str  # the line less its amount
    unit: str | None = None
    amount: float | None = None
    low: float | None = None  # the ends of an estimate's 80% interval, or of a written range
    high: float | None = None
    estimated: bool = False
    heading: str = ""  # the nearest one above the line
    food_id: str = ""  # pins the food
    parts: Parts | None = None  # as the reader took the line apart; without them it is read again
    region: str | None = None  # whose cups and pints it means
    shared: bool = False  # its amount is a guessed share of one that was given for several foods
    allergens: int = 0  # a mask of what a label lists in brackets after it
    use: Use | None = None  # what the method does with it, if that may leave some behind

    @property
    def type(self) -> str | None:
        return _TYPES.get(self.unit)

    def with_parts(self, language: str) -> "FoodLine":
        """The line, taken apart if it has not been."""
        return self if self.parts else self._replace(parts=read_parts(self.line, language, self.region))

    def with_measure(self, measure: Measure) -> "FoodLine":
        """The line with a written amount."""
        low, high = measure.least * measure.size, measure.most * measure.size
        return self._replace(unit=measure.unit, amount=measure.amount, low=low, high=high)

    def times(self, factor: float) -> "FoodLine":
        """The line with its amount and both ends multiplied."""
        amount, low, high = (value and value * factor for value in (self.amount, self.low, self.high))
        return self._replace(amount=amount, low=low, high=high)


class FoodRecipe(NamedTuple):
    lines: Sequence[FoodLine | None]  # None for a heading or a blank, so that indexes stay the caller's
    title: str = ""
    servings: float | None = None
    language: str = "en"
    directions: Sequence[str] = ()
    total_grams: float | None = None  # what is eaten, if known; the estimates have been fitted to it
    sure_from: float | None = None  # the probability from which it or a line is sure, if not the usual one
    pieces: float | None = None  # that the yield counts
    cooked_grams: float | None = None
    nutrients: Sequence[str] = ()  # as in Options
    is_label: bool = False  # its lines are what a pack holds, so nothing is trimmed or left behind
    traces: int = 0  # a mask of the allergens that a label names after its list
    fixed: Sequence[int] = ()  # the indexes of the lines whose amounts stay the same at any size


class WeighedRecipe(NamedTuple):
    recipe: FoodRecipe
    lines: list[LineWeight | None]
    total: RecipeWeight
