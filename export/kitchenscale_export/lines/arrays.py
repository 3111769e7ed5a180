"""A corpus as flat arrays, so that a batch is built with no Python for each recipe."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from kitchenscale.model.features import (
    ASIDE,
    IN_TITLE,
    FeatureVocabulary,
    in_title,
    language_features,
    name_features,
    tag_features,
    title_features,
    yield_features,
)
from kitchenscale.model.layouts.lines import HEADER, HEADING, MISSING, WINDOW, stated_size, unit_states
from kitchenscale.model.method_features import Cues
from kitchenscale_export.data.examples import Example, ExampleLine

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
EMPTY_BAG = NO_FOOD = 0
_RECIPE = np.dtype(
    [(bag, "i8") for bag in ("title", "language", "tags", "yield", "method")]
    + [("first_line", "i8"), ("lines", "i8"), ("size_state", "i8"), ("size", "f4")]
)
_LINE = np.dtype(
    [(bag, "i8") for bag in ("name", "in_title", "cues")]
    + [("state", "i8"), ("amount", "f4"), ("packed", "?"), ("has_unit", "?"), ("food", "i8")]
)


@dataclass(frozen=True)
class Arrays:
    """Recipes and lines name their bags of features by number. Sizes and amounts are log10."""

    recipes: NDArray[np.void]
    lines: NDArray[np.void]
    bag_starts: Integers  # in `features`, and then its end
    features: NDArray[np.int32]
    asides: Flags  # for each feature, whether it comes from what follows a name's comma


def encode(
    examples: Sequence[Example], cues: Sequence[Cues], vocabulary: FeatureVocabulary, units: Sequence[str]
) -> Arrays:
    """Through the same features as the composer."""
    features, starts = array("i"), array("q", (0, 0))

    def bag(named: Iterable[str]) -> int:
        if not (ids := vocabulary.ids(named)):
            return EMPTY_BAG
        features.extend(ids)
        starts.append(len(features))
        return len(starts) - 2

    name_bag = cache(lambda name: bag(name_features(name, vocabulary)))
    titled = bag([IN_TITLE])
    states = unit_states(units)
    recipes: list[tuple[float, ...]] = []
    lines: list[tuple[float, ...]] = []
    for example, said in zip(examples, cues, strict=True):
        own = example.lines[: WINDOW - HEADER]
        header = (
            title_features(example.title, vocabulary),
            language_features(example.language),
            tag_features(example.tags),
            yield_features(example.yield_name),
            said.method,
        )
        recipes.append((*map(bag, header), len(lines), len(own), *stated_size(example.servings, example.pieces)))
        titles = in_title((line.name for line in own), example.title)
        for line, named, own_cues in zip(own, titles, said.lines, strict=False):
            bags = name_bag(line.name), titled if named else EMPTY_BAG, bag(own_cues)
            lines.append((*bags, _state(line, states), line.amount or 1, line.packed, line.unit in units, NO_FOOD))
    asides = np.array([feature.startswith(ASIDE) for feature in vocabulary.features])
    arrays = Arrays(np.array(recipes, _RECIPE), np.array(lines, _LINE), np.array(starts), np.array(features), asides)
    arrays.recipes["size"], arrays.lines["amount"] = np.log10(arrays.recipes["size"]), np.log10(arrays.lines["amount"])
    return arrays


def _state(line: ExampleLine, states: dict[str, int]) -> int:
    if line.unit:
        return states[line.unit]
    return HEADING if line.heading else MISSING
