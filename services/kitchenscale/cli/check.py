"""`kitchenscale check`."""

from typing import Any

import click

from kitchenscale.cli.file_job import file_settings, run_file_job
from kitchenscale.cli.settings import setting
from kitchenscale.files.tasks import Question


@click.command()
@setting("--sensitivity", type=click.FloatRange(0, 1), help="How readily an amount is flagged; 0.5 if unset.")
@file_settings
def check(**settings: Any) -> int:
    """As fill, and flag the written amounts that are implausible."""
    return run_file_job(settings, Question(check=True))
