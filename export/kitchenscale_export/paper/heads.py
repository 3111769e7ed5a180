"""The paper's prediction layers. Each reads [rows, 1, width] and gives [rows, 1, outputs]."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from kitchenscale.model.bins import EXPONENTS, LOWEST_EXPONENT
from kitchenscale_export.word_pieces.network import unit_mask

_MANTISSA_WEIGHT = 10  # of the squared error: a Gaussian of variance 0.05


class Head(nn.Module, ABC):
    @abstractmethod
    def loss(self, output: Tensor, truth: Tensor) -> Tensor:
        """For each row, given its [outputs], and its label's number or its amount."""

    @abstractmethod
    def guess(self, output: Tensor) -> Tensor:
        """For each row, a label's number or an amount."""


class Classifier(Head):
    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        self.linear = nn.Linear(width, labels)

    def forward(self, state: Tensor, type_ids: Tensor) -> Tensor:
        logits: Tensor = self.linear(state)
        return logits.float().log_softmax(-1)

    def loss(self, output: Tensor, truth: Tensor) -> Tensor:
        return -output.gather(1, truth[:, None])[:, 0]

    def guess(self, output: Tensor) -> Tensor:
        return output.argmax(1)


class OfTheType(nn.Module):
    """The services promise a unit of the estimate's type, which the paper's classifier alone does not."""

    mask: Tensor

    def __init__(self, classifier: nn.Module, types: Sequence[str], units: Sequence[str]) -> None:
        super().__init__()
        self.classifier = classifier
        self.register_buffer("mask", unit_mask(types, units), persistent=False)

    def forward(self, state: Tensor, type_ids: Tensor) -> Tensor:
        output: Tensor = self.classifier(state, type_ids)
        return (output + self.mask[type_ids[:, :1]]).log_softmax(-1)


class DExp(Head):
    """An amount is m · 10^(e+1). The outputs are the log of each exponent's probability, then of its mean mantissa."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.exponent = nn.Linear(width, EXPONENTS)
        self.mantissa = nn.Sequential(nn.Linear(width, 64), nn.Sigmoid(), nn.Linear(64, EXPONENTS), nn.Sigmoid())

    def forward(self, state: Tensor, type_ids: Tensor) -> Tensor:
        mantissas = self.mantissa(state).float() * 0.9 + 0.1
        return torch.cat([self.exponent(state).float().log_softmax(-1), mantissas.log()], -1)

    def loss(self, output: Tensor, truth: Tensor) -> Tensor:
        exponent = (truth.log10() + 1e-9).floor()
        index = (exponent.long() - LOWEST_EXPONENT)[:, None]
        miss = (truth / 10 ** (exponent + 1)).float() - output.gather(1, index + EXPONENTS)[:, 0].exp()
        return _MANTISSA_WEIGHT * miss.square() - output.gather(1, index)[:, 0]

    def guess(self, output: Tensor) -> Tensor:
        index = output[:, :EXPONENTS].argmax(1, keepdim=True)
        amounts: Tensor = output.gather(1, index + EXPONENTS).exp() * 10.0 ** (index + LOWEST_EXPONENT + 1)
        return amounts[:, 0]
