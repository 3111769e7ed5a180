"""What one service runs of the line layout's network, in the form that the exporter takes."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from kitchenscale.model.layouts.lines import FIRST_UNIT_STATE, NO_SIZE
from kitchenscale_export.lines.heads import Asked
from kitchenscale_export.lines.trunk import IMPOSSIBLE, Trunk
from kitchenscale_export.training.network import OUTPUT


class LineModule(PreTrainedModel):  # type: ignore[misc]
    """With a `conflict` head, two logarithms follow the labels: of the amounts' factor, and of a conflict's odds."""

    def __init__(self, config: Any, trunk: Trunk, head: nn.Module, conflict: nn.Module | None) -> None:
        super().__init__(config)
        self.trunk, self.head, self.conflict = trunk, head, conflict

    def forward(
        self,
        vectors: Tensor,
        attention_mask: Tensor,
        state_ids: Tensor,
        amounts: Tensor,
        slots: Tensor,
        type_ids: Tensor,
    ) -> dict[str, Tensor]:
        layers, size = self.trunk(vectors, attention_mask, state_ids, amounts)

        def at_slots(by_position: Tensor) -> Tensor:
            return by_position.gather(1, slots.unsqueeze(2).expand(-1, -1, int(by_position.shape[2])))

        usual = at_slots(size.usual_amounts).gather(2, type_ids.unsqueeze(2))
        output = self.head(Asked(at_slots(layers[-1]), type_ids, usual, size.remainder.unsqueeze(2)))
        if self.conflict is None:
            return {OUTPUT: output}
        known = (state_ids >= FIRST_UNIT_STATE).float().sum(1, keepdim=True).clamp(max=1)
        possible = known * (state_ids[:, 1:2] != NO_SIZE).float()
        odds = self.conflict(layers[-1][:, 1]) + (1 - possible) * IMPOSSIBLE
        sizes = torch.cat([size.shift * math.log(10), odds], 1).unsqueeze(1)
        return {OUTPUT: torch.cat([output, sizes + 0 * usual], 2)}
