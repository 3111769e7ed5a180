"""Opens an output file that appears whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from kitchenscale.errors import SetupError


@contextmanager
def whole_file(path: Path) -> Iterator[TextIO]:
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            with path.open("w", encoding="utf-8") as out:
                yield out
            return
        final = path.resolve()
        partial = final.with_name(f".{final.name[:200]}.{secrets.token_hex(4)}.partial")
        try:
            with partial.open("x", encoding="utf-8") as out:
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
