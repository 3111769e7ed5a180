"""The table of names, as a command.

`build` makes it from a corpus. `fill` and `check` then answer as `kitchenscale` does, so one scorer serves both.
"""

import json
from pathlib import Path
from typing import Any, TextIO

import click

from kitchenscale.measures.units import TYPES
from kitchenscale.reading import Kind, read_line
from kitchenscale_export.data.corpus import read_corpus
from kitchenscale_export.evaluation.name_table import NameStatistics, Table, build_table, look_up

_TABLE = Path("runs/table.json")


@click.group(help=__doc__)
def main() -> None: ...


@main.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
def build(corpus: Path) -> None:
    _TABLE.parent.mkdir(exist_ok=True)
    _TABLE.write_text(json.dumps(build_table(read_corpus(corpus).train)))


def entry(table: Table, text: str, types: list[str]) -> dict[str, Any]:
    kind, name, measure, *_ = read_line(text)
    if kind not in (Kind.GIVEN, Kind.MISSING) or not (
        found := look_up(table, name, [measure.type] if measure else types)
    ):
        return {"name": name, "source": kind.value}
    least, low, _, high, most = found.quantiles
    if measure:
        return {"name": name, "source": "given", "suspect": not least * 0.99 <= measure.amount <= most * 1.01}
    return {
        "name": name,
        "source": "estimated",
        "type": found.type,
        "low": low,
        "high": high,
        **found.shown()._asdict(),
    }


@click.command()
@click.argument("file", type=click.File(encoding="utf-8"))
@click.option("--format", expose_value=False)
@click.option("--types", default=",".join(TYPES))
def answer(file: TextIO, types: str) -> None:
    table = {key: [NameStatistics(*each) for each in found] for key, found in json.loads(_TABLE.read_text()).items()}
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
