"""`kitchenscale prepare`."""

from pathlib import Path
from typing import Any

import click

from kitchenscale.cli.settings import NEW_FOLDER, POSITIVE, setting
from kitchenscale_export.cli.settings import (
    ENCODER_HELP,
    LINES_VOCABULARY_SIZE,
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
@setting("--encoder", show_default=MINILM, help=ENCODER_HELP)
@setting("--vocabulary-size", type=POSITIVE, show_default=str(VOCABULARY_SIZE), help=VOCABULARY_HELP)
def prepare(out: Path, encoder: str | None, vocabulary_size: int | None, **settings: Any) -> None:
    """Read CORPUS and prune the encoder once, for several runs or a machine with no network.

    With --encoder or --vocabulary-size, `train` gives it the word-piece layout unless told otherwise.
    """
    need("torch", "transformers")
    from kitchenscale_export.data.prepared import prune_encoder, save_prepared

    corpus = corpus_from(settings)
    preset, usual_size = "lines", LINES_VOCABULARY_SIZE
    if encoder or vocabulary_size:
        preset, usual_size = "word-pieces", VOCABULARY_SIZE
    save_prepared(corpus, prune_encoder(encoder or MINILM, corpus, vocabulary_size or usual_size), preset, out)
    click.echo(f"{len(corpus.train)} training and {len(corpus.valid)} validation recipes are in {out}")
