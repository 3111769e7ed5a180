"""A checkpoint: a trained model with all that export needs. It holds no pickle."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch

from kitchenscale.composer import LAYOUT, Composer
from kitchenscale.errors import SetupError
from kitchenscale_export.model import Model
from kitchenscale_export.storage import read_description, write_description, write_whole
from kitchenscale_export.vocabulary import build_tokenizer

FORMAT_VERSION = 1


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

    def model(self, dropout: float = 0.0, attention: str = "eager") -> Model:
        return Model(self.config, self.depths, self.types, self.units, dropout, attention)

    def composer(self) -> Composer:
        return Composer(build_tokenizer(self.pieces), self.types, self.units, self.servings_range, cache_size=None)


def save_checkpoint(folder: Path, description: Description, model: Model) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    weights = {name: tensor.detach().cpu().half() for name, tensor in model.state_dict().items()}
    write_whole(folder / "model.safetensors", safetensors.torch.save(weights))
    write_description(folder / "checkpoint.json", FORMAT_VERSION, **asdict(description))


def load_checkpoint(folder: Path, attention: str = "eager") -> tuple[Description, Model]:
    fields = read_description(folder / "checkpoint.json", FORMAT_VERSION)
    del fields["format_version"]
    try:
        description = Description(**fields)
        model = description.model(attention=attention)
        model.load_state_dict(safetensors.torch.load_file(folder / "model.safetensors"))
    except (OSError, TypeError, RuntimeError, safetensors.SafetensorError) as error:
        raise SetupError(f"the checkpoint in {folder} is damaged: {str(error).splitlines()[0]}") from error
    return description, model.eval()
