"""What ten times the recipes cost a file job: its rate, and the peak memory of all its processes together."""

import json
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import IO

import click
import psutil

from benchmarks.rig import KITCHENSCALE, sample_recipes
from kitchenscale_client import Recipe

_CORPUS = 20_000  # recipes
_FIRST_NUMBER = re.compile(r"\d+(?![\d/.,])")


def varied(corpus: list[Recipe], count: int) -> Iterator[str]:
    """Distinct recipes as JSON Lines. After the first round, each has another's line and other amounts."""
    chance = Random(0)
    for number in range(count):
        turn, at = divmod(number, len(corpus))
        recipe = corpus[at]
        lines = [line for line in recipe.ingredients if isinstance(line, str)]
        if turn:
            lines.append(str(chance.choice(chance.choice(corpus).ingredients)))
            lines = [_with_other_amount(line, chance) for line in lines]
        title = f"{recipe.title} {turn}" if turn else recipe.title
        size = {"servings": recipe.servings, "yield": recipe.yield_text}
        yield json.dumps({"id": number, "title": title, "tags": recipe.tags, "ingredients": lines} | size) + "\n"


def _with_other_amount(line: str, chance: Random) -> str:
    number = _FIRST_NUMBER.match(line)
    return f"{int(number[0]) + chance.randrange(3)}{line[number.end() :]}" if number else line


def _megabytes(job: psutil.Process) -> float:
    """Resident memory, in which the libraries that the processes share count once for each."""
    with suppress(psutil.Error):
        return float(sum(each.memory_info().rss for each in (job, *job.children()))) / 1e6
    return 0


def cost(path: Path, count: int, command: list[str]) -> dict[str, float]:
    """The answers are counted and not kept: a million weighed recipes are over 10 GB."""
    started, answers, peak = time.perf_counter(), 0, 0.0

    def count_lines(stream: IO[bytes]) -> None:
        nonlocal answers
        while chunk := stream.read(1 << 20):
            answers += chunk.count(b"\n")

    arguments = [*KITCHENSCALE, *command, str(path), "--device=cpu", "--format=jsonl"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as job:
        counter = threading.Thread(target=count_lines, args=[job.stdout])
        counter.start()
        while counter.is_alive():
            peak = max(peak, _megabytes(psutil.Process(job.pid)))
            counter.join(0.25)
    seconds = time.perf_counter() - started
    if job.returncode not in (0, 3) or answers != count:
        raise click.ClickException(
            f"the job gave {answers:,} answers to {count:,} recipes, and status {job.returncode}"
        )
    return {"seconds": round(seconds, 1), "recipes_per_second": round(count / seconds), "megabytes": round(peak)}


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--recipes", default=10_000, help="The smaller run's. FILE's are varied to make as many as are needed.")
@click.option("--command", default="weigh", help="With any flags, as in 'fill --processes=1'.")
def main(file: Path, recipes: int, command: str) -> None:
    corpus, figures = sample_recipes(file, _CORPUS), {}
    with tempfile.TemporaryDirectory() as folder:
        for count in (recipes, 10 * recipes):
            with (path := Path(folder, "recipes.jsonl")).open("w") as out:
                out.writelines(varied(corpus, count))
            figures[count] = cost(path, count, command.split())
    click.echo(json.dumps(figures))


if __name__ == "__main__":
    main()
