"""Judges given amounts. A line must not see its own, so lines are hidden in a few folds."""

from kitchenscale.measures.converter import ratio, system_of
from kitchenscale.model.queries import QuantityAnswer, Target
from kitchenscale.orchestrator.estimates import converter, write_interval
from kitchenscale.orchestrator.recipes import Choices, ReadRecipe
from kitchenscale.reading import Measure
from kitchenscale_client.v1 import result_pb2

_FOLDS = 4
_SUSPECT_TAIL = 0.024
_SUSPECT_RATIO = 2.5  # however sure the model is, a cook may use somewhat more or less


def folds(recipe: ReadRecipe) -> list[list[Target]]:
    measures = ((index, entry.reading.measure) for index, entry in enumerate(recipe.entries))
    given = [Target(index, measure.type, measure.amount) for index, measure in measures if measure]
    return [given[start::_FOLDS] for start in range(min(_FOLDS, len(given)))]


def write_check(
    check: result_pb2.Check, measure: Measure, expected: QuantityAnswer, system: str, choices: Choices
) -> None:
    tail = expected.tail or 0.0
    far = ratio(measure.amount, expected.median) > _SUSPECT_RATIO
    check.suspect, check.tail_probability = tail < _SUSPECT_TAIL and far, round(tail, 6)
    own = choices.system or system_of(measure.unit) or system
    write_interval(check.expected, expected, converter(measure.type, [(measure.unit, 1)], own, None, choices), 1)
