"""The CPU time that weighing adds: to start-up, and to each line that is seen for the first time.

CORPUS is JSON Lines: recipes with `ingredients`. Each distinct line that has an amount is timed once, in chunks, so
names are remembered only as they recur.
"""

import gc
import time
from itertools import islice
from pathlib import Path

import click

from benchmarks.foods.cases import food_lines, records
from kitchenscale.foods import foods_of_lines, load_table

_WARMING, _CHUNK = 500, 500  # lines


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--recipes", default=1000, help="How many to read.")
def main(corpus: Path, recipes: int) -> None:
    started = time.process_time()
    table = load_table()
    click.echo(f"loading {len(table.entries):,} foods: {time.process_time() - started:.3f} s")
    texts = dict.fromkeys(text for case in islice(records(corpus), recipes) for text in case["ingredients"])
    lines = [line.with_parts("en") for line in food_lines(list(texts)) if line and line.unit]
    list(table.entries.values())  # each is built once, on its first use
    foods_of_lines(table, lines[:_WARMING], "en")
    gc.disable()  # as it is while a chunk is weighed
    started = time.process_time()
    for start in range(_WARMING, len(lines), _CHUNK):
        foods_of_lines(table, lines[start : start + _CHUNK], "en")
    timed = len(lines) - _WARMING
    click.echo(f"foods, grams, allergens and doubt: {1e6 * (time.process_time() - started) / timed:.0f} µs a new line")


if __name__ == "__main__":
    main()
