"""Draws tables. rich is slow to import and bulk work has no use for it, so it is imported on first use."""

from typing import TYPE_CHECKING, TypeAlias

from kitchenscale.files.writers.base import printable

if TYPE_CHECKING:
    from rich.table import Table

Part: TypeAlias = "Table | tuple[str, str]"  # a table, or a text and its style


def new_table(*titles: str, right: tuple[str, ...]) -> "Table":
    from rich import box
    from rich.table import Column, Table

    columns = [Column(title, justify="right" if title in right else "left", overflow="fold") for title in titles]
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)


def rendered(terminal: bool, *parts: Part) -> str:
    """Tables, and texts with their styles."""
    from rich.console import Console

    console = Console(
        markup=False, emoji=False, highlight=False, force_terminal=terminal, width=None if terminal else 120
    )
    with console.capture() as capture:
        for part in parts:
            if isinstance(part, tuple):
                console.print(printable(part[0]), style=part[1])
            else:
                console.print(part)
    return capture.get()
