"""Writes a recipe's Result."""

import math
from dataclasses import dataclass, field

from kitchenscale import metrics
from kitchenscale.measures.converter import in_unit, rescaled, system_of
from kitchenscale.measures.marks import FINE
from kitchenscale.measures.numerals import write_quantity
from kitchenscale.measures.units import TYPES, UNITS
from kitchenscale.model.queries import QuantityAnswer
from kitchenscale.orchestrator.checking import write_check
from kitchenscale.orchestrator.estimates import Guess, likely_system, write_estimate
from kitchenscale.orchestrator.recipes import Choices, Entry, ReadRecipe
from kitchenscale.reading import Kind, Measure, holds_measure, is_discretionary
from kitchenscale_client.enums import SOURCE, TYPE, UNIT, WARNING
from kitchenscale_client.v1.result_pb2 import Line, ModelVersions, Result

_SOURCES = {kind: SOURCE.number["estimated" if kind is Kind.MISSING else kind.value] for kind in Kind}
_ESTIMATES = {unit: metrics.ESTIMATES.labels(unit) for unit in UNITS}
_WIDTHS = {kind: metrics.INTERVAL_WIDTH.labels(kind) for kind in TYPES}
_UNFAMILIAR = {kind: metrics.UNFAMILIAR.labels(kind) for kind in TYPES}


@dataclass
class Findings:
    """What the predictors said of a recipe, by the entries' indexes."""

    guesses: dict[int, Guess] = field(default_factory=dict)
    expected: dict[int, QuantityAnswer] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)


def write_result(recipe: ReadRecipe, findings: Findings, choices: Choices, factor: float | None = None) -> Result:
    """With a `factor`, every amount is multiplied and its unit chosen anew."""
    servings = recipe.servings and round(recipe.servings * (factor or 1), 9)
    result = Result(
        id=recipe.source.id,
        title=recipe.source.title,
        servings=servings,
        model_versions=ModelVersions(**findings.versions),
    )
    written = [entry.reading.measure.unit for entry in recipe.entries if entry.reading.measure]
    system = choices.system or likely_system(list(findings.guesses.values()), written)
    for index, entry in enumerate(recipe.entries):
        kind, name, measure, _, doubt = entry.reading
        line = result.ingredients.add(line=entry.line, name=name, source=_SOURCES[kind], display=entry.line)
        if guess := findings.guesses.get(index):
            _write_guess(line, entry, guess, system, choices, factor or 1)
        elif measure and factor:
            _write_rescaled(line, measure, factor, choices.system or system_of(measure.unit) or system)
        elif measure:
            _write_measure(line, measure)
            if index in findings.expected:
                write_check(line.check, measure, findings.expected[index], system, choices)
        elif kind is Kind.UNREADABLE:
            _warn(line, "unreadable_amount", doubt)
    if recipe.source.yield_text.strip() and not recipe.servings:
        _warn(result, "yield_without_servings", "the yield does not say how many the recipe serves")
    quantities = [guess.quantity for guess in findings.guesses.values()] + list(findings.expected.values())
    if any(quantity.extrapolated for quantity in quantities):
        _warn(
            result, "servings_extrapolated", "the servings lie outside the range trained; amounts were scaled linearly"
        )
    return result


def _write_guess(line: Line, entry: Entry, guess: Guess, system: str, choices: Choices, factor: float) -> None:
    estimate, kind = line.estimate, guess.types[0][0]
    shown = write_estimate(estimate, guess, system, entry.pinned or choices.unit, choices, factor)
    if is_discretionary(entry.reading.name):
        estimate.discretionary = True
    else:
        line.display = f"{shown.text} {entry.reading.name}"
    if guess.unfamiliar:
        _warn(line, "unfamiliar_ingredient", "the model hardly knows this ingredient, so the estimate is a guess")
        _UNFAMILIAR[kind].inc()
    if shown.awkward:
        _warn(line, "awkward_unit", "the amount is too small or too large to measure well in this unit")
    _ESTIMATES[shown.unit].inc()
    _WIDTHS[kind].observe(math.log10(estimate.high / estimate.low))


def _write_measure(line: Line, measure: Measure) -> None:
    written = line.measure
    written.type, written.unit = TYPE.number[measure.type], UNIT.number[measure.unit]
    written.value, written.amount = measure.value, round(measure.amount, 9)
    written.min_value, written.max_value = measure.least, measure.most
    written.text = write_quantity(measure.least, measure.unit, measure.most)


def _write_rescaled(line: Line, measure: Measure, factor: float, system: str) -> None:
    if factor == 1 and system_of(measure.unit) in (None, system):
        _write_measure(line, measure)
        return
    size = UNITS[measure.unit].size * factor
    least = most = rescaled((measure.least or measure.most) * size, measure.unit, system)
    if measure.least and measure.most != measure.least:
        most = in_unit(measure.most * size, least.unit, FINE)
    _write_measure(line, Measure(least.unit, least.value if measure.least else 0, max(least.value, most.value)))
    line.display = f"{line.measure.text} {line.name}"
    if least.awkward:
        _warn(line, "awkward_unit", "the amount is too small to measure well")
    if factor != 1 and holds_measure(line.name):
        _warn(line, "not_rescaled", "the line holds a further amount, which was left as written")


def _warn(owner: Line | Result, code: str, message: str) -> None:
    owner.warnings.add(code=WARNING.number[code], message=message)
