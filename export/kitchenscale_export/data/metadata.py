"""The description file of a stored folder: prepared data or a checkpoint."""

import json
import os
from pathlib import Path
from typing import Any

from kitchenscale.errors import SetupError


def read_description(path: Path, newest: int) -> dict[str, Any]:
    try:
        description: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
        version = int(description["format_version"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise SetupError(f"cannot read {path}: {error}") from error
    check_format(path, version, newest)
    return description


def check_format(path: Path, version: int, newest: int) -> None:
    if version > newest:
        raise SetupError(f"{path} has format {version}, and this release reads up to {newest}")


def write_description(path: Path, version: int, **fields: object) -> None:
    write_whole(path, json.dumps({"format_version": version, **fields}, indent=1).encode())


def write_whole(path: Path, content: bytes) -> None:
    """A kill leaves the old file or the new one, never a part."""
    partial = path.with_name(f"{path.name}.partial")
    with partial.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)
