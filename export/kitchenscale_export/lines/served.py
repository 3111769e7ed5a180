"""What each service runs of the line layout's network, in the form that the exporter takes."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from kitchenscale.model.layouts.lines import FIRST_UNIT_STATE, HEADER, MISSING, NO_SIZE, PIECES, SERVINGS
from kitchenscale_export.lines.heads import Asked
from kitchenscale_export.lines.size import Size, row_total
from kitchenscale_export.lines.trunk import IMPOSSIBLE, Encoded, Trunk
from kitchenscale_export.training.network import OUTPUT

_FAR = 0.8  # from the usual size, in log10
_MOST_ANCHORS = 2.2  # main foods; more of them fix the proportions well enough
_MOST_LINES = 6  # on longer lists, the hedged estimates are the more accurate
_CONFLICT_FROM = 0.6  # between the size that an anchor implies and that of the servings, in log10


class LineModule(PreTrainedModel):  # type: ignore[misc]
    """The exporter takes the inputs' names from the signature of `forward`."""

    def __init__(self, config: Any, trunk: Trunk, head: Any) -> None:
        super().__init__(config)
        self.trunk, self.head = trunk, head

    def forward(
        self,
        vectors: Tensor,
        attention_mask: Tensor,
        state_ids: Tensor,
        amounts: Tensor,
        slots: Tensor,
        type_ids: Tensor,
    ) -> dict[str, Tensor]:
        vectors = self.trunk.with_dish(vectors)
        return {OUTPUT: self._answer(vectors, attention_mask, state_ids, amounts, slots, type_ids)}

    def _answer(
        self, vectors: Tensor, mask: Tensor, states: Tensor, amounts: Tensor, slots: Tensor, type_ids: Tensor
    ) -> Tensor:
        return self._predict(self.trunk(vectors, mask, states, amounts), slots, type_ids)

    def _predict(self, encoded: Encoded, slots: Tensor, type_ids: Tensor) -> Tensor:
        layers, size = encoded
        usual = _at(size.usual_amounts, slots).gather(2, type_ids.unsqueeze(2))
        output: Tensor = self.head(Asked(_at(layers[-1], slots), type_ids, usual, size.remainder.unsqueeze(2)))
        return output


class QuantityModule(LineModule):
    """After the bins come two logarithms: of the factor of their amounts, and of the odds that the sizes conflict.

    Given one huge amount, the network hedges towards the usual size. That spoils a dough or a sauce, whose few
    ingredients stand in fixed ratios. So if a short list has one main amount that is far from usual, the anchor, the
    network is shown no amounts. It predicts the usual dish, and the factor is the written anchor over the predicted.
    """

    def __init__(self, config: Any, trunk: Trunk, head: Any, conflict: nn.Module) -> None:
        super().__init__(config, trunk, head)
        self.conflict = conflict

    def _answer(
        self, vectors: Tensor, mask: Tensor, states: Tensor, amounts: Tensor, slots: Tensor, type_ids: Tensor
    ) -> Tensor:
        written: Size = self.trunk.sizer(vectors, states, amounts)
        larger, mains = written.shift + written.remainder, row_total(written.weights)
        short = mask.sum(1, keepdim=True) <= HEADER + _MOST_LINES
        anchored = (larger.abs() > _FAR) & (mains > 0.5) & (mains < _MOST_ANCHORS) & short
        known, sized = states >= FIRST_UNIT_STATE, (states == SERVINGS) | (states == PIECES)
        shown = states.masked_fill(anchored & known, MISSING).masked_fill(anchored & sized, NO_SIZE)
        encoded = self.trunk(vectors, mask, shown, amounts)

        anchor = written.weights.argmax(1, keepdim=True)
        anchor_type = self.trunk.sizer.type_of_state[states.gather(1, anchor)].argmax(2)
        bins = self._predict(encoded, torch.cat([anchor, slots], 1), torch.cat([anchor_type, type_ids], 1))
        predicted = row_total(bins[:, 0].exp() * self.head.centres)
        shift = torch.where(anchored, amounts.gather(1, anchor) - predicted, encoded.size.shift)

        apart = (amounts[:, 1:2] - written.usual_size - shift).abs()
        odds = torch.where(anchored, 10 * (apart - _CONFLICT_FROM), self.conflict(encoded.layers[-1][:, 1]))
        possible = sized[:, 1:2] & (mains > 0)
        sizes = torch.cat([shift * math.log(10), odds.masked_fill(~possible, IMPOSSIBLE)], 1).unsqueeze(1)
        return torch.cat([bins[:, 1:], sizes + 0 * bins[:, 1:, :1]], 2)


def _at(by_position: Tensor, slots: Tensor) -> Tensor:
    return by_position.gather(1, slots.unsqueeze(2).expand(-1, -1, int(by_position.shape[2])))
