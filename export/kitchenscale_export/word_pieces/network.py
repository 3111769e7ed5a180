"""One BERT trunk with three heads. Each exported module is its own prefix of the trunk, and its head."""

import copy
import math
from collections.abc import Mapping, Sequence
from typing import Any, Self

import torch
from torch import Tensor, nn

from kitchenscale.measures.units import UNITS
from kitchenscale.model.bins import BINS, EXPONENTS, STEPS
from kitchenscale.model.bundle import TASKS
from kitchenscale.model.layouts.word_pieces import FIRST_UNIT_STATE, WORD_PIECES
from kitchenscale_export.data.encoders import new_bert
from kitchenscale_export.training.network import Metadata, Network
from kitchenscale_export.word_pieces.served import TokenModule

_IMPOSSIBLE = -1e4  # a logit whose probability is zero, yet finite in fp16


class ScaleEmbedding(nn.Module):
    """Embeds a log-scale bin (0 is "unknown") through waves, so that neighbouring bins share what they learn."""

    waves: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        decades = (torch.arange(BINS)[:, None] - BINS / 2) / STEPS
        periods = torch.logspace(math.log10(16), math.log10(0.08), 23)
        angles, strength = 2 * math.pi * decades / periods, periods.clamp(max=1).sqrt()
        known = torch.cat([torch.ones_like(decades), decades, angles.sin() * strength, angles.cos() * strength], 1)
        self.register_buffer("waves", torch.cat([torch.zeros_like(known[:1]), known]), persistent=False)
        self.weight = nn.Parameter(torch.randn(known.shape[1], width) * 0.003)

    def table(self) -> Tensor:
        return self.waves @ self.weight

    def forward(self, ids: Tensor) -> Tensor:
        return self.waves[ids] @ self.weight


class PieceTrunk(nn.Module):
    """A BERT whose input also holds each line's state and amount, and the servings."""

    def __init__(self, bert: Any, units: int) -> None:
        super().__init__()
        self.bert, config = bert, bert.config
        self.states = nn.Embedding(FIRST_UNIT_STATE + units, config.hidden_size)
        nn.init.normal_(self.states.weight, std=0.01)
        self.amounts: nn.Module = ScaleEmbedding(config.hidden_size)
        self.servings: nn.Module = ScaleEmbedding(config.hidden_size)

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        return self.pooled(inputs, [-1])[0]

    def pooled(self, inputs: Mapping[str, Tensor], depths: Sequence[int]) -> list[Tensor]:
        """For each depth, the mean of each target's tokens: [rows, slots, width]."""
        embedded = (
            self.bert.embeddings.word_embeddings(inputs["input_ids"])
            + self.states(inputs["state_ids"])
            + self.amounts(inputs["amount_ids"])
            + self.servings(inputs["servings_ids"])
        )
        layers = self.bert(
            inputs_embeds=embedded,
            attention_mask=inputs["attention_mask"],
            token_type_ids=torch.zeros_like(inputs["input_ids"]),
            output_hidden_states=True,
            return_dict=True,
        ).hidden_states
        members = (inputs["slots"].unsqueeze(2) == inputs["slot_ids"].unsqueeze(1)).to(embedded.dtype)
        pooling = members / members.sum(2, keepdim=True).clamp(min=1)
        return [pooling @ layers[depth] for depth in depths]


class PieceTypeHead(nn.Module):
    """Like the other heads, it gives log-probabilities: [rows, slots, labels]."""

    def __init__(self, width: int, types: int) -> None:
        super().__init__()
        self.layers = _perceptron(width, types)

    def forward(self, lines: Tensor, type_ids: Tensor) -> Tensor:
        logits: Tensor = self.layers(lines)
        return logits.float().log_softmax(-1)


class PieceUnitHead(nn.Module):
    """A unit has one type, so one output serves all types: those of other types are masked."""

    mask: Tensor

    def __init__(self, width: int, types: Sequence[str], units: Sequence[str]) -> None:
        super().__init__()
        self.layers = _perceptron(width, len(units))
        self.register_buffer("mask", unit_mask(types, units), persistent=False)

    def forward(self, lines: Tensor, type_ids: Tensor) -> Tensor:
        logits: Tensor = self.layers(lines)
        return (logits.float() + self.mask[type_ids]).log_softmax(-1)


class PieceQuantityHead(nn.Module):
    """P(exponent) · P(mantissa | exponent), both categorical, with one output for each type."""

    choose: Tensor

    def __init__(self, width: int, types: int) -> None:
        super().__init__()
        self.layers = _perceptron(width, types * EXPONENTS * (1 + STEPS))
        self.register_buffer("choose", torch.eye(types)[:, :, None, None], persistent=False)

    def forward(self, lines: Tensor, type_ids: Tensor) -> Tensor:
        rows = lines.shape[0]
        every = self.layers(lines).float().reshape(rows, -1, len(self.choose), EXPONENTS, 1 + STEPS)
        logits = (every * self.choose[type_ids]).sum(2)
        joint: Tensor = logits[..., :1].log_softmax(2) + logits[..., 1:].log_softmax(3)
        return joint.reshape(rows, -1, BINS)


def unit_mask(types: Sequence[str], units: Sequence[str]) -> Tensor:
    """For each type, what to add to the units' logits."""
    return torch.tensor([[0.0 if UNITS[unit].type == kind else _IMPOSSIBLE for unit in units] for kind in types])


def _perceptron(width: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, outputs))


class WordPieceNetwork(Network):
    layout = WORD_PIECES

    def __init__(
        self,
        config: Mapping[str, Any],
        depths: Sequence[int],
        types: Sequence[str],
        units: Sequence[str],
        dropout: float = 0.0,
        attention: str = "eager",
    ) -> None:
        super().__init__()
        self.depths = list(depths)
        self.trunk = PieceTrunk(new_bert(config, max(depths), dropout, attention), len(units))
        width = config["hidden_size"]
        heads = (
            PieceTypeHead(width, len(types)),
            PieceUnitHead(width, types, units),
            PieceQuantityHead(width, len(types)),
        )
        self.heads = nn.ModuleList(heads)

    @classmethod
    def from_metadata(cls, metadata: Metadata, attention: str = "eager") -> Self:
        return cls(metadata.config, metadata.depths, metadata.types, metadata.units, attention=attention)

    def forward(self, inputs: Mapping[str, Tensor]) -> list[Tensor]:
        """Log-probabilities for each of TASKS."""
        pooled = self.trunk.pooled(inputs, self.depths)
        return [head(lines, inputs["type_ids"]) for head, lines in zip(self.heads, pooled, strict=True)]

    def served(self, task: str) -> nn.Module:
        """A copy of the layers that one task needs, with the scale embeddings turned into plain tables."""
        index = TASKS.index(task)
        trunk = copy.deepcopy(self.trunk)
        trunk.bert.encoder.layer = trunk.bert.encoder.layer[: self.depths[index]]
        trunk.bert.config.num_hidden_layers = self.depths[index]
        for name, child in trunk.named_children():
            if isinstance(child, ScaleEmbedding):
                setattr(trunk, name, nn.Embedding.from_pretrained(child.table().detach()))  # type: ignore[no-untyped-call]
        return TokenModule(trunk, self.heads[index])
