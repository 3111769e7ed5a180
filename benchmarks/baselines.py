"""The two yardsticks: the paper's way, and our three modules called bare."""

import statistics
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from random import Random
from typing import Any

from kitchenscale.bundle import TASKS, Bundle, module_file
from kitchenscale.composer import Row, Tensors, pad
from kitchenscale.layouts import open_composer
from kitchenscale.orchestrating.intake import read_recipe
from kitchenscale.orchestrating.limits import Limits
from kitchenscale.predicting.hardware import usable_cpus
from kitchenscale.predicting.sessions import cpu_session
from kitchenscale.queries import Query, Target
from kitchenscale.reading import Kind
from kitchenscale_client import Recipe, encoding


def papers_way(ingredients: int = 3) -> float:
    """Ingredients a second: three bert-base passes each, in torch fp32, padded to 512, with random weights."""
    import torch
    from transformers import BertConfig, BertModel

    encoder, tokens = BertModel(BertConfig()).eval(), torch.randint(1000, 20_000, (1, 512))
    mask = (torch.arange(512) < 80).long()[None]
    with torch.inference_mode():
        encoder(tokens, mask)
        started = time.perf_counter()
        for _ in range(3 * ingredients):
            encoder(tokens, mask)
    return ingredients / (time.perf_counter() - started)


def queries_of(recipes: Sequence[Recipe]) -> list[Query]:
    """As the orchestrator would ask the quantity predictor, had every type been volume."""
    read = (read_recipe(encoding.complete(recipe, None).recipe, Limits()) for recipe in recipes)
    return [
        each.query([Target(n, "volume") for n in missing]) for each in read if (missing := each.indexes(Kind.MISSING))
    ]


class Bare:
    """Ready tensors straight into ONNX Runtime: no tokenizing, decoding, queue or socket."""

    def __init__(self, queries: Sequence[Query]) -> None:
        bundle = Bundle()
        composer = open_composer(bundle)
        self._rows: list[Row] = [row for query in queries for row in composer.compose(query)]
        self._rows_per_recipe = len(self._rows) / len(queries)
        self._graphs = [bundle.read(module_file(task)) for task in TASKS]

    def latency_ms(self, seconds: float) -> dict[str, float]:
        """The median of the three modules' summed time for one recipe, by threads."""
        inputs = [pad([row]) for row in self._rows]
        return {
            name: round(statistics.median(_times(sessions, inputs, seconds)) * 1000, 2)
            for name, sessions in self._ways_to_run_one().items()
        }

    def recipes_per_second(self, seconds: float) -> dict[str, float]:
        """By threads and batch size. Batches are of like length, so that padding is slight."""
        cpus, rates = usable_cpus(), {}
        ways = {f"{cpus} streams of 1 thread": ([cpu_session(graph) for graph in self._graphs], cpus)}
        ways[f"1 stream of {cpus} threads"] = (self._ways_to_run_one()[f"{cpus} threads, spinning"], 1)
        for name, (sessions, streams) in ways.items():
            for size in (1, 8):
                spans = [
                    sorted(self._rows[at : at + 128], key=lambda row: len(row.tokens))
                    for at in range(0, len(self._rows), 128)
                ]
                inputs = [pad(span[at : at + size]) for span in spans for at in range(0, len(span) - size + 1, size)]
                Random(0).shuffle(inputs)
                with ThreadPoolExecutor(streams) as pool:
                    runs = [pool.submit(_times, sessions, inputs[n::streams], seconds) for n in range(streams)]
                rate = sum(size * len(run.result()) / sum(run.result()) for run in runs)
                rates[f"{name}, batch {size}"] = round(rate / self._rows_per_recipe, 1)
        return rates

    def _ways_to_run_one(self) -> dict[str, list[Any]]:
        cpus = usable_cpus()
        return {
            "1 thread": [cpu_session(graph) for graph in self._graphs],
            f"{cpus} threads": [cpu_session(graph, cpus) for graph in self._graphs],
            f"{cpus} threads, spinning": [cpu_session(graph, cpus, spinning=True) for graph in self._graphs],
        }


def _times(sessions: list[Any], inputs: list[Tensors], seconds: float) -> list[float]:
    names = [[each.name for each in session.get_inputs()] for session in sessions]
    times, end = [], time.perf_counter() + seconds
    for tensors in cycle(inputs):
        if (started := time.perf_counter()) > end:
            break
        for session, wanted in zip(sessions, names, strict=True):
            session.run(None, {name: tensors[name] for name in wanted})
        times.append(time.perf_counter() - started)
    return times
