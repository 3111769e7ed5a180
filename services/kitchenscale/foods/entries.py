"""The food table's rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from kitchenscale.foods.allergens import UNKNOWN_ALLERGENS
from kitchenscale.foods.composition import UNKNOWN_COMPOSITION, Composition
from kitchenscale.foods.cooking import kind_of
from kitchenscale.measures.units import UNITS
from kitchenscale.nutrients import NUTRIENTS

CUP = UNITS["cup"].size  # ml
PLAIN = ""  # the key of a density with no preparation, or of a piece with no further name
FAR_RATIO, FAR_KCAL = 1.5, 50


def is_far_off(kcal: Any, other: Any) -> Any:
    """Say whether two energies, or two arrays of them, differ by half again and by 50 kcal."""
    return (kcal > FAR_RATIO * other + FAR_KCAL) | (other > FAR_RATIO * kcal + FAR_KCAL)


@dataclass(frozen=True, slots=True)
class Category:
    """A kind of food, and what holds for its foods where their own rows are silent.

    A spread is the standard deviation of a figure's natural logarithm.
    """

    name: str
    aisle: str
    cups: Mapping[str, float]
    pieces: Mapping[str, float]
    density_spread: float
    piece_spread: float
    nutrient_spread: float


@dataclass(frozen=True, slots=True, eq=False)
class FoodEntry:
    """One food."""

    id: str
    name: str
    category: Category
    aisle: str
    composition: Composition  # of the edible part
    usda_id: str = ""
    match: str = "name"  # "similar" if the USDA entry is a like food's, "category" if the food is a whole kind
    cups: Mapping[str, float] = field(default_factory=dict)  # grams in a US cup, by preparation
    pieces: Mapping[str, float] = field(default_factory=dict)  # grams as bought, by portion or size
    edible_share: float = 1.0  # of a whole piece, or of a weight as bought
    drained_share: float = 1.0  # of a can or jar
    forms: Mapping[str, str] = field(default_factory=dict)  # the id of the food when it is "dried", "cooked"...
    names: tuple[str, ...] = ()
    spreads: Mapping[str, float] = field(default_factory=dict)  # by measure, where known better than the category's
    allergens: int = UNKNOWN_ALLERGENS  # a mask, which holds the origin too
    allergens_stated: bool = False  # by the user, so that the words of its own names add nothing
    max_grams_per_serving: float = 0.0  # these three are a potent food's ceilings, and 0 is none
    max_grams_per_kg: float = 0.0  # of the whole recipe
    max_grams_per_kg_of_meat: float = 0.0
    harms: bool = False  # more than that may do harm, and not only spoil the dish
    ceiling_source: str = ""
    per_100g: tuple[float, ...] = field(init=False)  # the values of the eight NUTRIENTS
    cooks_as: int = field(init=False)  # its place among the kinds of food that cooking treats alike

    def __post_init__(self) -> None:
        object.__setattr__(self, "per_100g", tuple(self.composition[: len(NUTRIENTS), 0].tolist()))
        object.__setattr__(self, "cooks_as", kind_of(self.category.name, self.id, self.per_100g[0]))

    def is_like(self, other: "FoodEntry") -> bool:
        """Say whether a weight of either food has about the energy of as much of the other."""
        return not is_far_off(self.per_100g[0], other.per_100g[0])

    @property
    def is_potent(self) -> bool:
        """Whether the food has a ceiling."""
        return bool(self.max_grams_per_serving or self.max_grams_per_kg or self.max_grams_per_kg_of_meat)


def unknown_entry(other: Category) -> FoodEntry:
    """What an unknown food counts as: about the mean ingredient of the corpus, by weight."""
    return FoodEntry("", "", other, other.aisle, UNKNOWN_COMPOSITION, match="unknown")
