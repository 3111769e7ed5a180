"""Rewrites the lines that state an amount: at another size, or by weight or volume."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from kitchenscale.foods import FoodTable
from kitchenscale.measures.converter import METRIC, faithful, rescaled, system_of
from kitchenscale.measures.units import BASE_UNIT, COUNT, TYPES, VOLUME, WEIGHT
from kitchenscale.orchestrator.chunk import Chunk, Predictions, ReadRecipe
from kitchenscale.orchestrator.constraints import MEASURED_BY, change_type
from kitchenscale.orchestrator.lines import LineReader, ReadLine, Rescaled, shown_measure
from kitchenscale.orchestrator.method import line_substance, rewrite_method
from kitchenscale.orchestrator.read import shown_yield
from kitchenscale.orchestrator.sizes import pan_in_yield
from kitchenscale.orchestrator.weigh import food_lines
from kitchenscale.reading import (
    Measure,
    read_yield,
    rescale_amount,
    rescale_line,
    rescale_yield,
    write_line,
)
from kitchenscale.reading.rescaling import is_rate
from kitchenscale.reading.scale import Substance
from kitchenscale.reading.writing import without_portion
from kitchenscale_client.results import Notice

_MOST_IN_SPOONS = 48  # ml
_AWKWARD = Notice("awkward_unit", "the amount is too small or too odd to measure well")
_NOT_RESCALED = Notice("not_rescaled", "the line holds an amount that could not be read, and was left as written")


def rewrite(chunk: Chunk, foods: FoodTable, reader: LineReader) -> None:
    """Rewrite the lines and the methods of the recipes that ask for a size or a way of measuring."""
    sized = [number for number, recipe in enumerate(chunk.recipes) if recipe.factor is not None]
    remeasured = [number for number, recipe in enumerate(chunk.recipes) if recipe.request.options.measure_by]
    if not (sized or remeasured):
        return
    chunk.line["exact_amount"] = [None] * len(chunk.lines)
    chunk.result["factor"] = [recipe.factor for recipe in chunk.recipes]
    chunk.result["pan"] = [""] * len(chunk.recipes)
    chunk.result |= {name: [[] for _ in chunk.recipes] for name in ("directions", "changes")}
    chunk.for_each(sized, _rescale, reader, foods)
    chunk.for_each(remeasured, _remeasure, reader, foods)
    chunk.for_each(sorted({*sized, *remeasured}), rewrite_method, foods)


def weigh_solids(chunk: Chunk, predictions: Predictions, foods: FoodTable) -> None:
    """In a recipe that is converted to metric, or is metric and rescaled, a solid's estimate gets grams and not ml."""
    for number, recipe in enumerate(chunk.recipes):
        options, factor = recipe.request.options, recipe.factor or 1
        if chunk.systems[number] != METRIC or not (options.system or factor != 1) or number in chunk.failures:
            continue
        if options.measure_by or WEIGHT not in (options.types or TYPES):
            continue
        for index, row in zip(recipe.missing, predictions.rows_of(number), strict=True):
            ml = predictions.quantiles[row, 1]
            in_ml = TYPES[predictions.types[row]] == VOLUME and ml * factor > _MOST_IN_SPOONS
            if (
                in_ml
                and not recipe.pinned_unit(index)
                and (density := line_substance(foods, recipe, index).grams_per_ml)
            ):
                change_type(predictions, row, WEIGHT, ml * density)


