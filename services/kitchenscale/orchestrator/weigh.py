"""The weigh stage: it puts the lines to the food table, and adds their grams and nutrition."""

from collections import Counter, defaultdict
from itertools import compress

import numpy as np

from kitchenscale import metrics
from kitchenscale.columns import Sparse
from kitchenscale.errors import InvalidInput
from kitchenscale.foods import MATCHES, FoodLine, FoodRecipe, FoodTable, LineFood, Weights, foods_of_lines, weigh_all
from kitchenscale.foods.costs import cost_of
from kitchenscale.foods.needs import Needs, RecipeFoods
from kitchenscale.foods.prices import PriceList
from kitchenscale.measures.units import COUNT
from kitchenscale.nutrients import ALL_NUTRIENTS
from kitchenscale.orchestrator.chunk import Chunk, ReadRecipe
from kitchenscale.orchestrator.lines import ReadLine
from kitchenscale_client.foods import Cost, Interval
from kitchenscale_client.results import Notice

Estimates = dict[int, tuple[str, float, float, float]]
_UNKNOWN_FOOD = Notice("unknown_food", "the food table does not know this ingredient, so it counts as an average one")
_MATCHES = {match: metrics.FOOD_MATCHES.labels(match) for match in MATCHES}
_LINES, _RECIPES = (
    {sure: counter.labels(sure) for sure in ("true", "false")}
    for counter in (metrics.WEIGHED_LINES, metrics.WEIGHED_RECIPES)
)


def weigh(chunk: Chunk, table: FoodTable) -> None:
    """Weigh the recipes that ask for it. An estimate is weighed as it is shown, so that its grams agree with it."""
    numbers = chunk.weighed = [
        number for number, recipe in enumerate(chunk.recipes) if recipe.request.weigh and number not in chunk.failures
    ]
    every = foods_of_recipes(chunk, numbers, table)
    places = [place for number in numbers for place in range(*chunk.starts[number : number + 2])]
    weights = weigh_all([x.recipe for x in every], [x.foods for x in every], [x.factor for x in every])
    if any(chunk.recipes[number].request.prices for number in numbers):
        _add_costs(chunk, every, weights, table)
    places = [places[row] for row in weights.lines.rows]
    chunk.line["weight"], chunk.result["weight"] = Sparse(places, weights.lines.values), Sparse(numbers, weights.totals)
    matches = [food.match for food in weights.lines.values["food"]]
    for place in compress(places, map("unknown".__eq__, matches)):
        chunk.line_warnings[place].append(_UNKNOWN_FOOD)
    for match, count in Counter(matches).items():
        _MATCHES[match].inc(count)
    for counters, sure in ((_LINES, weights.lines.values["sure"]), (_RECIPES, weights.totals["sure"])):
        counters["true"].inc(count := int(np.count_nonzero(sure)))
        counters["false"].inc(len(sure) - count)
    metrics.UNKNOWN_ALLERGEN_LINES.inc(sum(weights.lines.values["allergens"]["unknown"]))
    _refuse_impossible_cooked_weights(chunk, weights)


def _add_costs(chunk: Chunk, every: list[RecipeFoods], weights: Weights, table: FoodTable) -> None:
    """Add the cost of each recipe that has a price list, and of its lines."""
    needs: dict[PriceList, Needs] = {}
    costs: list[Cost | None] = []
    of_lines: list[Interval | None] = []
    for number, foods in zip(chunk.weighed, every, strict=True):
        cost, by_index = None, dict[int, Interval]()
        if prices := chunk.recipes[number].request.prices:
            cost, by_index = cost_of(needs.setdefault(prices, Needs(table, prices)), prices, foods)
        costs.append(cost)
        of_lines += [by_index.get(index) for index, food in enumerate(foods.foods) if food]
    weights.totals["cost"], weights.lines.values["cost"] = costs, of_lines


def _refuse_impossible_cooked_weights(chunk: Chunk, weights: Weights) -> None:
    """No dish holds more energy than pure fat. One that would was probably weighed in kilograms or by the serving."""
    if not any(recipe.cooked_grams for recipe in weights.recipes):
        return
    rows, cooked = weights.totals["cooked"]
    for row in np.compress(cooked["per_100g"]["kcal"][:, 1] > ALL_NUTRIENTS["kcal"].most, rows).tolist():
        if weights.recipes[row].cooked_grams:
            message = "recipe.cooked_grams is less than its foods weigh with no water: give the whole dish, in grams"
            chunk.failures[chunk.weighed[row]] = InvalidInput(message)


