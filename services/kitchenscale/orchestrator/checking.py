"""Judges a recipe's given amounts. A line must not see its own, so lines are hidden in a few folds."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from kitchenscale.measures.converter import ratio, system_of
from kitchenscale.measures.units import COUNT, VOLUME, WEIGHT
from kitchenscale.model.queries import QuantityAnswer, Query, Target, TypeAnswer
from kitchenscale.orchestrator.conversion import choose_converter
from kitchenscale.orchestrator.estimates import plain_estimate
from kitchenscale.orchestrator.parts import answered_measure
from kitchenscale.orchestrator.queries import absolute_measure, build_queries
from kitchenscale.orchestrator.recipes import ReadRecipe
from kitchenscale.orchestrator.slips import OTHER
from kitchenscale.orchestrator.suspicion import Suspicion, suspicion
from kitchenscale.reading import Measure, write_line
from kitchenscale_client.results import Check, Estimate

_FOLDS = 12
_USUAL_SENSITIVITY = 0.5
# A line is suspect if its odds of a slip, shared among the recipe's lines, pass this. Sensitivity moves it by decades.
_SUSPECT_ODDS, _SENSITIVITY_DECADES = 12.0, 3
_SECOND_SLIP = 3  # one slip makes the lines around it look odd, so a second must be so much plainer
# All that a predictor of an earlier release gives is a tail probability.
_SUSPECT_TAIL, _SUSPECT_RATIO = 0.024, 2.5


class CheckQueries(NamedTuple):
    """What a check asks of two predictors. None of it waits for another answer."""

    types: list[Query]
    quantities: list[Query]


class Expectation(NamedTuple):
    """What the predictors say of a given line when its amount is hidden."""

    amounts: dict[str, QuantityAnswer]  # by type: the written one, and for a count all three
    types: dict[str, float]  # for a count alone, whose unit may have been lost


def check_queries(recipe: ReadRecipe) -> CheckQueries:
    """Empty unless a check was asked for."""
    counted, folds = _questions(recipe)
    queries = build_queries(recipe, [*counted, *folds]) if folds else []
    return CheckQueries(queries[: len(counted)], queries[len(counted) :])


def expectations(
    recipe: ReadRecipe, types: Sequence[Sequence[TypeAnswer]], quantities: Sequence[Sequence[QuantityAnswer]]
) -> dict[int, Expectation]:
    """By line, from the answers to each of `check_queries`."""
    counted, folds = _questions(recipe)
    expected: defaultdict[int, Expectation] = defaultdict(lambda: Expectation({}, {}))
    for targets, amounts in zip(folds, quantities, strict=True):
        for target, amount in zip(targets, amounts, strict=True):
            expected[target.line].amounts[str(target.type)] = amount
    for targets, kinds in zip(counted, types, strict=True):
        for target, kind in zip(targets, kinds, strict=True):
            expected[target.line].types.update(kind.probabilities)
    return dict(expected)


def judge_amounts(recipe: ReadRecipe, expected: dict[int, Expectation], system: str) -> dict[int, Check]:
    """A verdict for each line in `expected`. `system` is the recipe's."""
    given = {index: measure for index in expected if (measure := recipe.lines[index].reading.measure)}
    suspicions = {index: _suspicion(measure, expected[index]) for index, measure in given.items()}
    options, checks = recipe.request.options, {}
    sensitivity = _USUAL_SENSITIVITY if options.sensitivity is None else options.sensitivity
    leniency = 10 ** (_SENSITIVITY_DECADES * (_USUAL_SENSITIVITY - sensitivity))
    worst = max((each.odds for each in suspicions.values() if each), default=0)
    for index, measure in given.items():
        answer, found = expected[index].amounts[measure.type], suspicions[index]
        tail = answer.tail or 0.0
        if found:
            bar = _SUSPECT_ODDS * leniency * len(given)
            suspect = found.odds > (bar if found.odds == worst else bar * _SECOND_SLIP)
        else:
            suspect = tail * leniency < _SUSPECT_TAIL and ratio(measure.amount, answer.median) > _SUSPECT_RATIO
        own_system = options.system or system_of(measure.unit) or system
        estimate = plain_estimate(answer, choose_converter(recipe, measure.type, (measure.unit,), own_system))
        if suspect:
            checks[index] = _flagged(recipe, index, found, tail, estimate)
        else:
            checks[index] = Check(False, round(tail, 6), estimate)
    return checks


def _questions(recipe: ReadRecipe) -> tuple[list[list[Target]], list[list[Target]]]:
    """For the type predictor, the counted lines. For the quantity predictor, the folds, and those lines as measures."""
    if not recipe.request.check:
        return [], []
    measures = ((index, absolute_measure(recipe, line)) for index, line in enumerate(recipe.lines))
    given = [Target(index, measure.type, measure.amount) for index, measure in measures if measure]
    folds = [given[start::_FOLDS] for start in range(min(_FOLDS, len(given)))]
    counted = [target for target in given if target.type == COUNT]
    if not counted:
        return [], folds
    measured = [[target._replace(type=kind) for target in counted] for kind in (VOLUME, WEIGHT)]
    return [[Target(target.line) for target in counted]], folds + measured


def _suspicion(measure: Measure, expected: Expectation) -> Suspicion | None:
    distributions = {kind: answer.distribution for kind, answer in expected.amounts.items() if answer.distribution}
    return suspicion(measure, distributions, expected.types) if measure.type in distributions else None


def _flagged(recipe: ReadRecipe, index: int, found: Suspicion | None, tail: float, estimate: Estimate) -> Check:
    """Where no known slip explains the amount, what was meant is taken to be the estimate."""
    slip, meant = OTHER, Measure(estimate.unit, estimate.value, estimate.value).in_region(recipe.notation.region)
    if found and found.meant:
        slip, meant = found.slip, found.meant
    shown = answered_measure(meant, recipe.language)
    line = write_line(shown.text, shown.unit, recipe.lines[index].reading.name, recipe.language)
    return Check(True, round(tail, 6), estimate, slip, shown, line)
