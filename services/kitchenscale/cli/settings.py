"""Declares settings: each is a flag and a KITCHENSCALE_* variable of the same name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)
POSITIVE = click.IntRange(min=1)


class CommaList(click.types.StringParamType):
    """A repeatable flag's variable holds its values between commas, since values have spaces."""

    envvar_list_splitter = ","


def variable(flag: str) -> str:
    return "KITCHENSCALE_" + flag.removeprefix("--").replace("-", "_").upper()


def setting(flag: str, *names: str, **details: Any) -> Decorator:
    return click.option(flag, *names, envvar=variable(flag), show_envvar=True, **{"show_default": True, **details})


def together(*settings: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for each in reversed(settings):
            command = each(command)
        return command

    return decorate


def device_setting(text: str) -> Decorator:
    return setting("--device", type=click.Choice(["auto", "cpu", "cuda"]), default="auto", help=text)
