"""The training loop, for any model: its schedule, early stopping, progress bar, and saving so that it can resume."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import rich.console
import rich.progress
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from kitchenscale.errors import SetupError
from kitchenscale_export.training.batches import Batch, Batches
from kitchenscale_export.training.distributed import Team
from kitchenscale_export.training.progress import SUFFIX, Progress, load_progress, save_progress

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Regime:
    """What decides the result, beside the model and its data."""

    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float
    seed: int
    patience: int = 0  # epochs without a better validation loss that end the run; 0 never ends it
    max_steps: int | None = None


@dataclass(frozen=True)
class Run:
    """Where and how it is computed. All but the folder may change when a run is resumed."""

    folder: Path
    team: Team
    workers: int = 0
    mixed_precision: bool | None = None
    checkpoint_seconds: float = 60.0

    def forget_progress(self, name: str = "*") -> None:
        for path in self.folder.glob(f"{name}{SUFFIX}*"):
            path.unlink()


@dataclass(frozen=True)
class Course:
    name: str
    model: nn.Module
    batches: Batches[Any, Any]
    cost: Callable[[nn.Module, Batch], Tensor]  # of the model given, which may be a wrapper
    identity: dict[str, Any] = field(default_factory=dict)
    validate: Callable[[], dict[str, float]] | None = None  # its figures, with a "loss"
    trained_before: bool = False  # the weights that it starts with may be the best
    on_save: Callable[[Progress], None] | None = None


def fit(course: Course, regime: Regime, run: Run) -> Progress:
    """Train, or go on from what the run's folder holds. The leader's model ends with the best weights."""
    model, team, path = course.model.to(run.team.device), run.team, run.folder / f"{course.name}{SUFFIX}"
    optimizer, identity = _optimizer(model, regime), course.identity | asdict(regime)
    progress = load_progress(path, identity, model, optimizer) if path.exists() else Progress()
    if len(set(team.gather(progress.step))) > 1:
        raise SetupError(f"to resume, every machine must see the same {run.folder}")
    if progress.step:
        log.info("%s: resuming after step %d", course.name, progress.step)
    elif course.trained_before:
        _review(course, progress, team)

    def save() -> None:
        if team.leads:
            save_progress(path, identity, progress, model, optimizer)
            if course.on_save:
                course.on_save(progress)

    if not progress.finished:
        _steps(course, regime, run, optimizer, progress, save)
    if progress.best:
        model.load_state_dict(progress.best)
    model.eval()
    return progress


def _steps(
    course: Course,
    regime: Regime,
    run: Run,
    optimizer: torch.optim.Optimizer,
    progress: Progress,
    save: Callable[[], None],
) -> None:
    team, total = run.team, min(len(course.batches), regime.max_steps or len(course.batches))
    model, mixed = team.averaging(course.model.train()), _mixed(run)
    steps, pin = range(progress.step, total), team.device.type == "cuda"
    loader = DataLoader(course.batches, batch_size=None, sampler=steps, num_workers=run.workers, pin_memory=pin)
    saved = time.monotonic()
    started, spent = saved - progress.seconds, 0.0
    with _bar(team) as bar:
        shown = bar.add_task(course.name, total=total, completed=progress.step)
        for stored in loader:
            torch.manual_seed(hash((regime.seed, progress.step, team.rank)))  # so that no generator need be saved
            with torch.autocast(team.device.type, torch.bfloat16, enabled=mixed):
                cost = course.cost(model, {name: t.to(team.device, non_blocking=True) for name, t in stored.items()})
            _descend(cost, course.model, optimizer, regime.learning_rate * _share_of_peak(progress.step, total))
            progress.step += 1
            bar.advance(shown)
            if progress.step == total or not progress.step % course.batches.steps_an_epoch:
                _review(course, progress, team)
                progress.finished = progress.step == total or 0 < regime.patience <= progress.stale
            # Saving a large model must not take more than a twentieth of the time.
            if progress.finished or time.monotonic() - saved > max(run.checkpoint_seconds, 20 * spent):
                if not math.isfinite(cost.item()):
                    raise SetupError(f"training diverged by step {progress.step}: lower the learning rate")
                progress.seconds = (now := time.monotonic()) - started
                save()
                saved, spent = time.monotonic(), time.monotonic() - now
                log.info(
                    "%s: step %d of %d, loss %.3f, %d s", course.name, progress.step, total, cost.item(), now - started
                )
            if progress.finished:
                break
    if progress.step < total:
        log.info("%s: stopped early; the weights of step %d are kept", course.name, progress.best_step)


def _review(course: Course, progress: Progress, team: Team) -> None:
    if team.leads:
        figures = _validate(course, progress.step)
        if not progress.figures or figures["loss"] < progress.figures["loss"]:
            progress.stale, progress.best_step, progress.figures = 0, progress.step, figures
            progress.best = {name: tensor.to("cpu", copy=True) for name, tensor in course.model.state_dict().items()}
        else:
            progress.stale += 1
    progress.stale = round(team.gather(progress.stale)[0])


def _validate(course: Course, step: int) -> dict[str, float]:
    if course.validate is None:
        return {}
    course.model.eval()
    figures = course.validate()
    course.model.train()
    log.info("%s: validation at step %d: %s", course.name, step, figures)
    return figures


def _optimizer(model: nn.Module, regime: Regime) -> torch.optim.Optimizer:
    learning = [parameter for parameter in model.parameters() if parameter.requires_grad]
    groups = [
        {"params": [each for each in learning if each.ndim > 1], "weight_decay": regime.weight_decay},
        {"params": [each for each in learning if each.ndim <= 1], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)


def _descend(cost: Tensor, model: nn.Module, optimizer: torch.optim.Optimizer, rate: float) -> None:
    cost.backward()  # type: ignore[no-untyped-call]
    nn.utils.clip_grad_norm_(model.parameters(), 2.0)
    for group in optimizer.param_groups:
        group["lr"] = rate
    optimizer.step()
    optimizer.zero_grad()


def _share_of_peak(step: int, total: int) -> float:
    warm_up = max(1, total // 20)
    return min((step + 1) / warm_up, (total - step) / max(1, total - warm_up), 1)


def _mixed(run: Run) -> bool:
    """Without hardware for bf16, autocast is slower than fp32."""
    if run.mixed_precision is not None:
        return run.mixed_precision
    if run.team.device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.cpu._is_avx512_bf16_supported()


def _bar(team: Team) -> rich.progress.Progress:
    console = rich.console.Console(stderr=True)
    columns = *rich.progress.Progress.get_default_columns(), rich.progress.MofNCompleteColumn()
    return rich.progress.Progress(*columns, console=console, disable=not (team.leads and console.is_terminal))
