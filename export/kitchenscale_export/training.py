"""The training loop: one run trains all three heads."""

import logging
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from torch.utils.data import DataLoader

from kitchenscale.composer import SEP2, UNKNOWN
from kitchenscale.errors import SetupError
from kitchenscale.units import ESTIMATE_UNITS, TYPES
from kitchenscale_export.batches import Batch, TrainingBatches
from kitchenscale_export.checkpoint import Description, load_checkpoint, save_checkpoint
from kitchenscale_export.lessons import SERVINGS_RANGE
from kitchenscale_export.loss import loss
from kitchenscale_export.model import Model
from kitchenscale_export.prepared import Prepared
from kitchenscale_export.validation import Validation

log = logging.getLogger(__name__)
_SECONDS_BETWEEN_REPORTS = 60


@dataclass(frozen=True)
class Settings:
    depths: tuple[int, int, int]
    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float
    dropout: float
    token_dropout: float
    rescale_share: float
    distance_weight: float
    seed: int


def train(
    data: Prepared,
    out: Path,
    settings: Settings,
    *,
    device: str = "auto",
    workers: int = 0,
    start_from: Path | None = None,
    teachers: Sequence[Path] = (),
) -> dict[str, float]:
    """Train, keeping a checkpoint of the latest weights in `out`, and return the validation figures."""
    where = _device(device)
    attention = "sdpa" if where.type == "cuda" else "eager"
    torch.manual_seed(settings.seed)
    about = _describe(data, settings, where)
    model = about.model(settings.dropout, attention)
    if start_from:
        about.training["started_from"], weights = _kindred(start_from, about, attention)
        if set(weights.state_dict()) != set(model.state_dict()):
            raise SetupError(f"the checkpoint in {start_from} has another number of layers")
        model.load_state_dict(weights.state_dict())
    else:
        model.trunk.bert.load_state_dict({name: data.weights[name] for name in model.trunk.bert.state_dict()})
    model.to(where)
    panel = [_kindred(folder, about, attention) for folder in teachers]
    about.training["teachers"] = [history for history, _ in panel]
    tutors = [tutor.to(where) for _, tutor in panel]

    composer = about.composer()
    validation = Validation(data.valid, composer, about)
    batches = TrainingBatches(
        data.train,
        composer,
        about.units,
        epochs=settings.epochs,
        size=settings.batch_size,
        rescale_share=settings.rescale_share,
        seed=settings.seed,
    )
    optimizer, schedule = _optimizer(model, settings, len(batches))
    started = reported = time.monotonic()
    loader = DataLoader(batches, batch_size=None, num_workers=workers, pin_memory=where.type == "cuda")
    for step, stored in enumerate(loader, 1):
        batch = {name: tensor.to(where, non_blocking=True) for name, tensor in stored.items()}
        cost = _cost(model, tutors, batch, settings)
        cost.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        epoch, within = divmod(step, len(batches) // settings.epochs)
        due = time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS
        if step == len(batches) or (due and not within):
            about.figures, about.interval_tail = validation.score(model.eval())
            model.train()
            log.info("epoch %d: %s", epoch, about.figures)
        if step == len(batches) or due:
            if not cost.isfinite():
                raise SetupError(f"training diverged by step {step}: lower the learning rate")
            reported = time.monotonic()
            about.training |= {"steps": step, "seconds": round(reported - started)}
            save_checkpoint(out, about, model)
            log.info("step %d of %d, loss %.3f, %d s", step, len(batches), cost.item(), reported - started)
    return about.figures


def _device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise SetupError("--device cuda was asked for, but torch finds no CUDA device")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def _describe(data: Prepared, settings: Settings, device: torch.device) -> Description:
    if max(settings.depths) > (layers := data.config["num_hidden_layers"]):
        raise SetupError(f"--depths asks for {max(settings.depths)} layers, and the encoder has {layers}")
    hardware = torch.cuda.get_device_name(device) if device.type == "cuda" else "cpu"
    return Description(
        config=data.config,
        depths=list(settings.depths),
        types=list(TYPES),
        units=list(ESTIMATE_UNITS),
        servings_range=list(SERVINGS_RANGE),
        pieces=data.pieces,
        foods=data.foods,
        training=asdict(settings) | {"encoder": data.encoder, "recipes": len(data.train), "hardware": hardware},
    )


def _kindred(folder: Path, about: Description, attention: str) -> tuple[dict[str, object], Model]:
    """Another checkpoint's training record and model, if it reads and writes what this one does."""
    other, model = load_checkpoint(folder, attention)
    if (other.pieces, other.types, other.units) != (about.pieces, about.types, about.units):
        raise SetupError(f"the checkpoint in {folder} has another vocabulary or other labels")
    return other.training, model


def _optimizer(
    model: Model, settings: Settings, steps: int
) -> tuple[torch.optim.Optimizer, torch.optim.lr_scheduler.LRScheduler]:
    groups = [
        {"params": [p for p in model.parameters() if p.ndim > 1], "weight_decay": settings.weight_decay},
        {"params": [p for p in model.parameters() if p.ndim <= 1], "weight_decay": 0.0},
    ]
    optimizer = torch.optim.AdamW(groups, settings.learning_rate, betas=(0.9, 0.98), fused=True)
    warm_up = max(1, steps // 20)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / warm_up, (steps - step) / max(1, steps - warm_up))
    )
    return optimizer, schedule


def _cost(model: Model, tutors: list[Model], batch: Batch, settings: Settings) -> torch.Tensor:
    tokens = batch["input_ids"]
    dropped = (torch.rand(tokens.shape, device=tokens.device) < settings.token_dropout) & (tokens > SEP2)
    batch = batch | {"input_ids": tokens.masked_fill(dropped, UNKNOWN)}
    # Without hardware for bf16, autocast is slower than fp32.
    mixed = tokens.is_cuda or torch.cpu._is_avx512_bf16_supported()
    with torch.autocast(tokens.device.type, torch.bfloat16, enabled=mixed):
        with torch.no_grad():
            opinions = zip(*(tutor(batch) for tutor in tutors), strict=True)
            taught = [torch.stack(opinion).exp().mean(0) for opinion in opinions]
        outputs = model(batch)
    return loss(outputs, batch, settings.distance_weight, taught)
