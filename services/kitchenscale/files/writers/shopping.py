"""Writes a shopping list."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from kitchenscale.files.writers.base import printable
from kitchenscale.files.writers.json_rows import as_json, fields_of
from kitchenscale.files.writers.nutrition import span
from kitchenscale.files.writers.spreadsheet import delimited
from kitchenscale.files.writers.terminal import new_table, rendered
from kitchenscale_client import ShoppingItem

_COLUMNS = ("aisle", "food", "name", "text", "grams", "grams_low", "grams_high", "pieces", "piece", "estimated",
            "recipes", "lines")  # fmt: skip


class ShoppingList(NamedTuple):
    items: Sequence[ShoppingItem]
    recipes: Sequence[str]  # the names that the items' indexes stand for
    terminal: bool = False

    def recipes_of(self, item: ShoppingItem) -> list[str]:
        return [self.recipes[index] for index in item.recipes]


def _table(shopping: ShoppingList) -> str:
    table = new_table("Aisle", "Amount", "Food", "80% range", "For", right=("Amount",))
    for aisle, items in groupby(shopping.items, lambda item: item.aisle):
        for number, item in enumerate(items):
            doubt = f"{span(item.grams)} g" if item.estimated and span(item.grams) else ""
            cells = ("" if number else aisle, "~ " * item.estimated + item.text, item.food.name, doubt)
            wanted_for = ", ".join(shopping.recipes_of(item))
            table.add_row(*map(printable, (*cells, wanted_for)), style="cyan" if item.estimated else None)
    legend = [("~ rests on an estimated amount.", "dim")] * any(item.estimated for item in shopping.items)
    return rendered(shopping.terminal, table, *legend)


def _rows(shopping: ShoppingList) -> list[Sequence[object]]:
    rows: list[Sequence[object]] = [_COLUMNS]
    for item in shopping.items:
        grams = (item.grams.value, item.grams.low, item.grams.high) if item.grams else (None, None, None)
        sources = " | ".join(shopping.recipes_of(item)), " | ".join(item.lines)
        bought = (item.pieces or None, item.piece, item.estimated)
        rows.append((item.aisle, item.food.id, item.food.name, item.text, *grams, *bought, *sources))
    return rows


def _objects(shopping: ShoppingList) -> list[str]:
    return [as_json(fields_of(item) | {"recipes": shopping.recipes_of(item)}) for item in shopping.items]


SHOPPING_WRITERS: dict[str, Callable[[ShoppingList], str]] = {
    "table": _table,
    "csv": lambda shopping: delimited(_rows(shopping), ","),
    "tsv": lambda shopping: delimited(_rows(shopping), "\t"),
    "json": lambda shopping: "[\n" + ",\n".join(_objects(shopping)) + "\n]\n",
    "jsonl": lambda shopping: "".join(f"{line}\n" for line in _objects(shopping)),
}
