"""Chooses how amounts are shown: the recipe's system of units, and the converter for each line."""

from collections.abc import Callable, Iterable, Mapping

from kitchenscale.measures.converter import METRIC, US, Shown, as_paper, for_cook, in_unit, system_of
from kitchenscale.measures.units import ESTIMATE_UNITS
from kitchenscale_client.recipes import Options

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
    kind: str, preferred: tuple[str, ...], system: str, options: Options, pinned: str | None = None
) -> Convert:
    """`preferred` are units of the type `kind`, best first. A `pinned` unit wins over them."""
    if options.style == "paper":
        usable = (unit for unit in preferred if not options.system or system_of(unit) in (None, system))
        fixed = pinned or next(usable, None)
        return lambda amount: as_paper(amount, fixed or for_cook(amount, kind, system).unit)
    if pinned:
        return lambda amount: in_unit(amount, pinned)
    return lambda amount: for_cook(amount, kind, system, preferred)
