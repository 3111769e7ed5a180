"""Prepared data: a read corpus and a pruned encoder. Training from it needs no network."""

import json
import lzma
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from transformers import AutoConfig, AutoTokenizer, BertModel

from kitchenscale.composer import WINDOW
from kitchenscale.errors import SetupError
from kitchenscale_export.corpus import Example, Line, read_split
from kitchenscale_export.storage import read_description, write_description, write_whole
from kitchenscale_export.vocabulary import familiar_foods, prune

FORMAT_VERSION = 1
_DESCRIPTION = "prepared.json"
_SHAPE = ("hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size", "hidden_act",
          "layer_norm_eps", "type_vocab_size")  # fmt: skip


@dataclass
class Prepared:
    encoder: str
    config: dict[str, Any]
    weights: dict[str, torch.Tensor]
    pieces: list[str]
    foods: list[str]
    train: list[Example]
    valid: list[Example]


def is_prepared(folder: Path) -> bool:
    return (folder / _DESCRIPTION).is_file()


def prepare(corpus: Path, encoder: str, vocabulary_size: int) -> Prepared:
    train, valid = read_split(corpus, "train"), read_split(corpus, "valid")
    try:
        if (kind := AutoConfig.from_pretrained(encoder).model_type) != "bert":
            raise SetupError(f"the encoder {encoder} is a {kind}, not a BERT")
        vocabulary = AutoTokenizer.from_pretrained(encoder).get_vocab()
        bert = BertModel.from_pretrained(encoder, add_pooling_layer=False, use_safetensors=True)
    except (OSError, ValueError) as error:
        raise SetupError(f"cannot load the encoder {encoder}: {str(error).splitlines()[0]}") from error
    if bert.config.max_position_embeddings < WINDOW:
        raise SetupError(f"the encoder {encoder} reads fewer than {WINDOW} tokens")
    pieces = prune(vocabulary, train, vocabulary_size)
    rows = [vocabulary.get(piece, vocabulary["[SEP]"]) for piece in pieces]  # [SEP2] starts as [SEP]
    weights = bert.state_dict()
    weights["embeddings.word_embeddings.weight"] = weights["embeddings.word_embeddings.weight"][rows]
    weights["embeddings.position_embeddings.weight"] = weights["embeddings.position_embeddings.weight"][:WINDOW]
    config = {key: getattr(bert.config, key) for key in _SHAPE}
    config |= {"vocab_size": len(pieces), "max_position_embeddings": WINDOW}
    halved = {name: tensor.half() for name, tensor in weights.items()}
    return Prepared(encoder, config, halved, pieces, familiar_foods(train), train, valid)


def save_prepared(data: Prepared, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(folder / "encoder.safetensors", safetensors.torch.save(data.weights))
    for split, examples in (("train", data.train), ("valid", data.valid)):
        write_whole(folder / f"{split}.json.xz", lzma.compress(json.dumps(examples).encode(), preset=2))
    fields = {"encoder": data.encoder, "config": data.config, "pieces": data.pieces, "foods": data.foods}
    write_description(folder / _DESCRIPTION, FORMAT_VERSION, **fields)


def load_prepared(folder: Path) -> Prepared:
    about = read_description(folder / _DESCRIPTION, FORMAT_VERSION)
    try:
        weights = safetensors.torch.load_file(folder / "encoder.safetensors")
        train, valid = (_load_examples(folder / f"{split}.json.xz") for split in ("train", "valid"))
    except (OSError, ValueError, lzma.LZMAError, safetensors.SafetensorError) as error:
        raise SetupError(f"the prepared data in {folder} is damaged: {error}") from error
    return Prepared(about["encoder"], about["config"], weights, about["pieces"], about["foods"], train, valid)


def _load_examples(path: Path) -> list[Example]:
    return [
        Example(title, tags, servings, [Line(*line) for line in lines], site)
        for title, tags, servings, lines, site in json.loads(lzma.decompress(path.read_bytes()))
    ]
