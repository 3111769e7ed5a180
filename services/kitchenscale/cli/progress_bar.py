"""The bar that a file job shows on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from kitchenscale.files.paths import Inputs


@contextmanager
def progress_bar(inputs: Inputs, wanted: bool) -> Iterator[Callable[[int], None]]:
    """It runs over the input's bytes, and is told how many recipes are done."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("0 recipes", total=inputs.size)
    bar.start()
    try:
        yield lambda done: bar.update(task, description=f"{done:,} recipes", completed=inputs.bytes_read)
    finally:
        with suppress(OSError):  # the terminal may have gone
            bar.stop()
