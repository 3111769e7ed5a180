"""All that one line says of its foods and their weights, which can be kept with the line."""

import math
import struct
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from kitchenscale.foods.composition import Composition
from kitchenscale.foods.doubts import Risk, line_risk
from kitchenscale.foods.eaten import ALL, Bought, Share, edible_share, left_behind_from
from kitchenscale.foods.entries import PLAIN, FoodEntry
from kitchenscale.foods.fat_loss import Rendered, is_minced, rendered
from kitchenscale.foods.grams import Rate, rate_of, rate_of_line
from kitchenscale.foods.identifying import (
    Identified,
    amount_step,
    identify_by,
    is_per_person,
    match_of,
    with_rough_count,
)
from kitchenscale.foods.line_allergens import allergens_of
from kitchenscale.foods.recipes import FoodLine, FoodRecipe
from kitchenscale.foods.several import foods_of
from kitchenscale.foods.table import FoodTable, Name
from kitchenscale.foods.totals import Z80, Spans
from kitchenscale.foods.usual import Usual, usual_of
from kitchenscale.foods.words import vocabulary_of
from kitchenscale.measures.units import COUNT
from kitchenscale.reading import Parts
from kitchenscale_client.foods import Food

_MATCH_SPREAD = {"spelling": 0.3, "similar": 0.25, "category": 0.4, "unknown": 0.9}  # of the nutrients
_OPEN_ODDS = -3.0  # a line's other reading is put to its recipe if its log odds are above this
_SOAKING_ODDS = 3.0  # for dried pulses, where the method soaks something


class Factors(NamedTuple):
    """The numbers that `weigh_all` needs of a food. Each field is a number, or an array of them."""

    bought: Any  # how many times as much is bought, as for the juice of whole lemons
    left: Any  # the share that is left, as after its fat is poured off
    spread: Any  # of what a gram holds
    log_odds: Any  # this and the next are of its risk
    ruled_out: Any
    choice: Any  # the energy in a gram of a food that is offered in its place, or -1
    cooks_as: Any
    weak: Any  # 1 if its match is
    unknown: Any  # 1 if its food or its amount is


class LineFood(NamedTuple):
    """All that a line says by itself of its food and its weight. The fields from `food` on follow from its wording."""

    bought: Bought | None  # None if its amount is unreadable
    grams: tuple[float, float, float]  # with the interval
    estimated: bool
    per_person: bool
    rival: "LineFood | None"  # another reading, which its recipe may prefer
    further: tuple["LineFood", ...]  # the line's other foods
    open: bool  # its recipe may change its food, its grams, or the share that is eaten
    food: Food
    found: Identified
    allergens: int  # a mask
    basis: str
    rule: str  # where its recipe has no other
    risk: Risk
    usual: Usual
    composition: Composition  # of what is eaten
    edible: Share
    factors: Factors
    packed: bytes  # the figures of the last two and of `usual`, as doubles, so that a chunk's join into one array


_Worded = tuple[Identified, Rate | None, tuple[Any, ...], float, bool, Any]
"""What all lines of one wording share: their food and its usual rate, the fields of LineFood from `food` on, the grams
from which some may be left behind, whether the amount is for each diner, and the same for a rival reading."""

_PACKED = struct.Struct(f"{3 + len(Factors._fields) + len(Usual._fields)}d")


