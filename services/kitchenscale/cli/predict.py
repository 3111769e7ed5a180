"""`kitchenscale predict`."""

import json
from dataclasses import asdict
from typing import Any

import click

from kitchenscale.cli.connection import chosen_options, connect, option_settings, source_settings
from kitchenscale.cli.settings import CommaList, setting
from kitchenscale.files.writers import likely_range, printable
from kitchenscale_client import Recipe


@click.command()
@click.argument("ingredient")
@setting("--title", default="", help="The dish.")
@setting("--with", "others", type=CommaList(), multiple=True, help="Another ingredient, with any amount; repeatable.")
@setting("--tag", "tags", type=CommaList(), multiple=True, help="A cuisine, course or diet; repeatable.")
@setting("--servings", type=float, help="How many it serves.")
@setting("--json", "as_json", is_flag=True, help="Print the whole answer as JSON.")
@option_settings
@source_settings
def predict(
    ingredient: str,
    title: str,
    others: tuple[str, ...],
    tags: tuple[str, ...],
    servings: float | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Estimate how much of one INGREDIENT a dish needs."""
    recipe = Recipe(others, title=title, tags=tags, servings=servings, language=settings["language"] or "")
    options = chosen_options(settings)
    with connect(settings) as source:
        answer = source.predict_ingredient(ingredient, recipe, options)
    if as_json:
        click.echo(json.dumps(asdict(answer)))
        return
    doubt = f" (80% range: {likely_range(answer.estimate)})" if answer.estimate.has_interval else ""
    click.echo(f"{answer.estimate.text} {printable(ingredient)}{doubt}")
    for warning in answer.warnings:
        click.echo(f"warning: {warning.message}", err=True)
