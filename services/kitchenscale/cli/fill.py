"""`kitchenscale fill`."""

from typing import Any

import click

from kitchenscale.cli.file_job import RECIPE_TIMEOUT, file_settings, run_file_job


@click.command()
@file_settings
def fill(**settings: Any) -> int:
    """Estimate the missing amounts of the recipes in FILES, which may be folders, or on standard input."""
    return run_file_job(
        settings,
        lambda source, options: (
            lambda recipe: source.complete_recipe(recipe, options, timeout=RECIPE_TIMEOUT),
            lambda recipes: source.complete_recipes(recipes, options),
        ),
    )
