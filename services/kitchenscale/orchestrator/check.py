"""The check stage: it judges each line of the recipes that ask for it, and gives each recipe one verdict.

A line must not see its own amount, so the predictors were asked with lines hidden in a few folds.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kitchenscale.columns import Sparse, Table
from kitchenscale.foods import FoodTable
from kitchenscale.foods.ceilings import is_rare_and_potent
from kitchenscale.measures.converter import system_of
from kitchenscale.measures.units import COUNT, TYPES, UNITS, VOLUME, WEIGHT
from kitchenscale.model.queries import Floats, QueryLine, Target
from kitchenscale.orchestrator.chunk import Chunk, Expectations
from kitchenscale.orchestrator.converters import UNIT_NAMES, Converter, Style, converter_for
from kitchenscale.orchestrator.estimates import shown_columns
from kitchenscale.orchestrator.guard import Guarded, guard
from kitchenscale.orchestrator.lines import shown_measure
from kitchenscale.orchestrator.method import compare_method
from kitchenscale.orchestrator.slip_evidence import Given, gather
from kitchenscale.orchestrator.slip_model import slip_model
from kitchenscale.orchestrator.slips import OTHER, Candidate
from kitchenscale.orchestrator.tags import check_tags
from kitchenscale.orchestrator.verdict import verdict_of
from kitchenscale.orchestrator.weigh import foods_of_recipes
from kitchenscale.reading import write_line
from kitchenscale_client.results import Ceiling, Measure

_FOLDS = 4  # more catch hardly any more slips, and each costs a run of the module
_USUAL_SENSITIVITY, _SENSITIVITY_RANGE = 0.5, 8.0  # from 0 to 1 it moves the bar by this much, in log odds
_COUNTED = 1.0  # pieces come in all sizes, so the bar for a count is this much higher
_POTENT_EXCESS = 1.0  # an overdose costs more than a false alarm, so near a ceiling the bar is this much lower
_RARE_FOOD = 2.5  # the bar is this much higher where the model knows less than the ceiling does
_RARE_EXCESS = 16.0  # and from half of the ceiling on, it falls at this rate
_RARER_THAN_TRAINED = math.log(10)  # training has a slip for each recipe; corrections suppose one in ten
_LIKELY = 0.7  # the probability from which a correction is offered
_SURE_OF_FOOD = ("pinned", "name", "similar", "category")  # matches


class _Judged(NamedTuple):
    """A line's fields in the contract's Check, less `expected`."""

    suspect: bool = False
    tail_probability: float = 0.0
    slip: str = ""
    meant: Measure | None = None
    corrected_line: str = ""
    meant_probability: float | None = None
    ceiling: Ceiling | None = None


def check_targets(lines: Sequence[QueryLine]) -> tuple[list[list[Target]], list[list[Target]]]:
    """A recipe's queries for the type predictor, and for the quantity predictor. A count may have lost its unit."""
    given = [Target(n, UNITS[line.unit].type, line.amount or 0) for n, line in enumerate(lines) if line.unit]
    folds = [given[start::_FOLDS] for start in range(min(_FOLDS, len(given)))]
    counted = [target for target in given if target.type == COUNT]
    if not counted:
        return [], folds
    measured = [[target._replace(type=kind) for target in counted] for kind in (VOLUME, WEIGHT)]
    return [[Target(target.line) for target in counted]], folds + measured


def check(chunk: Chunk, table: FoodTable) -> None:
    """Check the recipes that ask for it."""
    asking = {number: recipe for number, recipe in enumerate(chunk.recipes) if recipe.request.check}
    numbers = [number for number in asking if number not in chunk.failures]
    every = dict(zip(numbers, foods_of_recipes(chunk, numbers, table), strict=True))
    chunk.for_each([number for number, recipe in asking.items() if recipe.tags], check_tags, every)
    chunk.for_each([n for n, each in asking.items() if each.directions and not each.from_prose], compare_method, table)
    guarded: dict[int, Guarded] = {}
    chunk.for_each(numbers, guard, every, table, guarded)
    judged: dict[int, _Judged] = {}  # by line, among all the chunk's
    expected = _judge_amounts(chunk, chunk.expectations, guarded, judged) if chunk.expectations else None
    shown = dict(zip(expected.rows, _ranges(expected.values), strict=True)) if expected else {}
    verdicts = {}
    for number, own in guarded.items():
        start, suspects = chunk.starts[number], {}
        for index in range(len(own.foods)):
            line = judged.get(start + index, _Judged())
            if index in own.inedible or index in own.ceilings:
                judged[start + index] = line._replace(suspect=True, ceiling=own.ceilings.get(index))
            elif line.suspect:
                suspects[index] = _message(line, shown.get(start + index))
        verdicts[number] = verdict_of(chunk, number, own, suspects)
    chunk.result["verdict"] = Sparse.of(verdicts)
    if judged:
        columns: Table = dict(zip(_Judged._fields, map(list, zip(*judged.values(), strict=True)), strict=True))
        if expected:
            rows = {place: row for row, place in enumerate(judged)}
            columns["expected"] = Sparse([rows[place] for place in expected.rows], expected.values)
        chunk.line["check"] = Sparse(list(judged), columns)


