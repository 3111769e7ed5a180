"""Turns figures into the contract's Nutrition, with the further nutrients and panels that each recipe asks for."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kitchenscale.columns import Repeated, Table
from kitchenscale.foods.panels import panels_of
from kitchenscale.nutrients import ALL_NUTRIENTS, NUTRIENTS, PLACES, further_nutrients
from kitchenscale_client.foods import Panel

Figures = NDArray[np.float64]
"""The axes are the rows, the nutrients in the table's order, and then value, low and high."""

_USUAL = len(NUTRIENTS)
_KEYS = np.array(list(ALL_NUTRIENTS), object)


class AskedNutrients:
    """Which nutrients each of some recipes asks for. If none asks for more, only the usual eight are ever computed."""

    def __init__(self, options: Sequence[Sequence[str]]) -> None:
        """`options` has each recipe's `Options.nutrients`."""
        self._options, self.any = options, any(options)
        self.count = len(ALL_NUTRIENTS) if self.any else _USUAL  # of the nutrients to compute
        self._asked = np.zeros((len(options), self.count), bool)
        self._asked[:, :_USUAL] = True
        for recipe, names in enumerate(options):
            if names:
                self._asked[recipe, [PLACES[key] for key in further_nutrients(names)]] = True

    def nutrition(self, figures: Figures, recipes: NDArray[np.intp]) -> Table:
        """Give the columns of Nutrition. `recipes` says whose each row is."""
        columns: Table = dict(zip(NUTRIENTS, figures.swapaxes(0, 1), strict=False))
        if self.any:
            asked = self._asked[recipes, _USUAL:]
            more = {"key": _KEYS[_USUAL + asked.nonzero()[1]].tolist(), "value": figures[:, _USUAL:][asked]}
            columns["more"] = Repeated(asked.sum(1).tolist(), more)
        return columns

    def keys(self, chosen: NDArray[np.bool], recipes: NDArray[np.intp]) -> Repeated:
        """List each row's chosen nutrients, among those that its recipe asks for."""
        rows, places = (chosen & self._asked[recipes] if self.any else chosen).nonzero()
        return Repeated(np.bincount(rows, minlength=len(chosen)).tolist(), _KEYS[places].tolist())

    def panels(self, bases: Mapping[str, NDArray[Any]], unreported: NDArray[np.bool]) -> list[list[Panel]]:
        """Make each recipe's panels. `bases` has its values for a serving and so on, or NaN where it has none."""
        panels: list[list[Panel]] = [[] for _ in self._options]
        for recipe, names in enumerate(self._options):
            if names:
                known = {basis: values[recipe].tolist() for basis, values in bases.items() if values[recipe, 0] >= 0}
                figures = {basis: dict(zip(ALL_NUTRIENTS, values, strict=True)) for basis, values in known.items()}
                panels[recipe] = panels_of(names, figures, _KEYS[unreported[recipe]].tolist())
        return panels
