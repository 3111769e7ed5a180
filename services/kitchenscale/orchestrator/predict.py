"""The predict stage. It asks for the missing amounts' types, and then for their units and quantities together.

A check is further targets over the same lines, which follow the missing amounts in the same calls.
"""

import asyncio
import time
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kitchenscale import metrics
from kitchenscale.calls import Call
from kitchenscale.errors import Expired, Failure, PredictorDown, QueueFull, Unsupported, answer_of, without_frames
from kitchenscale.foods import FoodTable
from kitchenscale.measures.units import BASE_UNIT, COUNT, TYPES, UNITS
from kitchenscale.model.bundle import DIRECTIONS, LANGUAGES, NEIGHBOURS, TASKS, YIELDS
from kitchenscale.model.method_features import find_cues
from kitchenscale.model.queries import (
    Answers,
    Floats,
    Ints,
    Queries,
    Query,
    Recipes,
    Target,
    Targets,
    ints,
    recipe_columns,
    target_columns,
)
from kitchenscale.model.words import LONGEST_TEXT
from kitchenscale.orchestrator.check import check_targets
from kitchenscale.orchestrator.chunk import AS_A_COOK, Chunk, Expectations, Predictions, ReadRecipe
from kitchenscale.predictors.interface import Predictor, Reply
from kitchenscale.reading.lines import SOME
from kitchenscale.reading.vocabulary import ENGLISH, OTHER
from kitchenscale_client.results import ModelVersions, Notice

Waits = dict[Predictor, float]  # the predictors that a chunk is waiting for, and since when
_NO_YIELD = "1 servings"  # what Meal-Master and its heirs write for a recipe of any size
_SECONDS = {task: metrics.STAGE_SECONDS.labels(task) for task in TASKS}
_SIZE_CONFLICT = Notice(
    "size_conflict", "the written amounts do not fit the servings or the yield; estimates follow the amounts"
)
_EXTRAPOLATED = Notice(
    "servings_extrapolated", "the servings lie outside the range trained; amounts were scaled linearly"
)


class Predictors(NamedTuple):
    """In the order of TASKS. Each may be in this process or behind gRPC."""

    type: Predictor
    unit: Predictor
    quantity: Predictor


class StatedSize(NamedTuple):
    """The size that a model is told of: servings, or else so many pieces of something."""

    servings: float | None = None
    pieces: float | None = None
    name: str = ""


class Questions(NamedTuple):
    """What a chunk asks. Blank lines are left out, so the recipes' lines are numbered anew."""

    asking: Ints  # the chunk's recipes that ask anything
    recipes: Recipes
    lines: Ints  # each of those recipes' lines, among all the chunk's
    missing: Targets
    allowed: NDArray[np.bool]  # for each missing amount, the types that it may have
    counted: Targets  # for a check: the counts, whose types are wanted too
    hidden: Targets  # for a check: the given amounts

    def chunk_lines(self, targets: Targets) -> Ints:
        return self.lines[Queries(self.recipes, targets).target_lines()]

    def chunk_recipes(self, targets: Targets) -> Ints:
        return self.asking[targets.recipes].repeat(targets.counts)


def stated_size(recipe: ReadRecipe) -> StatedSize:
    if recipe.servings == 1 and recipe.request.recipe.yield_text.strip().casefold() == _NO_YIELD:
        return StatedSize()
    measure = recipe.makes.measure
    if recipe.servings or measure is None or not measure.amount > 0:
        return StatedSize(recipe.servings)
    name = recipe.makes.noun[:LONGEST_TEXT] if measure.type == COUNT else BASE_UNIT[measure.type]
    return StatedSize(None, measure.amount, name)


def questions_of(chunk: Chunk, foods: FoodTable) -> Questions | None:
    """Build what the predictors are asked, if they are asked anything."""
    asking, lines, allowed = [], [], []
    queries: list[Query] = []
    missing: list[tuple[int, list[Target]]] = []
    counted: list[tuple[int, list[Target]]] = []
    hidden: list[tuple[int, list[Target]]] = []
    for number, recipe in enumerate(chunk.recipes):
        if not (recipe.missing or recipe.request.check):
            continue
        kept = [index for index, line in enumerate(recipe.lines) if line.source != "blank"]
        query, own = _query(recipe, kept), len(queries)
        types, amounts = check_targets(query.lines) if recipe.request.check else ([], [])
        query = _with_stated_amounts(query, recipe, kept) if recipe.stated else query
        if recipe.missing:
            places = recipe.missing if len(kept) == len(recipe.lines) else map(kept.index, recipe.missing)
            targets = list(map(Target, places))
            unstated = len(targets) - sum(stated.whole for stated in recipe.stated.values())
            # The others are asked apart from those that the method states, so that they see those amounts.
            missing += [(own, some) for some in (targets[:unstated], targets[unstated:]) if some]
            allowed += _allowed_types(foods, recipe)
        elif not amounts:
            continue
        counted += [(own, targets) for targets in types]
        hidden += [(own, targets) for targets in amounts]
        asking.append(number)
        queries.append(query)
        lines += [chunk.starts[number] + index for index in kept]
    if not queries:
        return None
    return Questions(
        asking=ints(asking),
        recipes=recipe_columns(queries),
        lines=ints(lines),
        missing=target_columns(missing),
        allowed=np.frombuffer(b"".join(allowed), bool).reshape(-1, len(TYPES)),
        counted=target_columns(counted),
        hidden=target_columns(hidden),
    )


