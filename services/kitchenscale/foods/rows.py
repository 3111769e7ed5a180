"""Makes an entry of a row of the food table. The shipped table and a user's have the same columns."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from kitchenscale.foods import allergens
from kitchenscale.foods.composition import UNKNOWN_COMPOSITION, Composition, set_by, with_figures
from kitchenscale.foods.entries import CUP, PLAIN, Category, FoodEntry
from kitchenscale.foods.sheets import SheetError, read_number
from kitchenscale.foods.terms import DISC, FORMS, PORTIONS, PREPARATIONS, SIZES
from kitchenscale.nutrients import ALL_NUTRIENTS, NUTRIENTS

CEILINGS = ("max_grams_per_serving", "max_grams_per_kg", "max_grams_per_kg_of_meat")
# Columns that hold one plain number, each with the most that it may be. Each is a field of FoodEntry.
NUMBERS = {"edible_share": 1.0, "drained_share": 1.0} | dict.fromkeys(CEILINGS, 1000.0)
# A header that looks like a slip for one of these is refused. Any other that is unknown is only named.
CORE_COLUMNS = ("id", "name", "names", "like", "category", "aisle", "usda_id", "match", "grams_per_cup", "density",
                "grams_per_piece", "edible_share", "drained_share", "forms", *NUTRIENTS)  # fmt: skip
COLUMNS = tuple(dict.fromkeys((*CORE_COLUMNS, *NUMBERS, *ALL_NUTRIENTS, "contains", "may_contain", "origin")))
COLUMNS += ("overdose", "ceiling_source")
SYNONYMS = {"food": "name", "food_id": "id", "aliases": "names", "calories": "kcal", "carbs": "carbohydrate",
            "fiber": "fibre", "sugar": "sugars", "sodium": "sodium_mg", "g_per_ml": "density",
            "piece_weight": "grams_per_piece", "energy_kcal": "kcal", "energy_kj": "kj",
            "allergens": "contains"}  # fmt: skip
SYNONYMS |= {key[:-2] + unit: key for key in ALL_NUTRIENTS if key.endswith("_ug") for unit in ("mcg", "µg", "μg")}
_SPACE_IN_PAIR = re.compile(r" (?==)|(?<==) |(?<=\d) (?=\d{3}\b)")  # around "=", or marking thousands
_DENSEST = 2.5  # g/ml
_HEAVIEST_PIECE = 100_000  # g
_OWN_SPREAD = 0.05  # of a weight that the user measured

Choice = TypeVar("Choice")


class Known(NamedTuple):
    """What a row may refer to. A shipped entry is made when it is first asked for, so do not loop over them all."""

    entries: Mapping[str, FoodEntry]
    categories: Mapping[str, Category]
    usda: Mapping[str, Composition]
    rows: Mapping[str, Mapping[str, str]]  # each shipped food's cells in foods.csv, which cost nothing to read


def id_of(cells: Mapping[str, str]) -> str:
    """The row's id, or else one made of its name."""
    food_id = "-".join(re.findall(r"[^\W_]+", (cells.get("id") or cells.get("name", "")).lower()))
    if not food_id:
        raise SheetError("it has neither an id nor a name")
    return food_id


def read_entry(cells: Mapping[str, str], known: Known, own: bool) -> FoodEntry:
    """A row for a food that is already known changes only what it fills in. `own` marks a user's row."""
    entry = _start(id_of(cells), cells, known, own)
    changes: dict[str, Any] = {column: cells[column] for column in ("name", "aisle") if column in cells}
    if "category" in cells:
        category = _look_up(known.categories, cells, "category")
        changes = {"category": category, "aisle": category.aisle} | changes
    changes |= _nutrients(entry, cells, known)
    if "contains" in cells and not own:
        changes["allergens"] = allergens.read_mask(cells["contains"], cells.get("may_contain", ""))
    changes |= _weights(entry, cells, own)
    changes |= {column: read_number(cells[column], column, NUMBERS[column]) for column in NUMBERS if column in cells}
    if "overdose" in cells:
        changes["harms"] = _look_up({"harms": True, "spoils": False}, cells, "overdose")
    if "ceiling_source" in cells or not cells.keys().isdisjoint(CEILINGS):
        changes["ceiling_source"] = cells.get("ceiling_source", "your own food table")
    if "forms" in cells:
        changes["forms"] = {**entry.forms, **_pairs(cells["forms"], "forms", (*FORMS, "bought"))}
    return replace(entry, names=(*entry.names, *names_in(cells)), **changes)


def names_in(cells: Mapping[str, str]) -> list[str]:
    """List the names that a row gives, beside the one that its id spells."""
    names = [cells.get("name", ""), *re.split(r"[;|,]", cells.get("names", ""))]
    return [name.strip() for name in names if name.strip()]


