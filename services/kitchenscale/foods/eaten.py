"""The rules for how much of a line is eaten."""

from collections.abc import Sequence
from typing import NamedTuple

from kitchenscale.foods.entries import PLAIN, Entry
from kitchenscale.foods.grams import Rate
from kitchenscale.foods.identifying import Identified
from kitchenscale.foods.recipes import FoodLine, FoodRecipe
from kitchenscale.foods.terms import PACKS, WHOLES
from kitchenscale.foods.words import Vocabulary, vocabulary_of
from kitchenscale.measures.units import COUNT, VOLUME, WEIGHT


class Share(NamedTuple):
    """The share of a line's grams that is eaten, and its 80% interval."""

    rule: str
    value: float
    low: float
    high: float

    def of(self, other: "Share") -> "Share":
        return Share(self.rule, self.value * other.value, self.low * other.value, self.high * other.value)


class Bought(NamedTuple):
    """A line with its food and its grams as bought."""

    line: FoodLine
    food: Identified
    rate: Rate
    grams: float


ALL = Share("all", 1, 1, 1)
_DISCARDED = Share("discarded", 0, 0, 0)
_TO_SERVE = Share("to_serve", 0, 0, 1)
_MARINADE = Share("marinade", 0.5, 0.2, 1)
_BRINE = Share("marinade", 0.1, 0.03, 0.3)
_COATING = Share("coating", 0.6, 0.3, 1)
_COOKING_WATER = Share("cooking_water", 0.1, 0, 0.4)
_OIL_TAKEN_UP = Share("frying_oil", 0.06, 0.03, 0.13)  # of the weight of the food that is fried
_FLESH_OF_A_FISH = 0.52
_SPRAYED = (1.5, 0.5, 4)  # g on a pan, with its interval, however large the can
_DEEP_OIL = 200  # g: from here on, oil in a fried dish is for frying
_DEEPEST_OIL = 600  # g: and from here on, in any dish that is not mostly oil
_BRINE_SALT = 0.035  # of a recipe's weight: nothing so salty is eaten as it is
_LEAST_BRINE_SALT = 50  # g
_FRYING_FATS = ("lard", "shortening", "ghee", "dripping", "duck-fat")
_PLAIN_OILS = ("vegetable-oil", "canola-oil", "sunflower-oil", "corn-oil", "peanut-oil")
_SALTS = ("salt", "kosher-salt", "flaky-salt")
_MARINATED = ("meat", "fish", "shellfish", "pulse")
_LIQUIDS = ("water", "stock", "oil", "drink", "alcohol")
_ALREADY_TRIMMED = frozenset(("peeled", "boneless", "fillet", "chopped", "sliced", "grated", "minced", "mashed",
                              "floret", "frozen", "meat", "cube", "chunk"))  # fmt: skip


def eaten_shares(recipe: FoodRecipe, lines: Sequence[Bought]) -> list[Share]:
    vocabulary = vocabulary_of(recipe.language)
    shares = []
    for bought in lines:
        edible = _edible(bought)
        used = _by_purpose(bought, lines, recipe, vocabulary) if edible.value else None
        shares.append(used.of(edible) if used else edible)
    return shares


def _edible(bought: Bought) -> Share:
    """What is left of the food itself. A volume is of food that is ready to use."""
    entry, mention = bought.food.entry, bought.food.mention
    if entry.edible_share == 0:
        return _DISCARDED
    kind, portion = bought.line.type, bought.rate.portion
    if kind == VOLUME:
        return ALL
    if entry.drained_share < 1 and _in_its_liquid(bought):
        return _about("drained", entry.drained_share)
    if entry.category.name == "fish" and kind == COUNT and portion == "whole":
        return _about("trimmed", _FLESH_OF_A_FISH)
    if entry.edible_share == 1:
        return ALL
    if kind == WEIGHT and not _ALREADY_TRIMMED.isdisjoint(mention.near):
        return ALL
    if kind == COUNT and portion != PLAIN and portion not in WHOLES and portion not in PACKS:
        return ALL
    return ALL if "boneless" in mention.words else _about("trimmed", entry.edible_share)


