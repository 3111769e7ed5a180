"""Builds a recipe as answered."""

from collections.abc import Iterable
from dataclasses import replace

from kitchenscale.model.queries import QuantityAnswer
from kitchenscale.orchestrator.checking import judge_amounts
from kitchenscale.orchestrator.conversion import likely_system
from kitchenscale.orchestrator.estimates import LinePrediction, estimated_line
from kitchenscale.orchestrator.recipes import ReadLine, ReadRecipe
from kitchenscale.orchestrator.rescaling import given_line
from kitchenscale.reading import Kind
from kitchenscale_client.results import Line, ModelVersions, Notice, Result

_NO_SERVINGS = Notice("yield_without_servings", "the yield does not say how many the recipe serves")
_EXTRAPOLATED = Notice(
    "servings_extrapolated", "the servings lie outside the range trained; amounts were scaled linearly"
)


def build_result(
    recipe: ReadRecipe,
    predictions: dict[int, LinePrediction],
    expected: dict[int, QuantityAnswer],
    versions: ModelVersions,
) -> Result:
    """`predictions` are for the missing amounts and `expected` for the checked ones, both by the lines' indexes."""
    system = recipe.request.options.system or likely_system(
        (line.reading.measure.unit for line in recipe.lines if line.reading.measure),
        (prediction.unit.probabilities for prediction in predictions.values()),
    )
    lines = []
    for index, line in enumerate(recipe.lines):
        if index in predictions:
            lines.append(estimated_line(recipe, index, predictions[index], system))
        elif line.reading.measure:
            lines.append(given_line(recipe, line, line.reading.measure, system))
        else:
            lines.append(_line_without_amount(line))
    for index, check in judge_amounts(recipe, expected, system).items():
        lines[index] = replace(lines[index], check=check)
    quantities = [*(prediction.quantity for prediction in predictions.values()), *expected.values()]
    return Result(
        id=recipe.request.recipe.id,
        title=recipe.request.recipe.title,
        servings=recipe.servings and round(recipe.servings * (recipe.factor or 1), 9),
        ingredients=lines,
        warnings=_warnings(recipe, quantities),
        model_versions=versions,
        error=None,
    )


def _line_without_amount(line: ReadLine) -> Line:
    """A heading, a blank, an unreadable line, or one beside the single target that was asked for."""
    reading = line.reading
    source = "estimated" if reading.kind is Kind.MISSING else reading.kind.value
    warnings = [Notice("unreadable_amount", reading.doubt)] if reading.kind is Kind.UNREADABLE else []
    return Line(line.text, reading.name, source, line.text, warnings=warnings)


def _warnings(recipe: ReadRecipe, quantities: Iterable[QuantityAnswer]) -> list[Notice]:
    warnings = []
    if recipe.request.recipe.yield_text.strip() and not recipe.servings:
        warnings.append(_NO_SERVINGS)
    if any(quantity.extrapolated for quantity in quantities):
        warnings.append(_EXTRAPOLATED)
    return warnings
