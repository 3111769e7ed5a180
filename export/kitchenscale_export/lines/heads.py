"""The line layout's three heads. Each gives log-probabilities for lines of any shape: [..., labels]."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from kitchenscale.measures.units import UNITS
from kitchenscale.model.bins import BINS, LOWEST_EXPONENT, STEPS
from kitchenscale_export.lines.trunk import IMPOSSIBLE


class Asked(NamedTuple):
    """The lines to predict."""

    hidden: Tensor  # [..., width]
    type_ids: Tensor
    usual: Tensor  # [..., 1]: the log10 amount that is usual for that type
    remainder: Tensor  # [..., 1]: how much larger than usual the recipe is


class TypeHead(nn.Module):
    def __init__(self, width: int, types: int) -> None:
        super().__init__()
        self.types = nn.Linear(width, types)

    def forward(self, asked: Asked) -> Tensor:
        logits: Tensor = self.types(asked.hidden)
        return logits.float().log_softmax(-1)


class UnitHead(nn.Module):
    """A unit has one type, so one output serves all types: those of other types are masked."""

    mask: Tensor

    def __init__(self, width: int, types: Sequence[str], units: Sequence[str]) -> None:
        super().__init__()
        self.units = nn.Linear(width, len(units))
        mask = [[0.0 if UNITS[unit].type == kind else IMPOSSIBLE for unit in units] for kind in types]
        self.register_buffer("mask", torch.tensor(mask), persistent=False)

    def forward(self, asked: Asked) -> Tensor:
        logits: Tensor = self.units(asked.hidden)
        return (logits.float() + self.mask[asked.type_ids]).log_softmax(-1)


class QuantityHead(nn.Module):
    """A peak that slides along the scale with the recipe's size, times a liking for each bin, as for round amounts."""

    centres: Tensor

    def __init__(self, width: int, types: int) -> None:
        super().__init__()
        self.types, self.mix = nn.Embedding(types, width), nn.Linear(width, width)
        self.peak, self.bins = nn.Linear(width, 3), nn.Linear(width, BINS, bias=False)
        self.round_amounts = nn.Embedding(types, BINS)
        for weight in (self.bins.weight, self.peak.weight, self.peak.bias, self.round_amounts.weight):
            nn.init.zeros_(weight)
        self.register_buffer("centres", torch.arange(BINS) / STEPS + LOWEST_EXPONENT, persistent=False)

    def forward(self, asked: Asked) -> Tensor:
        lines = asked.hidden + functional.gelu(self.mix(asked.hidden) + self.types(asked.type_ids))
        peak = self.peak(lines).float()
        offset, growth, sharpness = peak[..., :1], peak[..., 1:2], peak[..., 2:]
        centre = asked.usual + offset + asked.remainder * (0.7 + growth)
        slopes = ((self.centres - centre).square() + 0.03).sqrt() * (sharpness.clamp(max=3) + 0.7).exp()
        logits: Tensor = self.bins(lines).float() + self.round_amounts(asked.type_ids) - slopes
        return logits.log_softmax(-1)