def unpacked(rows: Sequence[bytes]) -> tuple[Spans, Factors, Usual]:
    """Give the edible shares, with their intervals, and the other numbers of some foods, from their `packed`."""
    numbers = np.frombuffer(bytearray().join(rows)).reshape(-1, _PACKED.size // 8)
    return numbers[:, :3], Factors(*numbers.T[3:-4]), Usual(*numbers.T[-4:])


def line_food(table: FoodTable, line: FoodLine, language: str) -> LineFood:
    """Find a line's foods, and their grams as bought."""
    return foods_of_lines(table, [line], language)[0]


def foods_of_lines(table: FoodTable, lines: Sequence[FoodLine], language: str) -> list[LineFood]:
    """Do as `line_food` for many lines. Each step is taken for all of them in turn, which is much quicker."""
    lines = [line if line.parts else line.with_parts(language) for line in lines]
    names = table.look_up([line.name for line in lines], language)
    further: dict[int, slice] = {}  # where a line's other foods are, after all the lines
    count = len(lines)
    for at in [at for at, (mention, _) in enumerate(names) if mention.goes_on]:
        first, *others = foods_of(table, lines[at], language)
        if others or first is not lines[at]:
            further[at], lines[at] = slice(len(lines), len(lines) + len(others)), first
            lines += others
            names[at], *more = table.look_up([each.name for each in (first, *others)], language)
            names += more
    rough = [line if line.unit else with_rough_count(table, line, language) for line in lines]
    worded = _worded(table, rough, names, language)
    foods = [_of_line(table, *each, language) for each in zip(worded, rough, lines, strict=True)]
    for at, own in further.items():
        foods[at] = foods[at]._replace(further=tuple(foods[own]), open=True)
    return foods[:count]


def _worded(table: FoodTable, lines: list[FoodLine], names: list[Name], language: str) -> list[_Worded]:
    """Give what each line's wording says. It is kept with the line's name, unless the food is pinned."""
    places = []
    new: list[tuple[dict[Any, Any], Any, FoodLine, Identified]] = []
    for line, (mention, kept) in zip(lines, names, strict=True):
        parts, kept = line.parts or Parts(), {} if line.food_id else kept
        key: Any = line.type, not line.amount, parts.container_key, parts.size_key, parts.preparation_keys
        if not (kept.get(key) or kept.get(key := (key, amount_step(line)))):
            found = identify_by(table, line, mention, parts)
            key = key if found.rival else key[0]  # the amount matters only to a food with another reading
            new.append((kept, key, line, found))
        places.append((kept, key))
    rates = [rate_of(found, line.type) if line.type and line.amount else None for _, _, line, found in new]
    for (kept, key, line, found), rate in zip(new, rates, strict=True):
        if key not in kept:
            kept[key] = _as_found(table, line, found, rate, language, _rival(table, line, found, language))
    return [kept[key] for kept, key in places]


def _rival(table: FoodTable, line: FoodLine, found: Identified, language: str) -> _Worded | None:
    if not (found.rival and found.rival.log_odds > _OPEN_ODDS):
        return None
    entry, rival = found.rival.entry, found.rival._replace(entry=found.entry)
    other = replace(found, entry=entry, match=match_of(entry, found.mention), rival=rival)
    return _as_found(table, line, other, rate_of(other, line.type or COUNT), language, None)


def _as_found(
    table: FoodTable, line: FoodLine, found: Identified, rate: Rate | None, language: str, rival: _Worded | None
) -> _Worded:
    kind = line.type
    fields = _fields(table, found, kind, rate, line_risk(found, kind, False, rate, language), 0, language)
    open_from = 0 if is_minced(found.entry) else left_behind_from(found)
    return found, rate, fields, open_from, is_per_person(found.mention, line.name, language), rival


def _of_line(table: FoodTable, worded: _Worded, line: FoodLine, written: FoodLine, language: str) -> LineFood:
    """Add a line's amount to what its wording says. `written` is the line before any rough count was made of it."""
    found, usual_rate, fields, left_behind_from, per_person, other = worded
    rate = usual_rate and rate_of_line(found, line, language, usual_rate)
    if rate is not usual_rate or line.shared or line.allergens or line is not written:
        risk = line_risk(found, written.type, line.shared, rate, language)
        fields = _fields(table, found, line.type, rate, risk, line.allergens, language)
    estimated = line.estimated
    rival = _of_line(table, other, line, written, language) if other and not estimated else None
    if not (rate and line.amount):
        return LineFood(None, (0, 0, 0), False, False, rival, (), False, *fields)
    bought, per_person = Bought(line, found, rate, line.amount * rate.grams), per_person and not estimated
    is_open = bool(rival or per_person or line.use or line.heading or bought.grams >= left_behind_from)
    is_open = is_open or (estimated and found.entry.category.name != "spice")
    return LineFood(bought, _grams(bought), estimated, per_person, rival, (), is_open, *fields)


def _fields(
    table: FoodTable, found: Identified, kind: str | None, rate: Rate | None, risk: Risk, listed: int, language: str
) -> tuple[Any, ...]:
    """Give a LineFood's fields from `food` on. `listed` is the mask of the allergens that a label gives the line."""
    entry, match = found.entry, found.match
    food, usual, spread, left = _of_food(entry, match, language)
    basis, rule, composition, edible, more_bought, eaten = "none", "all", entry.composition, ALL, 1.0, 1.0
    if rate:
        basis, edible = rate.basis, edible_share(found, kind, rate)
        if left:
            rule, composition, eaten = "fat_poured_off", left.composition, left.share
        if kind == COUNT and "bought" in entry.forms and (whole := _whole_fruit(table, entry, rate)):
            if basis == "author" and rate.grams > entry.pieces[PLAIN] * math.sqrt(whole):
                eaten /= whole  # the author weighed the fruit, and not its juice
            else:
                more_bought = whole
            rule = "juice_or_zest" if rule == "all" else rule
    weak, unknown = match in _MATCH_SPREAD, match == "unknown" or not rate
    choice = found.choice.per_100g[0] / 100 if found.choice else -1
    factors = Factors(
        more_bought, eaten, spread, risk.log_odds, len(risk.ruled_out), choice, entry.cooks_as, weak, unknown
    )
    packed = _PACKED.pack(*edible[1:], *factors, *usual)
    return food, found, allergens_of(found) | listed, basis, rule, risk, usual, composition, edible, factors, packed


@lru_cache(4096)
def _of_food(entry: FoodEntry, match: str, language: str) -> tuple[Food, Usual, float, Rendered | None]:
    spread = math.hypot(entry.category.nutrient_spread, _MATCH_SPREAD.get(match, 0))
    return vocabulary_of(language).food_of(entry, match), usual_of(entry), spread, rendered(entry)


def in_its_recipe(food: LineFood, recipe: FoodRecipe) -> LineFood:
    """Settle what a line leaves to its recipe: its reading, whether its fat is drained, and who "per person" is."""
    if food.rival and _prefers_rival(food, food.rival, recipe):
        food = food.rival
    if recipe.directions and food.rule == "fat_poured_off" and _keeps_its_fat(food.found.entry, recipe):
        food = food._replace(rule="all", composition=food.found.entry.composition)
        food = _with_factors(food, food.factors._replace(left=1))
    if not (food.per_person and food.bought):
        return food
    if not (servings := recipe.servings):
        risk = Risk(math.inf, (), ("unknown_servings",))
        return _with_factors(food._replace(risk=risk), food.factors._replace(log_odds=math.inf, ruled_out=1))
    bought = replace(food.bought, line=food.bought.line.times(servings), grams=food.bought.grams * servings)
    return food._replace(bought=bought, grams=_grams(bought))


def _keeps_its_fat(entry: FoodEntry, recipe: FoodRecipe) -> bool:
    return is_minced(entry) and not vocabulary_of(recipe.language).shows("fat_drained", " ".join(recipe.directions))


def _with_factors(food: LineFood, factors: Factors) -> LineFood:
    return food._replace(factors=factors, packed=_PACKED.pack(*food.edible[1:], *factors, *food.usual))


def _prefers_rival(food: LineFood, rival: LineFood, recipe: FoodRecipe) -> bool:
    """Add to the line's own odds what its grams a serving and the method say."""
    if not (food.bought and rival.bought and food.found.rival):
        return False
    log_odds = food.found.rival.log_odds
    if recipe.servings:
        log_odds += rival.usual.log_density(rival.bought.grams, recipe.servings)
        log_odds -= food.usual.log_density(food.bought.grams, recipe.servings)
    if food.found.entry.forms.get("soaked") == rival.food.id:
        words = vocabulary_of(recipe.language)
        log_odds += _SOAKING_ODDS * any(words.shows("soaking", step) for step in recipe.directions)
    return log_odds > 0


def _whole_fruit(table: FoodTable, part: FoodEntry, rate: Rate) -> float | None:
    """For "the juice of 2 lemons", which is bought as whole lemons: how many times heavier they are."""
    fruit = table.entries[part.forms["bought"]]
    if rate.portion != PLAIN or fruit.category.name != "fruit":
        return None
    return fruit.pieces[PLAIN] / part.pieces[PLAIN]


def _grams(bought: Bought) -> tuple[float, float, float]:
    """The grams and their interval. The doubts of the amount and of its weight add in squares, as logarithms."""
    line, grams = bought.line, bought.grams
    below = above = Z80 * bought.rate.spread
    if line.amount and line.low and line.high and line.low < line.high:
        below = math.hypot(below, math.log(min(1.0, line.low / line.amount)))
        above = math.hypot(above, math.log(max(1.0, line.high / line.amount)))
    return grams, grams / math.exp(below), grams * math.exp(above)
