"""`kitchenscale train`."""

import json
from dataclasses import fields
from random import Random
from typing import TYPE_CHECKING, Any

import click

from kitchenscale.cli.settings import NEW_FOLDER, POSITIVE, Decorator, setting
from kitchenscale_export.cli.settings import (
    ENCODER_HELP,
    MINILM,
    RATE,
    VOCABULARY_HELP,
    VOCABULARY_SIZE,
    ModelFolder,
    corpus_from,
    corpus_settings,
    need,
    run_from,
    run_settings,
)

if TYPE_CHECKING:
    from kitchenscale_export.training.loop import RunOptions

_SHARE = click.FloatRange(0, 1, max_open=True)
_DEFAULT = {"encoder": MINILM, "vocabulary_size": VOCABULARY_SIZE, "epochs": 1, "learning_rate": 4e-4,
            "weight_decay": 0.05, "dropout": 0.0, "token_dropout": 0.0, "rescale_share": 0.1,
            "distance_weight": 5.0}  # fmt: skip
_PAPER = {"encoder": "google-bert/bert-base-uncased", "vocabulary_size": None, "epochs": 3, "learning_rate": 3e-5,
          "weight_decay": 0.01, "dropout": 0.1}  # fmt: skip
_FINE_TUNING = {"learning_rate": 1e-4}
_NOT_FOR_THE_PAPER = ("token_dropout", "rescale_share", "distance_weight", "start_from", "teacher")


def _by_preset(flag: str, **details: Any) -> Decorator:
    name = flag.removeprefix("--").replace("-", "_")
    others: dict[str, dict[str, Any]] = {"paper": _PAPER, "fine-tuning": _FINE_TUNING}
    notes = [f"; {preset}: {own[name] or 'all'}" for preset, own in others.items() if name in own]
    return setting(flag, show_default=f"{_DEFAULT[name]}{''.join(notes)}", **details)


@click.command()
@corpus_settings
@setting("--out", type=NEW_FOLDER, required=True, help="Folder for the checkpoint.")
@setting("--resume", is_flag=True, help="Go on with the run in that folder, if there is one.")
@setting("--preset", type=click.Choice(["default", "paper"]), default="default", help="paper is its method as written.")
@setting("--start-from", type=ModelFolder(), help="A checkpoint or a bundle to fine-tune.")
@_by_preset("--encoder", help=ENCODER_HELP)
@_by_preset("--vocabulary-size", type=POSITIVE, help=VOCABULARY_HELP)
@setting(
    "--depths",
    type=POSITIVE,
    nargs=3,
    show_default="2 3 6; paper: all; fine-tuning: as they are",
    help="Layers under the type, unit and quantity heads.",
)
@_by_preset("--epochs", type=POSITIVE, help="Passes over the corpus, each followed by validation.")
@setting("--patience", type=click.IntRange(0), default=3, help="Epochs with no gain that end the run; 0 never does.")
@setting("--max-steps", type=POSITIVE, help="End the schedule after so many steps.")
@setting("--max-recipes", type=POSITIVE, help="Train on a sample of so many.")
@setting("--batch-size", type=POSITIVE, default=32, help="Recipes a step, over all processes; a GPU wants 256.")
@_by_preset("--learning-rate", type=RATE, help="The schedule's peak.")
@_by_preset("--weight-decay", type=click.FloatRange(0), help="AdamW's weight decay.")
@_by_preset("--dropout", type=_SHARE, help="Slows a CPU; needed beyond a few epochs.")
@_by_preset("--token-dropout", type=_SHARE, help="Share of word pieces hidden; against memorising.")
@_by_preset("--rescale-share", type=_SHARE, help="Share of recipes multiplied whole; teaches scaling.")
@_by_preset("--distance-weight", type=click.FloatRange(0), help="Favours near amounts over exact ones.")
@setting("--seed", type=int, default=0, help="Seeds the weights and the order of the data.")
@setting("--teacher", type=ModelFolder(), multiple=True, help="A checkpoint or a bundle to distil from; repeatable.")
@run_settings
def train(**given: Any) -> None:
    """Train on CORPUS: a file of recipes, a folder with files named train and valid, or prepared data."""
    settings = _with_preset(given)
    need("torch", "transformers")
    from kitchenscale_export.training.checkpoint import finished_figures
    from kitchenscale_export.training.distributed import join_group

    figures = finished_figures(settings["out"], settings["resume"])
    with join_group(settings["device"]) as processes:
        figures = figures or _train(settings, run_from(settings, processes))
    if processes.is_leader:
        click.echo(json.dumps(figures))


def _with_preset(given: dict[str, Any]) -> dict[str, Any]:
    paper = given["preset"] == "paper"
    if paper and (unused := [name for name in _NOT_FOR_THE_PAPER if given[name] not in (None, ())]):
        raise click.UsageError(f"--{unused[0].replace('_', '-')} does not apply to --preset paper")
    preset = _PAPER if paper else _DEFAULT | (_FINE_TUNING if given["start_from"] else {})
    return given | {name: value for name, value in preset.items() if given[name] is None}


def _train(settings: dict[str, Any], run: "RunOptions") -> dict[str, float]:
    from kitchenscale_export.layouts import TRAINABLE
    from kitchenscale_export.training.loop import TrainingConfig

    corpus = corpus_from(settings)
    if (most := settings["max_recipes"]) and most < len(corpus.train):
        corpus = corpus._replace(train=Random(settings["seed"]).sample(corpus.train, most))
    config = TrainingConfig(**{field.name: settings[field.name] for field in fields(TrainingConfig)})
    return TRAINABLE[settings["preset"]].train(corpus, settings, config, run)
