"""Builds a recipe as answered."""

from collections.abc import Iterable
from dataclasses import replace

from kitchenscale.foods import FoodTable
from kitchenscale.measures.converter import METRIC, US
from kitchenscale.measures.units import WEIGHT
from kitchenscale.model.queries import QuantityAnswer
from kitchenscale.orchestrator.adjusting import adjust_predictions, remeasured_amounts
from kitchenscale.orchestrator.checking import judge_amounts
from kitchenscale.orchestrator.conversion import likely_system
from kitchenscale.orchestrator.estimates import LinePrediction, estimated_line
from kitchenscale.orchestrator.parts import answered_yield
from kitchenscale.orchestrator.queries import unused_inputs
from kitchenscale.orchestrator.questions import Findings
from kitchenscale.orchestrator.recipes import ReadRecipe
from kitchenscale.orchestrator.rescaling import given_line, remeasured_line, unreadable_line
from kitchenscale.reading import Kind
from kitchenscale.reading.vocabulary import ENGLISH, OTHER
from kitchenscale_client.results import Line, Notice, Result

_UNKNOWN_LANGUAGE = Notice(
    "unknown_language", "the language is none that can be read, so amounts and estimates are unsure"
)
_NO_SERVINGS = Notice("yield_without_servings", "the yield does not say how many the recipe serves")
_SIZE_CONFLICT = Notice(
    "size_conflict", "the written amounts do not fit the servings or the yield; estimates follow the amounts"
)
_EXTRAPOLATED = Notice(
    "servings_extrapolated", "the servings lie outside the range trained; amounts were scaled linearly"
)


def build_result(foods: FoodTable, recipe: ReadRecipe, findings: Findings) -> Result:
    predictions, expected = findings.predictions, findings.expected
    system = _system(recipe, predictions.values())
    predictions, remeasured = adjust_predictions(foods, recipe, predictions), remeasured_amounts(foods, recipe)
    lines = [_line(recipe, index, predictions.get(index), system) for index in range(len(recipe.lines))]
    for index, amount in remeasured.items():
        lines[index] = remeasured_line(recipe, recipe.lines[index], lines[index], amount, system)
    for index, check in judge_amounts(recipe, expected, system).items():
        lines[index] = replace(lines[index], check=check)
    quantities = [prediction.quantity for prediction in predictions.values()]
    hidden = [answer for each in expected.values() for answer in each.amounts.values()]
    unused = [] if findings.capabilities is None else unused_inputs(recipe, findings.capabilities)
    return Result(
        id=recipe.request.recipe.id,
        title=recipe.request.recipe.title,
        servings=recipe.servings and round(recipe.servings * (recipe.factor or 1), 9),
        ingredients=lines,
        warnings=_warnings(recipe, quantities or hidden) + unused,
        model_versions=findings.versions,
        error=None,
        language=recipe.language,
        makes=answered_yield(recipe),
    )


def _system(recipe: ReadRecipe, predictions: Iterable[LinePrediction]) -> str:
    """The one system of units in which the recipe's estimates are written."""
    options = recipe.request.options
    if options.system:
        return options.system
    if recipe.language not in (ENGLISH, OTHER) or recipe.estimates_measured_by == WEIGHT:
        return METRIC
    if options.measure_by:
        return US
    written = (line.reading.measure.unit for line in recipe.lines if line.reading.measure)
    return likely_system(written, (prediction.unit.probabilities for prediction in predictions))


def _line(recipe: ReadRecipe, index: int, prediction: LinePrediction | None, system: str) -> Line:
    line = recipe.lines[index]
    reading = line.reading
    if prediction:
        return estimated_line(recipe, index, prediction, system)
    if reading.measure:
        return given_line(recipe, line, reading.measure, system)
    if reading.kind is Kind.UNREADABLE:
        return unreadable_line(recipe, line, system)
    # A missing amount has no prediction where a single other target was asked for.
    return Line(line.text, reading.name, "estimated" if reading.kind is Kind.MISSING else reading.kind.value, line.text)


def _warnings(recipe: ReadRecipe, quantities: list[QuantityAnswer]) -> list[Notice]:
    warnings = []
    if recipe.language == OTHER:
        warnings.append(_UNKNOWN_LANGUAGE)
    if recipe.request.recipe.yield_text.strip() and not recipe.servings:
        warnings.append(_NO_SERVINGS)
    if any(quantity.extrapolated for quantity in quantities):
        warnings.append(_EXTRAPOLATED)
    if 2 * sum(quantity.size_conflict for quantity in quantities) > len(quantities):
        warnings.append(_SIZE_CONFLICT)
    return warnings
