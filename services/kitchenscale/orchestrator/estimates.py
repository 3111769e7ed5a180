"""Joins the three predictors' answers for one line into an Estimate."""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from kitchenscale.errors import Unsupported
from kitchenscale.measures.converter import Shown
from kitchenscale.measures.units import UNITS
from kitchenscale.model.queries import QuantityAnswer, TypeAnswer, UnitAnswer
from kitchenscale.orchestrator.conversion import Convert, choose_converter
from kitchenscale.orchestrator.parts import answered_parts
from kitchenscale.orchestrator.recipes import ReadRecipe
from kitchenscale.reading import is_discretionary, write_line
from kitchenscale_client.results import Alternative, Estimate, Line, Notice

_WORTH_LISTING = 0.01
_ALTERNATIVES = 3
_PLACES = 10_000  # a probability is given to four
_CHANCE = itemgetter(1)
_ONE_BIN = 1.06
_UNFAMILIAR = Notice("unfamiliar_ingredient", "the model hardly knows this ingredient, so the estimate is a guess")
_AWKWARD = Notice("awkward_unit", "the amount is too small or too large to measure well in this unit")


class LinePrediction(NamedTuple):
    """All that the predictors said of one line."""

    types: dict[str, float]  # the allowed ones, likeliest first
    unfamiliar: bool
    unit: UnitAnswer
    quantity: QuantityAnswer
    exact: bool = False  # the amount must add up with others, so it is not rounded as a cook would

    @property
    def type(self) -> str:
        return next(iter(self.types))


def rank_types(answer: TypeAnswer, allowed: Sequence[str]) -> dict[str, float]:
    """The allowed types' probabilities, likeliest first and adding up to 1."""
    chances = answer.probabilities
    if chances.keys() <= set(allowed):
        return chances
    kept = {kind: chance + 1e-30 for kind, chance in chances.items() if kind in allowed}
    if not kept:
        raise Unsupported(f"the type predictor's bundle does not know the type {allowed[0]}")
    total = sum(kept.values())
    return {kind: chance / total for kind, chance in kept.items()}


def estimated_line(recipe: ReadRecipe, index: int, prediction: LinePrediction, system: str) -> Line:
    line, factor, quantity = recipe.lines[index], recipe.factor or 1, prediction.quantity
    units, name = _listed(prediction.unit.probabilities, _WORTH_LISTING), line.reading.name
    pinned = recipe.pinned_unit(index)
    convert = choose_converter(recipe, prediction.type, tuple(units), system, pinned, prediction.exact)
    shown, discretionary = convert(quantity.median * factor), is_discretionary(name, recipe.language)
    estimate = Estimate(
        *_with_interval(quantity, shown, convert, factor),
        _listed(prediction.types, 0),
        units,
        _alternatives(quantity, shown, convert, factor),
        discretionary,
    )
    warnings = []
    if prediction.unfamiliar:
        warnings.append(_UNFAMILIAR)
    if shown.awkward:
        warnings.append(_AWKWARD)
    display = line.text if discretionary else write_line(shown.text, shown.unit, name, recipe.language)
    parts = answered_parts(recipe, line.text)
    return Line(line.text, name, "estimated", display, estimate=estimate, warnings=warnings, parts=parts)


def plain_estimate(quantity: QuantityAnswer, convert: Convert) -> Estimate:
    """With no probabilities or alternatives."""
    return Estimate(*_with_interval(quantity, convert(quantity.median), convert, 1), {}, {}, [], False)


def _with_interval(
    quantity: QuantityAnswer, shown: Shown, convert: Convert, factor: float
) -> tuple[str, str, float, str, float, float, float, str, str]:
    """An Estimate's first fields: the shown amount, and an interval that holds it."""
    low = high = amount = shown.amount
    if quantity.low < quantity.high:  # a bundle without intervals gives a point
        low, high = min(quantity.low * factor, amount), max(quantity.high * factor, amount)
    lowest, highest = convert(low), convert(high)
    if lowest.amount > amount:
        lowest = shown
    if highest.amount < amount:
        highest = shown
    if _same_bin(lowest.amount, low):
        low = lowest.amount
    if _same_bin(highest.amount, high):
        high = highest.amount
    return UNITS[shown.unit].type, shown.unit, shown.value, shown.text, amount, low, high, lowest.text, highest.text


def _alternatives(quantity: QuantityAnswer, shown: Shown, convert: Convert, factor: float) -> list[Alternative]:
    others: dict[Shown, float] = {}
    below, above = shown.amount / _ONE_BIN, shown.amount * _ONE_BIN
    for amount, chance in quantity.likeliest:
        other = convert(amount * factor)
        if not below < other.amount < above:
            others[other] = others.get(other, 0) + chance
    return [
        Alternative(other.unit, other.value, other.text, other.amount, round(chance * _PLACES) / _PLACES)
        for other, chance in sorted(others.items(), key=_CHANCE, reverse=True)[:_ALTERNATIVES]
        if chance >= _WORTH_LISTING
    ]


def _listed(chances: dict[str, float], least: float) -> dict[str, float]:
    """Rounded by whole numbers, which is several times as fast as to decimal places."""
    return {label: round(chance * _PLACES) / _PLACES for label, chance in chances.items() if chance >= least}


def _same_bin(amount: float, other: float) -> bool:
    return other / _ONE_BIN < amount < other * _ONE_BIN
