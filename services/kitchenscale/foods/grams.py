"""What one ml, gram or piece of a line's food weighs."""

import math
import re
from collections.abc import Mapping, Set
from functools import cache
from typing import NamedTuple

from kitchenscale.foods.entries import CUP, PLAIN
from kitchenscale.foods.identifying import Identified
from kitchenscale.foods.recipes import FoodLine
from kitchenscale.foods.terms import (
    DISC,
    FILLS,
    NUMBERED_CANS,
    PACKS,
    PREPARATIONS,
    ROUGH_CUTS,
    ROUGH_VOLUMES,
    SIZES,
    UNKNOWN,
    WHOLES,
)
from kitchenscale.measures.units import COUNT, VOLUME, WEIGHT
from kitchenscale.reading import fold, read_amount, read_parts, vocabulary_of

WEIGHED_SPREAD = 0.01
_AUTHORS_SPREAD = 0.04  # such a weight is often "about"
_LENGTH = re.compile(r"(?P<number>\d[\d/., ]{0,6}?)[ -]?(?:(?P<cm>cm)|inch|in\b|[\"”″])", re.I)
_NARROWEST, _WIDEST, _DISC_SPREAD = 2.5, 18, 0.2  # inches across, as of a tortilla; another length is a strip's
_CAN_SPREAD = 0.06  # of a can whose number gives its size
_ROUGH_SPREAD = 0.5  # of a handful or a splash
_CUT_SPREAD = 0.7  # of a cube or a strip of any food
_PART_SPREAD = 1.2  # "2 parts gin" fixes only the proportions
_BORROWED_SPREAD = 0.35  # added when a figure is the category's
_CUTS_OF_MEAT = ("fillet", "steak", "roast")
_SAME_CUT = 3.2  # a plain piece within this ratio of a usual steak is taken to be one
_FEWEST_BARE_GRAMS = 20  # from here on, "80 sugar" has lost its unit, as nobody counts that food
_HEAVY_PIECE, _SMALL_PIECE = 250, 50  # g
_TOO_MANY_PACKS = 6
_SERVED_IN_PIECES = ("bread", "biscuit", "dish")  # a "piece" of a whole one is a slice
_NEVER_COUNTED = ("sugar", "fat", "oil", "flour", "milk", "water", "syrup")
_CHANGE_A_CUP = frozenset((*PREPARATIONS, *FILLS, "leaf"))
_PACKED = frozenset(("packed",))  # it is true wherever it stands
_SIZES = frozenset(SIZES)
_DOUBT = {"spelling": 0.15, "category": 0.15}  # added when the food itself is in doubt


class Rate(NamedTuple):
    """Grams as bought for each ml, gram or piece."""

    grams: float
    spread: float  # the standard deviation of its natural logarithm
    basis: str
    portion: str = PLAIN  # what a count counts
    key: str = PLAIN  # the preparation, portion or size under which the food's row gave the figure


_A_GRAM = Rate(1.0, WEIGHED_SPREAD, "weight")
LOST_GRAMS = Rate(1.0, _ROUGH_SPREAD, "category", "gram")  # for a count that is likelier a weight without its unit


def rate_of_line(food: Identified, line: FoodLine, language: str, usual: Rate | None = None) -> Rate:
    """Give the food's `usual` rate, unless the line's own numbers say more: "1 cup (120 g) flour", "1 #10 can"."""
    rate = usual or rate_of(food, line.type or WEIGHT)
    if rate.portion == PLAIN and line.type == COUNT:
        if _counts_morsels(food, line):
            rate = Rate(food.entry.category.pieces["slice"], _PART_SPREAD, "category")
        elif _lost_its_unit(food, line, rate):
            rate = LOST_GRAMS
        elif DISC in food.entry.pieces and _is_a_width(across := _inches(line.name, language), line.name):
            rate = Rate(food.entry.pieces[DISC] * across * across, _DISC_SPREAD, "portion", key=DISC)
    elif rate.portion == "inch":
        rate = rate._replace(grams=rate.grams * _inches(line.name, language))
    elif rate.portion == "can" and (numbered := _numbered_can(language).search(fold(line.line))):
        ml = NUMBERED_CANS.get(numbered["number"].replace(" 1/2", ".5"))
        rate = Rate(ml, _CAN_SPREAD, "portion", "can", "can") if ml else rate._replace(spread=_PART_SPREAD)
    elif rate.portion == "package" and _counts_contents(food, line):
        rate = Rate(food.entry.pieces[PLAIN], _CUT_SPREAD / 2, "portion")
    if rate is _A_GRAM or line.estimated or not line.amount:
        return rate
    second = (line.parts or read_parts(line.line, language)).second
    if second is None or second.type != WEIGHT:
        return rate
    return Rate(second.amount / line.amount, _AUTHORS_SPREAD, "author", rate.portion)


