"""`kitchenscale study`."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from kitchenscale.cli.settings import FILE, NEW_FOLDER, POSITIVE, CommaList, setting
from kitchenscale_export.cli.settings import (
    ENCODER_HELP,
    MINILM,
    RATE,
    VOCABULARY_SIZE,
    corpus_from,
    corpus_settings,
    need,
    run_from,
    run_settings,
)


@click.command()
@corpus_settings
@setting("--out", type=NEW_FOLDER, required=True, help="Folder for the study. A run that it holds is resumed.")
@setting(
    "--row",
    "names",
    type=CommaList(),
    multiple=True,
    help="A configuration, or a pattern such as 'unit-*'; repeatable. All if unset.",
)
@setting("--encoder", default=MINILM, help=ENCODER_HELP)
@setting("--layers", type=POSITIVE, default=2, help="How many of its layers to keep.")
@setting("--vocabulary-size", type=POSITIVE, default=VOCABULARY_SIZE, help="Word pieces kept; fewer train faster.")
@setting("--glove", type=FILE, help="Word vectors, as text. If unset, the encoder's input embeddings stand in.")
@setting("--instances", type=POSITIVE, default=20_000, help="Recipes to train on, with one ingredient of each.")
@setting("--epochs", type=POSITIVE, default=2, help="Passes over them.")
@setting("--batch-size", type=POSITIVE, default=32, help="Instances a step.")
@setting("--learning-rate", type=RATE, default=3e-4, help="The peak where a BERT learns; bert-base wants 3e-5.")
@setting("--seed", type=int, default=0, help="Seeds the instances, the weights and the order of the data.")
@run_settings
def study(names: tuple[str, ...], glove: Path | None, **settings: Any) -> None:
    """Train and score every row of the paper's tables 2 to 4 on CORPUS, and print the tables."""
    from fnmatch import fnmatchcase

    from kitchenscale_export.study.rows import BY_NAME, ROWS

    for name in names:
        if not any(fnmatchcase(known, name) for known in BY_NAME):
            raise click.UsageError(f"--row {name} matches none of: {', '.join(BY_NAME)}")
    need("torch", "transformers")
    from kitchenscale_export.study.runner import Study, StudyConfig
    from kitchenscale_export.training.distributed import join_group

    rows = [row for row in ROWS if any(fnmatchcase(row.name, name) for name in names or "*")]
    scale = StudyConfig(**{field.name: settings[field.name] for field in fields(StudyConfig)})
    with join_group(settings["device"]) as processes:
        click.echo(Study(corpus_from(settings), scale, glove, run_from(settings, processes)).run(rows), nl=False)
