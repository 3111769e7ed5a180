"""Takes a chunk of requests through the stages. A single call that comes alone is a chunk of one."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from kitchenscale import metrics
from kitchenscale.calls import Call
from kitchenscale.errors import Expired, Failure, without_frames
from kitchenscale.foods import FoodTable
from kitchenscale.limits import Limits
from kitchenscale.orchestrator.check import check
from kitchenscale.orchestrator.chunk import Chunk, ReadRecipe, Request
from kitchenscale.orchestrator.convert import convert
from kitchenscale.orchestrator.guard import withhold_estimates
from kitchenscale.orchestrator.lines import LineReader
from kitchenscale.orchestrator.method import read_method
from kitchenscale.orchestrator.outputs import Output
from kitchenscale.orchestrator.predict import Predictors, Questions, Waits, predict, questions_of
from kitchenscale.orchestrator.read import begin_chunk, validate_pins
from kitchenscale.orchestrator.shares import add_shares
from kitchenscale.orchestrator.sizes import factor_of
from kitchenscale.orchestrator.weigh import weigh
from kitchenscale.orchestrator.whole import read_with_whole
from kitchenscale_client.records import collector_paused
from kitchenscale_client.results import ModelVersions

Runner = Callable[..., Awaitable[Any]]  # it calls a function with its arguments, perhaps in another thread
_SECONDS = {stage: metrics.STAGE_SECONDS.labels(stage) for stage in ("read", "convert", "check", "weigh", "write")}


@dataclass(slots=True, eq=False)
class Job:
    """One request, and the form in which its answer is wanted."""

    request: Request
    output: Output
    waits: Waits = field(default_factory=dict)  # its chunk's
    versions: ModelVersions | None = None  # of the bundles that answered it

    def timeout_failure(self) -> Failure:
        """Say why the job has no answer yet."""
        failures = [predictor.timeout_failure(since) for predictor, since in self.waits.items()]
        failures.sort(key=lambda failure: isinstance(failure, Expired))
        return failures[0] if failures else Expired("the deadline passed before this recipe was answered")


class Orchestrator:
    def __init__(self, predictors: Predictors, limits: Limits, foods: FoodTable) -> None:
        self.predictors, self.limits, self.foods = predictors, limits, foods
        self._reader = LineReader()

    async def answer(self, jobs: Sequence[Job], call: Call, run: Runner) -> list[Any]:
        """Each job's output, or its Failure. `run` does the steps that only compute."""
        waits: Waits = {}
        for job in jobs:
            job.waits = waits
        refused, chunk, questions = await run(self._read, jobs)
        if questions:
            await predict(chunk, questions, self.predictors, call, waits)
        outputs = iter(await run(self._finish, chunk, [job for job in jobs if job not in refused]))
        return [refused.get(job) or next(outputs) for job in jobs]

    @collector_paused()
    def _read(self, jobs: Sequence[Job]) -> tuple[dict[Job, Failure], Chunk, Questions | None]:
        refused: dict[Job, Failure] = {}
        with _SECONDS["read"].time():
            read = _unless_refused(self._read_lines, {job: job.request for job in jobs}, refused)
            recipes = list(_unless_refused(self._read_the_rest, read, refused).values())
            chunk = begin_chunk(recipes)
            chunk.result["food_table_version"] = [self.foods.version] * len(recipes)
            return refused, chunk, questions_of(chunk, self.foods)

    def _read_lines(self, request: Request) -> ReadRecipe:
        validate_pins(request.recipe, self.foods)
        return read_with_whole(request, self.limits, self._reader, self.foods)

    def _read_the_rest(self, recipe: ReadRecipe) -> ReadRecipe:
        withhold_estimates(recipe)
        recipe.factor = factor_of(recipe, self.limits, self.foods)
        read_method(recipe)
        return recipe

    @collector_paused()
    def _finish(self, chunk: Chunk, jobs: list[Job]) -> list[Any]:
        with _SECONDS["convert"].time():
            convert(chunk, self.foods, self._reader)
        if any(job.request.check for job in jobs):
            with _SECONDS["check"].time():
                check(chunk, self.foods)
        if any(job.request.weigh and number not in chunk.failures for number, job in enumerate(jobs)):
            with _SECONDS["weigh"].time():
                weigh(chunk, self.foods)
                add_shares(chunk, self.foods)
        with _SECONDS["write"].time():
            written = {output: output(chunk) for output in {job.output for job in jobs}}
        for job, versions in zip(jobs, chunk.result["model_versions"], strict=True):
            job.versions = versions
        return [chunk.failures.get(number) or written[job.output][number] for number, job in enumerate(jobs)]


def _unless_refused(
    step: Callable[[Any], ReadRecipe], inputs: dict[Job, Any], refused: dict[Job, Failure]
) -> dict[Job, ReadRecipe]:
    """Take every job through one step. One whose step raises a Failure moves to `refused`."""
    outputs = {}
    for job, own in inputs.items():
        try:
            outputs[job] = step(own)
        except Failure as failure:
            refused[job] = without_frames(failure)
    return outputs
