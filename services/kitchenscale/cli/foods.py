"""`kitchenscale foods`."""

from typing import Any

import click

from kitchenscale.cli.connection import connect, source_settings
from kitchenscale.files.writers import printable


@click.command()
@click.argument("word", default="")
@source_settings
def foods(word: str, **settings: Any) -> None:
    """List the foods that a line can be pinned to, or those with WORD in their name: id, name and USDA id."""
    with connect(settings) as source:
        known = source.list_foods()
    for food in known:
        if word.casefold() in f"{food.id} {food.name}".casefold():
            click.echo("\t".join(map(printable, (food.id, food.name, food.usda_id))))
