"""Loads two replicas of each service while killing and pausing them, and checks every answer against the engine.

Of each pair, the first is only ever paused, so that its memory can be followed from the warm-up to the end.
"""

import json
import sys
import threading
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from random import Random

import click

from benchmarks.rig import Service, sample_recipes
from kitchenscale import Engine
from kitchenscale.load.workload import without_amounts
from kitchenscale.model.bundle import TASKS
from kitchenscale_client import Client, KitchenScaleError, Recipe, Result

_TIMEOUT, _CALLERS, _MOST_GROWTH = 30.0, 6, 0.1


def call_until(end: float, client: Client, cases: list[tuple[Recipe, Result]], seed: int, counts: Counter[str]) -> None:
    chance = Random(seed)
    while (started := time.monotonic()) < end:
        way = chance.choices(("single", "batch", "stream"), (20, 1, 1))[0]
        recipes, wanted = zip(*chance.sample(cases, 1 if way == "single" else 8), strict=True)
        try:
            if way == "single":
                results = [client.complete_recipe(recipes[0], timeout=_TIMEOUT)]
            else:
                results = list(
                    (client.complete_recipes if way == "batch" else client.stream_recipes)(recipes, timeout=_TIMEOUT)
                )
        except KitchenScaleError as error:
            counts[f"{way} call: {error.code}"] += 1
        else:
            for result, right in zip(results, wanted, strict=True):
                verdict = "right" if result == right else "wrong"
                counts[f"recipe: {result.error.code}" if result.error else verdict] += 1
        counts["hangs"] += time.monotonic() - started > _TIMEOUT * 0.9


def disturb(pair: list[Service], chance: Random, stack: ExitStack) -> str:
    if chance.random() < 0.5:
        pair[1].kill()
        pair[1] = stack.enter_context(
            Service(pair[1].component, *pair[1].flags, f"--port={pair[1].address.rpartition(':')[2]}")
        )
        return "kills"
    process = chance.choice(pair).process
    process.suspend()
    try:
        time.sleep(chance.uniform(0.2, 8))
    finally:
        process.resume()
    return "pauses"


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--minutes", default=15.0, help="The first fifth is the warm-up.")
def main(file: Path, minutes: float) -> None:
    recipes = [without_amounts(each) if n % 2 else each for n, each in enumerate(sample_recipes(file, 1000))]
    with Engine(device="cpu") as engine:
        cases = [case for case in zip(recipes, engine.stream_recipes(recipes), strict=True) if not case[1].error]
    with ExitStack() as stack:
        pairs = {task: [stack.enter_context(Service(task, "--device=cpu")) for _ in range(2)] for task in TASKS}
        targets = [f"--{task}-target={','.join(each.address for each in pairs[task])}" for task in TASKS]
        pairs["orchestrator"] = [stack.enter_context(Service("orchestrator", *targets)) for _ in range(2)]
        client = stack.enter_context(Client(",".join(each.address for each in pairs["orchestrator"])))
        end, tallies, chance = time.monotonic() + minutes * 60, [Counter[str]() for _ in range(_CALLERS + 1)], Random(0)
        callers = [
            threading.Thread(target=call_until, args=(end, client, cases, n, tallies[n]), daemon=True)
            for n in range(_CALLERS)
        ]
        for caller in callers:
            caller.start()
        warm: dict[str, float] = {}
        while time.monotonic() < end:
            time.sleep(chance.uniform(2, 8))
            tallies[-1][disturb(chance.choice(list(pairs.values())), chance, stack)] += 1
            if not warm and end - time.monotonic() < minutes * 48:
                warm = {name: pair[0].megabytes() for name, pair in pairs.items()}
        for caller in callers:
            caller.join(_TIMEOUT * 2)
            tallies[-1]["hangs"] += caller.is_alive()
        growth = {name: round(pair[0].megabytes() / warm[name] - 1, 4) for name, pair in pairs.items()}
    counts = sum(tallies, Counter[str]())
    click.echo(json.dumps({"wrong": 0, "hangs": 0, **counts, "memory_growth": growth}))
    sys.exit(bool(counts["wrong"] or counts["hangs"] or not counts["right"] or max(growth.values()) >= _MOST_GROWTH))


if __name__ == "__main__":
    main()
