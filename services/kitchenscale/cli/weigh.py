"""`kitchenscale weigh`."""

from typing import Any

import click

from kitchenscale.cli.file_job import RECIPE_TIMEOUT, file_settings, run_file_job
from kitchenscale.cli.sizes import chosen_size, size_settings


@click.command()
@size_settings
@file_settings
def weigh(**settings: Any) -> int:
    """As fill, and give foods, grams and nutrition, each with its 80% range.

    They are estimates: no basis for a legal label or a medical diet.
    """
    size = chosen_size(settings)
    return run_file_job(
        settings,
        lambda source, options: (
            lambda recipe: source.weigh_recipe(recipe, options, **size, timeout=RECIPE_TIMEOUT),
            None if size else lambda recipes: source.complete_recipes(recipes, options, weigh=True),
        ),
        weighed=True,
    )
