"""Prepared data: a read corpus and a pruned encoder. Training from it needs no network."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors.torch

from kitchenscale.errors import SetupError
from kitchenscale.model.layouts.word_pieces import WINDOW
from kitchenscale.model.tokenizer import SPECIAL_TOKENS
from kitchenscale.storage import write_atomically
from kitchenscale_export.data.corpus import Corpus, is_prepared, save_corpus
from kitchenscale_export.data.encoders import Encoder, load_encoder
from kitchenscale_export.data.metadata import PREPARED, PREPARED_VERSION, read_versioned, write_versioned

_WEIGHTS = "encoder.safetensors"


def prune_encoder(name: str, corpus: Corpus, vocabulary_size: int) -> Encoder:
    return load_encoder(name, corpus.train, vocabulary_size, SPECIAL_TOKENS, WINDOW)


def save_prepared(corpus: Corpus, encoder: Encoder, preset: str, folder: Path) -> None:
    """`preset` is the one that `train` uses on it by default."""
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(folder / _WEIGHTS, safetensors.torch.save(encoder.weights))
    save_corpus(corpus, folder)
    about = {"preset": preset, "encoder": encoder.name, "config": encoder.config, "pieces": encoder.pieces}
    write_versioned(folder / PREPARED, PREPARED_VERSION, **about)


def starting_encoder(corpus: Corpus, options: Mapping[str, Any]) -> Encoder:
    """That of prepared data, or else the one that the options of `kitchenscale train` name."""
    if is_prepared(options["corpus"]):
        return prepared_encoder(options["corpus"])
    return prune_encoder(options["encoder"], corpus, options["vocabulary_size"])


def prepared_encoder(folder: Path) -> Encoder:
    about = read_versioned(folder / PREPARED, PREPARED_VERSION)
    try:
        return Encoder(
            about["encoder"], about["config"], safetensors.torch.load_file(folder / _WEIGHTS), about["pieces"]
        )
    except (OSError, KeyError, safetensors.SafetensorError) as error:
        raise SetupError(f"the prepared data in {folder} is damaged: {error}") from error
