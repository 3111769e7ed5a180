"""Writes the lines that state an amount: as they stand, or at another size."""

from kitchenscale.measures.converter import system_of
from kitchenscale.measures.numerals import write_quantity
from kitchenscale.orchestrator.recipes import ReadLine, ReadRecipe
from kitchenscale.reading import Measure, RescaledLine, notation, read_line, rescale_amount, rescale_line
from kitchenscale_client import results
from kitchenscale_client.results import Line, Notice

_AWKWARD = Notice("awkward_unit", "the amount is too small or too odd to measure well")
_NOT_RESCALED = Notice("not_rescaled", "the line holds an amount that could not be read, and was left as written")


def given_line(recipe: ReadRecipe, line: ReadLine, measure: Measure, system: str, language: str = "en") -> Line:
    """`system` is the recipe's. A line keeps its own unless the caller chose one."""
    name, factor, chosen = line.reading.name, recipe.factor, recipe.request.options.system
    if factor is None or (factor == 1 and chosen is None):
        return Line(line.text, name, "given", line.text, _answered(measure, language))
    if read_line(line.text, language, measure.region).measure == measure:
        new = rescale_line(line.text, factor, language, measure.region, chosen, system)
    elif factor == 1 and system_of(measure.unit) in (None, chosen):
        new = RescaledLine(line.text, measure)
    else:
        new = rescale_amount(measure, name, factor, language, chosen, system)
    answered = _answered(new.measure or measure, language)
    return Line(line.text, name, "given", new.text, answered, warnings=_warnings(new))


def unreadable_line(
    recipe: ReadRecipe, line: ReadLine, system: str, language: str = "en", region: str | None = None
) -> Line:
    """A number that is certain is rescaled even so: "1 glass wine" doubles to "2 glasses wine"."""
    new = RescaledLine(line.text, None)
    if recipe.factor is not None:
        new = rescale_line(line.text, recipe.factor, language, region, recipe.request.options.system, system)
    warnings = [Notice("unreadable_amount", line.reading.doubt), *_warnings(new)]
    return Line(line.text, line.reading.name, "unreadable", new.text, warnings=warnings)


def _warnings(line: RescaledLine) -> list[Notice]:
    warnings = []
    if line.awkward:
        warnings.append(_AWKWARD)
    if line.left_over:
        warnings.append(_NOT_RESCALED)
    return warnings


def _answered(measure: Measure, language: str) -> results.Measure:
    return results.Measure(
        type=measure.type,
        unit=measure.unit,
        value=measure.value,
        text=write_quantity(measure.least, measure.unit, measure.most, notation=notation(language, measure.region)),
        amount=round(measure.amount, 9),
        min_value=measure.least,
        max_value=measure.most,
    )