@cache
def _numbered_can(language: str) -> re.Pattern[str]:
    return vocabulary_of(language).pattern(
        r"(?:#|\b{grades}\.?) ?(?P<number>\d{1,3}(?: 1/2|\.5)?)\)?[ -](?:size )?{packs}"
    )


def _is_a_width(inches: float, name: str) -> bool:
    """A short length is that of a strip, unless it opens the name: "(2 inch) tart shells"."""
    return (1.5 if _LENGTH.match(name.lstrip("(")) else _NARROWEST) <= inches <= _WIDEST


def _counts_morsels(food: Identified, line: FoodLine) -> bool:
    """Whether an unknown noun names small pieces of a large meat: "6 chicken bites" are no birds."""
    entry = food.entry
    if entry.category.name != "meat" or entry.pieces.get(PLAIN, 0) <= _HEAVY_PIECE or (line.amount or 0) < 2:
        return False
    return [word.effect for word in food.leftover if word.last] == [UNKNOWN]


def _counts_contents(food: Identified, line: FoodLine) -> bool:
    """Whether a count is of what a pack holds: "12 lasagne sheets (1 box)", "12 cannelloni tubes"."""
    own_pieces = food.entry.pieces.get(PLAIN, math.inf) < _SMALL_PIECE
    return own_pieces and (line.amount or 0) >= _TOO_MANY_PACKS and "package" not in food.lead


def _lost_its_unit(food: Identified, line: FoodLine, rate: Rate) -> bool:
    """Whether a count is likelier a weight: nobody counts the flour of "200 flour"."""
    count = line.amount or 0
    if line.estimated or count < _FEWEST_BARE_GRAMS or food.entry.id == "equipment":
        return False
    never = food.entry.category.name in _NEVER_COUNTED and "cube" not in food.mention.words
    return never or (PLAIN not in food.entry.pieces and rate.grams > _FEWEST_BARE_GRAMS and not food.mention.portions)


def _inches(name: str, language: str) -> float:
    """The length of "a 5 cm piece of ginger"."""
    length = _LENGTH.search(name)
    number = read_amount(length["number"], language) if length else None
    if not (length and number):
        return 1
    return number.value / 2.54 if length["cm"] else number.value


def rate_of(food: Identified, kind: str) -> Rate:
    if kind == WEIGHT:
        return _A_GRAM
    rate = _density(food) if kind == VOLUME else _piece(food)
    if food.match in _DOUBT:
        return rate._replace(spread=math.hypot(rate.spread, _DOUBT[food.match]))
    return rate


def _density(food: Identified) -> Rate:
    entry, mention = food.entry, food.mention
    own = PLAIN in entry.cups
    spread = entry.spreads.get("cup", entry.category.density_spread)
    if own and _CHANGE_A_CUP.isdisjoint(mention.words) and _CHANGE_A_CUP.isdisjoint(food.lead):
        return Rate(entry.cups[PLAIN] / CUP, spread, "density")
    said = _CHANGE_A_CUP.intersection((*mention.near, *food.lead, *(mention.words & _PACKED))) - mention.name
    cups = entry.cups if own else {**entry.category.cups, **entry.cups}
    key = _first(PREPARATIONS, said, cups) or _implied_preparation(food)
    grams = cups[key]
    for word in said:
        if word in FILLS:
            grams *= FILLS[word]
        elif word in PREPARATIONS and word not in cups:
            grams *= entry.category.cups.get(word, 0) / entry.category.cups[PLAIN] or PREPARATIONS[word]
    if own or key:
        return Rate(grams / CUP, spread, "density", key=key)
    return Rate(grams / CUP, math.hypot(spread, _BORROWED_SPREAD), "category")