def _rescale(chunk: Chunk, number: int, reader: LineReader, foods: FoodTable) -> None:
    """Bring one recipe's servings, yield and given lines to its factor."""
    recipe, columns = chunk.recipes[number], chunk.line
    factor, language, region = recipe.factor or 1, recipe.language, recipe.notation.region
    chunk.result["servings"][number] = recipe.servings and round(recipe.servings * factor, 9)
    if recipe.request.pan and pan_in_yield(recipe):
        chunk.result["makes"][number] = None  # "one 8-inch cake" is what the new pan replaces
    elif recipe.makes.measure and factor != 1:
        text = rescale_yield(recipe.request.recipe.yield_text, factor, language, region)
        chunk.result["makes"][number] = shown_yield(read_yield(text, language, region), text, language)
    for place, line in enumerate(recipe.lines, chunk.starts[number]):
        asked = line.factor_in(recipe.factor), recipe.request.options.system, chunk.systems[number]
        if not ((latest := line.rescaled) and latest.asked == asked):
            substance = partial(line_substance, foods, recipe, place - chunk.starts[number])
            latest = line.rescaled = _rescaled(recipe, line, asked, reader, substance)
        if not latest:
            columns["parts"][place] = line.shown_parts
        else:
            _, new, columns["parts"][place] = latest
            columns["display"][place] = new.text
            if line.measure and new.measure:
                columns["measure"][place] = shown_measure(new.measure, language)
                columns["exact_amount"][place] = new.exact and round(new.exact, 9)
            if new.awkward:
                chunk.line_warnings[place].append(_AWKWARD)
            if new.left_over:
                chunk.line_warnings[place].append(_NOT_RESCALED)


def _remeasure(chunk: Chunk, number: int, reader: LineReader, foods: FoodTable) -> None:
    """Show one recipe's given lines in grams or in ml. The author's own figure becomes a line's second amount."""
    recipe, columns = chunk.recipes[number], chunk.line
    kind = recipe.request.options.measure_by or ""
    for place, food_line in enumerate(food_lines(recipe), chunk.starts[number]):
        reading = chunk.lines[place].reading
        if food_line and reading.measure and (amount := MEASURED_BY[kind](foods, food_line, recipe.language)):
            if recipe.factor and not is_rate(food_line.line, recipe.language, recipe.grammar.region):
                amount *= chunk.lines[place].factor_in(recipe.factor)
            measure = _remeasured(recipe, reading.measure, BASE_UNIT[kind], amount, chunk.systems[number])
            rewritten = reader.line(columns["display"][place], recipe.grammar).reading if recipe.factor else reading
            name = rewritten.name if rewritten.measure else reading.name
            name = without_portion(name, recipe.language) if reading.measure.type == COUNT else name
            shown, parts = shown_measure(measure, recipe.language), columns["parts"][place]
            columns["parts"][place] = parts and replace(parts, second_amount=columns["measure"][place])
            columns["measure"][place], columns["exact_amount"][place] = shown, round(amount, 9)
            columns["display"][place] = write_line(shown.text, shown.unit, name, recipe.language)


def _rescaled(
    recipe: ReadRecipe,
    line: ReadLine,
    asked: tuple[float, str | None, str],
    reader: LineReader,
    substance: Callable[[], Substance],
) -> Rescaled | None:
    """None for a line that stays as it is. A line keeps its own system unless the caller chose one.

    A number that is certain is rescaled even where the line is unreadable: "1 glass wine" doubles to "2 glasses wine".
    """
    (factor, chosen, system), measure, read = asked, line.reading.measure, {line.text: line}

    def record(text: str) -> ReadLine:
        return read.get(text) or read.setdefault(text, reader.line(text, recipe.grammar))

    if line.source != "unreadable" and (measure is None or (factor == 1 and chosen is None)):
        return None
    if measure is None or line.analysis.reading.measure == measure:
        region = recipe.notation.region
        new = rescale_line(
            line.text, factor, recipe.language, region, chosen, system, substance, lambda text, _: record(text).analysis
        )
    elif factor == 1 and system_of(measure.unit) in (None, chosen):
        return None
    else:  # a structured ingredient whose name would be read as part of its amount
        new = rescale_amount(measure, line.reading.name, factor, recipe.language, chosen, system, substance)
    return Rescaled(asked, new, record(new.text).shown_parts)


def _remeasured(recipe: ReadRecipe, written: Measure, base_unit: str, amount: float, system: str) -> Measure:
    size = amount / written.value  # of one written unit
    most = rescaled(written.most * size, base_unit, system, recipe.notation)
    least = most.value if written.least else 0
    if 0 < written.least < written.most:
        least = faithful(written.least * size, most.unit, recipe.notation).value
    return Measure(most.unit, least, most.value, written.region)
