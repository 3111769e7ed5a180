"""Trains the default layout: one run, one trunk, three heads."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch
from torch import Tensor, nn

from kitchenscale.errors import SetupError
from kitchenscale.measures.units import ESTIMATE_UNITS, TYPES
from kitchenscale.model.bundle import MANIFEST, Bundle
from kitchenscale.model.layouts.word_pieces import SEP2, UNKNOWN, Composer
from kitchenscale_export.data.corpus import Corpus
from kitchenscale_export.data.encoders import Encoder
from kitchenscale_export.data.vocabulary import familiar_foods
from kitchenscale_export.training.batches import Batch, Batches
from kitchenscale_export.training.checkpoint import Description, load_checkpoint, save_checkpoint
from kitchenscale_export.training.loop import Course, Regime, Run, fit
from kitchenscale_export.training.progress import Progress
from kitchenscale_export.word_pieces.loss import loss
from kitchenscale_export.word_pieces.network import Model
from kitchenscale_export.word_pieces.sampling import SERVINGS_RANGE, collate, draw_lesson
from kitchenscale_export.word_pieces.validation import TAIL, Validation

DEPTHS = (2, 3, 6)


@dataclass(frozen=True)
class Settings:
    depths: Sequence[int] | None  # if unset, those of the model that the run starts from
    dropout: float
    token_dropout: float
    rescale_share: float
    distance_weight: float


def train(
    corpus: Corpus, start: Encoder | Path, settings: Settings, regime: Regime, run: Run, teachers: Sequence[Path] = ()
) -> dict[str, float]:
    """Start from a pretrained encoder, a checkpoint or a bundle. Leave a checkpoint, and return its figures."""
    torch.manual_seed(regime.seed)
    about, model = _from_encoder(start, settings) if isinstance(start, Encoder) else _from_model(start, settings)
    about.foods = sorted({*about.foods, *familiar_foods(corpus.train)})
    panel = [_teacher(folder, about) for folder in teachers]
    about.training |= asdict(replace(settings, depths=about.depths)) | asdict(regime)
    about.training |= {"recipes": len(corpus.train), "teachers": [history for history, _ in panel]}
    identity = about.training | {"corpus": corpus.checksum(), "vocabulary_size": len(about.pieces)}
    tutors = [tutor.to(run.team.device) for _, tutor in panel]
    composer = Composer(about.words(), about.types, about.units, about.servings_range)
    validation = Validation(corpus.valid, composer, about, settings.distance_weight)
    batches = Batches(
        corpus.train,
        lambda example, chance: draw_lesson(example, chance, settings.rescale_share),
        lambda lesson: len(composer.compose(lesson.query)[0].tokens),
        lambda lessons: collate(lessons, composer, about.units),
        epochs=regime.epochs,
        size=regime.batch_size,
        seed=regime.seed,
        team=run.team,
    )

    def keep(progress: Progress) -> None:
        about.training |= {"hardware": run.team.hardware, "steps": progress.step, "seconds": round(progress.seconds)}
        save_checkpoint(run.folder, about, model)

    course = Course(
        "model",
        model,
        batches,
        lambda learner, batch: _cost(learner, tutors, batch, settings),
        identity,
        lambda: validation.score(model),
        trained_before=isinstance(start, Path),
        on_save=keep,
    )
    progress = fit(course, regime, run)
    if run.team.leads:
        about.interval_tail = progress.figures.pop(TAIL, about.interval_tail)
        about.figures, about.training["best_step"] = progress.figures, progress.best_step
        keep(progress)
        run.forget_progress()
    return about.figures


def _from_encoder(encoder: Encoder, settings: Settings) -> tuple[Description, Model]:
    depths = list(settings.depths or DEPTHS)
    encoder.check_depth(max(depths))
    about = Description(
        config=encoder.config,
        depths=depths,
        types=list(TYPES),
        units=list(ESTIMATE_UNITS),
        servings_range=list(SERVINGS_RANGE),
        pieces=encoder.pieces,
        foods=[],
        training={"encoder": encoder.name},
    )
    model = _trainable(about, settings)
    encoder.fill(model.trunk.bert)
    return about, model


def _from_model(folder: Path, settings: Settings) -> tuple[Description, Model]:
    old, weights = _open(folder)
    history = {"encoder": old.training.get("encoder"), "started_from": old.training}
    about = replace(old, depths=list(settings.depths or old.depths), training=history, figures={})
    if max(about.depths) != max(old.depths):
        raise SetupError(f"the model in {folder} has {max(old.depths)} layers, which the greatest of --depths must be")
    model = _trainable(about, settings)
    model.load_state_dict(weights.state_dict())
    return about, model


def _trainable(about: Description, settings: Settings) -> Model:
    return Model(about.config, about.depths, about.types, about.units, settings.dropout, "sdpa")


def _teacher(folder: Path, about: Description) -> tuple[dict[str, object], Model]:
    """Another model's training record and weights, if it reads and writes what this one does."""
    other, model = _open(folder)
    if (other.pieces, other.types, other.units) != (about.pieces, about.types, about.units):
        raise SetupError(f"the model in {folder} has another vocabulary or other labels")
    return other.training, model


def _open(folder: Path) -> tuple[Description, Model]:
    if (folder / MANIFEST).exists():
        from kitchenscale_export.word_pieces.restore import restore  # nothing else in training needs ONNX

        return restore(Bundle(folder))
    about, model = load_checkpoint(folder, "sdpa")
    if not isinstance(model, Model):
        raise SetupError(f"the checkpoint in {folder} has the {about.layout} layout, which cannot be trained further")
    return about, model


def _cost(model: nn.Module, tutors: list[Model], batch: Batch, settings: Settings) -> Tensor:
    tokens = batch["input_ids"]
    dropped = (torch.rand(tokens.shape, device=tokens.device) < settings.token_dropout) & (tokens > SEP2)
    batch = batch | {"input_ids": tokens.masked_fill(dropped, UNKNOWN)}
    with torch.no_grad():
        opinions = zip(*(tutor(batch) for tutor in tutors), strict=True)
        taught = [torch.stack(opinion).exp().mean(0) for opinion in opinions]
    return loss(model(batch), batch, settings.distance_weight, taught)
