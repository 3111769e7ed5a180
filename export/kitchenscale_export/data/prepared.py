"""Prepared data: a read corpus and a pruned encoder. Training from it needs no network."""

from pathlib import Path

import safetensors.torch

from kitchenscale.errors import SetupError
from kitchenscale.model.layouts.word_pieces import WINDOW
from kitchenscale.model.tokenizer import SPECIAL_TOKENS
from kitchenscale.storage import write_atomically
from kitchenscale_export.data.corpus import PREPARED, PREPARED_VERSION, Corpus, save_corpus
from kitchenscale_export.data.encoders import Encoder, load_encoder
from kitchenscale_export.data.metadata import read_versioned, write_versioned

_WEIGHTS = "encoder.safetensors"


def prune_encoder(name: str, corpus: Corpus, vocabulary_size: int) -> Encoder:
    return load_encoder(name, corpus.train, vocabulary_size, SPECIAL_TOKENS, WINDOW)


def save_prepared(corpus: Corpus, encoder: Encoder, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(folder / _WEIGHTS, safetensors.torch.save(encoder.weights))
    save_corpus(corpus, folder)
    write_versioned(
        folder / PREPARED, PREPARED_VERSION, encoder=encoder.name, config=encoder.config, pieces=encoder.pieces
    )


def prepared_encoder(folder: Path) -> Encoder:
    about = read_versioned(folder / PREPARED, PREPARED_VERSION)
    try:
        return Encoder(
            about["encoder"], about["config"], safetensors.torch.load_file(folder / _WEIGHTS), about["pieces"]
        )
    except (OSError, KeyError, safetensors.SafetensorError) as error:
        raise SetupError(f"the prepared data in {folder} is damaged: {error}") from error
