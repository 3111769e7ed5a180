"""The JSON file that describes a stored folder, with its format version: prepared data, a checkpoint or a study."""

import json
from pathlib import Path
from typing import Any

from kitchenscale.errors import SetupError
from kitchenscale.model.bundle import MANIFEST, Bundle
from kitchenscale.storage import write_atomically

PREPARED, PREPARED_VERSION = "prepared.json", 3
CHECKPOINT, CHECKPOINT_VERSION = "checkpoint.json", 1


def read_versioned(path: Path, newest: int) -> dict[str, Any]:
    try:
        metadata: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
        version = int(metadata["format_version"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise SetupError(f"cannot read {path}: {error}") from error
    check_format(path, version, newest)
    return metadata


def check_format(path: Path, version: int, newest: int) -> None:
    if version > newest:
        raise SetupError(f"{path} has format {version}, and this release reads up to {newest}")


def write_versioned(path: Path, version: int, **fields: object) -> None:
    write_atomically(path, json.dumps({"format_version": version, **fields}, indent=1).encode())


def prepared_preset(corpus: Path) -> str | None:
    """The preset that a folder was prepared for, if it is prepared data. Before format 3 that was word pieces."""
    if not (corpus / PREPARED).is_file():
        return None
    return str(read_versioned(corpus / PREPARED, PREPARED_VERSION).get("preset", "word-pieces"))


def stored_layout(folder: Path) -> str | None:
    """The layout of the bundle or the checkpoint in a folder, if it holds one."""
    if (folder / MANIFEST).is_file():
        return Bundle(folder).manifest.layout
    if (folder / CHECKPOINT).is_file():
        return str(read_versioned(folder / CHECKPOINT, CHECKPOINT_VERSION).get("layout"))
    return None
