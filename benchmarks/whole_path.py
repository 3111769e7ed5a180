"""All four services against the bare modules and their own peak. Each pair takes turns, since the machine drifts."""

import asyncio
import statistics
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import grpc

from benchmarks.baselines import Bare, queries_of
from benchmarks.rig import Service, four_services, pooled
from kitchenscale.load.generator import Outcome, Tally, closed_loop
from kitchenscale.load.workload import Plan, missing_amounts, run_plan, sender
from kitchenscale_client import Recipe

_CALLERS = (4, 128, 16)
_LOADS = len(_CALLERS) + 2  # in a round, with the batch RPC and the overload
_TURN = 10  # recipes that one caller sends before the bare modules have theirs
_LONE_RECIPES_A_SECOND = 60  # of the time asked for


def measure(recipes: Sequence[Recipe], seconds: float, rounds: int) -> dict[str, Any]:
    """Each load has recipes that the services have not met, so that their tables of words and lines flatter none."""
    count = rounds * _LOADS + 1
    first, *parts = (recipes[at::count] for at in range(count))
    closed: dict[int, list[Tally]] = defaultdict(list)
    bare_rates: dict[str, list[float]] = defaultdict(list)
    batches, overloads, cpu = [], [], []
    with four_services("cpu") as services:
        orchestrator, bare = services["orchestrator"], Bare()
        plan = Plan(orchestrator.address, seconds=seconds, timeout=30)
        lone = [each for each in first if missing_amounts(each)][: round(seconds * _LONE_RECIPES_A_SECOND)]
        one, bare_latency = asyncio.run(_one_caller(plan, bare, lone))
        for number in range(rounds):
            part = parts.pop()
            for way, rate in bare.recipes_per_second(queries_of(part), seconds / 2).items():
                bare_rates[way].append(rate)
            tally, spent = asyncio.run(_batches(replace(plan, callers=3, batch=32), orchestrator, part))
            batches.append(tally)
            cpu.append(spent)
            for callers in _CALLERS:  # long calls end in waves, which only a long window counts fairly
                load = replace(plan, callers=callers, seconds=seconds * (1 + callers / 128), warm_up=1 + callers / 40)
                closed[callers].append(run_plan(load, parts.pop()))
            peak = max(own[-1].recipes / own[-1].seconds for own in closed.values())
            # An answer is useful only within its deadline, so the deadline is short enough for a queue to break it.
            overloads.append(run_plan(replace(plan, rate=2 * peak, timeout=1), parts.pop(), number))
        return {
            "closed_loop": {1: one.figures()} | {callers: pooled(closed[callers]) for callers in sorted(closed)},
            "bare_p50_ms": bare_latency,
            "batch_rpc": pooled(batches),
            "bare_recipes_per_second": {way: round(sum(own) / rounds, 1) for way, own in bare_rates.items()},
            "twice_the_peak": pooled(overloads),
            "orchestrator_cpu_ms_per_recipe": round(sum(cpu) / rounds * 1000, 2),
            "ready_seconds": {name: round(service.ready_seconds, 2) for name, service in services.items()},
            "megabytes_after_load": {name: round(service.megabytes()) for name, service in services.items()},
        }


async def _one_caller(plan: Plan, bare: Bare, recipes: Sequence[Recipe]) -> tuple[Tally, dict[str, float]]:
    """With the median ms for the same recipes, by each way of calling the modules bare."""
    served, times = Tally(0), defaultdict[str, list[float]](list)
    async with grpc.aio.insecure_channel(plan.target) as channel:
        send = sender(channel, plan, recipes)
        for at in range(0, len(recipes), _TURN):
            turn = recipes[at : at + _TURN]
            for number in range(at, at + len(turn)):
                started = time.perf_counter()
                served.add(await send(number), time.perf_counter() - started)
            for way, own in bare.times(queries_of(turn)).items():
                times[way] += own
    served.seconds = sum(served.latencies)
    return served, {way: round(statistics.median(own) * 1000, 2) for way, own in times.items()}


async def _batches(plan: Plan, orchestrator: Service, recipes: Sequence[Recipe]) -> tuple[Tally, float]:
    """With the orchestrator's CPU seconds a recipe."""
    answered, before = 0, orchestrator.cpu_seconds()

    async def counted(number: int) -> Outcome:
        nonlocal answered
        outcome = await send(number)
        answered += outcome.recipes
        return outcome

    async with grpc.aio.insecure_channel(plan.target) as channel:
        send = sender(channel, plan, recipes)
        tally = await closed_loop(counted, plan.callers, 2 * plan.seconds, plan.warm_up)
    return tally, (orchestrator.cpu_seconds() - before) / answered
