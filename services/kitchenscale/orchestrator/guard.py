"""The guard: it names what is not food, holds potent foods to their ceilings, and keeps both from being estimated."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from kitchenscale.errors import InvalidInput
from kitchenscale.foods import FoodLine, FoodTable, LineFood, hazards, line_food
from kitchenscale.foods.ceilings import Excess, excesses
from kitchenscale.foods.eaten import SALTS
from kitchenscale.foods.hazards import DOSED, INEDIBLE, Hazard, boils, find_hazard
from kitchenscale.foods.needs import RecipeFoods
from kitchenscale.orchestrator.chunk import Chunk, ReadRecipe
from kitchenscale.orchestrator.lines import ReadLine
from kitchenscale.reading import Kind
from kitchenscale_client.results import Ceiling, Notice

_WHAT_IT_IS = {
    hazards.POISONOUS: "is poisonous",
    hazards.NOT_FOOD: "is not food",
    hazards.DRUG: "is a drug, and not food",
    hazards.DOSED: "can do harm unless it is dosed and handled exactly",
    hazards.NEEDS_SKILL: "can do harm unless it is identified, prepared or handled properly",
    hazards.SUPPLEMENT: "acts as a drug, and its strength cannot be told from a recipe",
    hazards.RAW: "can be poisonous unless it is boiled",
    hazards.DRIED_BEANS: "can be poisonous unless it is boiled, and the method does not boil it",
}
_NEVER_ESTIMATED = (*INEDIBLE, DOSED, hazards.SUPPLEMENT)
_NO_DOSE = Notice("needs_care", "too much of it can do harm, and the recipe gives no amount to check")
_HANDLED_WITH_CARE = ("lye",)  # whatever the dose


class Guarded(NamedTuple):
    """What the guard found in one recipe. Lines go by their indexes in it."""

    foods: list[LineFood | None]
    inedible: set[int]
    never_estimated: set[int]
    ceilings: dict[int, Ceiling]  # of the lines that are over them
    near_ceilings: dict[int, float]  # how many times its ceiling each line's food is
    harmful: set[int]  # the lines for which the recipe is rejected


def withhold_estimates(recipe: ReadRecipe) -> None:
    """Take the lines for which a guess could do harm out of those to estimate. A label's shares are no advice.

    Raises InvalidInput if such a line is the only one asked for.
    """
    if recipe.whole and recipe.whole.heaviest_first:
        return
    for index in [index for index in recipe.missing if _hazard(recipe.lines[index])]:
        line = recipe.lines[index]
        if line.hazard and line.hazard.kind in _NEVER_ESTIMATED and not (recipe.whole and index in recipe.whole.listed):
            reason = f"{_sentence(line.hazard)}, so no amount is estimated"
            if recipe.request.target is not None:
                raise InvalidInput(f"target: {reason}")
            reading = line.reading._replace(kind=Kind.UNREADABLE, doubt=reason)
            recipe.lines[index] = replace(line, reading=reading, source="unreadable", withheld=True)
            recipe.missing.remove(index)


def guard(
    chunk: Chunk, number: int, every: Mapping[int, RecipeFoods], table: FoodTable, found: dict[int, Guarded]
) -> None:
    """Warn of one recipe's hazards and excesses, and put what was found in `found`."""
    recipe, start = chunk.recipes[number], chunk.starts[number]
    lines, foods = list(every[number].recipe.lines), list(every[number].foods)
    for index, listed in recipe.whole.listed.items() if recipe.whole else ():
        if listed.percent is not None and not listed.at_most and (share := lines[index]) and share.amount:
            stated = lines[index] = share._replace(estimated=False, low=None, high=None)  # "3% salt" is no guess
            foods[index] = line_food(table, stated, recipe.language)
    guarded = Guarded(foods, set(), set(), {}, {}, set())
    for index, (line, food) in enumerate(zip(lines, foods, strict=True)):
        if line and food and (hazard := _hazard(recipe.lines[index])):
            if hazard.kind == DOSED and _is_the_food(hazard, line, food):
                food = foods[index] = line_food(table, line._replace(food_id=hazard.food), recipe.language)
            if notice := _judge(hazard, index, food, recipe, guarded):
                chunk.line_warnings[start + index].append(notice)
        elif food and food.found.entry.harms and (not food.bought or food.bought.line.estimated):
            chunk.line_warnings[start + index].append(_NO_DOSE)
    for excess in excesses(every[number].recipe._replace(lines=lines), foods):
        guarded.near_ceilings.update(dict.fromkeys(excess.dose.lines, excess.times))
        for index in set(excess.dose.lines) - guarded.inedible if excess.times > 1 else ():
            ceiling = guarded.ceilings[index] = _ceiling(excess)
            guarded.harmful.update([index] * excess.harmful)
            message = (
                f"{ceiling.grams:g} g of {excess.dose.entry.name} a {ceiling.per}"
                f" is over the ceiling of {ceiling.max_grams:g} g"
            )
            chunk.line_warnings[start + index].append(Notice("over_ceiling", message))
    chunk.warnings[number] += _outside_the_list(recipe)
    found[number] = guarded


