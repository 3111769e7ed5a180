"""What ten times the recipes cost `kitchenscale fill` in time and in peak memory."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import BinaryIO

import click

from benchmarks.rig import KITCHENSCALE


def cost(path: Path) -> dict[str, float]:
    started = time.perf_counter()
    process = subprocess.Popen([*KITCHENSCALE, "fill", str(path), "--device=cpu", "--output", f"{path}.out.jsonl"])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException("fill failed")
    return {"seconds": round(time.perf_counter() - started, 1), "megabytes": round(usage.ru_maxrss * 1024 / 1e6)}


@click.command(help=__doc__)
@click.argument("file", type=click.File("rb"))
@click.option("--recipes", default=1000, help="The smaller run's; it takes every tenth line of the larger's.")
def main(file: BinaryIO, recipes: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.jsonl"), Path(folder, "large.jsonl")
        # A line at a time: a child's peak memory starts at its parent's.
        with small.open("wb") as few, large.open("wb") as many:
            for number, line in zip(range(10 * recipes), file, strict=False):
                many.write(line)
                few.write(line * (number % 10 == 0))
        click.echo(json.dumps({recipes: cost(small), 10 * recipes: cost(large)}))


if __name__ == "__main__":
    main()