def foods_of_recipes(chunk: Chunk, numbers: list[int], table: FoodTable) -> list[RecipeFoods]:
    """Give some recipes of a chunk with their lines' foods."""
    estimates, recipes = shown_estimates(chunk), [chunk.recipes[number] for number in numbers]
    lines = [_with_estimates(chunk.recipes[number], chunk.starts[number], estimates) for number in numbers]
    return [
        RecipeFoods(food_recipe(recipe, own), foods, recipe.factor or 1, [line.text for line in recipe.lines])
        for recipe, own, foods in zip(recipes, lines, _foods(table, recipes, lines), strict=True)
    ]


def _with_estimates(recipe: ReadRecipe, start: int, estimates: Estimates) -> list[FoodLine | None]:
    lines, factor = food_lines(recipe), recipe.factor or 1
    for index in recipe.missing:
        if line := lines[index]:
            unit, amount, low, high = estimates[start + index]
            if recipe.whole and recipe.whole.targets:  # the amounts are then what to use, and no guess
                low = high = amount
            guessed = not (index in recipe.stated and recipe.stated[index].whole)
            lines[index] = FoodLine(
                line.line, line.name, unit, amount / factor, low / factor, high / factor, guessed, *line[7:]
            )
    return lines


def food_lines(recipe: ReadRecipe) -> list[FoodLine | None]:
    """The lines as written, with no estimate yet. A heading or a blank is None."""
    lines: list[FoodLine | None] = []
    heading = ""
    for line in recipe.lines:
        own = line.food_line or _food_line(line)
        if line.source == "heading":
            heading = line.reading.name
        lines.append(own._replace(heading=heading) if own and heading else own)
    for index, use in recipe.uses.items():
        lines[index] = (used := lines[index]) and used._replace(use=use)
    return lines


def food_recipe(recipe: ReadRecipe, lines: list[FoodLine | None]) -> FoodRecipe:
    asked, options, makes = recipe.request.recipe, recipe.request.options, recipe.makes.measure
    return FoodRecipe(
        lines,
        recipe.title,
        recipe.servings,
        recipe.language,
        recipe.directions,
        total_grams=recipe.whole.total_grams if recipe.whole else None,
        sure_from=options.sure_from,
        pieces=makes.amount if makes and makes.type == COUNT else None,
        cooked_grams=asked.cooked_grams,
        nutrients=options.nutrients,
        is_label=bool(recipe.whole and recipe.whole.is_label),
        traces=recipe.whole.traces if recipe.whole else 0,
        fixed=[index for index, line in enumerate(recipe.lines) if line.fixed] if recipe.factor else (),
    )


def _food_line(line: ReadLine) -> FoodLine | None:
    if measure := line.reading.measure:
        amounts = measure.amount, measure.least * measure.size, measure.most * measure.size
        line.food_line = FoodLine(
            line.text,
            line.reading.name,
            measure.unit,
            *amounts,
            False,
            "",
            line.pinned_food,
            line.parts,
            measure.region,
        )
    elif line.source not in ("heading", "blank"):
        line.food_line = FoodLine(line.text, line.reading.name, food_id=line.pinned_food, parts=line.parts)
    return line.food_line


def _foods(
    table: FoodTable, recipes: list[ReadRecipe], lines: list[list[FoodLine | None]]
) -> list[list[LineFood | None]]:
    """A line's record keeps its food, unless an estimate or a heading makes it another line."""
    foods: list[list[LineFood | None]] = [[read.food for read in recipe.lines] for recipe in recipes]
    new = defaultdict(list)
    for recipe, own, known in zip(recipes, lines, foods, strict=True):
        for index, (read, line) in enumerate(zip(recipe.lines, own, strict=True)):
            if line and (line is not read.food_line or not read.food):
                new[recipe.language].append((line, read, known, index))
    for language, wanted in new.items():
        found = foods_of_lines(table, [each[0] for each in wanted], language)
        for (line, read, known, index), food in zip(wanted, found, strict=True):
            known[index] = food
            if line is read.food_line:
                read.food = food
    return foods


def shown_estimates(chunk: Chunk) -> Estimates:
    """By line: the unit and the amount that are shown, and the interval's ends."""
    if not chunk.predictions:
        return {}
    places, shown = chunk.line["estimate"]
    figures = zip(shown["unit"], shown["amount"], shown["low"].tolist(), shown["high"].tolist(), strict=True)
    return dict(zip(places, figures, strict=True))
