"""`kitchenscale check`."""

from typing import Any

import click

from kitchenscale.cli.file_job import RECIPE_TIMEOUT, file_settings, run_file_job


@click.command()
@file_settings
def check(**settings: Any) -> int:
    """As fill, and flag the written amounts that are implausible."""
    return run_file_job(
        settings,
        lambda source, options: (
            lambda recipe: source.check_recipe(recipe, options, timeout=RECIPE_TIMEOUT),
            lambda recipes: source.complete_recipes(recipes, options, check=True),
        ),
    )
