"""`kitchenscale bench`."""

import json
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import click

from kitchenscale.cli.connection import client_settings, client_tls, connect, read_token
from kitchenscale.cli.settings import FILE, POSITIVE, setting
from kitchenscale.errors import InvalidInput
from kitchenscale.files.formats import read_recipes
from kitchenscale_client.clients import DEFAULT_TARGET

_SOME = click.FloatRange(0, 1e6, min_open=True)


@click.command()
@click.argument("file", type=FILE)
@setting("--target", default=DEFAULT_TARGET, metavar="HOST:PORT", help="The orchestrator to load.")
@setting("--callers", type=POSITIVE, multiple=True, help="A closed loop with so many; repeatable. 1, 16, 128 if unset.")
@setting("--rate", "rates", type=_SOME, multiple=True, help="Calls a second, whatever the answers do; repeatable.")
@setting("--batch", type=POSITIVE, help="Use the batch RPC, with so many recipes a call.")
@setting("--seconds", type=_SOME, default=10.0, help="Measured time for each row.")
@setting("--warm-up", type=click.FloatRange(0, 1e6), default=2.0, help="Seconds of load before it.")
@setting("--timeout", type=_SOME, default=10.0, help="Each call's deadline, in seconds.")
@setting("--recipes", "most", type=POSITIVE, default=5000, help="How many of the file's recipes to cycle through.")
@setting("--keep-amounts", is_flag=True, help="Send lines as written. Otherwise every amount is to be estimated.")
@setting("--processes", type=POSITIVE, default=1, help="Generators, each with a connection of its own.")
@setting("--json", "as_json", is_flag=True, help="Print a JSON object for each row.")
@client_settings
def bench(
    file: Path,
    callers: tuple[int, ...],
    rates: tuple[float, ...],
    most: int,
    keep_amounts: bool,
    processes: int,
    as_json: bool,
    **settings: Any,
) -> int:
    """Load a running orchestrator with the recipes in FILE, and print throughput and latency."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    from kitchenscale.load.generator import merge
    from kitchenscale.load.workload import Plan, run_plan, without_amounts

    with file.open("rb") as stream:
        recipes = list(islice((row.recipe for row in read_recipes(stream, file.name) if row.recipe), most))
    if not recipes:
        raise InvalidInput(f"{file} holds no recipe that can be sent")
    recipes = recipes if keep_amounts else [without_amounts(recipe) for recipe in recipes]
    with connect(settings) as client:
        client.get_info()
    plain = {name: settings[name] for name in ("target", "batch", "seconds", "warm_up", "timeout")}
    base = Plan(**plain, tls=client_tls(settings), token=read_token(settings["token_file"]))
    loads = [("callers", n) for n in callers or (() if rates else (1, 16, 128))] + [("rate", rate) for rate in rates]
    if not as_json:
        click.echo(
            f"{'load':<16}{'recipes/s':>11}{'ingredients/s':>15}{'p50 ms':>10}{'p95 ms':>10}{'p99 ms':>10}  calls"
        )
    answered = 0
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn")) as pool:
        for kind, amount in loads:
            if kind == "rate":
                plans = [replace(base, rate=amount / processes)] * processes
            else:
                plans = [
                    replace(base, callers=n) for at in range(processes) if (n := len(range(at, int(amount), processes)))
                ]
            shares = [recipes[at :: len(plans)] or recipes for at in range(len(plans))]
            tally = merge(pool.map(run_plan, plans, shares, range(len(plans))))
            answered += tally.recipes
            click.echo(
                json.dumps({kind: amount, **tally.figures()}) if as_json else _row(kind, amount, tally.figures())
            )
    return 0 if answered else 1


def _row(kind: str, amount: float, figures: dict[str, Any]) -> str:
    load = f"{amount:g} calls/s" if kind == "rate" else f"{amount:g} at once"
    latencies = "".join(f"{figures[f'p{share}_ms'] or '-':>10}" for share in (50, 95, 99))
    calls = ", ".join(f"{count} {code}" for code, count in figures["calls"].items())
    return f"{load:<16}{figures['recipes_per_second']:>11}{figures['ingredients_per_second']:>15}{latencies}  {calls}"
