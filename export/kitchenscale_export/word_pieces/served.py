"""A trunk and a head as one module whose inputs are word pieces. The paper's layout shares it."""

from typing import Any

from torch import Tensor, nn
from transformers import PreTrainedModel

from kitchenscale_export.training.network import OUTPUT


class TokenModule(PreTrainedModel):  # type: ignore[misc]
    """The exporter takes the inputs' names from the signature of `forward`."""

    def __init__(self, trunk: Any, head: nn.Module) -> None:
        super().__init__(trunk.bert.config)
        self.trunk, self.head = trunk, head

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        state_ids: Tensor,
        amount_ids: Tensor,
        slot_ids: Tensor,
        servings_ids: Tensor,
        slots: Tensor,
        type_ids: Tensor,
    ) -> dict[str, Tensor]:
        inputs = {
            "input_ids": input_ids,
            "attention_mask": attention_mask,
            "state_ids": state_ids,
            "amount_ids": amount_ids,
            "slot_ids": slot_ids,
            "servings_ids": servings_ids,
            "slots": slots,
        }
        return {OUTPUT: self.head(self.trunk(inputs), type_ids)}