def _hazard(line: ReadLine) -> Hazard | None:
    if not line.scanned:
        line.hazard, line.scanned = find_hazard(line.text), True
    return line.hazard


def _sentence(hazard: Hazard) -> str:
    return f'"{hazard.words}" {_WHAT_IT_IS[hazard.kind]}'


def _is_the_food(hazard: Hazard, line: FoodLine, food: LineFood) -> bool:
    """Whether the line's amount is of the dosed substance, and not of another food beside which it is mentioned."""
    if line.food_id or hazard.food in [each.food.id for each in (food, *food.further)]:
        return False
    is_vague = food.food.id in ("", *SALTS) or food.found.entry.harms
    return is_vague or not line.parts or hazard.words in line.parts.food


def _judge(hazard: Hazard, index: int, food: LineFood, recipe: ReadRecipe, guarded: Guarded) -> Notice | None:
    """Note what a line's hazard means for the recipe, and give its warning if it needs one."""
    if hazard.kind in _NEVER_ESTIMATED:
        guarded.never_estimated.add(index)
    if hazard.kind in INEDIBLE:
        guarded.inedible.add(index)
        guarded.harmful.add(index)
        return Notice("not_food", _sentence(hazard))
    if hazard.kind in (hazards.RAW, hazards.DRIED_BEANS):
        is_raw = hazard.kind == hazards.RAW
        if any(boils(step, recipe.language) for step in recipe.directions) or not (is_raw or recipe.directions):
            return None
        guarded.harmful.update([index] * bool(is_raw and recipe.directions))
    is_dosed = hazard.kind == DOSED and any(map(_is_held_to_a_ceiling, (food, *food.further)))
    if (is_dosed and hazard.food not in _HANDLED_WITH_CARE) or recipe.lines[index].withheld:
        return None
    return Notice("needs_care", _sentence(hazard))


def _is_held_to_a_ceiling(food: LineFood) -> bool:
    bought = food.bought
    return bool(food.found.entry.harms and bought and not bought.line.estimated and bought.rate.basis != "category")


def _ceiling(excess: Excess) -> Ceiling:
    most, grams = (float(f"{each:.3g}") for each in (excess.max_grams, excess.dose.grams[excess.per]))
    return Ceiling(excess.per, most, grams, excess.dose.entry.ceiling_source)


def _outside_the_list(recipe: ReadRecipe) -> list[Notice]:
    """Warn of what only the title, a heading or the method names. It may be there to clean with, or to warn of."""
    named = {line.hazard.words.casefold() for line in recipe.lines if line.hazard}
    texts = [("the title", recipe.title), *((f"step {n}", step) for n, step in enumerate(recipe.directions, 1))]
    texts += [("a heading", line.text) for line in recipe.lines if line.source == "heading"]
    notices = []
    for place, text in texts:
        if (hazard := find_hazard(text)) and hazard.kind in INEDIBLE and hazard.words.casefold() not in named:
            named.add(hazard.words.casefold())
            notices.append(Notice("not_food", f"in {place}, {_sentence(hazard)}"))
    return notices
