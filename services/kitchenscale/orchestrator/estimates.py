"""Joins the three predictors' answers for one line into an Estimate."""

from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

from kitchenscale.errors import Unsupported
from kitchenscale.measures.converter import METRIC, US, Shown, as_paper, for_cook, in_unit, system_of
from kitchenscale.measures.units import ESTIMATE_UNITS, UNITS
from kitchenscale.model.queries import QuantityAnswer, TypeAnswer, UnitAnswer
from kitchenscale.orchestrator.recipes import Choices
from kitchenscale_client.enums import TYPE, UNIT
from kitchenscale_client.v1 import result_pb2

Convert = Callable[[float], Shown]
_WORTH_LISTING = 0.01
_ALTERNATIVES = 3
_ONE_BIN = 1.06
_SYSTEM_OF = {unit: system_of(unit) for unit in ESTIMATE_UNITS}


class Guess(NamedTuple):
    """All that the predictors said of one line."""

    types: list[tuple[str, float]]  # the allowed ones, likeliest first
    unfamiliar: bool
    unit: UnitAnswer
    quantity: QuantityAnswer


def rank_types(answer: TypeAnswer, allowed: tuple[str, ...]) -> list[tuple[str, float]]:
    chances = [(kind, answer.probabilities[kind] + 1e-30) for kind in allowed if kind in answer.probabilities]
    if not chances:
        raise Unsupported(f"the type predictor's bundle does not know the type {allowed[0]}")
    total = sum(chance for _, chance in chances)
    return sorted(((kind, chance / total) for kind, chance in chances), key=itemgetter(1), reverse=True)


def likely_system(guesses: list[Guess], written: list[str]) -> str:
    """One system for the whole recipe: each given unit is a vote, and so is each line's likelihood."""
    votes: dict[str | None, float] = {US: 0, METRIC: 0, None: 0}
    for unit in written:
        votes[system_of(unit)] += 1
    for guess in guesses:
        for unit, chance in guess.unit.probabilities.items():
            votes[_SYSTEM_OF.get(unit)] += chance
    return METRIC if votes[METRIC] > votes[US] else US


def converter(kind: str, units: list[tuple[str, float]], system: str, pinned: str | None, choices: Choices) -> Convert:
    preferred = tuple(unit for unit, _ in units)
    if not choices.paper:
        return (lambda amount: in_unit(amount, pinned)) if pinned else lambda a: for_cook(a, kind, system, preferred)
    usable = [unit for unit in preferred if not choices.system or system_of(unit) in (None, system)]
    fixed = pinned or next(iter(usable), None)
    return lambda amount: as_paper(amount, fixed or for_cook(amount, kind, system).unit)


def write_estimate(
    estimate: result_pb2.Estimate, guess: Guess, system: str, pinned: str | None, choices: Choices, factor: float
) -> Shown:
    """`factor` multiplies every amount."""
    units = [pair for pair in guess.unit.probabilities.items() if pair[1] >= _WORTH_LISTING]
    units.sort(key=itemgetter(1), reverse=True)
    convert = converter(guess.types[0][0], units, system, pinned, choices)
    shown = write_interval(estimate, guess.quantity, convert, factor)
    for kind, chance in guess.types:
        estimate.type_probabilities.add(type=TYPE.number[kind], probability=round(chance, 4))
    for unit, chance in units:
        estimate.unit_probabilities.add(unit=UNIT.number[unit], probability=round(chance, 4))
    others: dict[Shown, float] = {}
    for amount, chance in guess.quantity.likeliest:
        other = convert(amount * factor)
        if not shown.amount / _ONE_BIN < other.amount < shown.amount * _ONE_BIN:
            others[other] = others.get(other, 0) + chance
    for (unit, value, text, amount, _), chance in sorted(others.items(), key=itemgetter(1), reverse=True)[
        :_ALTERNATIVES
    ]:
        if chance >= _WORTH_LISTING:
            estimate.alternatives.add(
                unit=UNIT.number[unit], value=value, text=text, amount=amount, probability=round(chance, 4)
            )
    return shown


def write_interval(estimate: result_pb2.Estimate, quantity: QuantityAnswer, convert: Convert, factor: float) -> Shown:
    """The shown amount, and an interval that holds it."""
    shown = convert(quantity.median * factor)
    low = high = shown.amount
    if quantity.low < quantity.high:  # a bundle without intervals gives a point
        low, high = min(quantity.low * factor, low), max(quantity.high * factor, high)
    estimate.type, estimate.unit = TYPE.number[UNITS[shown.unit].type], UNIT.number[shown.unit]
    estimate.value, estimate.text, estimate.amount = shown.value, shown.text, shown.amount
    estimate.low, estimate.low_text = _end(low, min(convert(low), shown, key=itemgetter(3)))
    estimate.high, estimate.high_text = _end(high, max(convert(high), shown, key=itemgetter(3)))
    return shown


def _end(amount: float, shown: Shown) -> tuple[float, str]:
    """An end that lies in the bin of a round amount is that amount."""
    return shown.amount if amount / _ONE_BIN < shown.amount < amount * _ONE_BIN else amount, shown.text
