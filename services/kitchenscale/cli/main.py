"""The entry point: every failure ends as one line and a non-zero status."""

import os
import sys
from typing import NoReturn

import click

from kitchenscale import __version__
from kitchenscale.cli import bench, file_job, predict, serve
from kitchenscale.errors import Failure
from kitchenscale_client import KitchenScaleError
from kitchenscale_export.cli import evaluate, study, train

_COMMANDS = (
    *(predict.predict, predict.info, file_job.fill, file_job.check, file_job.rescale),
    *(serve.serve, serve.up, bench.bench),
    *(train.prepare, train.train, train.export, evaluate.evaluate, study.study),
)


@click.group(commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="kitchenscale")
def kitchenscale() -> None:
    """Tells a recipe how much of each ingredient it needs."""


def main() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy does no heavy work here, and its threads would spin
    try:
        sys.exit(kitchenscale.main(prog_name="kitchenscale", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail("interrupted", 130)
    except (Failure, KitchenScaleError, OSError) as error:
        _fail(str(error), 1)


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"kitchenscale: {' '.join(message.split())}", err=True)
    sys.exit(status)
