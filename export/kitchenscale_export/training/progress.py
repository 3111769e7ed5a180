"""All that a run needs to go on after a kill, in one file so that its parts cannot disagree. It holds no pickle."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch
from torch import Tensor, nn
from torch.optim import Optimizer

from kitchenscale.errors import SetupError
from kitchenscale.storage import write_atomically
from kitchenscale_export.data.metadata import check_format

FORMAT_VERSION = 1
SUFFIX = ".progress.safetensors"
_SPAN = 100_000  # each optimizer numbers its parameters from a multiple of this


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    finished: bool = False
    stale: int = 0  # validations since the best
    best_step: int = 0
    figures: dict[str, float] = field(default_factory=dict)  # the best validation's
    best: dict[str, Tensor] = field(default_factory=dict)  # its weights


def save_progress(
    path: Path, identity: dict[str, Any], progress: Progress, model: nn.Module, optimizers: Sequence[Optimizer]
) -> None:
    """`identity` is what must be the same when the run is resumed."""
    tensors = {f"best/{name}": tensor for name, tensor in progress.best.items()}
    if not progress.finished:
        tensors |= {f"model/{name}": tensor for name, tensor in model.state_dict().items()}
        for number, optimizer in enumerate(optimizers):
            for index, moments in optimizer.state_dict()["state"].items():
                tensors |= {f"{number * _SPAN + index}/{name}": tensor for name, tensor in moments.items()}
    plain = {name: value for name, value in vars(progress).items() if name != "best"}
    about = json.dumps({"format_version": FORMAT_VERSION, "identity": identity, "progress": plain})
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(
        path, safetensors.torch.save({name: each.cpu() for name, each in tensors.items()}, {"about": about})
    )


def load_progress(path: Path, identity: dict[str, Any], model: nn.Module, optimizers: Sequence[Optimizer]) -> Progress:
    """Puts the model and the optimizers back as they were."""
    parts: dict[str, dict[str, Tensor]] = defaultdict(dict)
    try:
        with safetensors.safe_open(path, "pt") as stored:
            about = json.loads((stored.metadata() or {})["about"])
            for key in stored.keys():  # noqa: SIM118
                part, _, name = key.partition("/")
                parts[part][name] = stored.get_tensor(key)
    except (OSError, ValueError, KeyError, safetensors.SafetensorError) as error:
        raise SetupError(f"{path} is damaged: {error}") from error
    check_format(path, about["format_version"], FORMAT_VERSION)
    check_same(path, about["identity"], identity)
    progress = Progress(**about["progress"], best=parts.pop("best", {}))
    if not progress.finished:
        model.load_state_dict(parts.pop("model"))
        for number, optimizer in enumerate(optimizers):
            own = {int(n) % _SPAN: each for n, each in parts.items() if int(n) // _SPAN == number}
            optimizer.load_state_dict(optimizer.state_dict() | {"state": own})
    return progress


def check_same(path: Path, stored: dict[str, Any], wanted: dict[str, Any]) -> None:
    now = json.loads(json.dumps(wanted))
    if changes := [f"{name} was {value}" for name, value in stored.items() if now.get(name, value) != value]:
        raise SetupError(f"{path} is of a run with other settings or recipes: {', '.join(changes)}")
