"""The JSON file that describes a stored folder, with its format version: prepared data, a checkpoint or a study."""

import json
from pathlib import Path
from typing import Any

from kitchenscale.errors import SetupError
from kitchenscale.storage import write_atomically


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
