"""Chains the three predictors for one recipe."""

import asyncio
import time
from collections.abc import Coroutine
from typing import Any, NamedTuple

from kitchenscale import metrics
from kitchenscale.measures.units import UNITS
from kitchenscale.model.queries import QuantityAnswer, Query, Target, TypeAnswer, UnitAnswer
from kitchenscale.orchestrator.checking import folds
from kitchenscale.orchestrator.estimates import Guess, rank_types
from kitchenscale.orchestrator.recipes import Choices, Entry, ReadRecipe
from kitchenscale.orchestrator.results import Findings, write_result
from kitchenscale.predictors.calls import Answer, Answers, Call, Predictor
from kitchenscale.reading import Kind
from kitchenscale_client.v1.result_pb2 import Result

STAGES = {stage: metrics.STAGE_SECONDS.labels(stage) for stage in ("read", "type", "unit", "quantity", "convert")}


class Orchestrator(NamedTuple):
    type: Predictor[TypeAnswer]
    unit: Predictor[UnitAnswer]
    quantity: Predictor[QuantityAnswer]

    async def complete(
        self,
        recipe: ReadRecipe,
        choices: Choices,
        call: Call,
        *,
        only: int | None = None,
        check: bool = False,
        factor: float | None = None,
    ) -> Result:
        """Estimate the missing amounts, or `only` the one at that index."""
        findings = Findings()
        missing = recipe.indexes(Kind.MISSING) if only is None else [only]
        work = [self._estimate(recipe, missing, choices, call, findings)] if missing else []
        work += [self._expect(recipe, fold, call, findings) for fold in folds(recipe)] if check else []
        await together(*work)
        with STAGES["convert"].time():
            return write_result(recipe, findings, choices, factor)

    async def _estimate(
        self, recipe: ReadRecipe, missing: list[int], choices: Choices, call: Call, findings: Findings
    ) -> None:
        """Types first; then units and quantities together, given those types."""
        query = recipe.query([Target(index) for index in missing])
        types = await _ask("type", self.type, query, call)
        ranked = [
            rank_types(t, _allowed(recipe.entries[n], choices)) for n, t in zip(missing, types.targets, strict=True)
        ]
        typed = query._replace(targets=[Target(t.line, r[0][0]) for t, r in zip(query.targets, ranked, strict=True)])
        units, amounts = await together(
            _ask("unit", self.unit, typed, call), _ask("quantity", self.quantity, typed, call)
        )
        for n, index in enumerate(missing):
            findings.guesses[index] = Guess(
                ranked[n], types.targets[n].unfamiliar, units.targets[n], amounts.targets[n]
            )
        findings.versions.update(type=types.model_version, unit=units.model_version, quantity=amounts.model_version)

    async def _expect(self, recipe: ReadRecipe, fold: list[Target], call: Call, findings: Findings) -> None:
        amounts = await _ask("quantity", self.quantity, recipe.query(fold), call)
        findings.expected.update(zip((target.line for target in fold), amounts.targets, strict=True))
        findings.versions.setdefault("quantity", amounts.model_version)


async def _ask(stage: str, predictor: Predictor[Answer], query: Query, call: Call) -> Answers[Answer]:
    started = time.monotonic()
    answers = await predictor.predict(query, call)
    STAGES[stage].observe(time.monotonic() - started)
    return answers


def _allowed(entry: Entry, choices: Choices) -> tuple[str, ...]:
    pinned = entry.pinned or choices.unit
    return (UNITS[pinned].type,) if pinned else choices.types


async def together(*work: Coroutine[Any, Any, Any]) -> list[Any]:
    """As `gather`, but the first failure cancels the rest."""
    if len(work) == 1:
        return [await work[0]]
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
