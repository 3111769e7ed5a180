"""`prepare`, `train` and `export`."""

import json
import logging
from dataclasses import fields
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

import click

from kitchenscale.cli.settings import FOLDER, NEW_FOLDER, POSITIVE, Decorator, setting
from kitchenscale_export.cli.settings import (
    MINILM,
    RATE,
    VOCABULARY_SIZE,
    ModelFolder,
    corpus_from,
    corpus_settings,
    need,
    run_from,
    run_settings,
)

if TYPE_CHECKING:
    from kitchenscale_export.training.loop import Run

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


_ENCODER, _VOCABULARY = "A BERT: a hub name or a folder.", "Word pieces kept; each is stored in all modules."


@click.command()
@corpus_settings
@setting("--out", type=NEW_FOLDER, required=True, help="Folder for the prepared data.")
@setting("--encoder", default=MINILM, help=_ENCODER)
@setting("--vocabulary-size", type=POSITIVE, default=VOCABULARY_SIZE, help=_VOCABULARY)
def prepare(out: Path, encoder: str, vocabulary_size: int, **settings: Any) -> None:
    """Read CORPUS and prune the encoder once, for several runs or a machine with no network."""
    need("torch", "transformers")
    from kitchenscale_export.data.prepared import prune_encoder, save_prepared

    corpus = corpus_from(settings)
    save_prepared(corpus, prune_encoder(encoder, corpus, vocabulary_size), out)
    click.echo(f"{len(corpus.train)} training and {len(corpus.valid)} validation recipes are in {out}")


@click.command()
@corpus_settings
@setting("--out", type=NEW_FOLDER, required=True, help="Folder for the checkpoint.")
@setting("--resume", is_flag=True, help="Go on with the run in that folder, if there is one.")
@setting("--preset", type=click.Choice(["default", "paper"]), default="default", help="paper is its method as written.")
@setting("--start-from", type=ModelFolder(), help="A checkpoint or a bundle to fine-tune.")
@_by_preset("--encoder", help=_ENCODER)
@_by_preset("--vocabulary-size", type=POSITIVE, help=_VOCABULARY)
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
    from kitchenscale_export.training.distributed import join_team

    figures = finished_figures(settings["out"], settings["resume"])
    with join_team(settings["device"]) as team:
        figures = figures or _train(settings, run_from(settings, team))
    if team.leads:
        click.echo(json.dumps(figures))


def _with_preset(given: dict[str, Any]) -> dict[str, Any]:
    paper = given["preset"] == "paper"
    if paper and (unused := [name for name in _NOT_FOR_THE_PAPER if given[name] not in (None, ())]):
        raise click.UsageError(f"--{unused[0].replace('_', '-')} does not apply to --preset paper")
    preset = _PAPER if paper else _DEFAULT | (_FINE_TUNING if given["start_from"] else {})
    return given | {name: value for name, value in preset.items() if given[name] is None}


def _train(settings: dict[str, Any], run: "Run") -> dict[str, float]:
    from kitchenscale_export.data import prepared
    from kitchenscale_export.data.corpus import is_prepared
    from kitchenscale_export.paper.trainer import papers_encoder, train_paper
    from kitchenscale_export.training.loop import Regime
    from kitchenscale_export.word_pieces import trainer

    corpus, name, size = corpus_from(settings), settings["encoder"], settings["vocabulary_size"]
    if (most := settings["max_recipes"]) and most < len(corpus.train):
        corpus = corpus._replace(train=Random(settings["seed"]).sample(corpus.train, most))
    regime = Regime(**{field.name: settings[field.name] for field in fields(Regime)})
    if settings["preset"] == "paper":
        encoder = papers_encoder(name, corpus, size)
        return train_paper(corpus, encoder, settings["depths"], settings["dropout"], regime, run)
    start = settings["start_from"] or (
        prepared.prepared_encoder(settings["corpus"])
        if is_prepared(settings["corpus"])
        else prepared.prune_encoder(name, corpus, size)
    )
    chosen = trainer.Settings(**{field.name: settings[field.name] for field in fields(trainer.Settings)})
    return trainer.train(corpus, start, chosen, regime, run, settings["teacher"])


@click.command()
@click.argument("checkpoint", type=FOLDER)
@setting("--out", type=NEW_FOLDER, required=True, help="Folder for the bundle.")
@setting(
    "--precision",
    type=click.Choice(["int8", "fp16", "fp32"]),
    default="int8",
    help="int8 is the smallest and suits both devices; fp16 spares a GPU the rounding.",
)
@setting("--max-drift", type=click.FloatRange(0), help="How far answers may lie from torch's; by precision if unset.")
def export(checkpoint: Path, out: Path, precision: str, max_drift: float | None) -> None:
    """Turn CHECKPOINT into a bundle of three fused ONNX modules."""
    need("torch", "transformers", "optimum")
    from kitchenscale_export.onnx_export.bundle import export_bundle

    logging.getLogger().setLevel(logging.ERROR)  # the quantizer advises steps that do not suit a fused graph
    drift = export_bundle(checkpoint, out, precision, max_drift)
    click.echo(json.dumps({"bundle": str(out), "drift": drift._asdict()}))