def _implied_preparation(food: Identified) -> str:
    """A cup of "parsley leaves" is of whole ones, and "minced" is chopped at least."""
    said, cups = food.mention.words, food.entry.cups
    if not said.isdisjoint(("chopped", "minced")):
        return "chopped" if "chopped" in cups else PLAIN
    if "leaf" in said and "whole" in cups:
        return "whole"
    return _first(PREPARATIONS, said & {"sliced", "grated"}, cups)


def _piece(food: Identified) -> Rate:
    entry, mention = food.entry, food.mention
    portion = _portion(food)
    sizes = _SIZES.intersection((*mention.near, *food.lead, *(mention.aside if len(mention.aside) == 1 else ())))
    size = _first(SIZES, sizes - mention.name, SIZES)
    scale = SIZES.get(size, 1.0)
    spread = entry.spreads.get(portion, entry.category.piece_spread)
    if portion == PLAIN and size in entry.pieces:
        return Rate(entry.pieces[size], spread, "portion", key=size)
    if portion == PLAIN and size == "jumbo" and "large" in entry.pieces:
        return Rate(entry.pieces["large"] * SIZES["jumbo"] / SIZES["large"], spread, "portion", key="large")
    if portion in entry.pieces:
        return Rate(entry.pieces[portion] * scale, spread, "portion", portion, portion)
    if portion in ROUGH_VOLUMES and portion not in entry.category.pieces:
        spread = _PART_SPREAD if portion in ("part", "batch") else _ROUGH_SPREAD
        return Rate(ROUGH_VOLUMES[portion] * _density(food).grams * scale, spread, "category", portion)
    if portion not in entry.category.pieces:
        return Rate(ROUGH_CUTS[portion] * scale, _CUT_SPREAD, "category", portion)
    spread = math.hypot(spread, _BORROWED_SPREAD)
    return Rate(entry.category.pieces[portion] * scale, spread, "category", portion, portion)


def _portion(food: Identified) -> str:
    """What a count counts: the first portion named that has a weight, or else a plain piece."""
    entry, mention = food.entry, food.mention
    if not (food.lead or mention.portions or "piece" in mention.near or "whole" in mention.words):
        return PLAIN
    borrowed = entry.category.pieces
    rolled = mention.portions[:1] == ("sheet",)  # the reader takes a "rouleau" of pastry for a pack
    named = [pack for pack in PACKS if pack in food.lead and not rolled] + list(mention.portions)
    if entry.category.name == "fish" and "whole" in mention.words:
        named = [portion for portion in named if portion != "whole"] + ["whole"]
    whole = entry.category.name in _SERVED_IN_PIECES and entry.pieces.get(PLAIN, 0) > _HEAVY_PIECE
    if whole and "piece" in mention.near and "piece" not in mention.name:
        named.append("slice")
    for portion in named:
        portion = "package" if portion == "pouch" and portion not in borrowed else portion
        if portion in entry.pieces:
            return portion
        if portion in _CUTS_OF_MEAT and portion in borrowed:
            is_that_cut = 1 / _SAME_CUT < entry.pieces.get(PLAIN, 1) / borrowed[portion] < _SAME_CUT
            return PLAIN if is_that_cut else portion
        if portion in mention.name:
            continue
        if portion in ROUGH_VOLUMES or portion in borrowed:
            return portion
        cut = ROUGH_CUTS.get(portion) if portion == named[-1] else None  # a "strip steak" is no strip
        if cut and entry.pieces.get(PLAIN, borrowed[PLAIN]) > _SAME_CUT * cut:
            return portion  # "12 cubes of pineapple" are not 12 pineapples
        if portion in WHOLES and portion != "whole":
            break
    return PLAIN


def _first(order: Mapping[str, float], said: Set[str], known: Mapping[str, float]) -> str:
    return next(filter(known.__contains__, filter(said.__contains__, order)), PLAIN) if said else PLAIN
