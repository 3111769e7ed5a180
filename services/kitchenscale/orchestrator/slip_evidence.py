"""What speaks for a slip in each checked amount: the model's view with it hidden, and its food's usual grams."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from kitchenscale.foods import LineFood
from kitchenscale.foods.line_foods import unpacked
from kitchenscale.measures.converter import US, for_cook, ratio, system_of
from kitchenscale.measures.marks import ROUND
from kitchenscale.measures.units import COUNT, TYPES, UNITS, WEIGHT
from kitchenscale.model.bins import STEPS
from kitchenscale.model.distributions import unpack_distributions
from kitchenscale.model.queries import Floats, Ints, starts
from kitchenscale.orchestrator.chunk import Chunk, Expectations
from kitchenscale.orchestrator.slips import DECIMAL_POINT, LOST_SLASH, LOST_UNIT, Candidate, candidates
from kitchenscale.reading import Measure

Foods = Mapping[int, Sequence[LineFood | None]]  # by recipe: each of its lines' food

# Distances are in log10. The model's liking for round amounts is noisy, so a sharp look is mixed with a blurred one.
_SHARP, _BLURRED, _BLURRED_SHARE = 0.015, 0.12, 0.2
_FLOOR = 4e-5  # no amount is quite impossible
_UNUSUAL_WRITING = 0.3  # as in "3 teaspoons" and "12 tablespoons"
# Any other slip leaves an amount about so far from the true one, and has this chance of giving just what is written.
_OTHER_DISTANCE, _OTHER_SPREAD, _OTHER_CHANCE = 0.95, 0.2, 1.2
_OTHER_IF_UNLIKELY = 0.3  # a count has no unit to get wrong, and an odd amount is as rare after a slip as before
_AROUND = np.linspace(-1.2, 1.2, 9)  # the distances from the written amount at which the probability is a feature
_REACH = 80  # bins on either side of an amount that are looked at
_MOST_READINGS = 16
_NAMED_SLIPS = (LOST_SLASH, LOST_UNIT, DECIMAL_POINT)
_TRACES = ("pinch", "dash", "drop")
_SEASONINGS = ("spice", "baking")  # categories
_LEAST = 1e-7  # stands for 0 in a logarithm


class Given(NamedTuple):
    """A line that is checked."""

    recipe: int
    line: int  # among all the chunk's
    measure: Measure
    food: LineFood
    row: int  # in the expectations


class Evidence(NamedTuple):
    """All that is known of the checked lines, with a row for each."""

    given: list[Given]
    features: Floats
    likeliest: list[Candidate | None]  # the known slip that explains its amount best


class _Readings(NamedTuple):
    """What a written amount may stand for: itself, and then what each slip would have been before."""

    candidates: list[Candidate]
    figures: Floats  # [_MOST_READINGS, 4]: its chance or 0, its log10 amount, its type, and its place in _NAMED_SLIPS
    writing: Floats  # features of how the amount is written; the first says that it is a usual measure


def gather(chunk: Chunk, expected: Expectations, foods: Foods) -> Evidence | None:
    """Describe each given line of these recipes to the slip model. After any change here, train that model again."""
    given = [
        Given(number, place, measure, food, expected.rows[place, measure.type])
        for number, own in foods.items()
        for place, food in enumerate(own, chunk.starts[number])
        if food and (measure := chunk.lines[place].reading.measure) and (place, measure.type) in expected.rows
    ]
    if not given:
        return None
    recipes = np.unique([each.recipe for each in given], return_inverse=True)[1]  # counted among those with a line
    explained, likeliest = _explanations(given, expected)
    rows, counts = [each.row for each in given], np.bincount(recipes)[recipes]
    low, middle, high = np.log10(expected.amounts["quantiles"][rows]).T
    gaps = np.log10([each.measure.amount for each in given]) - middle
    tails = np.log10(expected.amounts["tail_probability"][rows, 0] + _LEAST)
    # One slip makes the lines around it look odd, and a recipe of another size moves them all one way.
    odds, others = explained[:, 0], np.maximum(counts - 1, 1)
    worst = _ranked(odds, recipes, counts - 1)
    worst_other = np.where(odds == worst, _ranked(odds, recipes, np.maximum(counts - 2, 0)), worst)
    of_others = [(np.bincount(recipes, each)[recipes] - each) / others for each in (gaps, abs(gaps), explained[:, 1])]
    beside = np.log10(counts), np.where(counts > 1, worst_other, -3), *of_others
    own = gaps, high - low, gaps / (high - low + 0.1), tails
    features = np.column_stack((explained, *own, *beside, *_usual_grams(given, recipes, foods, chunk)))
    features[:, 0] -= beside[0]  # a recipe's chance of a slip is shared among its lines
    return Evidence(given, features, likeliest)


def _ranked(values: Floats, recipes: Ints, ranks: Ints) -> Floats:
    """Give each line the value of that rank in its recipe, from the least up."""
    ranked: Floats = values[np.lexsort((values, recipes))][starts(np.bincount(recipes))[recipes] + ranks]
    return ranked


def _bell(gaps: Floats, spread: float) -> Floats:
    heights: Floats = np.exp(np.maximum(-0.5 / spread**2 * gaps * gaps, -60))
    return heights


_GAPS = np.arange(-_REACH, _REACH + 1) / STEPS
_AS_WRITTEN = (1 - _BLURRED_SHARE) * _bell(_GAPS, _SHARP) + _BLURRED_SHARE / 2 * _bell(_GAPS, _BLURRED)
_TOO_NEAR = 1 - _bell(np.minimum(abs(_GAPS) - _OTHER_DISTANCE, 0), _OTHER_SPREAD)
_NEARBY = _bell(_GAPS[:, None] - _AROUND, _BLURRED)


def _explanations(given: list[Given], expected: Expectations) -> tuple[Floats, list[Candidate | None]]:
    """Weigh each amount as written against each slip. The first feature is the log odds of any slip."""
    readings, every = [_readings(each.measure) for each in given], np.arange(len(given))
    chances, logs, kinds, slips = np.array([each.figures for each in readings]).transpose(2, 0, 1)
    writing = np.array([each.writing for each in readings])
    rows, of_type = np.array([[each.row] * len(TYPES) for each in given]), np.ones((len(given), len(TYPES)))
    for at, each in enumerate(given):
        if each.line in expected.type_probabilities:
            rows[at], of_type[at] = [expected.rows[each.line, x] for x in TYPES], expected.type_probabilities[each.line]
    lines, places = chances.nonzero()
    supposed = lines, kinds[lines, places].astype(int)
    firsts, probabilities = unpack_distributions(expected.amounts)
    windows = sliding_window_view(np.pad(probabilities, ((0, 0), (len(_GAPS),) * 2)), len(_GAPS), 1)
    bins = np.rint((logs[lines, places] - firsts[rows[supposed]]) * STEPS).astype(int) + _REACH + 1
    around = windows[rows[supposed], bins.clip(0, windows.shape[1] - 1)] * of_type[supposed][:, None]
    chances[lines, places] *= around @ _AS_WRITTEN  # roughly, that a recipe writes each reading

    # A slip of no known kind leaves an amount far from the true one.
    own, around = (every, kinds[:, 0].astype(int)), around[places == 0]
    far, nearby = (probabilities.sum(1)[rows[own]] * of_type[own] - around @ _TOO_NEAR).clip(0), around @ _NEARBY
    other = _OTHER_CHANCE * far * np.where(writing[:, 0], 1, _OTHER_IF_UNLIKELY)
    as_written, after_slips, best = chances[:, 0], chances[:, 1:].sum(1) + _LEAST, chances[:, 1:].argmax(1) + 1
    slipped, named, has_named = other + after_slips, chances[every, best], logs[:, 1] > -math.inf
    far_over_near = far / (nearby[:, len(_AROUND) // 2] + _FLOOR)
    beliefs = np.column_stack((slipped / (as_written + _FLOOR), as_written, other, named, far_over_near))
    correction = named / slipped, named / after_slips, np.where(has_named, logs[every, best] - logs[:, 0], 0)
    which = slips[every, best, None] == np.arange(len(_NAMED_SLIPS))
    features = np.column_stack((np.log10(beliefs + _LEAST), np.log10(nearby + _FLOOR), *correction, which, writing))
    chosen = zip(readings, best.tolist(), has_named.tolist(), strict=True)
    return features, [each.candidates[place] if found else None for each, place, found in chosen]


def _usual_grams(given: list[Given], recipes: Ints, foods: Foods, chunk: Chunk) -> list[Floats]:
    """Compare each line's grams with those that its food has in most recipes, whatever the dish."""
    totals = {number: sum(food.bought.grams for food in own if food and food.bought) for number, own in foods.items()}
    grams, total, servings, is_seasoning, is_unknown = np.array(
        [
            (
                food.bought.grams if food.bought else 0,
                totals[number],
                chunk.recipes[number].servings or 0,
                food.found.entry.category.name in _SEASONINGS,
                not food.found.entry.id,
            )
            for number, _, _, food, _ in given
        ],
        float,
    ).T
    logs, usual = np.log(np.maximum(grams, _LEAST)), unpacked([each.food.packed for each in given])[2]
    excess, counts = logs - usual.line, np.bincount(recipes)[recipes]
    size = (_ranked(excess, recipes, counts // 2) + _ranked(excess, recipes, (counts - 1) // 2)) / 2
    by_serving = (logs - np.log(servings + _LEAST) - usual.serving) / usual.serving_spread * (servings > 0)
    against_usual = excess / usual.line_spread, (excess - size) / usual.line_spread, by_serving, np.sign(servings)
    return [*against_usual, logs - np.log(total + _LEAST), usual.line, usual.line_spread, is_seasoning, is_unknown]


@lru_cache(4096)
def _readings(written: Measure) -> _Readings:
    every = [Candidate("", written, 1.0), *candidates(written)]
    figures = np.tile((0, -math.inf, 0, -1), (_MOST_READINGS, 1))
    for place, (slip, meant, chance) in enumerate(every):
        named = _NAMED_SLIPS.index(slip) if slip in _NAMED_SLIPS else -1
        chance *= 1 if _is_usual(meant) else _UNUSUAL_WRITING
        figures[place] = chance, math.log10(meant.amount), TYPES.index(meant.type), named
    # An amount that was made up tends to be round, and a pinch is seldom a slip.
    value, unit, kind = written.value, written.unit, written.type
    roundness = math.log2(value).is_integer(), float(f"{value:.0e}") == value, value % 1 == 0, value == 1
    units = bool(UNITS[unit].metric), unit in _TRACES, unit == "teaspoon", unit == "tablespoon", unit == "cup"
    writing = _is_usual(written) and kind != COUNT, kind == COUNT, kind == WEIGHT, *roundness, *units, figures[0, 1]
    return _Readings(every, figures, np.array(writing, float))


def _is_usual(measure: Measure) -> bool:
    """Whether the converter would write that amount in that unit too."""
    if measure.unit not in ROUND:
        return True
    amount = Measure(measure.unit, measure.value, measure.value).amount
    shown = for_cook(amount, measure.type, system_of(measure.unit) or US, (measure.unit,))
    return shown.unit == measure.unit and ratio(shown.amount, amount) < 1.15
