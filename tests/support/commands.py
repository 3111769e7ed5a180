"""The command line, seen from inside."""

import click

from kitchenscale.cli.main import kitchenscale


def every_command():
    """By name, such as "fill" and "serve type"."""
    context = click.Context(kitchenscale)
    commands = {name: kitchenscale.get_command(context, name) for name in kitchenscale.list_commands(context)}
    return commands | {f"serve {name}": each for name, each in commands["serve"].commands.items()}
