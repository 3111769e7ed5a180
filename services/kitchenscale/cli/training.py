"""`prepare`, `train` and `export`. They need the `train` extra, which is imported only when one runs."""

import importlib.util
import json
import logging
from pathlib import Path
from typing import Any

import click

from kitchenscale.cli.options import FOLDER, NEW_FOLDER, POSITIVE, device_setting, setting, together
from kitchenscale.errors import SetupError

_SHARE = click.FloatRange(0, 1, max_open=True)

_encoder_settings = together(
    setting("--encoder", default="sentence-transformers/all-MiniLM-L6-v2", help="A BERT: a hub name or a folder."),
    setting("--vocabulary-size", type=POSITIVE, default=7000, help="Word pieces kept; each is stored in all modules."),
)


def _need(*packages: str) -> None:
    for package in packages:
        if importlib.util.find_spec(package) is None:
            raise SetupError(f"{package} is missing: install KitchenScale with its train extra, pip install '.[train]'")
    handler = logging.StreamHandler()
    logging.getLogger("kitchenscale_export").addHandler(handler)
    logging.getLogger("kitchenscale_export").setLevel(logging.INFO)


@click.command()
@click.argument("corpus", type=FOLDER)
@setting("--out", type=NEW_FOLDER, required=True, help="Folder for the prepared data.")
@_encoder_settings
def prepare(corpus: Path, out: Path, encoder: str, vocabulary_size: int) -> None:
    """Read CORPUS and prune the encoder once, for several runs or a machine with no network."""
    _need("torch", "transformers")
    from kitchenscale_export import prepared

    data = prepared.prepare(corpus, encoder, vocabulary_size)
    prepared.save_prepared(data, out)
    click.echo(f"{len(data.train)} training and {len(data.valid)} validation recipes are in {out}")


@click.command()
@click.argument("corpus", type=FOLDER)
@setting("--out", type=NEW_FOLDER, required=True, help="Folder for the checkpoint, rewritten every minute.")
@_encoder_settings
@setting("--depths", type=POSITIVE, nargs=3, default=(2, 3, 6), help="Layers under the type, unit and quantity heads.")
@setting("--epochs", type=POSITIVE, default=1, help="Passes over the corpus.")
@setting("--batch-size", type=POSITIVE, default=32, help="Recipes a step; a GPU wants 256.")
@setting("--learning-rate", type=click.FloatRange(0, min_open=True), default=4e-4, help="The schedule's peak.")
@setting("--weight-decay", type=click.FloatRange(0), default=0.05, help="AdamW's weight decay.")
@setting("--dropout", type=_SHARE, default=0.0, help="Slows a CPU; needed beyond a few epochs.")
@setting("--token-dropout", type=_SHARE, default=0.0, help="Share of word pieces hidden; against memorising.")
@setting("--rescale-share", type=_SHARE, default=0.1, help="Share of recipes multiplied whole; teaches scaling.")
@setting("--distance-weight", type=click.FloatRange(0), default=5.0, help="Favours near amounts over exact ones.")
@setting("--seed", type=int, default=0, help="Seeds the weights and the order of the data.")
@setting("--start-from", type=FOLDER, help="A checkpoint whose weights the run starts with.")
@setting("--teacher", "teachers", type=FOLDER, multiple=True, help="A checkpoint to distil from; repeatable.")
@setting("--loader-workers", "workers", type=click.IntRange(0), default=0, help="Processes that build batches.")
@device_setting("Where to train.")
def train(
    corpus: Path,
    out: Path,
    encoder: str,
    vocabulary_size: int,
    start_from: Path | None,
    teachers: tuple[Path, ...],
    workers: int,
    device: str,
    **settings: Any,
) -> None:
    """Train on CORPUS: a folder with train.jsonl[.gz] and valid.jsonl[.gz], or prepared data."""
    _need("torch", "transformers")
    from kitchenscale_export import prepared, training

    if (out / "checkpoint.json").exists():
        raise SetupError(f"{out} already holds a checkpoint: choose another --out, or remove it")
    ready = prepared.is_prepared(corpus)
    data = prepared.load_prepared(corpus) if ready else prepared.prepare(corpus, encoder, vocabulary_size)
    chosen = training.Settings(**settings)
    figures = training.train(
        data, out, chosen, device=device, workers=workers, start_from=start_from, teachers=teachers
    )
    click.echo(json.dumps(figures))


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
    _need("torch", "transformers", "optimum")
    from kitchenscale_export.exporting import export_bundle

    logging.getLogger().setLevel(logging.ERROR)  # the quantizer advises steps that do not suit a fused graph
    drift = export_bundle(checkpoint, out, precision, max_drift)
    click.echo(json.dumps({"bundle": str(out), "drift": drift._asdict()}))
