"""Judges given amounts. A line must not see its own, so lines are hidden in a few folds."""

from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple

from kitchenscale.measures.converter import ratio, system_of
from kitchenscale.model.queries import QuantityAnswer, Query, Target
from kitchenscale.orchestrator.concurrency import together
from kitchenscale.orchestrator.conversion import choose_converter
from kitchenscale.orchestrator.estimates import plain_estimate
from kitchenscale.orchestrator.queries import build_query
from kitchenscale.orchestrator.recipes import ReadRecipe
from kitchenscale.predictors.calls import Answers
from kitchenscale_client.results import Check

AskQuantity = Callable[[Query], Coroutine[Any, Any, Answers[QuantityAnswer]]]
_FOLDS = 4
_SUSPECT_TAIL = 0.024
_SUSPECT_RATIO = 2.5  # however sure the model is, a cook may use somewhat more or less


class Expected(NamedTuple):
    """What the quantity predictor says of each given line when its amount is hidden."""

    by_line: dict[int, QuantityAnswer]
    model_version: str


async def expect_amounts(recipe: ReadRecipe, ask: AskQuantity) -> Expected:
    """Empty unless a check was asked for."""
    if not recipe.request.check:
        return Expected({}, model_version="")
    measures = ((index, line.reading.measure) for index, line in enumerate(recipe.lines))
    given = [Target(index, measure.type, measure.amount) for index, measure in measures if measure]
    folds = [given[start::_FOLDS] for start in range(min(_FOLDS, len(given)))]
    answers = await together(*(ask(build_query(recipe, fold)) for fold in folds))
    by_line = {
        target.line: answer
        for fold, own in zip(folds, answers, strict=True)
        for target, answer in zip(fold, own.targets, strict=True)
    }
    return Expected(by_line, answers[0].model_version if answers else "")


def judge_amounts(recipe: ReadRecipe, expected: dict[int, QuantityAnswer], system: str) -> dict[int, Check]:
    """A verdict for each line in `expected`. `system` is the recipe's."""
    options, checks = recipe.request.options, {}
    for index, line in enumerate(recipe.lines):
        if (measure := line.reading.measure) and (answer := expected.get(index)):
            tail = answer.tail or 0.0
            suspect = tail < _SUSPECT_TAIL and ratio(measure.amount, answer.median) > _SUSPECT_RATIO
            own_system = options.system or system_of(measure.unit) or system
            convert = choose_converter(recipe, measure.type, (measure.unit,), own_system)
            checks[index] = Check(suspect, round(tail, 6), plain_estimate(answer, convert))
    return checks
