"""`kitchenscale fill`."""

from typing import Any

import click

from kitchenscale.cli.file_job import file_settings, run_file_job
from kitchenscale.files.tasks import Question


@click.command()
@file_settings
def fill(**settings: Any) -> int:
    """Estimate the missing amounts of the recipes in FILES, which may be folders, or on standard input."""
    return run_file_job(settings, Question())
