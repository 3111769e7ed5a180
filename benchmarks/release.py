"""The four services against an earlier release's with its own bundle, in turns, on recipes that neither has met."""

import asyncio
import json
import statistics
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import grpc

from benchmarks.rig import Service, four_services, sample_recipes
from kitchenscale.load.workload import without_amounts
from kitchenscale_client import Recipe, encoding
from kitchenscale_client.v1.recipe_service_pb2 import StreamRecipesResponse

_SERVICE = "/kitchenscale.v1.RecipeService"
_LONE_RECIPES = 60  # in a turn


async def stream_rate(address: str, recipes: Sequence[Recipe]) -> float:
    requests = [encoding.streamed(recipe, None, False).SerializeToString() for recipe in recipes]
    async with grpc.aio.insecure_channel(address) as channel:
        started = time.perf_counter()
        replies: Any = channel.stream_stream(f"{_SERVICE}/StreamRecipes", None, StreamRecipesResponse.FromString)
        answered = sum([not reply.result.error.code async for reply in replies(iter(requests))])
        return answered / (time.perf_counter() - started)


def latencies(address: str, recipes: Sequence[Recipe]) -> list[float]:
    times = []
    with grpc.insecure_channel(address) as channel:
        rpc: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(f"{_SERVICE}/CompleteRecipe")
        for request in [encoding.complete(recipe, None).SerializeToString() for recipe in recipes]:
            started = time.perf_counter()
            rpc(request)
            times.append(1000 * (time.perf_counter() - started))
    return times


def _turn(services: dict[str, Service], recipes: Sequence[Recipe], figures: dict[str, list[float]]) -> None:
    address, streamed = services["orchestrator"].address, recipes[_LONE_RECIPES:]
    figures["one_caller_ms"] += latencies(address, recipes[:_LONE_RECIPES])
    before = {name: service.cpu_seconds() for name, service in services.items()}
    figures["stream_recipes_per_second"].append(asyncio.run(stream_rate(address, streamed)))
    for name, service in services.items():
        figures[f"{name}_cpu_ms"].append(1000 * (service.cpu_seconds() - before[name]) / len(streamed))


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.argument("checkout", type=click.Path(exists=True, path_type=Path))
@click.option("--rounds", default=5)
@click.option("--recipes", default=3000, help="In a turn of ours; the release gets a fifth as many.")
def main(file: Path, checkout: Path, rounds: int, recipes: int) -> None:
    sample = [without_amounts(each) for each in sample_recipes(file, (rounds + 1) * recipes)]
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with four_services("cpu") as ours, four_services("cpu", checkout=checkout) as released:
        for number in range(rounds + 1):  # the first warms them up
            turn = sample[number :: rounds + 1]
            _turn(ours, turn, figures["ours"] if number else defaultdict(list))
            _turn(released, turn[: recipes // 5], figures["released"] if number else defaultdict(list))
    for name, own in figures.items():
        click.echo(json.dumps({name: {figure: round(statistics.median(each), 2) for figure, each in own.items()}}))


if __name__ == "__main__":
    main()
