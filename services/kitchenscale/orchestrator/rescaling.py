"""Writes the lines that state an amount: as they stand, or at another size."""

from dataclasses import replace

from kitchenscale.measures.converter import faithful, rescaled, system_of
from kitchenscale.measures.units import BASE_UNIT
from kitchenscale.orchestrator.lines import ReadLine
from kitchenscale.orchestrator.parts import answered_measure, answered_parts
from kitchenscale.orchestrator.recipes import ReadRecipe
from kitchenscale.reading import Measure, RescaledLine, read_line, rescale_amount, rescale_line, write_line
from kitchenscale_client.results import Line, Notice

_AWKWARD = Notice("awkward_unit", "the amount is too small or too odd to measure well")
_NOT_RESCALED = Notice("not_rescaled", "the line holds an amount that could not be read, and was left as written")


def given_line(recipe: ReadRecipe, line: ReadLine, measure: Measure, system: str) -> Line:
    """`system` is the recipe's. A line keeps its own unless the caller chose one."""
    new = _rescaled(recipe, line, measure, system)
    answered = answered_measure(new.measure or measure, recipe.language)
    parts = answered_parts(recipe, new.text)
    return Line(line.text, line.reading.name, "given", new.text, answered, warnings=_warnings(new), parts=parts)


def remeasured_line(recipe: ReadRecipe, line: ReadLine, given: Line, amount: float, system: str) -> Line:
    """The `given` line as `amount` grams or ml. The author's own figure becomes its second amount."""
    written, kind = line.reading.measure, recipe.request.options.measure_by
    if written is None or kind is None:
        return given
    size = amount * (recipe.factor or 1) / written.value  # of one written unit
    most = rescaled(written.most * size, BASE_UNIT[kind], system, recipe.notation)
    least = most.value if written.least else 0
    if 0 < written.least < written.most:
        least = faithful(written.least * size, most.unit, recipe.notation).value
    measure = answered_measure(Measure(most.unit, least, most.value).in_region(written.region), recipe.language)
    return replace(
        given,
        display=write_line(measure.text, measure.unit, line.reading.name, recipe.language),
        measure=measure,
        parts=given.parts and replace(given.parts, second_amount=given.measure),
    )


def unreadable_line(recipe: ReadRecipe, line: ReadLine, system: str) -> Line:
    """A number that is certain is rescaled even so: "1 glass wine" doubles to "2 glasses wine"."""
    new = RescaledLine(line.text, None)
    if recipe.factor is not None:
        chosen = recipe.request.options.system
        new = rescale_line(line.text, recipe.factor, recipe.language, recipe.notation.region, chosen, system)
    warnings = [Notice("unreadable_amount", line.reading.doubt), *_warnings(new)]
    parts = answered_parts(recipe, new.text)
    return Line(line.text, line.reading.name, "unreadable", new.text, warnings=warnings, parts=parts)


def _rescaled(recipe: ReadRecipe, line: ReadLine, measure: Measure, system: str) -> RescaledLine:
    factor, language, chosen = recipe.factor, recipe.language, recipe.request.options.system
    if factor is None or (factor == 1 and chosen is None):
        return RescaledLine(line.text, measure)
    if read_line(line.text, language, measure.region).measure == measure:
        return rescale_line(line.text, factor, language, measure.region, chosen, system)
    # A structured ingredient whose name would be read as part of its amount.
    if factor == 1 and system_of(measure.unit) in (None, chosen):
        return RescaledLine(line.text, measure)
    return rescale_amount(measure, line.reading.name, factor, language, chosen, system)


def _warnings(line: RescaledLine) -> list[Notice]:
    warnings = []
    if line.awkward:
        warnings.append(_AWKWARD)
    if line.left_over:
        warnings.append(_NOT_RESCALED)
    return warnings
