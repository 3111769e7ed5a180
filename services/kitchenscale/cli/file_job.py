"""What the commands that take a file of recipes share: their settings, their output and their progress bar."""

import io
import os
import signal
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import click

from kitchenscale.cli.connection import chosen_options, connect, option_settings, source_settings
from kitchenscale.cli.settings import setting, together
from kitchenscale.errors import InvalidInput
from kitchenscale.files.formats import INPUT_FORMATS, read_recipes
from kitchenscale.files.jobs import Many, One, answer_records
from kitchenscale.files.writers import WRITERS, printable
from kitchenscale.storage import atomic_file
from kitchenscale_client import Options
from kitchenscale_client.methods import Methods

SOME_REFUSED = 3  # the exit status
_FORMAT_OF = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".txt": "text", ".md": "text"}
RECIPE_TIMEOUT = 60.0  # seconds

file_settings = together(
    click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True), default="-"),
    setting("--input-format", type=click.Choice(INPUT_FORMATS), default="auto", help="csv covers TSV; json, JSON-LD."),
    setting("--format", type=click.Choice(list(WRITERS)), help="Of the output: by --output's ending, or else a table."),
    setting("--output", type=click.Path(dir_okay=False, path_type=Path), help="A file; it appears only when whole."),
    option_settings,
    source_settings,
)


def run_file_job(settings: dict[str, Any], calls: Callable[[Methods, Options], tuple[One, Many | None]]) -> int:
    """`calls` gives the ways to ask for one recipe and for a batch. The exit status is returned."""
    path, output, options = settings["file"], settings["output"], chosen_options(settings)
    name = "standard input" if path == "-" else printable(click.format_filename(path))
    chosen = settings["format"] or _FORMAT_OF.get(output.suffix.lower() if output else "", "table")
    if output and path != "-" and output.exists() and output.samefile(path):
        raise click.UsageError("--output is the input file, whose other fields would be lost")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the partial output is removed
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    total = refused = 0
    with ExitStack() as stack:
        stream = stack.enter_context(open(0 if path == "-" else path, "rb", closefd=path != "-"))
        source = stack.enter_context(connect(settings))
        advance = stack.enter_context(_progress(stream))
        writer = WRITERS[chosen](stack.enter_context(atomic_file(output)) if output else sys.stdout)
        rows = read_recipes(stream, path, settings["input_format"])
        try:
            for row, result in stack.enter_context(closing(answer_records(rows, *calls(source, options)))):
                writer.write(row, result)
                total, refused = total + 1, refused + (result is None)
                advance(total)
                if result is None:
                    print(f"kitchenscale: {name}, {row.place}: {printable(row.error)}", file=sys.stderr)
        except InvalidInput as error:
            raise InvalidInput(f"{name}: {error}") from error
    if refused and total > 1:
        print(f"kitchenscale: {refused:,} of {total:,} recipes were refused", file=sys.stderr)
    return SOME_REFUSED if refused else 0


@contextmanager
def _progress(stream: io.BufferedReader) -> Iterator[Callable[[int], None]]:
    """On a terminal, a bar over the file's bytes. It is told how many recipes are done."""
    if not sys.stderr.isatty() or stream.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    about = os.fstat(stream.fileno())
    size = about.st_size if stat.S_ISREG(about.st_mode) else None
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task("0 recipes", total=size)
        yield lambda done: bar.update(
            task, description=f"{done:,} recipes", completed=size and os.lseek(stream.fileno(), 0, os.SEEK_CUR)
        )
