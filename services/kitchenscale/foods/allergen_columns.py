"""Turns the allergen masks of lines into the contract's fields, for each line and for each recipe."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from kitchenscale.columns import Repeated, Table, runs
from kitchenscale.foods import allergens
from kitchenscale.foods.allergens import ALLERGENS, BITS, DIETS, EU_ALLERGENS, US_ALLERGENS
from kitchenscale_client.foods import Allergens, Diets


class _Spelt(NamedTuple):
    """A mask in words."""

    contains: tuple[str, ...]
    may_contain: tuple[str, ...]
    unknown: bool
    us_contains: tuple[str, ...]
    us_may_contain: tuple[str, ...]
    origin: str | None
    diets: Diets
    named: tuple[tuple[str, bool], ...]  # each allergen of either list, and whether it is only possible


@lru_cache(4096)
def _spelt(mask: int) -> _Spelt:
    contains, may_contain, unknown = allergens.layers(mask)

    def names(bits: int, among: Sequence[str]) -> tuple[str, ...]:
        return tuple([name for name in among if BITS[name] & bits])

    return _Spelt(
        contains=names(contains, EU_ALLERGENS),
        may_contain=names(may_contain, EU_ALLERGENS),
        unknown=bool(unknown & allergens.ANY_ALLERGEN),
        us_contains=names(contains, US_ALLERGENS),
        us_may_contain=names(may_contain, US_ALLERGENS),
        origin=allergens.origin_of(mask),
        diets=Diets(**{diet: allergens.suits(mask, diet) for diet in DIETS}),
        named=tuple((name, not BITS[name] & contains) for name in names(contains | may_contain, ALLERGENS)),
    )


def spelt_allergens(mask: int) -> Allergens:
    """Give one mask as the contract's record."""
    contains, may_contain, unknown, us_contains, us_may_contain = _spelt(mask)[:5]
    return Allergens([*contains], [*may_contain], unknown, [*us_contains], [*us_may_contain])


def allergen_columns(masks: Sequence[int]) -> Table:
    """Give the `allergens`, `origin` and `diets` columns of lines, or of anything else that has a mask."""
    spelt = list(map(_spelt, masks))
    fields = dict(zip(_Spelt._fields, zip(*spelt, strict=True) if spelt else [()] * len(_Spelt._fields), strict=True))
    lists = {name: repeated(fields[name]) for name in ("contains", "may_contain", "us_contains", "us_may_contain")}
    columns: Table = {"allergens": lists | {"unknown": list(fields["unknown"])}}
    return columns | {name: list(fields[name]) for name in ("origin", "diets")}


def recipe_allergen_columns(masks: list[int], indexes: list[int], counts: list[int], traces: list[int]) -> Table:
    """Give recipes' allergens, origins and diets. Each has its count of the lines, whose `indexes` are within it."""
    totals = [allergens.union(own) | more for own, more in zip(runs(masks, counts), traces, strict=True)]
    sources: list[dict[str, tuple[list[int], list[int]]]] = []
    unknown: list[list[int]] = []
    for total, lines in zip(totals, runs(list(zip(indexes, masks, strict=True)), counts), strict=True):
        sources.append({name: ([], []) for name, _ in _spelt(total).named})
        unknown.append([])
        for index, mask in lines:
            if mask:
                spelt = _spelt(mask)
                for name, possible in spelt.named:
                    sources[-1][name][possible].append(index)
                if spelt.unknown:
                    unknown[-1].append(index)
    every = [lines for own in sources for lines in own.values()]
    of_sources = {
        "allergen": list(chain.from_iterable(sources)),
        "contains": repeated([certain for certain, _ in every]),
        "may_contain": repeated([possible for _, possible in every]),
    }
    return allergen_columns(totals) | {
        "allergen_sources": Repeated(list(map(len, sources)), of_sources),
        "unknown_allergen_lines": repeated(unknown),
    }


def repeated(rows: Sequence[Sequence[object]]) -> Repeated:
    """Give the column that has these lists as its rows."""
    return Repeated(list(map(len, rows)), list(chain.from_iterable(rows)))
