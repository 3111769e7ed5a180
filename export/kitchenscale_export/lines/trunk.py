"""The part of the line layout's network that the three tasks share: embeddings, and a BERT encoder over lines."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers.models.bert.modeling_bert import BertEncoder

from kitchenscale.model.feature_table import VECTOR_WIDTH
from kitchenscale.model.layouts.lines import FIRST_UNIT_STATE, MISSING, PIECES, SERVINGS, UNPLACED
from kitchenscale_export.lines.size import Size, Sizer

IMPOSSIBLE = -1e4  # a logit whose probability is zero, yet finite in fp16
_PLACES = 32  # from either end of the list; lines further in share the last
_WAVES = 16


class Waves(nn.Module):
    """Embeds a log10 amount through waves, so that near amounts share what they learn and round ones stand out."""

    speeds: Tensor
    strengths: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        periods = torch.logspace(math.log10(16), math.log10(0.08), _WAVES)
        self.register_buffer("speeds", 2 * math.pi / periods, persistent=False)
        self.register_buffer("strengths", periods.clamp(max=1).sqrt(), persistent=False)
        self.project = nn.Linear(2 * _WAVES + 2, width, bias=False)

    def forward(self, amounts: Tensor, excess: Tensor, present: Tensor) -> Tensor:
        """`excess` is how far each amount lies above its usual one. Where `present` is 0, so is the result."""
        amounts, excess, present = amounts.unsqueeze(2), excess.unsqueeze(2), present.unsqueeze(2)
        angles = amounts * self.speeds
        waves = torch.cat([amounts - 1, 3 * excess, angles.sin() * self.strengths, angles.cos() * self.strengths], 2)
        embedded: Tensor = self.project(waves * present)
        return embedded


class Encoded(NamedTuple):
    layers: Sequence[Tensor]  # each one's output: [rows, positions, width]
    size: Size


class Trunk(nn.Module):
    def __init__(self, config: Any, types: Sequence[str], units: Sequence[str]) -> None:
        super().__init__()
        width = config.hidden_size
        self.dish = nn.Linear(VECTOR_WIDTH, VECTOR_WIDTH, bias=False)
        self.sizer = Sizer(VECTOR_WIDTH, types, units)
        self.widen = nn.Linear(VECTOR_WIDTH, width, bias=False)
        nn.init.orthogonal_(self.widen.weight, math.sqrt(max(width / VECTOR_WIDTH, 1)))
        self.states = nn.Embedding(FIRST_UNIT_STATE + len(units), width)
        self.from_top, self.from_end = nn.Embedding(_PLACES, width), nn.Embedding(_PLACES, width)
        for table in (self.states, self.from_top, self.from_end):
            nn.init.normal_(table.weight, std=0.15)
        self.amounts, self.sizes = Waves(width), Waves(width)
        self.remainder = nn.Linear(1, width, bias=False)
        self.norm = nn.LayerNorm(width)
        self.bert = BertEncoder(config)

    def with_dish(self, vectors: Tensor) -> Tensor:
        """Tells every position what the dish is."""
        told: Tensor = vectors + self.dish(vectors[:, :1])
        return told

    def forward(self, vectors: Tensor, attention_mask: Tensor, states: Tensor, amounts: Tensor) -> Encoded:
        """`vectors` have been through `with_dish`."""
        size = self.sizer(vectors, states, amounts)
        known = self.amounts(amounts - size.shift, size.excess, (states >= FIRST_UNIT_STATE).float())
        whole = self._whole(states[:, 1:2], amounts[:, 1:2], size)
        hidden = self.norm(self.widen(vectors) + known + whole + self.states(states) + self._places(states))
        if torch.is_autocast_enabled(hidden.device.type):
            hidden = hidden.bfloat16()  # or each layer would cast to and fro
        # Written as BERT writes it, which is what ONNX Runtime looks for when it fuses attention.
        mask = (1.0 - attention_mask[:, None, None, :].to(hidden.dtype)) * IMPOSSIBLE
        layers = []
        for layer in self.bert.layer:
            hidden = layer(hidden, mask)[0]
            layers.append(hidden)
        return Encoded(layers, size)

    def _whole(self, state: Tensor, stated: Tensor, size: Size) -> Tensor:
        """What every position is told of the recipe's size."""
        usual = size.usual_size.detach()
        excess = (stated - size.shift - usual).clamp(-1, 1)  # servings far from the amounts are simply wrong
        embedded = self.sizes(usual + excess, excess, ((state == SERVINGS) | (state == PIECES)).float())
        whole: Tensor = embedded + self.states(state) + self.remainder(size.remainder.unsqueeze(2))
        return whole

    def _places(self, states: Tensor) -> Tensor:
        """Place 0 is for the header, and for a line whose position says nothing."""
        placed = ((states >= MISSING) & (states != UNPLACED)).long()
        from_top = placed.cumsum(1)
        from_end = placed.sum(1, keepdim=True) + 1 - from_top
        top, end = ((place * placed).clamp(max=_PLACES - 1) for place in (from_top, from_end))
        places: Tensor = self.from_top(top) + self.from_end(end)
        return places