def _start(food_id: str, cells: Mapping[str, str], known: Known, own: bool) -> FoodEntry:
    name = food_id.replace("-", " ")
    if "like" in cells:
        like = _look_up(known.entries, cells, "like")
        mask = allergens.in_doubt(like.allergens)  # a like food's figures will do, but its allergens may not
        if own and food_id in known.entries:
            mask = known.entries[food_id].allergens
        return replace(like, id=food_id, name=name, names=(name,), forms={}, match="similar", allergens=mask)
    if own and food_id in known.entries:
        return known.entries[food_id]
    if own and "usda_id" not in cells and (missing := [name for name in NUTRIENTS if name not in set_by(cells)]):
        raise SheetError(f'"{food_id[:40]}" is a new food, so it needs `like`, `usda_id`, or else {", ".join(missing)}')
    other = known.categories["other"]
    return FoodEntry(food_id, name, other, other.aisle, UNKNOWN_COMPOSITION, names=(name,))


def _nutrients(entry: FoodEntry, cells: Mapping[str, str], known: Known) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    composition = entry.composition
    if "usda_id" in cells:
        composition = _look_up(known.usda, cells, "usda_id")
        changes = {"composition": composition, "usda_id": cells["usda_id"].lower(), "match": "name"}
    if given := {key: read_number(cells[key], key, ALL_NUTRIENTS[key].most) for key in cells if key in ALL_NUTRIENTS}:
        another_food = "kcal" in set_by(given)
        changes["composition"] = with_figures(composition, given, another_food)
        if another_food:
            changes |= {"usda_id": "", "match": "name"}
    if "match" in cells:
        changes["match"] = _look_up({kind: kind for kind in ("name", "similar", "category")}, cells, "match")
    return changes


def _weights(entry: FoodEntry, cells: Mapping[str, str], own: bool) -> dict[str, Any]:
    cups = read_weights(cells.get("grams_per_cup", ""), "grams_per_cup")
    if "density" in cells:
        if PLAIN in cups:
            raise SheetError("it has both `density` and `grams_per_cup`: keep one")
        cups[PLAIN] = _above_zero(cells["density"], "density", _DENSEST) * CUP
    pieces = read_weights(cells.get("grams_per_piece", ""), "grams_per_piece")
    spreads = dict.fromkeys([*pieces, *(["cup"] if cups else [])] if own else [], _OWN_SPREAD)
    return {
        "cups": _changed(entry.cups, cups, PREPARATIONS),
        "pieces": _changed(entry.pieces, pieces, SIZES),
        "spreads": {**entry.spreads, **spreads},
    }


def _changed(old: Mapping[str, float], new: dict[str, float], following: Collection[str]) -> dict[str, float]:
    """A new plain figure takes those that follow from it along: if an egg is heavier, so is a large one."""
    ratio = new[PLAIN] / old[PLAIN] if PLAIN in new and PLAIN in old else 1
    return {key: grams * ratio if key in following else grams for key, grams in old.items()} | new


def read_weights(cell: str, column: str) -> dict[str, float]:
    """As in "160 sliced=115", or "165 small=95 slice=14"."""
    if column == "grams_per_cup":
        keys, most = (PLAIN, *PREPARATIONS), _DENSEST * CUP
    else:
        keys, most = (PLAIN, DISC, *SIZES, *PORTIONS), _HEAVIEST_PIECE
    return {key: _above_zero(value, column, most) for key, value in _pairs(cell, column, keys).items()}


def _pairs(cell: str, column: str, keys: tuple[str, ...]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for word in _SPACE_IN_PAIR.sub("", cell.lower()).replace(";", " ").split():
        key, _, value = word.rstrip(",").rpartition("=")
        if key not in keys:
            raise SheetError(
                f'{column} holds "{word[:40]}", but "=" must follow one of {", ".join(filter(None, keys))}'
            )
        if key in pairs:
            raise SheetError(f'{column} is "{cell[:40]}": give one plain number, and any others as in "small=90"')
        pairs[key] = value
    return pairs


def _above_zero(cell: str, column: str, most: float) -> float:
    if not (value := read_number(cell, column, most)):
        raise SheetError(f"{column} cannot be 0")
    return value


def _look_up(choices: Mapping[str, Choice], cells: Mapping[str, str], column: str) -> Choice:
    value = cells[column].lower()
    for key in (value, value.replace(" ", "-")):
        if key in choices:
            return choices[key]
    few = f"; it may be {', '.join(choices)}" if len(choices) < 50 else ""
    raise SheetError(f'{column} is "{cells[column][:40]}", which is not in the food table{few}')
