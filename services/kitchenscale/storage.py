"""Writes files that appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from kitchenscale.errors import SetupError


@contextmanager
def atomic_file(path: Path, binary: bool = False) -> Iterator[IO[Any]]:
    """A failure or a kill leaves the old file, never a part of the new. Text is UTF-8."""
    mode, encoding = ("b", None) if binary else ("t", "utf-8")
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            with path.open(f"w{mode}", encoding=encoding) as out:
                yield out
            return
        final = path.resolve()
        partial = final.with_name(f".{final.name[:200]}.{secrets.token_hex(4)}.partial")
        try:
            with partial.open(f"x{mode}", encoding=encoding) as out:
                if final.exists():
                    shutil.copymode(final, partial)
                yield out
                out.flush()
                os.fsync(out.fileno())
            partial.replace(final)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise SetupError(f"cannot write {path}: {error.strerror}") from error


def write_atomically(path: Path, content: bytes) -> None:
    with atomic_file(path, binary=True) as out:
        out.write(content)
