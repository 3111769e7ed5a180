"""`kitchenscale prepare`."""

from pathlib import Path
from typing import Any

import click

from kitchenscale.cli.settings import NEW_FOLDER, POSITIVE, setting
from kitchenscale_export.cli.settings import (
    ENCODER_HELP,
    MINILM,
    VOCABULARY_HELP,
    VOCABULARY_SIZE,
    corpus_from,
    corpus_settings,
    need,
)


@click.command()
@corpus_settings
@setting("--out", type=NEW_FOLDER, required=True, help="Folder for the prepared data.")
@setting("--encoder", default=MINILM, help=ENCODER_HELP)
@setting("--vocabulary-size", type=POSITIVE, default=VOCABULARY_SIZE, help=VOCABULARY_HELP)
def prepare(out: Path, encoder: str, vocabulary_size: int, **settings: Any) -> None:
    """Read CORPUS and prune the encoder once, for several runs or a machine with no network."""
    need("torch", "transformers")
    from kitchenscale_export.data.prepared import prune_encoder, save_prepared

    corpus = corpus_from(settings)
    save_prepared(corpus, prune_encoder(encoder, corpus, vocabulary_size), out)
    click.echo(f"{len(corpus.train)} training and {len(corpus.valid)} validation recipes are in {out}")
