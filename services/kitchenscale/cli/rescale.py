"""`kitchenscale rescale`."""

from typing import Any

import click

from kitchenscale.cli.file_job import RECIPE_TIMEOUT, file_settings, run_file_job
from kitchenscale.cli.settings import setting
from kitchenscale.limits import LARGEST_FACTOR, SMALLEST_FACTOR


@click.command()
@setting("--servings", type=click.FloatRange(0, min_open=True), help="The new servings.")
@setting(
    "--factor", type=click.FloatRange(SMALLEST_FACTOR, LARGEST_FACTOR), help="A multiplier, in place of --servings."
)
@file_settings
def rescale(servings: float | None, factor: float | None, **settings: Any) -> int:
    """As fill, then bring every amount to another size and choose its unit anew."""
    if (servings is None) == (factor is None):
        raise click.UsageError("give either --servings or --factor")
    return run_file_job(
        settings,
        lambda source, options: (
            lambda recipe: source.rescale_recipe(
                recipe, options, servings=servings, factor=factor, timeout=RECIPE_TIMEOUT
            ),
            None,
        ),
    )
