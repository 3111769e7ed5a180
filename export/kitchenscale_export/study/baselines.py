"""The encoders and heads that the paper sets against its own."""

import math
from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot

from kitchenscale.model.tokenizer import SEP
from kitchenscale_export.paper.heads import Head
from kitchenscale_export.paper.instances import SMALLEST

WIDTH = 256  # of both word-vector encoders' output
_FIELDS = 7  # name, mask, other ingredients, title, type, tags, servings
_USUAL_AMOUNT = 100.0  # ml or g


class Vectors(nn.Module):
    """Trainable word vectors, normalised so that one learning rate suits those of any source."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.table = nn.Parameter(table.clone())
        self.norm = nn.LayerNorm(table.shape[1])

    def forward(self, tokens: Tensor) -> Tensor:
        vectors: Tensor = self.norm(nn.functional.embedding(tokens, self.table))
        return vectors


class Perceptron(nn.Module):
    """Three layers over the mean vector of each field. One mean of all would drown the name in its recipe."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.vectors = Vectors(table)
        sizes = (_FIELDS * table.shape[1], WIDTH, WIDTH)
        self.layers = nn.Sequential(*(part for size in sizes for part in (nn.Linear(size, WIDTH), nn.ReLU())))

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        tokens = inputs["input_ids"]
        fields = one_hot((tokens == SEP).cumsum(1).clamp(max=_FIELDS - 1), _FIELDS)
        members = (fields * (inputs["attention_mask"] * (tokens != SEP))[..., None]).transpose(1, 2).float()
        means = members / members.sum(2, keepdim=True).clamp(min=1) @ self.vectors(tokens)
        state: Tensor = self.layers(means.flatten(1))
        return state[:, None]


class BiGRU(nn.Module):
    """The last state of each direction. Two GRUs on padded rows train twice as fast as one on packed rows."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.vectors = Vectors(table)
        self.grus = nn.ModuleList(nn.GRU(table.shape[1], WIDTH // 2, batch_first=True) for _ in range(2))

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        tokens, last = inputs["input_ids"], inputs["attention_mask"].sum(1, keepdim=True) - 1
        backwards = tokens.gather(1, (last - torch.arange(tokens.shape[1], device=tokens.device)).clamp(min=0))
        states = [gru(self.vectors(each))[0] for gru, each in zip(self.grus, (tokens, backwards), strict=True)]
        return torch.cat(states, 2).take_along_dim(last[:, :, None], 1)


class _OneNumber(Head):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1))

    def forward(self, state: Tensor, type_ids: Tensor) -> Tensor:
        output: Tensor = self.layers(state)
        return output.float()


class L1(_OneNumber):
    """The amount itself, in hundreds, so that an output near 1 can reach it."""

    def loss(self, output: Tensor, truth: Tensor) -> Tensor:
        return (output[:, 0] - truth.float() / _USUAL_AMOUNT).abs()

    def guess(self, output: Tensor) -> Tensor:
        return (output[:, 0] * _USUAL_AMOUNT).clamp(min=SMALLEST)


class LogLaplace(_OneNumber):
    """The amount's natural log has a Laplace distribution of scale 1. The guess is its median."""

    def loss(self, output: Tensor, truth: Tensor) -> Tensor:
        return (output[:, 0] + math.log(_USUAL_AMOUNT) - truth.log().float()).abs()

    def guess(self, output: Tensor) -> Tensor:
        return output[:, 0].exp() * _USUAL_AMOUNT