def _judge_amounts(
    chunk: Chunk, expected: Expectations, guarded: Mapping[int, Guarded], judged: dict[int, _Judged]
) -> Sparse | None:
    """Put each given line in `judged`. Give what was expected of those lines for which that may be told."""
    evidence = gather(chunk, expected, {number: own.foods for number, own in guarded.items()})
    if not evidence:
        return None
    scores = slip_model().suspicions(evidence.features).tolist()
    odds, odds_if_slipped = slip_model().log_odds(evidence.features)
    probabilities = (_probability(odds - _RARER_THAN_TRAINED) * _probability(odds_if_slipped)).tolist()
    tails, medians = expected.amounts["tail_probability"][:, 0].round(6), expected.amounts["quantiles"][:, 1]
    told = []
    for given, likeliest, own, probability in zip(
        evidence.given, evidence.likeliest, scores, probabilities, strict=True
    ):
        found, index = guarded[given.recipe], given.line - chunk.starts[given.recipe]
        line, is_unknown = _Judged(tail_probability=float(tails[given.row])), given.food.food.match not in _SURE_OF_FOOD
        if index in found.never_estimated:  # the model knows too little of these to judge them, so their ceilings do
            judged[given.line] = line._replace(slip=OTHER if index in found.ceilings else "")
            continue
        is_potent, is_scant = given.food.found.entry.is_potent, medians[given.row] > given.measure.amount
        bar = _bar(chunk, given) + _COUNTED * (given.measure.type == COUNT)
        if is_rare_and_potent(given.food.found.entry):
            past_half = max(found.near_ceilings.get(index, 0) - 0.5, 0)
            bar += math.inf if is_scant else _RARE_FOOD - _RARE_EXCESS * past_half
        elif index in found.near_ceilings and not is_scant:
            bar -= _POTENT_EXCESS
        if index in found.ceilings or own > bar:
            line = line._replace(suspect=True, slip=OTHER)
            if likeliest and probability >= _LIKELY:
                line = line._replace(slip=likeliest.slip)
                if not ((is_unknown or is_potent) and _may_be_more(given, likeliest)):
                    line = _corrected(chunk, given, line, likeliest, probability)
        judged[given.line] = line
        urges_more = line.suspect and is_scant and (is_unknown or index in found.ceilings)
        if not (given.food.found.entry.harms or urges_more):
            told.append(given)
    if not told:
        return None
    quantiles = expected.amounts["quantiles"][[given.row for given in told]]
    columns, _ = shown_columns([_converter(chunk, given) for given in told], quantiles)
    return Sparse([given.line for given in told], columns)


def _bar(chunk: Chunk, given: Given) -> float:
    sensitivity = chunk.recipes[given.recipe].request.options.sensitivity
    raised = 0 if sensitivity is None else _SENSITIVITY_RANGE * (_USUAL_SENSITIVITY - sensitivity)
    return float(slip_model().bar) + raised


def _probability(log_odds: Floats) -> Floats:
    probability: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return probability


def _may_be_more(given: Given, likeliest: Candidate) -> bool:
    """A count and a measure cannot be compared, so to add a lost unit may be to propose more."""
    return likeliest.meant.type != given.measure.type or likeliest.meant.amount > given.measure.amount


def _corrected(chunk: Chunk, given: Given, line: _Judged, likeliest: Candidate, probability: float) -> _Judged:
    language = chunk.recipes[given.recipe].language
    meant = shown_measure(likeliest.meant, language)
    text = write_line(meant.text, meant.unit, chunk.lines[given.line].reading.name, language)
    return line._replace(meant=meant, corrected_line=text, meant_probability=round(probability, 3))


def _converter(chunk: Chunk, given: Given) -> Converter:
    """What was expected is shown in the line's own unit and system where they suit it."""
    recipe, unit = chunk.recipes[given.recipe], given.measure.unit
    style = Style.of(recipe, recipe.request.options.system or system_of(unit) or chunk.systems[given.recipe])
    return converter_for(style, TYPES.index(given.measure.type), bytes([UNIT_NAMES.index(unit)]), None, False)


def _ranges(columns: Table) -> list[tuple[str, str]]:
    return list(zip(columns["low_text"], columns["high_text"], strict=True))


def _message(line: _Judged, expected: tuple[str, str] | None) -> str:
    message = "the amount is unusual"
    if expected:
        message += f": recipes like this have {' to '.join(dict.fromkeys(expected))}"
    return f"{message}; {line.meant.text} was probably meant" if line.meant else message
