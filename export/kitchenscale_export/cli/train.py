"""`kitchenscale train`."""

import json
from dataclasses import fields
from random import Random
from typing import TYPE_CHECKING, Any

import click

from kitchenscale.cli.settings import NEW_FOLDER, POSITIVE, Decorator, setting
from kitchenscale_export.cli.settings import (
    ENCODER_HELP,
    LINES_VOCABULARY_SIZE,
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
from kitchenscale_export.data.metadata import prepared_preset, stored_layout

if TYPE_CHECKING:
    from kitchenscale_export.training.loop import RunOptions

_SHARE = click.FloatRange(0, 1, max_open=True)
_PRESETS: dict[str, dict[str, Any]] = {
    "lines": {"encoder": MINILM, "vocabulary_size": LINES_VOCABULARY_SIZE, "epochs": 4, "batch_size": 128,
              "learning_rate": 3e-3, "weight_decay": 0.02, "dropout": 0.0, "token_dropout": 0.22,
              "rescale_share": 0.1, "distance_weight": 12.0, "food_weight": 0.0, "feature_decay": 0.0},
    "word-pieces": {"encoder": MINILM, "vocabulary_size": VOCABULARY_SIZE, "epochs": 1, "batch_size": 32,
                    "learning_rate": 4e-4, "weight_decay": 0.05, "dropout": 0.0, "token_dropout": 0.0,
                    "rescale_share": 0.1, "distance_weight": 5.0},
    "paper": {"encoder": "google-bert/bert-base-uncased", "vocabulary_size": None, "epochs": 3, "batch_size": 32,
              "learning_rate": 3e-5, "weight_decay": 0.01, "dropout": 0.1},
}  # fmt: skip
_FINE_TUNING: dict[str, dict[str, Any]] = {
    "lines": {"epochs": 2, "batch_size": 32, "learning_rate": 3e-4},
    "word-pieces": {"learning_rate": 1e-4},
}
_LINES_ONLY = "width", "food_weight", "feature_decay"
_NOT_FOR = {
    "word-pieces": _LINES_ONLY,
    "paper": (*_LINES_ONLY, "token_dropout", "rescale_share", "distance_weight", "start_from", "teacher"),
}


def _by_preset(flag: str, **details: Any) -> Decorator:
    """A setting whose default is the preset's. Its help shows that of lines, and the others where they differ."""
    name = flag.removeprefix("--").replace("-", "_")
    usual = _PRESETS["lines"][name]
    others = _PRESETS | {f"fine-tuning {preset}": own for preset, own in _FINE_TUNING.items()}
    notes = [
        f"; {preset}: {'all' if own[name] is None else own[name]}"
        for preset, own in others.items()
        if own.get(name, usual) != usual
    ]
    return setting(flag, show_default=f"{usual}{''.join(notes)}", **details)


@click.command()
@corpus_settings
@setting("--out", type=NEW_FOLDER, required=True, help="Folder for the checkpoint.")
@setting("--resume", is_flag=True, help="Go on with the run in that folder, if there is one.")
@setting(
    "--preset",
    type=click.Choice(["default", *_PRESETS]),
    default="default",
    help="The layout. default is lines; or word-pieces with --encoder, --vocabulary-size, or a model of that layout.",
)
@setting("--start-from", type=ModelFolder(), help="A checkpoint or a bundle to fine-tune.")
@_by_preset("--encoder", help=ENCODER_HELP)
@_by_preset("--vocabulary-size", type=POSITIVE, help=VOCABULARY_HELP)
@setting(
    "--depths",
    type=POSITIVE,
    nargs=3,
    show_default="3 4 4; word-pieces: 2 3 6; paper: all; fine-tuning: as they are",
    help="Layers under the type, unit and quantity heads.",
)
@setting("--width", type=click.Choice([64, 128, 192, 256, 384, 512]), show_default="128", help="Of the lines encoder.")
@_by_preset("--epochs", type=POSITIVE, help="Passes over the corpus, each followed by validation.")
@setting("--patience", type=click.IntRange(0), default=3, help="Epochs with no gain that end the run; 0 never does.")
@setting("--max-steps", type=POSITIVE, help="End the schedule after so many steps.")
@setting("--max-recipes", type=POSITIVE, help="Train on a sample of so many.")
@_by_preset("--batch-size", type=POSITIVE, help="Recipes a step, over all processes; a GPU wants 256.")
@_by_preset("--learning-rate", type=RATE, help="The schedule's peak.")
@_by_preset("--weight-decay", type=click.FloatRange(0), help="Pulls weights towards 0.")
@_by_preset("--dropout", type=_SHARE, help="Slows a CPU; needed beyond a few epochs.")
@_by_preset("--token-dropout", type=_SHARE, help="Share of features or word pieces hidden; against memorising.")
@_by_preset("--rescale-share", type=_SHARE, help="Share of recipes multiplied whole; teaches scaling.")
@_by_preset("--distance-weight", type=click.FloatRange(0), help="Favours near amounts over exact ones.")
@_by_preset("--food-weight", type=click.FloatRange(0), help="Of also learning to name each line's food. Lines only.")
@_by_preset("--feature-decay", type=click.FloatRange(0), help="Fades rare features, for long runs. Lines only.")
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
    preset = _implied_preset(given) if given["preset"] == "default" else given["preset"]
    if unused := [name for name in _NOT_FOR.get(preset, ()) if given[name] not in (None, ())]:
        raise click.UsageError(f"--{unused[0].replace('_', '-')} does not apply to --preset {preset}")
    defaults = _PRESETS[preset] | (_FINE_TUNING[preset] if given["start_from"] else {})
    return given | {name: value for name, value in defaults.items() if given[name] is None} | {"preset": preset}


def _implied_preset(given: dict[str, Any]) -> str:
    """Lines, unless what the run builds on or is told to use belongs to word pieces."""
    models = [given["out"] if given["resume"] else None, given["start_from"], *given["teacher"]]
    if layout := next(filter(None, map(stored_layout, filter(None, models))), None):
        return "lines" if layout == "lines" else "word-pieces"
    if given["encoder"] or given["vocabulary_size"]:
        return "word-pieces"
    return prepared_preset(given["corpus"]) or "lines"


def _train(settings: dict[str, Any], run: "RunOptions") -> dict[str, float]:
    from kitchenscale_export.layouts import TRAINABLE
    from kitchenscale_export.training.loop import TrainingConfig

    corpus = corpus_from(settings)
    if (most := settings["max_recipes"]) and most < len(corpus.train):
        corpus = corpus._replace(train=Random(settings["seed"]).sample(corpus.train, most))
    config = TrainingConfig(**{field.name: settings[field.name] for field in fields(TrainingConfig)})
    return TRAINABLE[settings["preset"]].train(corpus, settings, config, run)
