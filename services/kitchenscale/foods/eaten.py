"""The rules for how much of a line is eaten."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from kitchenscale.foods.entries import PLAIN, FoodEntry
from kitchenscale.foods.grams import Rate
from kitchenscale.foods.identifying import Identified
from kitchenscale.foods.recipes import FoodLine, FoodRecipe
from kitchenscale.foods.terms import PACKS, PURPOSES, WHOLES
from kitchenscale.foods.uses import BRINE, DRAINED, EATEN, MARINADE, PICKED_OUT, WEIGHTS, Use
from kitchenscale.foods.words import vocabulary_of
from kitchenscale.measures.units import COUNT, VOLUME, WEIGHT


class Share(NamedTuple):
    """The share of a line's grams that is eaten, and its 80% interval."""

    rule: str
    value: float
    low: float
    high: float


@dataclass(slots=True, eq=False)
class Bought:
    """A line with its food and its grams as bought."""

    line: FoodLine
    food: Identified
    rate: Rate
    grams: float


ALL = Share("all", 1, 1, 1)
_DISCARDED = Share("discarded", 0, 0, 0)
_TO_SERVE = Share("to_serve", 0, 0, 1)
_MARINADE = Share("marinade", 0.5, 0.2, 1)
_PICKED_OUT = Share("discarded", 0, 0, 0.3)  # it has given its flavour, and perhaps a little more
_COATING = Share("coating", 0.6, 0.3, 1)
_COOKING_WATER = Share("cooking_water", 0.1, 0, 0.4)
_OIL_TAKEN_UP = (0.06, 0.03, 0.13)  # of the weight of the food that is fried, with its interval
_SPRAYED = (1.5, 0.5, 4)  # g on a pan, however large the can
_DUSTED = (8, 2, 25)  # g of flour on a board, or of butter on a tin
_FEWEST_STATED, _MOSTLY_STATED = 4, 0.6  # lines with amounts, and their share, in a list that is finished
# The foods that are served beside a dish or on top of it: their categories, and the ends of the others' ids.
_SIDES = ("grain", "pasta", "bread", "biscuit", "dish", "frozen dessert", "cheese", "sauce", "syrup", "greens",
          "vegetable", "fruit", "nut")  # fmt: skip
_TOPPINGS = ("cream", "yogurt", "creme-fraiche", "topping", "powdered-sugar", "sprinkles")
_FLESH_OF_A_FISH = 0.52
_DEEP_OIL = 200  # g: from here on, oil in a fried dish is for frying
_DEEPEST_OIL = 600  # g: and from here on, even in a sweet or sour one
# What a food takes up of its marinade or its brine, as a share of its own weight, with the interval.
_TAKEN_UP = {MARINADE: (0.1, 0.04, 0.25), BRINE: (0.05, 0.02, 0.12)}
_MOST_TAKEN_UP = (0.7, 0.4, 1)  # of a marinade, however little there is
_SALT_TAKEN_UP = (0.005, 0.002, 0.015)  # by a food that is salted and then rinsed, of its own weight
_SEASONING = 0.005  # the salt in a dish, as a share of its weight
_BRINE_SALT = 0.06  # of a recipe's weight: nothing so salty is eaten as it is
_LEAST_BRINE_SALT = 100  # g: a third of a cup
_LARGEST_AROMATIC = 350  # g
_FRYING_FATS = ("lard", "shortening", "ghee", "dripping", "duck-fat")
_PLAIN_OILS = ("vegetable-oil", "canola-oil", "sunflower-oil", "corn-oil", "peanut-oil")
SALTS = ("salt", "kosher-salt", "flaky-salt")
_PURPOSES = frozenset(PURPOSES)
_MARINATED = ("meat", "fish", "shellfish", "pulse")
_NEVER_IN_A_BATH = (*_MARINATED, "cured meat", "pasta", "grain", "bread", "dough", "egg", "cheese", "flour", "biscuit")
_SOAKED_TOO = ("vegetable", "greens", "fruit")  # these may be what is soaked, or flavour the bath
_AROMATICS = (
    "onion",
    "garlic",
    "ginger",
    "shallot",
    "lemon",
    "orange",
    "celery",
    "carrot",
    "leek",
    "chilli",
    "lemongrass",
)
_LIQUIDS = ("water", "stock", "oil", "drink", "alcohol")
_ALREADY_TRIMMED = frozenset(("peeled", "boneless", "fillet", "chopped", "sliced", "grated", "minced", "mashed",
                              "floret", "frozen", "meat", "cube", "chunk"))  # fmt: skip


def edible_share(food: Identified, kind: str | None, rate: Rate) -> Share:
    """What is left of the food itself. A volume is of food that is ready to use."""
    entry, mention, portion = food.entry, food.mention, rate.portion
    if entry.edible_share == 0:
        return _DISCARDED
    if kind == VOLUME:
        return ALL
    if entry.drained_share < 1 and _in_its_liquid(food, kind):
        return _about("drained", entry.drained_share)
    if entry.category.name == "fish" and (portion == "whole" or _is_whole_fish(food, kind)):
        return _about("trimmed", _FLESH_OF_A_FISH)
    if entry.edible_share == 1 or "boneless" in mention.words:
        return ALL
    if kind == WEIGHT and not _ALREADY_TRIMMED.isdisjoint(mention.near):
        return ALL
    if kind == COUNT and portion != PLAIN and portion not in WHOLES and portion not in PACKS:
        return ALL
    return _about("trimmed", entry.edible_share)


