"""Trains the word-piece layout: one run, one trunk, three heads."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from kitchenscale.errors import SetupError
from kitchenscale.measures.units import ESTIMATE_UNITS, TYPES
from kitchenscale.model.bundle import MANIFEST, Bundle
from kitchenscale.model.layouts.word_pieces import WordPieceComposer
from kitchenscale.model.tokenizer import SEP2, UNKNOWN
from kitchenscale_export.data.corpus import Corpus
from kitchenscale_export.data.encoders import Encoder
from kitchenscale_export.data.prepared import starting_encoder
from kitchenscale_export.data.vocabulary import familiar_foods
from kitchenscale_export.training.batches import Batch, Batches
from kitchenscale_export.training.checkpoint import fit_and_save, load_checkpoint, run_identity
from kitchenscale_export.training.loop import RunOptions, TrainingConfig, TrainingJob
from kitchenscale_export.training.network import SERVINGS_RANGE, Metadata
from kitchenscale_export.word_pieces.loss import loss
from kitchenscale_export.word_pieces.network import WordPieceNetwork
from kitchenscale_export.word_pieces.sampling import collate, draw_sample
from kitchenscale_export.word_pieces.validation import PieceValidation

DEPTHS = (2, 3, 6)


@dataclass(frozen=True)
class WordPieceConfig:
    depths: Sequence[int] | None  # if unset, those of the model that the run starts from
    dropout: float
    token_dropout: float
    rescale_share: float
    distance_weight: float


def train_word_pieces(
    corpus: Corpus, options: Mapping[str, Any], config: TrainingConfig, run: RunOptions
) -> dict[str, float]:
    """Leave a checkpoint, and return its figures. `options` are those of `kitchenscale train`."""
    start = Path(options["start_from"]) if options["start_from"] else starting_encoder(corpus, options)
    settings = WordPieceConfig(**{field.name: options[field.name] for field in fields(WordPieceConfig)})
    torch.manual_seed(config.seed)
    metadata, model = _from_encoder(start, settings) if isinstance(start, Encoder) else _from_model(start, settings)
    metadata.foods = sorted({*metadata.foods, *familiar_foods(corpus.train)})
    loaded = [_teacher(folder, metadata) for folder in options["teacher"]]
    metadata.training |= asdict(replace(settings, depths=metadata.depths)) | asdict(config)
    metadata.training |= {"recipes": len(corpus.train), "teachers": [history for history, _ in loaded]}
    identity = run_identity(metadata, corpus)
    teachers = [teacher.to(run.processes.device) for _, teacher in loaded]
    composer = WordPieceComposer(metadata.tokenizer(), metadata.types, metadata.units, metadata.servings_range)
    validation = PieceValidation(corpus.valid, composer, metadata, settings.distance_weight)
    batches = Batches(
        corpus.train,
        lambda example, chance: draw_sample(example, chance, settings.rescale_share),
        lambda sample: len(composer.compose(sample.query)[0].tokens),
        lambda samples: collate(samples, composer, metadata.units),
        epochs=config.epochs,
        size=config.batch_size,
        seed=config.seed,
        processes=run.processes,
    )
    job = TrainingJob(
        "model",
        model,
        batches,
        lambda network, batch: _batch_loss(network, teachers, batch, settings),
        identity,
        lambda: validation.score(model),
        trained_before=isinstance(start, Path),
    )
    return fit_and_save(job, metadata, model, config, run)


def _from_encoder(encoder: Encoder, settings: WordPieceConfig) -> tuple[Metadata, WordPieceNetwork]:
    depths = list(settings.depths or DEPTHS)
    encoder.check_depth(max(depths))
    metadata = Metadata(
        config=encoder.config,
        depths=depths,
        types=list(TYPES),
        units=list(ESTIMATE_UNITS),
        servings_range=list(SERVINGS_RANGE),
        pieces=encoder.pieces,
        foods=[],
        training={"encoder": encoder.name},
    )
    model = _trainable(metadata, settings)
    encoder.fill(model.trunk.bert)
    return metadata, model


def _from_model(folder: Path, settings: WordPieceConfig) -> tuple[Metadata, WordPieceNetwork]:
    old, weights = _open(folder)
    history = {"encoder": old.training.get("encoder"), "started_from": old.training}
    metadata = replace(old, depths=list(settings.depths or old.depths), training=history, figures={})
    if max(metadata.depths) != max(old.depths):
        raise SetupError(f"the model in {folder} has {max(old.depths)} layers, which the greatest of --depths must be")
    model = _trainable(metadata, settings)
    model.load_state_dict(weights.state_dict())
    return metadata, model


def _trainable(metadata: Metadata, settings: WordPieceConfig) -> WordPieceNetwork:
    return WordPieceNetwork(metadata.config, metadata.depths, metadata.types, metadata.units, settings.dropout, "sdpa")


def _teacher(folder: Path, metadata: Metadata) -> tuple[dict[str, object], WordPieceNetwork]:
    """Another model's training record and weights, if it reads and writes what this one does."""
    other, model = _open(folder)
    if (other.pieces, other.types, other.units) != (metadata.pieces, metadata.types, metadata.units):
        raise SetupError(f"the model in {folder} has another vocabulary or other labels")
    return other.training, model


def _open(folder: Path) -> tuple[Metadata, WordPieceNetwork]:
    if (folder / MANIFEST).exists():
        from kitchenscale_export.word_pieces.restore import restore  # nothing else in training needs ONNX

        return restore(Bundle(folder))
    return load_checkpoint(folder, [WordPieceNetwork], "sdpa")


def _batch_loss(model: nn.Module, teachers: list[WordPieceNetwork], batch: Batch, settings: WordPieceConfig) -> Tensor:
    tokens = batch["input_ids"]
    dropped = (torch.rand(tokens.shape, device=tokens.device) < settings.token_dropout) & (tokens > SEP2)
    batch = batch | {"input_ids": tokens.masked_fill(dropped, UNKNOWN)}
    with torch.no_grad():
        outputs = zip(*(teacher(batch) for teacher in teachers), strict=True)
        soft_labels = [torch.stack(each).exp().mean(0) for each in outputs]
    return loss(model(batch), batch, settings.distance_weight, soft_labels)
