"""Runs every contender in turn on the same recipes, prints the figures and draws latency against throughput."""

import json
import platform
import statistics
import subprocess
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from benchmarks import baselines, servers
from benchmarks.rig import KITCHENSCALE, four_services, sample_recipes
from kitchenscale.load.workload import Plan, run_plan, without_amounts
from kitchenscale.predicting.hardware import usable_cpus
from kitchenscale_client import Recipe

_ROWS = 7
_QUESTION = ("predict", "cumin", "--title=Prawn curry", "--with=onion", "--with=prawns", "--servings=4", "--device=cpu")


def whole_path(recipes: list[Recipe], seconds: float) -> dict[str, Any]:
    """Each row has recipes that the services have not met, so that their tables of words and lines flatter none."""
    first, *others = (recipes[at::_ROWS] for at in range(_ROWS))
    with four_services("cpu") as services:
        orchestrator = services["orchestrator"]
        plan = Plan(orchestrator.address, seconds=seconds)
        # Long calls end in waves, which only a long window counts fairly.
        crowded = replace(plan, seconds=3 * seconds, warm_up=5, timeout=30)
        closed = {128: run_plan(replace(crowded, callers=128), others.pop()).figures()}
        before = orchestrator.cpu_seconds()
        batch = run_plan(replace(crowded, callers=3, batch=32, warm_up=2), others.pop()).figures()
        cpu = (orchestrator.cpu_seconds() - before) / (batch["recipes_per_second"] * (crowded.seconds + 2))
        closed |= {n: run_plan(replace(plan, callers=n), others.pop()).figures() for n in (16, 4)}
        closed = dict(sorted((closed | {1: run_plan(plan, first).figures()}).items()))
        peak = max(figures["recipes_per_second"] for figures in closed.values())
        # An answer is useful only within its deadline, so the deadline is short enough for a queue to break it.
        paced = {
            share: run_plan(replace(plan, rate=peak * share, timeout=1, warm_up=3), others.pop()).figures()
            for share in (0.5, 2)
        }
        return {
            "closed_loop": closed,
            "batch_rpc": batch,
            "fixed_rate_by_share_of_peak": paced,
            "orchestrator_cpu_ms_per_recipe": round(cpu * 1000, 2),
            "ready_seconds": {name: round(service.ready_seconds, 2) for name, service in services.items()},
            "megabytes_after_load": {name: round(service.megabytes()) for name, service in services.items()},
        }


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
@click.option("--seconds", default=10.0, help="Measured time for each figure.")
@click.option("--plot", type=click.Path(path_type=Path), default="runs/latency.png")
def main(file: Path, peers: Path | None, seconds: float, plot: Path) -> None:
    Path("runs").mkdir(exist_ok=True)
    recipes = [without_amounts(recipe) for recipe in sample_recipes(file, 1500 * _ROWS)]
    queries = baselines.queries_of(recipes[::_ROWS])
    report: dict[str, Any] = {}

    def record(name: str, figures: object) -> None:
        report[name] = figures
        click.echo(json.dumps({name: figures}))

    record("machine", f"{usable_cpus()} cores, {platform.machine()}, Python {platform.python_version()}")
    record("cold_predict_seconds", cold_predict_seconds())
    bare = baselines.Bare(queries)
    record("bare_latency_ms", bare.latency_ms(seconds / 2))
    record("bare_recipes_per_second", bare.recipes_per_second(seconds))
    record("whole_path", whole_path(recipes, seconds))
    alone: dict[str, dict[str, servers.Figures]] = {"kitchenscale": {}}
    for number, name in enumerate(servers.PEERS, 1):  # ours has as many runs as a peer has tunings
        alone["kitchenscale"][f"defaults, run {number}"] = servers.ours(queries, seconds)
        alone |= {name: dict(servers.peer(peers, name, queries, seconds))} if peers else {}
    record("quantity_alone", alone)
    record("papers_way_ingredients_per_second", round(baselines.papers_way(), 3))
    draw(report, plot)


if __name__ == "__main__":
    main()