def _in_its_liquid(bought: Bought) -> bool:
    near = bought.food.mention.near
    if "drained" in near:  # "200 g drained beans" were weighed without it
        return False
    said = bought.food.mention.words | bought.food.lead
    return bought.line.type == COUNT or not said.isdisjoint(("can", "canned", "jar", "drained"))


def _about(rule: str, share: float) -> Share:
    doubt = 0.3 * min(share, 1 - share)
    return Share(rule, share, share - doubt, share + doubt)


def _by_purpose(bought: Bought, lines: Sequence[Bought], recipe: FoodRecipe, vocabulary: Vocabulary) -> Share | None:
    line, entry, said = bought.line, bought.food.entry, bought.food.mention.words
    category = entry.category.name
    if (category == "oil" or entry.id in _FRYING_FATS) and (taken_up := _frying(bought, lines, recipe, vocabulary)):
        return taken_up
    if entry.id == "cooking-spray" and bought.grams > _SPRAYED[-1] and (line.estimated or line.type == COUNT):
        return Share("coating", *(grams / bought.grams for grams in _SPRAYED))
    if "boiling_in" in said and (category == "water" or entry.id in _SALTS):
        return _COOKING_WATER
    if entry.id in _SALTS and bought.grams > max(_LEAST_BRINE_SALT, _BRINE_SALT * sum(each.grams for each in lines)):
        return _BRINE if any(each.food.entry.category.name in (*_MARINATED, "vegetable") for each in lines) else None
    if line.estimated and ("serving" in said or (line.heading and vocabulary.shows("to_serve", line.heading))):
        return _TO_SERVE
    if "coating" in said and "serving" not in said and (line.estimated or "plus" not in line.name):
        return _COATING
    in_marinade = "marinating" in said or (line.heading and vocabulary.shows("marinade", line.heading))
    return _MARINADE if in_marinade and category not in _MARINATED else None


def _frying(oil: Bought, lines: Sequence[Bought], recipe: FoodRecipe, vocabulary: Vocabulary) -> Share | None:
    """What the food takes up, if the oil is for frying and is more than that."""
    said = "frying" in oil.food.mention.words
    if not said and oil.grams < _DEEP_OIL:
        return None
    fried = sum(each.grams for each in lines if each.food.entry.category.name not in _LIQUIDS and each is not oil)
    if not said and not _looks_fried(oil, lines, recipe, vocabulary, fried):
        return None
    value, low, high = (min(1.0, share * fried / oil.grams) for share in _OIL_TAKEN_UP[1:])
    if not fried:
        return _OIL_TAKEN_UP  # nothing is known of the food, so the share is of the oil
    return Share("frying_oil", value, low, high) if value < 1 else None


def _looks_fried(
    oil: Bought, lines: Sequence[Bought], recipe: FoodRecipe, vocabulary: Vocabulary, fried: float
) -> bool:
    """By the recipe's words; or, with no method to read, by much plain oil in what is no cake and no dressing."""
    if any(vocabulary.shows("deep_fried", text) for text in (recipe.title, oil.line.heading, *recipe.directions)):
        return True
    if recipe.directions or oil.food.entry.id not in _PLAIN_OILS:
        return False
    if oil.grams > _DEEPEST_OIL and oil.grams > fried / 3:
        return oil.grams < 4 * fried
    sweet_or_sour = sum(each.grams for each in lines if _is_sweet_or_sour(each.food.entry))
    return sweet_or_sour < oil.grams / 10 and fried / 10 < oil.grams < fried


def _is_sweet_or_sour(entry: Entry) -> bool:
    return entry.category.name in ("sugar", "syrup", "sweet") or entry.id.endswith(("vinegar", "juice", "mix", "yeast"))
