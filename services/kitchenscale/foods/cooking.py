"""What cooking does to a dish: its weight, and the vitamins and minerals that it keeps.

data/cooking.toml holds the figures for each kind of food, and each language's cooking.toml the words for each method.
"""

import re
import tomllib
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from kitchenscale.nutrients import ALL_NUTRIENTS, DATA, read_rows
from kitchenscale.reading.vocabulary import FOLDER

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]

_DATA = tomllib.loads((DATA / "cooking.toml").read_text(encoding="utf-8"))
_KINDS = _DATA["kinds"]
KINDS = tuple(_KINDS)
METHODS = (*_DATA["liquid_left"], "raw")  # of several that a recipe names, the first counts
BOILED, COOKED, RAW = (METHODS.index(method) for method in ("boiled", "cooked", "raw"))
NO_METHOD = -1  # the recipe gives no sign of whether it is cooked; as an index, it is the same as RAW

_FOODS = [(re.compile(kind["foods"]), kind.get("least_kcal", 0)) for kind in _KINDS.values()]
_IS_LIQUID = np.array([kind.get("liquid", False) for kind in _KINDS.values()])
_LIQUID_LEFT = np.array([*_DATA["liquid_left"].values(), 1.0])
# By kind: whether it is solid, whether it must be boiled, and whether it must be cooked in some way.
_NEEDS = np.array(
    [~_IS_LIQUID, *([kind.get("needs") == way for kind in _KINDS.values()] for way in ("boiled", "cooked"))]
)

# Standard deviations, each as a share of what it names.
_SPREAD_OF_LOSS = 0.45  # what solid foods lose
_SPREAD_OF_UPTAKE = 0.2  # what dry foods soak up
_SPREAD_OF_BOILING_AWAY = 0.8  # the liquid that goes
_SPREAD_OF_WHOLE = 0.03


def _by_method(field: str, default: float) -> Floats:
    """Tabulate a field of the kinds, with a row for each kind and a column for each method."""
    figures = [kind.get(field, {}) for kind in _KINDS.values()]
    return np.array(
        [[*(each.get(way, each.get("any", default)) for way in METHODS[:RAW]), default] for each in figures]
    )


_CHANGES = _by_method("weight", 1.0) - 1
# By kind and method, for each gram: itself, how much of it is liquid, what it loses, and what it soaks up.
_PARTS = np.array(np.broadcast_arrays(1, _IS_LIQUID[:, None], np.maximum(-_CHANGES, 0), np.maximum(_CHANGES, 0)))


def kind_of(category: str, food_id: str, kcal: float) -> int:
    """Give the place among KINDS of a food with this energy in 100 g."""
    text = f"{category}:{food_id}"
    return next(place for place, (foods, least) in enumerate(_FOODS) if kcal >= least and foods.search(text))


@cache
def _method_words(language: str) -> tuple[re.Pattern[str], dict[str, int]]:
    path = FOLDER / language / "cooking.toml"
    data = tomllib.loads((path if path.exists() else FOLDER / "en" / "cooking.toml").read_text(encoding="utf-8"))
    places = {name: place for place, name in enumerate(METHODS)} | {"none": RAW}
    methods = {word.strip(): places[name] for name, words in data.items() for word in words.split(";")}
    by_letter: dict[str, list[str]] = {}
    for word in sorted(methods, key=len, reverse=True):
        by_letter.setdefault(word[0], []).append(re.escape(word[1:]))
    # A pattern that begins with a space, and branches by letter, is searched many times faster than a plain list.
    return re.compile(
        " (" + "|".join(f"{first}(?:{'|'.join(rest)})" for first, rest in by_letter.items()) + ")"
    ), methods


def method_of(title: str, directions: Sequence[str], language: str) -> int:
    """Give the place among METHODS of the cooking that the steps name, or else the title. It may be NO_METHOD."""
    pattern, methods = _method_words(language)
    steps = " ".join(directions)
    for text in (steps, title):
        named = min(map(methods.__getitem__, pattern.findall(" " + text.lower())), default=RAW)
        if named != RAW:
            return named
    return RAW if steps.strip() else NO_METHOD


def with_implied(methods: Indexes, kinds: Indexes, eaten: Floats, recipes: Indexes) -> Indexes:
    """Take a dish that names no method to be cooked, if a fifth of it is never eaten as it is bought.

    `methods` has an item for each recipe, and the other arrays one for each line; `recipes` is the line's recipe.
    """
    if ((methods != NO_METHOD) & (methods != RAW)).all():
        return methods
    whole, dry, raw = (np.bincount(recipes, each, len(methods)) for each in _NEEDS[:, kinds] * eaten)
    implied = np.where(dry > raw, BOILED, COOKED)
    return np.where(((methods == NO_METHOD) | (methods == RAW)) & (dry + raw > whole / 5), implied, methods)


def cooked_weights(methods: Indexes, kinds: Indexes, eaten: Floats, recipes: Indexes) -> tuple[Floats, Floats]:
    """Give each recipe's cooked weight as a share of the grams eaten, and the spread of that share.

    Solid foods lose water, which stays in a dish that is boiled. Part of the liquid boils away. Dry foods soak up
    their share of water even if the recipe lists none.
    """
    parts = _PARTS[:, kinds, methods[recipes]] * eaten
    whole, poured, lost, soaked_up = (np.bincount(recipes, each, len(methods)) for each in parts)
    liquid = poured + lost * ((methods == BOILED) & (poured > lost))
    left = liquid * _LIQUID_LEFT[methods]
    cooked = whole - poured - lost + np.maximum(left, soaked_up)
    of_liquid = np.where(soaked_up > left, _SPREAD_OF_UPTAKE * soaked_up, _SPREAD_OF_BOILING_AWAY * (liquid - left))
    spread = np.sqrt((_SPREAD_OF_LOSS * lost) ** 2 + of_liquid**2 + (_SPREAD_OF_WHOLE * cooked * (methods != RAW)) ** 2)
    return cooked / np.maximum(whole, 1e-9), spread / np.maximum(cooked, 1e-9)


@cache
def retention() -> Floats:
    """Tabulate the share that is kept, by kind of food, method and nutrient, as a value, a low and a high.

    All is kept unless the method is known. A line may be added after the cooking, so the high is always 1.
    """
    rows = {int(row["code"]): row for row in [*read_rows("retention.csv"), {"code": "0"}]}
    codes = _by_method("retention", 0)
    codes[:, COOKED] = 0
    kept = np.array([[[float(rows[code].get(key, 100)) for key in ALL_NUTRIENTS] for code in row] for row in codes])
    shares: Floats = (kept[..., None] / 100) ** np.array([1, 2, 0])
    return shares
