"""The line layout's network: a table of features, one trunk and three heads."""

import copy
import math
from collections.abc import Mapping
from typing import NamedTuple, Self

import safetensors.torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertConfig

from kitchenscale.model.bundle import TASKS
from kitchenscale.model.feature_table import VECTOR_WIDTH, FeatureTable, table_files
from kitchenscale.model.features import FeatureVocabulary
from kitchenscale.model.layouts.layout import Composer
from kitchenscale.model.layouts.lines import LINES, PADDING, LineComposer
from kitchenscale_export.lines.foods import FoodHead
from kitchenscale_export.lines.heads import Asked, QuantityHead, TypeHead, UnitHead
from kitchenscale_export.lines.served import LineModule, QuantityModule
from kitchenscale_export.lines.trunk import Trunk
from kitchenscale_export.training.network import Metadata, Network

LAYERS_FILE = "layers.safetensors"  # in a bundle: all weights but the table, from which to fine-tune
TABLE = "features.weight"
HEAD_WIDTH = 64


class Outputs(NamedTuple):
    """For each asked line, but sizes and conflicts for each recipe. Amounts and sizes are log10."""

    types: Tensor  # log-probabilities, as are the next two
    units: Tensor
    bins: Tensor
    type_ids: Tensor  # the true ones, which the unit and quantity heads were given
    shift: Tensor  # add it to the bins' amounts
    usual_amounts: Tensor
    usual_sizes: Tensor
    conflicts: Tensor  # logits
    food_loss: Tensor  # of the whole batch


def bert_shape(width: int, layers: int) -> dict[str, int]:
    """Wide heads and a narrow feed-forward part train fastest on a CPU, and lose nothing on lists this short."""
    heads = max(1, width // HEAD_WIDTH)
    return {"hidden_size": width, "num_hidden_layers": layers, "num_attention_heads": heads,
            "intermediate_size": 2 * width}  # fmt: skip


def serving_factor(metadata: Metadata) -> float:
    """The factor of a served table. Training drops features, so a whole bag's sum would be longer than it has met."""
    return math.sqrt(1 - metadata.training["token_dropout"])


class LineNetwork(Network):
    layout = LINES

    def __init__(self, metadata: Metadata, dropout: float = 0.0) -> None:
        super().__init__()
        self.depths, types, units = list(metadata.depths), metadata.types, metadata.units
        self.config = BertConfig(
            **metadata.config, hidden_dropout_prob=dropout, attention_probs_dropout_prob=0, attn_implementation="eager"
        )
        width = self.config.hidden_size
        self.features = nn.Embedding(len(metadata.pieces), VECTOR_WIDTH)
        nn.init.zeros_(self.features.weight)
        self.trunk = Trunk(self.config, types, units)
        heads = TypeHead(width, len(types)), UnitHead(width, types, units), QuantityHead(width, len(types))
        self.heads = nn.ModuleList(heads)
        self.conflict = nn.Linear(width, 1)
        self.foods = FoodHead()

    @classmethod
    def from_metadata(cls, metadata: Metadata, attention: str = "eager") -> Self:
        return cls(metadata)

    def forward(self, batch: Mapping[str, Tensor]) -> Outputs:
        states, asked = batch["state_ids"], batch["asked"]
        used = self.features(batch["features"])
        vectors = functional.embedding_bag(
            batch["members"], used, batch["offsets"], mode="sum", per_sample_weights=batch["weights"]
        )
        food_loss = self.foods(vectors, batch["foods"])
        vectors = self.trunk.with_dish(vectors.view(*states.shape, -1))
        layers, size = self.trunk(vectors, states != PADDING, states, batch["amounts"])
        rows = asked // states.shape[1]
        type_ids = self.trunk.sizer.type_of_state[batch["unit_states"]].argmax(1)
        usual = size.usual_amounts.flatten(0, 1).index_select(0, asked).gather(1, type_ids[:, None])
        hidden = {depth: layers[depth - 1].flatten(0, 1).index_select(0, asked) for depth in sorted(set(self.depths))}
        types, units, bins = (
            head(Asked(hidden[depth], type_ids, usual.detach(), size.remainder[rows]))
            for head, depth in zip(self.heads, self.depths, strict=True)
        )
        conflicts = self.conflict(layers[self.depths[-1] - 1][:, 1]).float()[:, 0]
        sizes = size.shift[rows, 0], usual[:, 0], size.usual_size[:, 0]
        return Outputs(types, units, bins, type_ids, *sizes, conflicts, food_loss)

    def served(self, task: str) -> nn.Module:
        """A copy of the layers that one task needs."""
        index = TASKS.index(task)
        trunk, config = copy.deepcopy(self.trunk), copy.deepcopy(self.config)
        trunk.bert.layer, config.num_hidden_layers = trunk.bert.layer[: self.depths[index]], self.depths[index]
        if task == "quantity":
            return QuantityModule(config, trunk, self.heads[index], self.conflict)
        return LineModule(config, trunk, self.heads[index])

    def vocabulary_files(self, metadata: Metadata, precision: str) -> dict[str, bytes]:
        layers = {
            name: each.half() for name, each in self.state_dict().items() if not name.startswith((TABLE, "foods."))
        }
        table = table_files(
            metadata.pieces, self.features.weight.detach().numpy() * serving_factor(metadata), precision
        )
        return table | {LAYERS_FILE: safetensors.torch.save(layers)}

    def own_composer(self, metadata: Metadata) -> Composer:
        vectors = self.features.weight.detach() * serving_factor(metadata)
        table = FeatureTable(
            FeatureVocabulary(metadata.pieces), vectors.numpy(), vectors.new_ones(len(vectors)).numpy()
        )
        return LineComposer(table, metadata.types, metadata.units, metadata.servings_range)
