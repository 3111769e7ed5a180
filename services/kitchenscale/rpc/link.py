"""The internal link to the predictors: queries and answers as columns on the wire, and the checks on both."""

from itertools import chain
from typing import Any

import numpy as np

from kitchenscale.columns import runs
from kitchenscale.errors import InvalidInput
from kitchenscale.limits import at_most
from kitchenscale.model.queries import FIRST_UNIT, NO_TYPE, STATES, Answers, Queries, Recipes, Targets, starts
from kitchenscale_client.v1 import predictor_services_pb2 as messages

LINK_VERSION = 2
PREDICTOR_SERVICE = messages.DESCRIPTOR.services_by_name["PredictorService"]
PREDICT = f"/{PREDICTOR_SERVICE.full_name}/Predict"
_MOST_TARGETS, _MOST_LINES = 10_000, 100_000  # in a call; they keep its reply under 4 MiB, and its work short


def write_queries(request: messages.PredictRequest, queries: Queries) -> None:
    r, t = queries
    integers = (
        r.line_counts,
        r.recipe_bags,
        r.line_names,
        r.line_states,
        r.line_bags,
        t.recipes,
        t.counts,
        t.lines,
        t.types,
    )
    request.sizes.extend([len(r.names), len(r.bags), len(r.titles), len(r.line_names), len(t.recipes), len(t.lines)])
    request.texts.extend(chain(r.names, r.name_words, r.name_nouns, r.bags, r.titles, r.title_words, r.tags))
    request.integers = np.concatenate(integers, dtype="<i8").tobytes()
    request.numbers = np.concatenate((r.servings, r.pieces, r.line_amounts, t.observed), dtype="<f8").tobytes()


def read_queries(request: messages.PredictRequest) -> Queries:
    """Raises InvalidInput, so that nothing malformed is queued."""
    try:
        queries = _read_columns(request)
        if _fit_together(queries):
            return queries
    except ValueError:
        pass
    raise InvalidInput("the columns do not fit together")


def write_answers(response: messages.PredictResponse, answers: Answers) -> None:
    for name, column in answers.items():
        response.columns.add(name=name, dtype=column.dtype.str, width=column.shape[1], numbers=column.tobytes())


def read_answers(response: messages.PredictResponse, targets: int) -> Answers:
    """Raises ValueError or TypeError for a reply that cannot be trusted: it is refused, and never misread."""
    answers = {
        each.name: np.frombuffer(each.numbers, each.dtype).reshape(targets, each.width) for each in response.columns
    }
    if "quantiles" in answers:
        low, median, high = answers["quantiles"].T
        trusted = ((low > 0) & (low <= median) & (median <= high) & (high < np.inf)).all()
    else:
        trusted = "probabilities" in answers and abs(np.fmax(answers["probabilities"], 0).sum(1) - 1).max() <= 0.01
    if not trusted:
        raise ValueError("the answers are not ordered amounts, or their probabilities do not add up")
    return answers


def _read_columns(request: messages.PredictRequest) -> Queries:
    """Raises ValueError for columns of the wrong length, or a number out of its range."""
    names, bags, recipes, lines, queries, targets = request.sizes
    lengths = recipes, 4 * recipes, lines, lines, 2 * lines, queries, queries, targets, targets
    bounds = lines + 1, bags, names, len(STATES), bags, recipes, targets + 1, lines, NO_TYPE + 1
    integers, numbers = np.frombuffer(request.integers, "<i8"), np.frombuffer(request.numbers, "<f8")
    texts = _cut(request.texts[:], names, names, names, bags, recipes, recipes, recipes)
    line_counts, *of_recipes, asking, counts, target_lines, types = _cut(integers, *lengths)
    servings, pieces, amounts, observed = _cut(numbers, recipes, recipes, lines, targets)
    # Read without a sign, a negative integer is a huge one.
    if (integers.view("<u8") >= np.repeat(bounds, lengths)).any() or not ((numbers >= 0) & (numbers < 1e30)).all():
        raise ValueError("a number is out of its range")
    recipe_bags, line_names, states, line_bags = of_recipes
    read = Recipes._make((*texts, servings, pieces, line_counts, recipe_bags, line_names, states, amounts, line_bags))
    return Queries(read, Targets(asking, counts, target_lines, types, observed))


def _cut(items: Any, *lengths: int) -> list[Any]:
    if len(items) != sum(lengths):
        raise ValueError("the columns are not as long as their sizes say")
    return runs(items, lengths)


def _fit_together(queries: Queries) -> bool:
    """Whether each recipe has lines, each query has targets in its lines' order, and each unit has an amount."""
    recipes, targets = queries
    line_counts, target_counts = recipes.line_counts.tolist(), targets.counts.tolist()
    totals = sum(line_counts), sum(target_counts)
    if min(line_counts) < 1 or min(target_counts) < 1 or totals != (len(recipes.line_names), len(targets.lines)):
        return False
    sizes = recipes.line_counts[targets.recipes]
    at_most("the call", len(targets.lines), _MOST_TARGETS, "targets")
    at_most("the call", sum(sizes.tolist()), _MOST_LINES, "lines")
    places = starts(sizes).repeat(targets.counts) + targets.lines
    faults = (
        (recipes.line_states >= FIRST_UNIT) != (recipes.line_amounts > 0),
        targets.lines >= sizes.repeat(targets.counts),
        places[1:] <= places[:-1],
    )
    return not np.concatenate(faults).any()
