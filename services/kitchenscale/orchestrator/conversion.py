"""Chooses how amounts are shown: the recipe's system of units, and the converter for each line."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from kitchenscale.measures.converter import METRIC, US, Shown, as_paper, for_cook, in_unit, system_of
from kitchenscale.measures.marks import FINE, ROUND
from kitchenscale.measures.numerals import Notation
from kitchenscale.measures.units import ESTIMATE_UNITS
from kitchenscale.orchestrator.recipes import ReadRecipe

Convert = Callable[[float], Shown]  # from ml, g or pieces
_SYSTEM_OF = {unit: system_of(unit) for unit in ESTIMATE_UNITS}


def likely_system(written: Iterable[str], predicted: Iterable[Mapping[str, float]]) -> str:
    """One system for the whole recipe: each written unit is a vote, and so is each predicted unit's probability."""
    votes: dict[str | None, float] = {US: 0, METRIC: 0, None: 0}
    for unit in written:
        votes[system_of(unit)] += 1
    for chances in predicted:
        for unit, chance in chances.items():
            votes[_SYSTEM_OF.get(unit)] += chance
    return METRIC if votes[METRIC] > votes[US] else US


def choose_converter(
    recipe: ReadRecipe,
    kind: str,
    preferred: tuple[str, ...],
    system: str,
    pinned: str | None = None,
    exact: bool = False,
) -> Convert:
    """`preferred` are units of the type `kind`, best first. A `pinned` unit wins over them.

    An `exact` amount is shown on a unit's finest marks, and any other on its round ones.
    """
    options, notation = recipe.request.options, recipe.notation
    if options.style == "paper":
        usable = (unit for unit in preferred if not options.system or system_of(unit) in (None, system))
        fixed = pinned or next(usable, None)
        return lambda amount: as_paper(amount, fixed or for_cook(amount, kind, system).unit, notation)
    if pinned:
        return lambda amount: in_unit(amount, pinned, FINE if exact else ROUND, notation)
    if exact:
        return lambda amount: in_unit(amount, for_cook(amount, kind, system, preferred).unit, FINE, notation)
    of_system = tuple([unit for unit in preferred if _SYSTEM_OF.get(unit) in (None, system)])
    return _cooks_converter(kind, of_system, system, notation)


@lru_cache(512)
def _cooks_converter(kind: str, preferred: tuple[str, ...], system: str, notation: Notation) -> Convert:
    """Predictors answer on a grid, so each converter meets the same amounts again and again."""
    return lru_cache(256)(lambda amount: for_cook(amount, kind, system, preferred, notation))
