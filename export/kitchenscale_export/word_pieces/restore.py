"""Reads a bundle's weights back into torch, so that it can be fine-tuned without its checkpoint."""

import json
import zlib
from typing import Any

import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from kitchenscale.errors import SetupError
from kitchenscale.model.bundle import FOODS, TASKS, TOKENIZER, Bundle, module_file
from kitchenscale.model.layouts.word_pieces import WORD_PIECES
from kitchenscale.predictors.backends.fp16 import dequantize
from kitchenscale_export.onnx_export.drift import MOST_DRIFT, measure_drift
from kitchenscale_export.training.network import Metadata
from kitchenscale_export.word_pieces.network import ScaleEmbedding, WordPieceNetwork

_FITTED = ("trunk.amounts.weight", "trunk.servings.weight")  # tables, to which waves are fitted
_RIDGE = 1e-3  # the slowest waves are nearly alike, and an exact fit would play them against each other


class _Graph:
    """One module's weights. Export renames the matrices, so they are known by their order."""

    def __init__(self, content: bytes) -> None:
        graph = onnx.load_from_string(content).graph
        stored = _tensors(graph)
        dequantize(graph)
        self.named = {name: _off_the_grid(name, each, stored) for name, each in _tensors(graph).items()}
        self.attention = [node for node in graph.node if node.op_type == "Attention"]
        products = (node.input[1] for node in graph.node if node.op_type == "MatMul")
        self.matrices = [self.named[name].T for name in products if name in self.named]
        self.attributes = {a.name: helper.get_attribute_value(a) for node in graph.node for a in node.attribute}

    def config(self) -> dict[str, Any]:
        words, positions, segments = (
            self.named[f"trunk.bert.embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        return {
            "hidden_size": words.shape[1],
            "num_hidden_layers": len(self.attention),
            "num_attention_heads": self.attributes["num_heads"],
            "intermediate_size": len(self.matrices[1]),
            "hidden_act": "gelu",
            "layer_norm_eps": self.attributes["epsilon"],
            "type_vocab_size": len(segments),
            "vocab_size": len(words),
            "max_position_embeddings": len(positions),
        }

    def weights(self, part: nn.Module, prefix: str) -> dict[str, Tensor]:
        """The state of the trunk, or of the head."""
        found = {name.removeprefix(prefix): each for name, each in self.named.items() if name.startswith(prefix)}
        linear = [name for name, each in part.named_modules() if isinstance(each, nn.Linear) and ".self." not in name]
        matrices = self.matrices[: len(linear)] if prefix == "trunk." else self.matrices[-len(linear) :]
        found |= {f"{name}.weight": matrix for name, matrix in zip(linear, matrices, strict=True)}
        for layer, node in enumerate(self.attention):
            fused = self.named[node.input[1]].T.chunk(3), self.named[node.input[2]].chunk(3)
            for role, weight, bias in zip(("query", "key", "value"), *fused, strict=True):
                name = f"bert.encoder.layer.{layer}.attention.self.{role}"
                found |= {f"{name}.weight": weight, f"{name}.bias": bias}
        for name, each in part.named_children():
            if isinstance(each, ScaleEmbedding):
                waves, table = each.waves.double(), found[f"{name}.weight"].double()
                gram = waves.T @ waves + _RIDGE * torch.eye(waves.shape[1])
                found[f"{name}.weight"] = torch.linalg.solve(gram, waves.T @ table)
        return {name: found[name] for name in part.state_dict()}


def _tensors(graph: onnx.GraphProto) -> dict[str, Tensor]:
    return {each.name: torch.tensor(numpy_helper.to_array(each)).float() for each in graph.initializer}


def _off_the_grid(name: str, weight: Tensor, stored: dict[str, Tensor]) -> Tensor:
    """Move each int8 weight to a random place within its step.

    Fine-tuning moves most weights by less than half a step, so from the step's middle, export would round it all away.
    """
    if f"{name}_scale" not in stored or name in _FITTED:
        return weight
    shift = torch.rand(weight.shape, generator=torch.Generator().manual_seed(zlib.crc32(name.encode()))) - 0.5
    sets_the_step = weight.abs() == weight.abs().amax(0, keepdim=True)
    return weight + shift * stored[f"{name}_scale"] * ~sets_the_step


def restore(bundle: Bundle) -> tuple[Metadata, WordPieceNetwork]:
    """The model is checked to answer as the bundle does."""
    manifest = bundle.manifest
    if manifest.layout != WORD_PIECES.name:
        raise SetupError(
            f"the bundle {bundle.folder} has the {manifest.layout} layout, which cannot be trained further"
        )
    graphs = [_Graph(bundle.read(module_file(task))) for task in TASKS]
    deepest = max(graphs, key=lambda graph: len(graph.attention))
    vocabulary = json.loads(bundle.read(TOKENIZER))["model"]["vocab"]
    try:
        metadata = Metadata(
            config=deepest.config(),
            depths=[len(graph.attention) for graph in graphs],
            types=manifest.types,
            units=manifest.units,
            servings_range=manifest.servings_range,
            pieces=sorted(vocabulary, key=vocabulary.get),
            foods=bundle.read(FOODS).decode().split(),
            training=manifest.training,
            interval_tail=manifest.interval_tail,
        )
        model = WordPieceNetwork(metadata.config, metadata.depths, metadata.types, metadata.units).eval()
        model.trunk.load_state_dict(deepest.weights(model.trunk, "trunk."))
        for head, graph in zip(model.heads, graphs, strict=True):
            head.load_state_dict(graph.weights(head, "head."))
    except (LookupError, RuntimeError, ValueError) as error:
        raise SetupError(f"cannot read the weights of the bundle {bundle.folder}: {error!r}") from error
    if not max(measure_drift(metadata, model, bundle, probes=8)) <= 2 * MOST_DRIFT["int8"]:
        raise SetupError(f"the weights read from {bundle.folder} do not answer as it does: start from its checkpoint")
    return metadata, model
