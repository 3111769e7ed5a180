"""Finds how much larger than usual a recipe is, so that the network only ever sees recipes near their usual size."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from kitchenscale.measures.units import COUNT, UNITS, VOLUME, WEIGHT
from kitchenscale.model.layouts.lines import FIRST_UNIT_STATE, MISSING, PIECES, SERVINGS

_TYPICAL = {VOLUME: 1.5, WEIGHT: 2.4, COUNT: 0.3}  # log10 of ml, g or pieces
_TYPICAL_SERVINGS = 0.8
_MAIN_FROM = 1.4  # a food is a main one if it usually comes to 25 ml or more
# Within this distance of the usual size, in log10, the network judges the size. Beyond it, amounts are proportional.
_MAIN_LEEWAY, _MINOR_LEEWAY, _SERVINGS_LEEWAY = 0.6, 0.8, 0.45  # a yield in pieces has none


class Size(NamedTuple):
    """All in log10. Only `usual_amounts` and `usual_size` carry a gradient, from a loss of their own."""

    usual_amounts: Tensor  # [rows, positions, types]
    usual_size: Tensor  # [rows, 1]: the servings or the yield
    shift: Tensor  # [rows, 1]: by how much the recipe is shrunk, and its answers must be multiplied back
    remainder: Tensor  # [rows, 1]: how much larger than usual it still is
    excess: Tensor  # [rows, positions]: the same, as each known amount alone would have it
    weights: Tensor  # [rows, positions]: how much of a main food each known amount is, from 0 to 1


class Sizer(nn.Module):
    """Known amounts of main foods set the size. Failing those, the servings or the yield do, and then any amount."""

    type_of_state: Tensor

    def __init__(self, width: int, types: Sequence[str], units: Sequence[str]) -> None:
        super().__init__()
        self.amounts = nn.Sequential(nn.Linear(width, 64), nn.GELU(), nn.Linear(64, len(types)))
        self.size = nn.Sequential(nn.Linear(2 * width, 64), nn.GELU(), nn.Linear(64, 2))
        self.typical = nn.Parameter(torch.tensor([_TYPICAL[kind] for kind in types]))
        self._volume = types.index(VOLUME)
        of_units = [[float(UNITS[unit].type == kind) for kind in types] for unit in units]
        by_state = torch.tensor([[0.0] * len(types)] * FIRST_UNIT_STATE + of_units)
        self.register_buffer("type_of_state", by_state, persistent=False)

    def forward(self, vectors: Tensor, states: Tensor, amounts: Tensor) -> Size:
        is_line = (states >= MISSING).to(vectors.dtype).unsqueeze(1)
        lines = (is_line @ vectors)[:, 0] / is_line.sum(2).clamp(min=1)
        servings, pieces = (states[:, 1:2] == SERVINGS).float(), (states[:, 1:2] == PIECES).float()
        sizes = self.size(torch.cat([vectors[:, 1], lines], 1)).float() + _TYPICAL_SERVINGS
        usual_size = servings * sizes[:, :1] + pieces * sizes[:, 1:]
        usual_amounts = self.amounts(vectors).float() + self.typical

        usual, kinds = usual_amounts.detach(), self.type_of_state[states]
        known = kinds.sum(2)
        excess = (amounts - (usual * kinds).sum(2)) * known
        weights = known * (torch.sigmoid(4 * (usual[:, :, self._volume] - _MAIN_FROM)) + 0.01)
        total = row_total(weights)
        by_amounts = row_total(weights * excess) / total.clamp(min=0.01)
        main = (total > 0.5).float()
        stated = (servings + pieces) * (1 - main)
        larger = stated * (amounts[:, 1:2] - usual_size.detach()) + (1 - stated) * by_amounts
        leeway = main * _MAIN_LEEWAY + stated * servings * _SERVINGS_LEEWAY + (1 - main - stated) * _MINOR_LEEWAY
        remainder = torch.minimum(torch.maximum(larger, -leeway), leeway)
        shift = larger - remainder
        return Size(usual_amounts, usual_size, shift, remainder, (excess - shift) * known, weights)


def row_total(values: Tensor) -> Tensor:
    """Each row's sum, in order. ONNX Runtime's own sum adds in an order that depends on the number of rows."""
    return values.cumsum(1)[:, -1:]
