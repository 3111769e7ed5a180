"""Joins the three predictors' answers for one line into an Estimate."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple, TypeVar

from kitchenscale.errors import Unsupported
from kitchenscale.measures.converter import Shown
from kitchenscale.measures.units import UNITS
from kitchenscale.model.queries import QuantityAnswer, TypeAnswer, UnitAnswer
from kitchenscale.orchestrator.conversion import Convert, choose_converter
from kitchenscale.orchestrator.parts import answered_parts
from kitchenscale.orchestrator.recipes import ReadRecipe
from kitchenscale.reading import is_discretionary, write_line
from kitchenscale_client.results import Alternative, Estimate, Line, Notice

Label = TypeVar("Label")
_WORTH_LISTING = 0.01
_ALTERNATIVES = 3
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
    chances = {kind: answer.probabilities[kind] + 1e-30 for kind in allowed if kind in answer.probabilities}
    if not chances:
        raise Unsupported(f"the type predictor's bundle does not know the type {allowed[0]}")
    total = sum(chances.values())
    return {kind: chance / total for kind, chance in _likeliest_first(chances)}


def estimated_line(recipe: ReadRecipe, index: int, prediction: LinePrediction, system: str) -> Line:
    line, factor = recipe.lines[index], recipe.factor or 1
    units = _likeliest_first({unit: p for unit, p in prediction.unit.probabilities.items() if p >= _WORTH_LISTING})
    kind, preferred = prediction.type, tuple(unit for unit, _ in units)
    convert = choose_converter(recipe, kind, preferred, system, recipe.pinned_unit(index), prediction.exact)
    shown, name = convert(prediction.quantity.median * factor), line.reading.name
    estimate = plain_estimate(prediction.quantity, convert, factor, is_discretionary(name, recipe.language))
    estimate.type_probabilities.update((kind, round(chance, 4)) for kind, chance in prediction.types.items())
    estimate.unit_probabilities.update((unit, round(chance, 4)) for unit, chance in units)
    estimate.alternatives.extend(_alternatives(prediction.quantity, shown, convert, factor))
    warnings = []
    if prediction.unfamiliar:
        warnings.append(_UNFAMILIAR)
    if shown.awkward:
        warnings.append(_AWKWARD)
    display = line.text if estimate.discretionary else write_line(shown.text, shown.unit, name, recipe.language)
    return Line(
        line.text,
        name,
        "estimated",
        display,
        estimate=estimate,
        warnings=warnings,
        parts=answered_parts(recipe, line.text),
    )


def plain_estimate(
    quantity: QuantityAnswer, convert: Convert, factor: float = 1, discretionary: bool = False
) -> Estimate:
    """The shown amount and an interval that holds it, with no probabilities or alternatives."""
    shown = convert(quantity.median * factor)
    low = high = shown.amount
    if quantity.low < quantity.high:  # a bundle without intervals gives a point
        low, high = min(quantity.low * factor, low), max(quantity.high * factor, high)
    low_shown, high_shown = min(convert(low), shown, key=_amount), max(convert(high), shown, key=_amount)
    return Estimate(
        type=UNITS[shown.unit].type,
        unit=shown.unit,
        value=shown.value,
        text=shown.text,
        amount=shown.amount,
        low=low_shown.amount if _same_bin(low_shown.amount, low) else low,
        high=high_shown.amount if _same_bin(high_shown.amount, high) else high,
        low_text=low_shown.text,
        high_text=high_shown.text,
        type_probabilities={},
        unit_probabilities={},
        alternatives=[],
        discretionary=discretionary,
    )


def _alternatives(quantity: QuantityAnswer, shown: Shown, convert: Convert, factor: float) -> list[Alternative]:
    others: dict[Shown, float] = {}
    for amount, chance in quantity.likeliest:
        other = convert(amount * factor)
        if not _same_bin(other.amount, shown.amount):
            others[other] = others.get(other, 0) + chance
    return [
        Alternative(other.unit, other.value, other.text, other.amount, round(chance, 4))
        for other, chance in _likeliest_first(others)[:_ALTERNATIVES]
        if chance >= _WORTH_LISTING
    ]


def _likeliest_first(chances: Mapping[Label, float]) -> list[tuple[Label, float]]:
    return sorted(chances.items(), key=itemgetter(1), reverse=True)


def _same_bin(amount: float, other: float) -> bool:
    return other / _ONE_BIN < amount < other * _ONE_BIN


def _amount(shown: Shown) -> float:
    return shown.amount
