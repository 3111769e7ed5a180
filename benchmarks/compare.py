"""Runs every contender in turn on the same recipes, prints the figures and draws latency against throughput."""

import asyncio
import json
import platform
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

import click

from benchmarks import baselines, servers, whole_path
from benchmarks.rig import KITCHENSCALE, sample_recipes
from kitchenscale.load.workload import without_amounts
from kitchenscale.predictors.backends.hardware import usable_cpus

_RECIPES_A_ROUND = 10_000
_QUESTION = ("predict", "cumin", "--title=Prawn curry", "--with=onion", "--with=prawns", "--servings=4", "--device=cpu")


def cold_predict_seconds() -> float:
    times = []
    for _ in range(5):
        started = time.perf_counter()
        subprocess.run([*KITCHENSCALE, *_QUESTION], check=True, capture_output=True)
        times.append(time.perf_counter() - started)
    return round(statistics.median(times), 2)


def draw(report: dict[str, Any], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((10, 3.8), layout="constrained")
    left, right = figure.subplots(1, 2)
    for share in ("p50_ms", "p99_ms"):
        points = report["whole_path"]["closed_loop"].values()
        left.plot([p["recipes_per_second"] for p in points], [p[share] for p in points], "o-", label=share[:3])
    for name, tunings in report["quantity_alone"].items():
        points = [
            max((each[n] for each in tunings.values()), key=lambda p: p["recipes_per_second"]) for n in servers.CALLERS
        ]
        right.plot([p["recipes_per_second"] for p in points], [p["p99_ms"] for p in points], "o-", label=name)
    left.set(title="All four services: 1, 4, 16 and 128 callers", ylabel="latency, ms")
    right.set(title="Quantity alone: 1, 16 and 128 callers", ylabel="p99 latency, ms")
    for axes in (left, right):
        axes.set(xlabel="recipes a second", yscale="log", xlim=(0, None))
        axes.grid(alpha=0.3)
        axes.legend()
    figure.savefig(path, dpi=90)


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--peers", type=click.Path(exists=True, path_type=Path), help="The Python of the peers' environment.")
@click.option("--seconds", default=4.0, help="Sets the length of each window.")
@click.option("--rounds", default=5, help="Windows for each figure.")
@click.option("--plot", type=click.Path(path_type=Path), default="runs/latency.png")
def main(file: Path, peers: Path | None, seconds: float, rounds: int, plot: Path) -> None:
    Path("runs").mkdir(exist_ok=True)
    recipes = [without_amounts(recipe) for recipe in sample_recipes(file, rounds * _RECIPES_A_ROUND)]
    report: dict[str, Any] = {}

    def record(name: str, figures: object) -> None:
        report[name] = figures
        click.echo(json.dumps({name: figures}))

    record("machine", f"{usable_cpus()} cores, {platform.machine()}, Python {platform.python_version()}")
    record("cold_predict_seconds", cold_predict_seconds())
    record("whole_path", whole_path.measure(recipes, seconds, rounds))
    queries = baselines.queries_of(recipes)
    record("quantity_alone", asyncio.run(servers.compare(peers, queries, 1, seconds / 2, rounds)))
    record("quantity_alone_32_a_call", asyncio.run(servers.compare(peers, queries, 32, seconds, rounds)))
    record("papers_way_ingredients_per_second", round(baselines.papers_way(), 3))
    draw(report, plot)


if __name__ == "__main__":
    main()
