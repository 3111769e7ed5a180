"""Chooses the converter for each amount, and remembers what it gave. Predictors answer on a grid, so amounts recur."""

from functools import lru_cache
from typing import NamedTuple

from kitchenscale.measures.converter import Shown, as_paper, for_cook, in_unit, system_of
from kitchenscale.measures.marks import FINE, ROUND
from kitchenscale.measures.numerals import Notation, significant, write_quantity
from kitchenscale.measures.units import TYPES, UNITS, WEIGHT
from kitchenscale.orchestrator.chunk import CLOSELY, FINELY, IN_DECIMALS, ReadRecipe

UNIT_NAMES = tuple(UNITS)
_CACHED_CONVERTERS, _CACHED_AMOUNTS = 2048, 128


class Style(NamedTuple):
    """How one recipe's estimates are written."""

    paper: bool
    system: str
    system_chosen: bool  # by the caller
    notation: Notation

    @classmethod
    def of(cls, recipe: ReadRecipe, system: str) -> "Style":
        options = recipe.request.options
        return cls(options.style == "paper", system, bool(options.system), recipe.notation)


class Converter(dict[float, Shown]):
    """By an amount in ml, g or pieces: how it is shown.

    `kind` is a place in TYPES. `preferred` has the places in UNITS of the best units, the best first, and may end in
    other bytes. A `pinned` unit wins over those. `rounding` is as in Predictions.
    """

    def __init__(self, style: Style, kind: int, preferred: bytes, pinned: str | None, rounding: int) -> None:
        units = [UNIT_NAMES[place] for place in preferred if place < len(UNIT_NAMES)]
        if style.system_chosen or not style.paper:
            units = [unit for unit in units if system_of(unit) in (None, style.system)]
        self._style, self._kind, self._units = style, TYPES[kind], tuple(units)
        self._pinned, self._rounding = pinned, rounding

    def __missing__(self, amount: float) -> Shown:
        if len(self) >= _CACHED_AMOUNTS:
            self.clear()
        self[amount] = shown = self._convert(amount)
        return shown

    def _convert(self, amount: float) -> Shown:
        paper, system, _, notation = self._style
        if paper:
            unit = self._pinned or next(iter(self._units), None) or for_cook(amount, self._kind, system).unit
            return as_paper(amount, unit, notation)
        if self._rounding in (FINELY, IN_DECIMALS):
            unit = self._pinned or for_cook(amount, self._kind, system, self._units).unit
            decimal, as_chosen = self._rounding == IN_DECIMALS, self._pinned or self._style.system_chosen
            if decimal and self._kind == WEIGHT and not as_chosen:
                unit = "g" if amount < 1000 else "kg"
            if unit == "kg" or (unit == "g" and decimal):
                value = significant(amount / UNITS[unit].size, 2 if amount < 1 else 3)
                return Shown(unit, value, write_quantity(value, unit, notation=notation), value * UNITS[unit].size)
            return in_unit(amount, unit, FINE, notation)
        if self._pinned:
            return in_unit(amount, self._pinned, ROUND, notation)
        return for_cook(amount, self._kind, system, self._units, notation, self._rounding == CLOSELY)


converter_for = lru_cache(_CACHED_CONVERTERS)(Converter)