async def predict(chunk: Chunk, questions: Questions, predictors: Predictors, call: Call, waits: Waits) -> None:
    """Add the predictions to the chunk. If a predictor is down or late, the recipes that needed none go on."""

    async def ask(task: str, *parts: Targets) -> Reply | Failure:
        asked = [part for part in parts if len(part.lines)] or parts[:1]
        targets = asked[0] if len(asked) == 1 else Targets(*map(np.concatenate, zip(*asked, strict=True)))
        if not len(targets.lines):
            return Reply({}, "", ())
        predictor: Predictor = getattr(predictors, task)
        waits[predictor] = started = time.monotonic()
        try:
            reply = await predictor.predict(Queries(questions.recipes, targets), call)
        except Failure as failure:
            return without_frames(failure)
        finally:
            del waits[predictor]
        _SECONDS[task].observe(time.monotonic() - started)
        return reply

    try:
        types = answer_of(await ask("type", questions.missing, questions.counted))
        chances = _allowed_probabilities(types.answers, questions.allowed)
        missing = questions.missing._replace(types=np.fmax(chances, 0).argmax(1))
        both = await asyncio.gather(ask("quantity", missing, questions.hidden), ask("unit", missing))
        quantities, units = map(answer_of, both)
    except (Expired, PredictorDown, QueueFull) as failure:
        chunk.failures |= dict.fromkeys(questions.asking.tolist(), without_frames(failure))
        return
    if len(chances):
        chunk.predictions = _predictions(questions, missing, chances, types.answers, units.answers, quantities.answers)
        chunk.blended = NEIGHBOURS in quantities.capabilities
    if len(questions.hidden.lines):
        chunk.expectations = _expectations(questions, types.answers, quantities.answers)
    _add_versions(chunk, questions, types.model_version, units.model_version, quantities.model_version)
    _add_warnings(chunk, questions, quantities)


def _query(recipe: ReadRecipe, kept: list[int]) -> Query:
    lines, method, size = [recipe.lines[index].query_line for index in kept], tuple[str, ...](), stated_size(recipe)
    if recipe.directions:
        method, cues = find_cues([line.name for line in lines], recipe.directions)
        lines = [line._replace(cues=own) for line, own in zip(lines, cues, strict=True)]
    return Query(recipe.title, recipe.tags, size.servings, lines, (), size.pieces, size.name, recipe.language, method)


def _with_stated_amounts(query: Query, recipe: ReadRecipe, kept: list[int]) -> Query:
    lines = list(query.lines)
    for place, index in enumerate(kept):
        if (stated := recipe.stated.get(index)) and stated.whole:
            lines[place] = lines[place]._replace(unit=stated.measure.unit, amount=stated.measure.amount)
    return query._replace(lines=lines)


def _allowed_types(foods: FoodTable, recipe: ReadRecipe) -> list[bytes]:
    """For each missing amount, a byte for each of TYPES."""
    types = recipe.request.options.types
    usual, uncounted = _masks(types) if types else _ANY_TYPE
    return [
        _as_mask(_types_for_unit(foods, recipe, index, unit))
        if (unit := recipe.pinned_unit(index))
        else uncounted
        if recipe.lines[index].reading.vague == SOME
        else usual
        for index in recipe.missing
    ]


def _as_mask(types: Collection[str]) -> bytes:
    return bytes(map(types.__contains__, TYPES))


def _masks(types: Collection[str]) -> tuple[bytes, bytes]:
    """For most lines, and for one that says "a little", which is no count unless nothing else is allowed."""
    return _as_mask(types), _as_mask(set(types) - {COUNT} or types)


_ANY_TYPE = _masks(TYPES)


