"""The baseline: a table of names, with no context.

`build` makes it from prepared data. `fill` and `check` then answer as `kitchenscale` does, so one scorer serves both.
"""

import json
import statistics
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, TextIO

import click

from kitchenscale.converter import US, for_cook, system_of
from kitchenscale.familiarity import food_words
from kitchenscale.reading import Kind, read_line
from kitchenscale.units import TYPES, UNITS

_TABLE = Path("runs/table.json")
_ENOUGH = 5  # lines, for a name to be trusted over its shorter forms


def keys(name: str) -> list[str]:
    """The whole name, its first clause, its food, and the row that matches anything."""
    name = name.casefold()
    return [name, name.partition(",")[0], *(f"*{word}" for word in food_words(name)[:1]), ""]


@click.group(help=__doc__)
def main() -> None: ...


@main.command()
@click.argument("prepared", type=click.Path(exists=True, path_type=Path))
def build(prepared: Path) -> None:
    from kitchenscale_export.prepared import load_prepared

    seen: dict[str, list[tuple[str, float]]] = defaultdict(list)
    for line in (line for example in load_prepared(prepared).train for line in example.lines):
        for key in set(keys(line.name)) if line.unit and line.amount and not line.packed else ():
            seen[key].append((line.unit or "", line.amount or 0))
    table: dict[str, dict[str, Any]] = defaultdict(dict)
    for key, lines in seen.items():
        for kind in TYPES:
            if len(own := [line for line in lines if UNITS[line[0]].type == kind]) >= _ENOUGH:
                cuts = statistics.quantiles([amount for _, amount in own], n=50, method="inclusive")
                unit = Counter(unit for unit, _ in own).most_common(1)[0][0]
                table[key][kind] = [len(own), unit, *(cuts[n] for n in (0, 4, 24, 44, 48))]
    _TABLE.parent.mkdir(exist_ok=True)
    _TABLE.write_text(json.dumps(table))


def entry(table: dict[str, Any], text: str, types: list[str]) -> dict[str, Any]:
    kind, name, measure, *_ = read_line(text)
    if kind not in (Kind.GIVEN, Kind.MISSING):
        return {"name": name, "source": kind.value}
    rows = (
        [(*row, t) for t, row in table.get(key, {}).items() if t in ([measure.type] if measure else types)]
        for key in keys(name)
    )
    _, unit, least, low, median, high, most, chosen = max(next(filter(None, rows)))
    if measure:
        return {"name": name, "source": "given", "suspect": not least * 0.99 <= measure.amount <= most * 1.01}
    shown = for_cook(median, chosen, system_of(unit) or US, (unit,))
    return {"name": name, "source": "estimated", "type": chosen, "low": low, "high": high, **shown._asdict()}


@click.command()
@click.argument("file", type=click.File(encoding="utf-8"))
@click.option("--format", expose_value=False)
@click.option("--types", default=",".join(TYPES))
def answer(file: TextIO, types: str) -> None:
    table = json.loads(_TABLE.read_text())
    for recipe in map(json.loads, file):
        click.echo(
            json.dumps(
                {
                    "id": recipe["id"],
                    "ingredients": [entry(table, line, types.split(",")) for line in recipe["ingredients"]],
                }
            )
        )


main.add_command(answer, "fill")
main.add_command(answer, "check")

if __name__ == "__main__":
    main()
