"""BERT's [CLS] state without the last layer's work on other tokens, which is two fifths of a two-layer model's."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from kitchenscale_export.paper.network import FirstToken


class OnlyFirstToken(FirstToken):
    """The same weights and result, for a BERT with no dropout."""

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        tokens, seen = inputs["input_ids"], inputs["attention_mask"].bool()[:, None, None]
        states: Tensor = self.bert.embeddings(input_ids=tokens, token_type_ids=torch.zeros_like(tokens))
        *lower, last = self.bert.encoder.layer
        for layer in lower:
            states = _through(layer, states, states, seen)
        return _through(last, states[:, :1], states, seen)


def _through(layer: Any, wanted: Tensor, states: Tensor, seen: Tensor) -> Tensor:
    """The layer's output for the `wanted` tokens, which attend to all `states`."""
    attention = layer.attention.self
    query, key, value = (
        each.unflatten(-1, (attention.num_attention_heads, -1)).transpose(1, 2)
        for each in (attention.query(wanted), attention.key(states), attention.value(states))
    )
    mixed = scaled_dot_product_attention(query, key, value, seen).transpose(1, 2).flatten(2)
    attended = layer.attention.output(mixed, wanted)
    output: Tensor = layer.output(layer.intermediate(attended), attended)
    return output
