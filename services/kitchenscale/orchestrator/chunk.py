"""A recipe as asked and as read, and the chunk of them that goes through the stages together."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kitchenscale.columns import Repeated, Sparse, Table
from kitchenscale.errors import Failure, without_frames
from kitchenscale.foods.prices import PriceList
from kitchenscale.foods.uses import Use
from kitchenscale.measures.numerals import Notation
from kitchenscale.measures.units import TYPES, WEIGHT
from kitchenscale.method.links import Listed
from kitchenscale.method.reader import Method
from kitchenscale.method.stated import Stated
from kitchenscale.model.queries import Answers, Floats, Ints
from kitchenscale.orchestrator.lines import ReadLine
from kitchenscale.proportions.whole import Whole
from kitchenscale.reading import Yield
from kitchenscale.reading.grammar import Grammar
from kitchenscale_client.recipes import Options, Recipe
from kitchenscale_client.results import Notice

# How an estimate is rounded: freely, if it must add up with others, and if it is a percentage.
AS_A_COOK, CLOSELY, FINELY, IN_DECIMALS = range(4)


@dataclass(slots=True)
class Request:
    """A recipe as asked: the caller's own text, and what to do with it."""

    recipe: Recipe
    options: Options = field(default_factory=Options)
    target: str | None = None  # estimate this ingredient alone
    check: bool = False
    weigh: bool = False
    servings: float | None = None  # at most one of these five gives a size to rescale to
    factor: float | None = None
    pieces: float | None = None
    pan: str | None = None
    have: str | None = None
    prices: PriceList | None = None  # those of the options, read
    shop: bool = False  # it is for a shopping list, which needs its foods but not their nutrition


@dataclass(slots=True)
class ReadRecipe:
    """A recipe as read: plain text, and each line's amount in ml, g or pieces."""

    request: Request
    title: str
    tags: list[str]
    servings: float | None
    lines: list[ReadLine]
    missing: list[int]  # the indexes of the lines to estimate; any whose whole amount the method states come last
    factor: float | None  # by which to rescale
    language: str
    grammar: Grammar
    notation: Notation  # how amounts are written in that language, and the sizes of the region's cups and spoons
    makes: Yield
    directions: list[str]  # the method's steps as plain text, less empty ones
    from_prose: bool = False  # it had no list, so its lines were taken from its method
    stated: Mapping[int, Stated] = field(default_factory=dict)  # what the method says of the lines in `missing`
    uses: Mapping[int, Use] = field(default_factory=dict)  # and of the lines that it leaves behind, if that matters
    _method: Method | None = None

    @property
    def method(self) -> Method:
        """The method beside the list. All the stages share it, and it reads only what they ask of it."""
        if self._method is None:
            lines, heading = [], ""
            for line in self.lines:
                heading = line.reading.name if line.source == "heading" else heading
                lines.append(
                    Listed(
                        "" if line.source == "heading" else line.reading.name, line.reading.measure, heading, line.fixed
                    )
                )
            self._method = Method(self.request.recipe.directions, lines, self.language, self.grammar.region)
        return self._method

    whole: Whole | None = None  # what it says of its total, its order and its shares

    def pinned_unit(self, index: int) -> str | None:
        return self.lines[index].pinned_unit or self.request.options.unit

    @property
    def estimates_measured_by(self) -> str | None:
        """The type to which estimates are converted, if any. Those that must add up are best shown as weights."""
        options = self.request.options
        if self.whole and self.whole.adds_up and not options.measure_by and WEIGHT in (options.types or TYPES):
            return WEIGHT
        return options.measure_by


@dataclass(slots=True)
class Predictions:
    """What the predictors said of the missing amounts. Each array has a row for each, recipe after recipe."""

    recipes: Ints
    lines: Ints  # among all the chunk's
    types: Ints  # by their places in TYPES
    type_probabilities: Floats  # in the order of TYPES, with NaN for one that is not allowed
    unit_probabilities: Floats  # in the order of UNITS
    quantiles: Floats  # low, median and high, in ml, g or pieces and at the recipe's written size
    likeliest: Floats  # other likely amounts
    likeliest_probabilities: Floats
    unfamiliar: NDArray[np.bool]
    rounding: Ints  # one of AS_A_COOK, CLOSELY, FINELY and IN_DECIMALS

    def rows_of(self, recipe: int) -> range:
        return range(*self.recipes.searchsorted((recipe, recipe + 1)))


@dataclass(slots=True)
class Expectations:
    """What the predictors said of the given lines that are checked, with their amounts hidden."""

    rows: dict[tuple[int, str], int]  # in `amounts`, by the line among all the chunk's and the type supposed for it
    amounts: Answers
    type_probabilities: dict[int, list[float]]  # by line, for counts alone, whose unit may have been lost


class Chunk:
    """Recipes on their way to an answer. Each stage adds columns, and a writer makes the replies from them.

    `result` has the columns of the contract's Result, with a row for each recipe. `line` has those of Line, with a row
    for each of `lines`. A recipe in `failures` keeps its rows, and nobody reads them.
    """

    def __init__(self, recipes: list[ReadRecipe]) -> None:
        self.recipes = recipes
        self.lines = [line for recipe in recipes for line in recipe.lines]
        self.starts = list(accumulate([len(recipe.lines) for recipe in recipes], initial=0))  # in `lines`
        self.failures: dict[int, Failure] = {}
        self.result: Table = {}
        self.line: Table = {}
        self.warnings: defaultdict[int, list[Notice]] = defaultdict(list)  # by recipe
        self.line_warnings: defaultdict[int, list[Notice]] = defaultdict(list)
        self.predictions: Predictions | None = None
        self.blended = False  # the quantity predictor's bundle is to be blended with similar recipes
        self.percents: dict[int, list[float]] = {}  # by line, for recipes that were fitted to their whole
        self.expectations: Expectations | None = None
        self.systems: list[str] = []  # of units, in which each recipe's estimates are written
        self.weighed: list[int] = []  # the recipes that were weighed

    def for_each(self, numbers: Iterable[int], step: Callable[..., None], *arguments: Any) -> None:
        """Call `step(chunk, number, *arguments)` for these recipes. One whose step raises a Failure fails alone."""
        for number in numbers:
            try:
                if number not in self.failures:
                    step(self, number, *arguments)
            except Failure as failure:
                self.failures[number] = without_frames(failure)

    def columns(self) -> Table:
        """The columns of the whole Results."""
        counts = [len(recipe.lines) for recipe in self.recipes]
        lines = Repeated(counts, self.line | {"warnings": Sparse.of(self.line_warnings)})
        return self.result | {"ingredients": lines, "warnings": Sparse.of(self.warnings)}