def _is_whole_fish(food: Identified, kind: str | None) -> bool:
    words = food.mention.words
    return kind == WEIGHT and "whole" in words and words.isdisjoint(("fillet", "side", "boneless", "boned", "can"))


def _in_its_liquid(food: Identified, kind: str | None) -> bool:
    if "drained" in food.mention.near:  # "200 g drained beans" were weighed without it
        return False
    return kind == COUNT or not (food.mention.words | food.lead).isdisjoint(("can", "canned", "jar", "drained"))


def _about(rule: str, share: float) -> Share:
    doubt = 0.3 * min(share, 1 - share)
    return Share(rule, share, share - doubt, share + doubt)


def left_behind_from(food: Identified) -> float:
    """Give the grams from which `eaten_share` may find a use for a stated amount with no heading and no use."""
    entry = food.entry
    if entry.category.name in ("pulse", "grain") or entry.id == "cooking-spray":
        return 0
    if not _PURPOSES.isdisjoint(food.mention.words):
        return 0
    if entry.category.name == "oil" or entry.id in _FRYING_FATS:
        return _DEEP_OIL
    return _LEAST_BRINE_SALT if entry.id in SALTS else math.inf


def eaten_share(bought: Bought, lines: Collection[Bought], recipe: FoodRecipe) -> Share:
    """The edible share, less what the line's use in this recipe leaves behind."""
    edible = edible_share(bought.food, bought.line.type, bought.rate)
    used = _by_use(bought, lines, recipe) if edible.value else None
    if used is None:
        return edible
    return Share(used.rule, used.value * edible.value, used.low * edible.value, used.high * edible.value)


def _by_use(bought: Bought, lines: Collection[Bought], recipe: FoodRecipe) -> Share | None:
    line, entry, said = bought.line, bought.food.entry, bought.food.mention.words
    category = entry.category.name
    if line.use and (share := _by_method(bought, line.use, lines)):
        return share
    if category in ("pulse", "grain") and vocabulary_of(recipe.language).shows("pie_weights", line.line):
        return _DISCARDED
    if entry.id == "cooking-spray" and bought.grams > _SPRAYED[-1] and (line.estimated or line.type == COUNT):
        return Share("coating", *(grams / bought.grams for grams in _SPRAYED))
    if (category == "oil" or entry.id in _FRYING_FATS) and (taken_up := _frying(bought, lines, recipe)):
        return taken_up
    if "boiling_in" in said and (category == "water" or entry.id in SALTS):
        return _COOKING_WATER
    if entry.id in SALTS and bought.grams > _LEAST_BRINE_SALT and _is_brine(bought, lines, recipe):
        return _left_in_bath(
            BRINE, [each for each in lines if each is bought or each.food.entry.category.name == "water"], lines
        )
    if line.estimated and ("serving" in said or _under("to_serve", line, recipe)):
        return _TO_SERVE
    if line.estimated and "dusting" in said and bought.grams > _DUSTED[0] / _COATING.value:
        return Share("coating", *(min(1.0, grams / bought.grams) for grams in _DUSTED))
    if ("coating" in said or "dusting" in said) and "serving" not in said and "more" not in said:
        return _COATING
    if line.estimated and _is_a_side(bought, lines, recipe):
        return _TO_SERVE
    if ("marinating" in said or _under("marinade", line, recipe)) and category not in _MARINATED:
        return None if line.use and line.use.kind == EATEN else _MARINADE
    return None


def _by_method(bought: Bought, use: Use, lines: Collection[Bought]) -> Share | None:
    """What is eaten of a line that the method drains, pours off or takes out, if its food is one that is."""
    entry, category = bought.food.entry, bought.food.entry.category.name
    if use.kind == WEIGHTS:
        return _DISCARDED if category in ("pulse", "grain") else None
    if use.kind == PICKED_OUT:
        return _PICKED_OUT if category in ("herb", "spice") or entry.id.endswith(_AROMATICS) else None
    if use.kind == DRAINED:
        share = _COOKING_WATER
    elif use.kind in _TAKEN_UP and _is_in_bath(bought, lines):
        share = _left_in_bath(use.kind, [each for each in lines if _is_in_bath(each, lines)], lines)
    else:
        return None
    part, least, most = (use.part,) * 3 if use.part is not None else _likely_part(bought, lines)
    return Share(share.rule, 1 - part * (1 - share.value), 1 - most * (1 - share.low), 1 - least * (1 - share.high))


