"""`kitchenscale weigh`."""

from typing import Any

import click

from kitchenscale.cli.file_job import file_settings, run_file_job
from kitchenscale.cli.sizes import chosen_size, size_settings
from kitchenscale.files.tasks import Question


@click.command()
@size_settings
@file_settings
def weigh(**settings: Any) -> int:
    """As fill, and give foods, grams and nutrition, each with its 80% range.

    They are estimates: no basis for a legal label or a medical diet.
    """
    return run_file_job(settings, Question(weigh=True, size=chosen_size(settings)))
