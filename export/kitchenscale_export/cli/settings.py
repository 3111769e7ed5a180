"""What the commands that learn from recipes share. Their packages are imported only when one runs."""

import importlib.util
import logging
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kitchenscale.cli.settings import device_setting, setting, together
from kitchenscale.errors import SetupError
from kitchenscale.files.formats import INPUT_FORMATS
from kitchenscale.model.bundle import DEFAULT_BUNDLE
from kitchenscale_export.data.corpus import VALID_SHARE, Corpus, read_corpus

if TYPE_CHECKING:
    from kitchenscale_export.training.distributed import ProcessGroup
    from kitchenscale_export.training.loop import RunOptions

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
VOCABULARY_SIZE = 7000
LINES_VOCABULARY_SIZE = 20_000  # they only start the words' vectors, so no bundle pays for them
ENCODER_HELP = "A BERT: a hub name or a folder."
VOCABULARY_HELP = "Word pieces kept; each is stored in all modules."
RATE = click.FloatRange(0, min_open=True)


class ModelFolder(click.Path):
    """A folder, or "default" for the bundle in the package."""

    def __init__(self) -> None:
        super().__init__(exists=True, file_okay=False, path_type=Path)
        self.name = "folder|default"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return DEFAULT_BUNDLE if value == "default" and not Path(value).is_dir() else super().convert(value, param, ctx)


corpus_settings = together(
    click.argument("corpus", type=click.Path(exists=True, path_type=Path)),
    setting("--input-format", type=click.Choice(INPUT_FORMATS), default="auto", help="By the content if auto."),
    setting(
        "--valid-share",
        type=click.FloatRange(0, 1, min_open=True, max_open=True),
        default=VALID_SHARE,
        help="Share of recipes held out, by title, if CORPUS has no validation file.",
    ),
)
run_settings = together(
    setting("--loader-workers", "workers", type=click.IntRange(0), default=0, help="Processes that build batches."),
    setting(
        "--mixed-precision",
        type=click.Choice(["auto", "on", "off"]),
        default="auto",
        help="bf16; auto needs hardware for it.",
    ),
    setting("--checkpoint-seconds", type=click.FloatRange(0), default=60.0, help="The work that a kill may lose."),
    device_setting("Where to train."),
)


class _Echo(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        """A progress bar replaces standard error while it shows, so the stream is looked up anew."""
        click.echo("".join(c if c.isprintable() else " " for c in record.getMessage()), sys.stderr)


def need(*packages: str) -> None:
    """Refuse to go on without these packages, and send the log to standard error."""
    for package in packages:
        if importlib.util.find_spec(package) is None:
            raise SetupError(f"{package} is missing: install KitchenScale with its train extra, pip install '.[train]'")
    log = logging.getLogger("kitchenscale_export")
    log.handlers, log.propagate = [_Echo()], False
    log.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.WARNING)


def corpus_from(settings: dict[str, Any]) -> Corpus:
    return read_corpus(settings["corpus"], settings["valid_share"], settings["input_format"])


def run_from(settings: dict[str, Any], processes: "ProcessGroup") -> "RunOptions":
    from kitchenscale_export.training.loop import RunOptions

    mixed = {"on": True, "off": False}.get(settings["mixed_precision"])
    return RunOptions(settings["out"], processes, settings["workers"], mixed, settings["checkpoint_seconds"])
