"""Writes the lines that state an amount: as they stand, or at another size."""

from kitchenscale.measures.converter import in_unit, rescaled, system_of
from kitchenscale.measures.marks import FINE
from kitchenscale.measures.numerals import write_quantity
from kitchenscale.measures.units import UNITS
from kitchenscale.orchestrator.recipes import ReadLine, ReadRecipe
from kitchenscale.reading import Measure, holds_measure
from kitchenscale_client import results
from kitchenscale_client.results import Line, Notice

_AWKWARD = Notice("awkward_unit", "the amount is too small to measure well")
_NOT_RESCALED = Notice("not_rescaled", "the line holds a further amount, which was left as written")


def given_line(recipe: ReadRecipe, line: ReadLine, measure: Measure, system: str) -> Line:
    """`system` is the recipe's. A line keeps its own unless the caller chose one."""
    name, factor = line.reading.name, recipe.factor
    system = recipe.request.options.system or system_of(measure.unit) or system
    if factor is None or (factor == 1 and system_of(measure.unit) in (None, system)):
        return Line(line.text, name, "given", line.text, _answered(measure))
    size = UNITS[measure.unit].size * factor
    least = most = rescaled((measure.least or measure.most) * size, measure.unit, system)
    if measure.least and measure.most != measure.least:
        most = in_unit(measure.most * size, least.unit, FINE)
    answered = _answered(Measure(least.unit, least.value if measure.least else 0, max(least.value, most.value)))
    warnings = []
    if least.awkward:
        warnings.append(_AWKWARD)
    if factor != 1 and holds_measure(name):
        warnings.append(_NOT_RESCALED)
    return Line(line.text, name, "given", f"{answered.text} {name}", answered, warnings=warnings)


def _answered(measure: Measure) -> results.Measure:
    return results.Measure(
        type=measure.type,
        unit=measure.unit,
        value=measure.value,
        text=write_quantity(measure.least, measure.unit, measure.most),
        amount=round(measure.amount, 9),
        min_value=measure.least,
        max_value=measure.most,
    )