def _likely_part(bought: Bought, lines: Collection[Bought]) -> tuple[float, float, float]:
    """The part of a line that is poured off, where some is also used elsewhere. Of salt, it is what is not needed."""
    if bought.food.entry.id not in SALTS:
        return 0.5, 0.1, 0.9
    needed = _SEASONING * sum(each.grams for each in lines if each.food.entry.category.name != "water")
    part = max(0.3, 1 - needed / bought.grams)
    return part, part / 2, (1 + part) / 2


def _is_in_bath(bought: Bought, lines: Collection[Bought]) -> bool:
    """Whether a line is part of the marinade or the brine, and not the food that lies in it."""
    use, category = bought.line.use, bought.food.entry.category.name
    if not use or use.kind not in _TAKEN_UP or category in _NEVER_IN_A_BATH:
        return False
    return category not in _SOAKED_TOO or (
        use.part == 1 and bought.food.entry.id.endswith(_AROMATICS) and bought.grams < _LARGEST_AROMATIC
    )


def _left_in_bath(kind: str, bath: Collection[Bought], lines: Collection[Bought]) -> Share:
    """The food takes up so much for its weight, however much there is of the bath."""
    soaked = [each.grams for each in lines if each.food.entry.category.name in _MARINATED]
    food = sum(soaked) or max(
        (
            each.grams
            for each in lines
            if each.food.entry.category.name not in _LIQUIDS and each.food.entry.id not in SALTS
        ),
        default=0,
    )
    grams = sum(each.grams * (each.line.use.part or 1 if each.line.use else 1) for each in bath)
    salt = sum(each.grams for each in bath if each.food.entry.id in SALTS)
    shares = [min(most, taken * food / grams) for taken, most in zip(_TAKEN_UP[kind], _MOST_TAKEN_UP, strict=True)]
    if salt > grams / 4:  # a cure, or a brine whose water is not listed
        shares = [min(most, taken * food / salt) for taken, most in zip(_SALT_TAKEN_UP, shares, strict=True)]
    return Share("marinade", *shares)


def _is_a_side(bought: Bought, lines: Collection[Bought], recipe: FoodRecipe) -> bool:
    """Whether a line with no amount ends a finished list, as the "cooked rice" after a curry does."""
    entry = bought.food.entry
    if recipe.total_grams or not (entry.category.name in _SIDES or entry.id.endswith(_TOPPINGS)):
        return False
    stated = [not each.line.estimated for each in lines]
    if sum(stated) < max(_FEWEST_STATED, _MOSTLY_STATED * len(stated)) or any(stated[list(lines).index(bought) :]):
        return False
    return bought.food.mention.name.isdisjoint(vocabulary_of(recipe.language).stems(recipe.title))


def _under(sign: str, line: FoodLine, recipe: FoodRecipe) -> bool:
    return bool(line.heading) and vocabulary_of(recipe.language).shows(sign, line.heading)


def _is_brine(salt: Bought, lines: Collection[Bought], recipe: FoodRecipe) -> bool:
    """By a word for one; or, with no method to read, by more salt than any dish has, with water and a food to soak."""
    vocabulary = vocabulary_of(recipe.language)
    if any(
        vocabulary.shows("brine", text)
        for text in (recipe.title, salt.line.heading, salt.line.line, *recipe.directions)
    ):
        return True
    kinds = {each.food.entry.category.name for each in lines}
    soaks = "water" in kinds and not kinds.isdisjoint((*_MARINATED, "vegetable"))
    return soaks and not recipe.directions and salt.grams > _BRINE_SALT * sum(each.grams for each in lines)


def _frying(oil: Bought, lines: Collection[Bought], recipe: FoodRecipe) -> Share | None:
    """What the food takes up, if the oil is for frying and is more than that."""
    words = oil.food.mention.words
    said = "frying" in words and "more" not in words
    if not said and oil.grams < _DEEP_OIL:
        return None
    fried = sum(each.grams for each in lines if each.food.entry.category.name not in _LIQUIDS and each is not oil)
    if not said and not _looks_fried(oil, lines, recipe, fried):
        return None
    value, low, high = (min(1.0, share * (fried or oil.grams) / oil.grams) for share in _OIL_TAKEN_UP)
    return Share("frying_oil", value, low, high) if value < 1 else None


def _looks_fried(oil: Bought, lines: Collection[Bought], recipe: FoodRecipe, fried: float) -> bool:
    """By the recipe's words; or, with no method to read, by much plain oil in what is no cake and no dressing."""
    vocabulary = vocabulary_of(recipe.language)
    if any(vocabulary.shows("deep_fried", text) for text in (recipe.title, oil.line.heading, *recipe.directions)):
        return True
    if recipe.directions or oil.food.entry.id not in _PLAIN_OILS:
        return False
    if oil.grams > _DEEPEST_OIL and oil.grams > fried / 3:
        return oil.grams < 4 * fried
    sweet_or_sour = sum(each.grams for each in lines if _is_sweet_or_sour(each.food.entry))
    return sweet_or_sour < oil.grams / 10 and fried / 10 < oil.grams < fried


def _is_sweet_or_sour(entry: FoodEntry) -> bool:
    return entry.category.name in ("sugar", "syrup", "sweet") or entry.id.endswith(("vinegar", "juice", "mix", "yeast"))
