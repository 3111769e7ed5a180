"""`kitchenscale rescale`."""

from typing import Any

import click

from kitchenscale.cli.file_job import RECIPE_TIMEOUT, file_settings, run_file_job
from kitchenscale.cli.sizes import chosen_size, size_settings


@click.command()
@size_settings
@file_settings
def rescale(**settings: Any) -> int:
    """As fill, then bring every amount to another size and choose its unit anew."""
    size = chosen_size(settings, required=True)
    return run_file_job(
        settings,
        lambda source, options: (
            lambda recipe: source.rescale_recipe(recipe, options, **size, timeout=RECIPE_TIMEOUT),
            None,
        ),
    )
