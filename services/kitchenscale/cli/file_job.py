"""`fill`, `check` and `rescale`: commands that take a file of recipes."""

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
from kitchenscale.files.jobs import Many, One, answer_rows
from kitchenscale.files.writers import WRITERS, printable
from kitchenscale.storage import whole_file
from kitchenscale_client import Options
from kitchenscale_client.methods import Methods

SOME_REFUSED = 3  # the exit status
_FORMAT_OF = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".txt": "text", ".md": "text"}
_PATIENCE = 60.0  # seconds for one recipe

_file_settings = together(
    click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True), default="-"),
    setting("--input-format", type=click.Choice(INPUT_FORMATS), default="auto", help="csv covers TSV; json, JSON-LD."),
    setting("--format", type=click.Choice(list(WRITERS)), help="Of the output: by --output's ending, or else a table."),
    setting("--output", type=click.Path(dir_okay=False, path_type=Path), help="A file; it appears only when whole."),
    option_settings,
    source_settings,
)


@click.command()
@_file_settings
def fill(**settings: Any) -> int:
    """Estimate the missing amounts of the recipes in FILE, or on standard input."""
    return _run(
        settings,
        lambda source, options: (
            lambda recipe: source.complete_recipe(recipe, options, timeout=_PATIENCE),
            lambda recipes: source.complete_recipes(recipes, options),
        ),
    )


@click.command()
@_file_settings
def check(**settings: Any) -> int:
    """As fill, and flag the written amounts that are implausible."""
    return _run(
        settings,
        lambda source, options: (
            lambda recipe: source.check_recipe(recipe, options, timeout=_PATIENCE),
            lambda recipes: source.complete_recipes(recipes, options, check=True),
        ),
    )


@click.command()
@setting("--servings", type=click.FloatRange(0, min_open=True), help="The new servings.")
@setting("--factor", type=click.FloatRange(0.001, 1000), help="A multiplier, in place of --servings.")
@_file_settings
def rescale(servings: float | None, factor: float | None, **settings: Any) -> int:
    """As fill, then bring every amount to another size and choose its unit anew."""
    if (servings is None) == (factor is None):
        raise click.UsageError("give either --servings or --factor")
    return _run(
        settings,
        lambda source, options: (
            lambda recipe: source.rescale_recipe(recipe, options, servings=servings, factor=factor, timeout=_PATIENCE),
            None,
        ),
    )


def _run(settings: dict[str, Any], calls: Callable[[Methods, Options], tuple[One, Many | None]]) -> int:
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
        writer = WRITERS[chosen](stack.enter_context(whole_file(output)) if output else sys.stdout)
        rows = read_recipes(stream, path, settings["input_format"])
        try:
            for row, result in stack.enter_context(closing(answer_rows(rows, *calls(source, options)))):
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
