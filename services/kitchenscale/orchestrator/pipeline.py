"""Takes a batch of recipes from requests to answers, a step at a time. A single call is a batch of one."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kitchenscale.errors import Failure, without_frames
from kitchenscale.foods import FoodTable, WeighedRecipe
from kitchenscale.limits import Limits
from kitchenscale.model.queries import QuantityAnswer, Query, TypeAnswer, UnitAnswer
from kitchenscale.orchestrator.concurrency import together
from kitchenscale.orchestrator.monitoring import STAGES, count_estimates, count_matches
from kitchenscale.orchestrator.questions import RecipeQuestions
from kitchenscale.orchestrator.recipes import ReadRecipe, Request, read_recipe
from kitchenscale.orchestrator.results import build_result
from kitchenscale.orchestrator.weighing import validate_pins, weigh_result, with_weights
from kitchenscale.predictors.calls import Call, Predictor
from kitchenscale_client.results import Result

log = logging.getLogger(__name__)


class Predictors(NamedTuple):
    """In the order of TASKS. Each may be in this process or behind gRPC."""

    type: Predictor[TypeAnswer]
    unit: Predictor[UnitAnswer]
    quantity: Predictor[QuantityAnswer]


@dataclass(slots=True, eq=False)
class Job:
    """One recipe on its way. Each step sets the next field, until one fails."""

    request: Request = field(init=False)
    recipe: ReadRecipe = field(init=False)
    questions: RecipeQuestions = field(init=False)
    result: Result = field(init=False)
    weighed: WeighedRecipe = field(init=False)  # if weighing was asked for
    failure: Failure | None = None


class Orchestrator:
    def __init__(self, predictors: Predictors, limits: Limits, foods: FoodTable) -> None:
        self.predictors, self.limits, self.foods = predictors, limits, foods

    async def answer(self, requests: Sequence[Request | Failure], call: Call) -> list[Job]:
        """A finished or failed job for each request. One that is already a Failure keeps its place."""
        jobs = [_job(request) for request in requests]
        _each(jobs, self._read, call, "read")
        await self._ask("type", jobs, call)
        _each(jobs, self._choose_types, call)
        await together(self._ask("unit", jobs, call), self._ask("quantity", jobs, call))
        _each(jobs, self._convert, call, "convert")
        _each([job for job in jobs if not job.failure and job.request.weigh], self._weigh, call, "weigh")
        return jobs

    def _read(self, job: Job) -> None:
        job.recipe = read_recipe(job.request, self.limits)
        validate_pins(self.foods, job.recipe)
        job.questions = RecipeQuestions(job.recipe)

    def _choose_types(self, job: Job) -> None:
        job.questions.choose_types(self.foods)

    def _convert(self, job: Job) -> None:
        job.result = build_result(self.foods, job.recipe, job.questions.findings())
        count_estimates(job.result)

    def _weigh(self, job: Job) -> None:
        job.weighed = weigh_result(self.foods, job.recipe, job.result)
        job.result = with_weights(job.result, job.weighed)
        count_matches(job.weighed)

    async def _ask(self, task: str, jobs: list[Job], call: Call) -> None:
        """One call to a predictor, with every job's queries for it."""
        asking = [job for job in jobs if not job.failure and job.questions.queries[task]]
        owners = [job for job in asking for _ in job.questions.queries[task]]
        queries: list[Query] = [query for job in asking for query in job.questions.queries[task]]
        if not queries:
            return
        started, predictor = time.monotonic(), getattr(self.predictors, task)
        try:
            outcomes: Sequence[Any] = await predictor.predict(queries, call)
        except Failure as failure:
            outcomes = [without_frames(failure)] * len(queries)
        for job, outcome in zip(owners, outcomes, strict=True):
            if isinstance(outcome, Failure):
                job.failure = job.failure or outcome
            else:
                job.questions.answers[task].append(outcome)
        seconds = time.monotonic() - started
        for job in asking:
            if not job.failure:
                STAGES[task].observe(seconds)


def _job(request: Request | Failure) -> Job:
    if isinstance(request, Failure):
        return Job(request)
    job = Job()
    job.request = request
    return job


def _each(jobs: list[Job], step: Callable[[Job], None], call: Call, stage: str = "") -> None:
    """Whatever goes wrong with one recipe, the others go on. A step that is a `stage` is timed."""
    for job in jobs:
        if job.failure:
            continue
        started = time.monotonic()
        try:
            step(job)
        except Failure as failure:
            job.failure = without_frames(failure)
        except Exception:
            log.exception("a recipe failed", extra={"request_id": call.request_id})
            job.failure = Failure(f"the server failed on this recipe; its log has request id {call.request_id}")
        if stage:
            STAGES[stage].observe(time.monotonic() - started)
