"""Trains the network that judges slips. Each recipe of CORPUS is shown as published, and then with one slip.

The bundle should be like the default one, but not trained on CORPUS: on recipes that it knows, slips look too plain.
A fifth of the recipes is kept back to set the bar. Gathering the evidence is the slow part, and --cache keeps it.
"""

import asyncio
import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import click
import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as loss_of

from benchmarks.slips.spoiling import Case, slips_of, spoil
from kitchenscale.calls import Call
from kitchenscale.foods import FoodTable, load_table
from kitchenscale.limits import Limits
from kitchenscale.model.bundle import DEFAULT_BUNDLE, TASKS, Bundle
from kitchenscale.orchestrator.chunk import Chunk, Request
from kitchenscale.orchestrator.pipeline import Job, Orchestrator
from kitchenscale.orchestrator.predict import Predictors
from kitchenscale.orchestrator.slip_evidence import gather
from kitchenscale.orchestrator.slip_model import ARRAYS, FURTHEST, SlipModel
from kitchenscale.orchestrator.weigh import foods_of_recipes
from kitchenscale.predictors.backends.hardware import Hardware
from kitchenscale.predictors.interface import PredictorOptions
from kitchenscale.predictors.predictor import LocalPredictor
from kitchenscale_export.data.examples import Example, read_examples

_HIDDEN, _STEPS, _BATCH = 32, 3000, 1024
_CASE, _IS_CLEAN, _SLIPPED, _MENDED, _FEATURES = range(5)  # the columns of a line's row


def _cases(examples: Sequence[Example]) -> Iterator[Case]:
    chance, (slips, shares) = Random(0), zip(*slips_of(examples).values(), strict=True)
    for example in examples:
        tries = (spoil(example, slip, chance) for slip in chance.choices(slips, shares, k=5))
        if case := next(filter(None, tries), None):
            yield from (Case(example), case)


def _rows_of(chunk: Chunk, table: FoodTable, cases: dict[int, tuple[int, Case]]) -> list[list[float]]:
    numbers = [number for number in range(len(chunk.recipes)) if number not in chunk.failures]
    foods = {number: own.foods for number, own in zip(numbers, foods_of_recipes(chunk, numbers, table), strict=True)}
    evidence = chunk.expectations and gather(chunk, chunk.expectations, foods)
    rows = []
    for given, features, likeliest in zip(*evidence, strict=True) if evidence else ():
        number, case = cases[id(chunk.recipes[given.recipe].request)]
        slipped = given.line - chunk.starts[given.recipe] == case.line
        mended = bool(slipped and likeliest and case.is_mended_by(likeliest.meant.amount))
        rows.append([number, case.line is None, slipped, mended, *features])
    return rows


async def _evidence(cases: Iterator[Case], folder: Path) -> np.ndarray:
    """Ask a bundle about every case, and give a row for each checked line."""
    bundle, options, table = Bundle(folder), PredictorOptions(Hardware("cpu", 1)), load_table()
    predictors = Predictors(*(LocalPredictor.load(bundle, task, options) for task in TASKS))
    orchestrator, rows = Orchestrator(predictors, Limits(), table), list[np.ndarray]()
    by_request: dict[int, tuple[int, Case]] = {}

    async def run(step: Callable[..., Any], *arguments: Any) -> Any:
        return step(*arguments)

    def keep_rows(chunk: Chunk) -> list[None]:
        rows.extend(np.array(_rows_of(chunk, table, by_request), np.float32))
        return [None] * len(chunk.recipes)

    numbered_cases = enumerate(cases)
    while batch := list(islice(numbered_cases, 32)):
        jobs = [Job(Request(case.recipe(), check=True), keep_rows) for _, case in batch]
        by_request = {id(job.request): numbered for job, numbered in zip(jobs, batch, strict=True)}
        await orchestrator.answer(jobs, Call(math.inf), run)
    return np.array(rows)


def fit(rows: np.ndarray) -> SlipModel:
    """Fit the network to tell slips from published lines. Its second output learns from the slips alone.

    The lines beside a slip are left out. They would teach it to excuse a line whenever another looks odd.
    """
    rows = rows[(rows[:, _IS_CLEAN] == 1) | (rows[:, _SLIPPED] == 1)]
    torch.manual_seed(0)
    features = rows[:, _FEATURES:]
    means, spreads = features.mean(0), features.std(0) + 1e-3
    inputs, labels = torch.tensor(((features - means) / spreads).clip(-FURTHEST, FURTHEST)), torch.tensor(rows)
    hidden, last = torch.nn.Linear(len(means), _HIDDEN), torch.nn.Linear(_HIDDEN, 2)
    optimizer = torch.optim.AdamW([*hidden.parameters(), *last.parameters()], 0.01, weight_decay=0.03)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, _STEPS)
    for picked in torch.randint(len(rows), (_STEPS, _BATCH)):
        odds, slipped, mended = last(hidden(inputs[picked]).tanh()), labels[picked, _SLIPPED], labels[picked, _MENDED]
        optimizer.zero_grad()
        torch.autograd.backward(loss_of(odds[:, 0], slipped) + loss_of(odds[:, 1], mended, slipped))
        optimizer.step()
        schedule.step()
    arrays = (each.detach().numpy().T for layer in (hidden, last) for each in (layer.weight, layer.bias))
    return SlipModel._make((means, spreads, *arrays, np.zeros(())))


def bar_for(odds: np.ndarray, rows: np.ndarray, flagged: float) -> float:
    """Find the score at which this share of the recipes as published get a flag."""
    clean = rows[:, _IS_CLEAN] == 1
    starts = np.unique(rows[clean, _CASE], return_index=True)[1]
    return float(np.quantile(np.maximum.reduceat(odds[clean], starts), 1 - flagged))


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--bundle", type=click.Path(exists=True, path_type=Path), default=DEFAULT_BUNDLE)
@click.option("--flagged", default=0.075, show_default=True, help="The share of published recipes that the bar flags.")
@click.option("--cache", type=click.Path(dir_okay=False, path_type=Path), help="A .npy file.")
def main(corpus: Path, bundle: Path, flagged: float, cache: Path | None) -> None:
    if cache and cache.exists():
        rows = np.load(cache)
    else:
        rows = asyncio.run(_evidence(_cases(read_examples(corpus, set())), bundle))
        if cache:
            np.save(cache, rows)
    is_kept = rows[:, _CASE] // 2 % 5 == 0
    model, kept = fit(rows[~is_kept]), rows[is_kept]
    odds = model.suspicions(kept[:, _FEATURES:])
    bar = bar_for(odds, kept, flagged)
    np.savez(ARRAYS, **model._replace(bar=np.array(bar))._asdict())
    click.echo(f"{np.mean(odds[kept[:, _SLIPPED] == 1] > bar):.3f} of the slips that were kept back are caught")


if __name__ == "__main__":
    main()
