"""A checkpoint: a trained model with all that export needs. It holds no pickle."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch

from kitchenscale.errors import SetupError
from kitchenscale.model.layouts.paper import PAPER_LAYOUT
from kitchenscale.model.layouts.word_pieces import LAYOUT, Words
from kitchenscale_export.data.metadata import read_description, write_description, write_whole
from kitchenscale_export.data.vocabulary import build_tokenizer
from kitchenscale_export.paper.network import PaperModel
from kitchenscale_export.training.progress import SUFFIX
from kitchenscale_export.word_pieces.network import Model

FORMAT_VERSION = 1
_DESCRIPTION = "checkpoint.json"


@dataclass
class Description:
    config: dict[str, Any]
    depths: list[int]
    types: list[str]
    units: list[str]
    servings_range: list[float]
    pieces: list[str]
    foods: list[str]
    training: dict[str, Any]
    layout: str = LAYOUT
    interval_tail: float = 0.1
    figures: dict[str, float] = field(default_factory=dict)

    def words(self) -> Words:
        return Words(build_tokenizer(self.pieces), cache_size=None)


def save_checkpoint(folder: Path, description: Description, model: Model | PaperModel) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    weights = {name: tensor.detach().cpu().half() for name, tensor in model.state_dict().items()}
    write_whole(folder / "model.safetensors", safetensors.torch.save(weights))
    write_description(folder / _DESCRIPTION, FORMAT_VERSION, **asdict(description))


def load_checkpoint(folder: Path, attention: str = "eager") -> tuple[Description, Model | PaperModel]:
    fields = read_description(folder / _DESCRIPTION, FORMAT_VERSION)
    del fields["format_version"]
    try:
        about = Description(**fields)
        model = (
            PaperModel(about.config, about.depths, attention=attention)
            if about.layout == PAPER_LAYOUT
            else Model(about.config, about.depths, about.types, about.units, attention=attention)
        )
        model.load_state_dict(safetensors.torch.load_file(folder / "model.safetensors"))
    except (OSError, TypeError, RuntimeError, safetensors.SafetensorError) as error:
        raise SetupError(f"the checkpoint in {folder} is damaged: {str(error).splitlines()[0]}") from error
    return about, model.eval()


def finished_figures(folder: Path, resume: bool) -> dict[str, float] | None:
    """Refuses a folder that a run would overwrite. With `resume`, a run that has already ended gives its figures."""
    interrupted, path = any(folder.glob(f"*{SUFFIX}")), folder / _DESCRIPTION
    if interrupted and not resume:
        raise SetupError(
            f"{folder} already holds a checkpoint of an unfinished run: add --resume, or choose another --out"
        )
    if interrupted or not path.exists():
        return None
    if resume and (figures := read_description(path, FORMAT_VERSION).get("figures")):
        return dict(figures)
    raise SetupError(f"{folder} already holds a checkpoint: choose another --out, or remove it")
