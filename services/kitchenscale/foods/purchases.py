"""Says how to buy so many grams of a food: in whole pieces, or by weight or volume."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from kitchenscale.foods.entries import CUP, PLAIN, FoodEntry
from kitchenscale.foods.terms import PACKS
from kitchenscale.foods.words import vocabulary_of
from kitchenscale.measures.numerals import write_quantity
from kitchenscale.measures.units import UNITS
from kitchenscale.reading import notation

_SOLD_BY_PIECE = ("vegetable", "fruit", "greens", "egg")
_POURED = ("milk", "oil", "stock", "drink", "alcohol")
_SET_DAIRY = ("yogurt", "sour-cream", "creme-fraiche", "powder", "topping", "coffee", "tea", "matcha", "mix")
_LIGHTEST_PIECE = 40  # g: lighter produce, such as beans or berries, is sold by weight
_SLACK = 0.1  # of a piece: 2.05 onions are two
_SOLD_AS = ("can", "jar", "bottle", "package", "bunch", "head", "loaf", "rack", "fillet", "steak", "ball", PLAIN)
_PLURALS = {"bunch": "bunches", "loaf": "loaves"}
_WEIGHTS = {"metric": ("g", "kg"), "us": ("ounce", "lb")}
_VOLUMES = {"metric": ("ml", "l"), "us": ("fluid_ounce", "quart")}
_MOST_PIECES = 1_000_000


class Counted(NamedTuple):
    """A line that counted its food."""

    portion: str
    pieces: float
    grams: float


class Purchase(NamedTuple):
    text: str
    pieces: int = 0
    piece: str = ""


def purchase_of(entry: FoodEntry, grams: float, counted: Sequence[Counted], system: str, language: str) -> Purchase:
    """Counted lines keep their count, so two large onions and a small one are three; other lines add their share."""
    portion = _sold_as(entry, grams, counted)
    if portion is not None:
        same = [line for line in counted if line.portion == portion]
        pieces, their_grams = sum(line.pieces for line in same), sum(line.grams for line in same)
        of_their_size = same and (portion in PACKS or portion not in entry.pieces)
        pieces += (grams - their_grams) / (their_grams / pieces if of_their_size else entry.pieces[portion])
        whole = max(1, math.ceil(pieces - _SLACK))
        if whole <= _MOST_PIECES:
            return Purchase(_so_many(whole, portion, language), whole, portion or "piece")
    if entry.category.name in _POURED and PLAIN in entry.cups and not entry.id.endswith(_SET_DAIRY):
        return Purchase(_rounded_up(grams * CUP / entry.cups[PLAIN], *_VOLUMES[system], language))
    return Purchase(_rounded_up(grams, *_WEIGHTS[system], language))


def _sold_as(entry: FoodEntry, grams: float, counted: Sequence[Counted]) -> str | None:
    """The portion to buy, or None for a food that is sold loose."""
    for portion in _SOLD_AS:
        if sum(line.grams for line in counted if line.portion == portion) > grams / 2 and "head" not in entry.pieces:
            return portion
    category = entry.category.name
    if category == "herb" and "bunch" in entry.pieces:
        return "bunch"
    if "head" in entry.pieces:
        return "head"
    if category == "bread" and "loaf" in entry.pieces:
        return "loaf"
    if category in _SOLD_BY_PIECE and entry.pieces.get(PLAIN, 0) >= _LIGHTEST_PIECE:
        return PLAIN
    return None


def _so_many(pieces: int, portion: str, language: str) -> str:
    """As in "3", "2 cans", or "2 × boîte", which needs no plural."""
    vocabulary = vocabulary_of(language)
    if portion == PLAIN:
        return str(pieces)
    if vocabulary.language != "en":
        return f"{pieces} × {vocabulary.spelling.get(portion, portion)}"
    return f"1 {portion}" if pieces == 1 else f"{pieces} {_PLURALS.get(portion, f'{portion}s')}"


def _rounded_up(amount: float, small: str, large: str, language: str) -> str:
    """To two figures in metric units, and to a quarter in US ones."""
    unit = large if amount >= UNITS[large].size else small
    value = amount / UNITS[unit].size
    step = max(10.0 ** math.floor(math.log10(value) - 1), 1 if unit == small else 0.1) if UNITS[unit].metric else 0.25
    return write_quantity(max(1, math.ceil(value / step - _SLACK)) * step, unit, notation=notation(language))
