"""Trains the line layout: one run, one trunk, three heads."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from kitchenscale.errors import SetupError
from kitchenscale.measures.units import ESTIMATE_UNITS, TYPES
from kitchenscale.model.features import FeatureVocabulary
from kitchenscale.model.layouts.lines import LINES
from kitchenscale_export.data.corpus import Corpus
from kitchenscale_export.data.prepared import starting_encoder
from kitchenscale_export.data.vocabulary import familiar_foods
from kitchenscale_export.lines.arrays import encode
from kitchenscale_export.lines.loss import loss
from kitchenscale_export.lines.network import LineNetwork, bert_shape
from kitchenscale_export.lines.optimizers import line_optimizers
from kitchenscale_export.lines.restore import open_network, with_features
from kitchenscale_export.lines.sampling import LineBatches, Shares
from kitchenscale_export.lines.validation import Validation
from kitchenscale_export.lines.vocabulary import choose_features, example_cues, starting_vectors
from kitchenscale_export.training.batches import Batch
from kitchenscale_export.training.checkpoint import fit_and_save, run_identity
from kitchenscale_export.training.loop import RunOptions, TrainingConfig, TrainingJob
from kitchenscale_export.training.network import SERVINGS_RANGE, Metadata

log = logging.getLogger(__name__)
WIDTH, DEPTHS = 128, (3, 4, 4)


@dataclass(frozen=True)
class LineConfig:
    """If `width` or `depths` is unset, it is that of the model that the run starts from."""

    width: int | None
    depths: Sequence[int] | None
    dropout: float
    token_dropout: float
    rescale_share: float
    distance_weight: float


def train_lines(
    corpus: Corpus, options: Mapping[str, Any], config: TrainingConfig, run: RunOptions
) -> dict[str, float]:
    """Leave a checkpoint, and return its figures. `options` are those of `kitchenscale train`."""
    settings = LineConfig(**{field.name: options[field.name] for field in fields(LineConfig)})
    torch.manual_seed(config.seed)
    cues = example_cues(corpus.train)
    features = choose_features(corpus.train, cues)
    if options["start_from"]:
        metadata, network = _from_model(Path(options["start_from"]), features, settings)
    else:
        metadata, network = _new(corpus, options, features, settings)
    metadata.foods = sorted({*metadata.foods, *familiar_foods(corpus.train)})
    loaded = [open_network(folder) for folder in options["teacher"]]
    if any((other.types, other.units) != (metadata.types, metadata.units) for other, _ in loaded):
        raise SetupError("a teacher has other labels than the model that it should teach")
    teachers = [with_features(*each, metadata.pieces).to(run.processes.device).eval() for each in loaded]
    settings = replace(settings, width=metadata.config["hidden_size"], depths=metadata.depths)
    metadata.training |= asdict(settings) | asdict(config)
    metadata.training |= {"recipes": len(corpus.train), "teachers": [other.training for other, _ in loaded]}

    vocabulary = FeatureVocabulary(metadata.pieces)
    arrays = encode(corpus.train, cues, vocabulary, metadata.units)
    del cues
    log.info("%d lines have %d different features", len(arrays.lines), len(metadata.pieces))
    held_out = encode(corpus.valid, example_cues(corpus.valid), vocabulary, metadata.units)
    validation = Validation(held_out, metadata.types, settings.distance_weight)
    shares = Shares(feature_dropout=settings.token_dropout, rescaled=settings.rescale_share)
    job = TrainingJob(
        "model",
        network,
        LineBatches(arrays, shares, config, run.processes),
        lambda model, batch: _batch_loss(model, teachers, batch, settings),
        run_identity(metadata, corpus),
        lambda: validation.score(network),
        trained_before=bool(options["start_from"]),
        optimizers=lambda: line_optimizers(network, config),
    )
    return fit_and_save(job, metadata, network, config, run)


def _new(
    corpus: Corpus, options: Mapping[str, Any], features: list[str], settings: LineConfig
) -> tuple[Metadata, LineNetwork]:
    encoder, depths = starting_encoder(corpus, options), list(settings.depths or DEPTHS)
    metadata = Metadata(
        config=bert_shape(settings.width or WIDTH, max(depths)),
        depths=depths,
        types=list(TYPES),
        units=list(ESTIMATE_UNITS),
        servings_range=list(SERVINGS_RANGE),
        pieces=features,
        foods=[],
        training={"encoder": encoder.name},
        layout=LINES.name,
    )
    network = LineNetwork(metadata, settings.dropout)
    network.features.weight.data = starting_vectors(features, encoder)
    return metadata, network


def _from_model(folder: Path, features: list[str], settings: LineConfig) -> tuple[Metadata, LineNetwork]:
    """The model keeps every feature that it knows, and gains those that are common in the new recipes."""
    old, network = open_network(folder)
    depths, width = list(settings.depths or old.depths), old.config["hidden_size"]
    if max(depths) != max(old.depths):
        raise SetupError(f"the model in {folder} has {max(old.depths)} layers, which the greatest of --depths must be")
    if settings.width not in (None, width):
        raise SetupError(f"the model in {folder} is {width} wide, and fine-tuning cannot change that")
    history = {"encoder": old.training.get("encoder"), "started_from": old.training}
    features = list(dict.fromkeys((*old.pieces, *features)))
    network = with_features(replace(old, depths=depths), network, features, settings.dropout)
    return replace(old, depths=depths, pieces=features, training=history, figures={}), network


def _batch_loss(model: nn.Module, teachers: list[LineNetwork], batch: Batch, settings: LineConfig) -> Tensor:
    with torch.no_grad():
        taught = [teacher(batch) for teacher in teachers]
    return loss(model(batch), batch, settings.distance_weight, taught)