def _types_for_unit(foods: FoodTable, recipe: ReadRecipe, index: int, unit: str) -> Collection[str]:
    """The model answers best in a food's usual type, so a pinned unit binds it only where no food can convert."""
    line, kind = recipe.lines[index], UNITS[unit].type
    convertible = kind != COUNT and (line.pinned_food or foods.mention(line.reading.name, recipe.language).entry)
    return TYPES if convertible else [kind]


def _allowed_probabilities(types: Answers, allowed: NDArray[np.bool]) -> Floats:
    """The allowed types' probabilities, which add up to 1. The others' are NaN."""
    chances = types["probabilities"][: len(allowed)] if len(allowed) else np.zeros(allowed.shape)
    if allowed.all():
        return chances.copy()
    kept = np.where(allowed, chances + 1e-30, np.nan)
    totals = np.nansum(kept, 1, keepdims=True)
    if not totals.all():
        kind = TYPES[allowed[totals.argmin()].argmax()]
        raise Unsupported(f"the type predictor's bundle does not know the type {kind}")
    return np.where(allowed.all(1, keepdims=True), chances, kept / totals)


def _predictions(
    questions: Questions, missing: Targets, chances: Floats, types: Answers, units: Answers, quantities: Answers
) -> Predictions:
    count = len(chances)
    return Predictions(
        recipes=questions.chunk_recipes(missing),
        lines=questions.chunk_lines(missing),
        types=missing.types,
        type_probabilities=chances,
        unit_probabilities=units["probabilities"].copy(),
        quantiles=quantities["quantiles"][:count].copy(),
        likeliest=quantities["likeliest_amounts"][:count].copy(),
        likeliest_probabilities=quantities["likeliest_probabilities"][:count].copy(),
        unfamiliar=types["unfamiliar"][:count, 0].copy(),
        rounding=np.full(count, AS_A_COOK),
    )


def _expectations(questions: Questions, types: Answers, quantities: Answers) -> Expectations:
    first, hidden = len(questions.missing.lines), questions.hidden
    supposed = zip(questions.chunk_lines(hidden).tolist(), [TYPES[kind] for kind in hidden.types], strict=True)
    counts = questions.chunk_lines(questions.counted).tolist()
    return Expectations(
        rows={line_and_type: row for row, line_and_type in enumerate(supposed)},
        amounts={name: column[first:] for name, column in quantities.items()},
        type_probabilities=dict(zip(counts, types["probabilities"][first:].tolist(), strict=True)) if counts else {},
    )


def _add_versions(chunk: Chunk, questions: Questions, of_type: str, of_unit: str, of_quantity: str) -> None:
    """A recipe names only the bundles that it needed."""
    versions = chunk.result["model_versions"]
    for targets, needed in (
        (questions.hidden, ModelVersions("", "", of_quantity)),
        (questions.counted, ModelVersions(of_type, "", of_quantity)),
        (questions.missing, ModelVersions(of_type, of_unit, of_quantity)),
    ):
        for number in questions.asking[targets.recipes].tolist():
            versions[number] = needed


def _add_warnings(chunk: Chunk, questions: Questions, quantities: Reply) -> None:
    """A recipe's size is judged by its missing amounts, or if it has none by those that are checked."""
    extrapolated, conflict = quantities.answers["extrapolated"][:, 0], quantities.answers["size_conflict"][:, 0]
    if extrapolated.any() or conflict.any():
        estimated, checked = questions.chunk_recipes(questions.missing), questions.chunk_recipes(questions.hidden)
        owners = np.concatenate((estimated, checked))
        counting = np.append(np.ones(len(estimated), bool), ~np.isin(checked, estimated))
        for number in np.bincount(owners, counting * extrapolated).nonzero()[0].tolist():
            chunk.warnings[number].append(_EXTRAPOLATED)
        for number in (np.bincount(owners, counting * (conflict - 0.5)) > 0).nonzero()[0].tolist():
            chunk.warnings[number].append(_SIZE_CONFLICT)
    if not {DIRECTIONS, YIELDS, LANGUAGES}.issubset(quantities.capabilities):
        for number in questions.asking.tolist():
            chunk.warnings[number] += _unused_inputs(chunk.recipes[number], quantities.capabilities)


def _unused_inputs(recipe: ReadRecipe, capabilities: Collection[str]) -> list[Notice]:
    """A warning for each thing that the recipe gives and the quantity predictor's bundle cannot use."""
    given = {
        DIRECTIONS: bool(recipe.directions) and "the method",
        YIELDS: bool(stated_size(recipe).pieces) and "a yield that is not in servings",
        LANGUAGES: recipe.language not in (ENGLISH, OTHER) and "languages other than English",
    }
    return [
        Notice("input_not_used", f"the model in use was not trained on {what}")
        for capability, what in given.items()
        if what and capability not in capabilities
    ]
