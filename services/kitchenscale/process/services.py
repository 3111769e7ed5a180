"""The orchestrator's service."""

import asyncio
import importlib
from dataclasses import dataclass

from kitchenscale.errors import SetupError
from kitchenscale.limits import Limits
from kitchenscale.model.bundle import TASKS
from kitchenscale.orchestrator.admission import Capacity
from kitchenscale.orchestrator.cache import ResultCache
from kitchenscale.orchestrator.pipeline import Orchestrator
from kitchenscale.process.lifecycle import Listening
from kitchenscale.rpc.recipe_service import RecipeApi
from kitchenscale.rpc.remote import RemotePredictor
from kitchenscale.rpc.server import serve
from kitchenscale_client import TLS
from kitchenscale_client.v1 import recipe_service_pb2


@dataclass(frozen=True)
class Orchestration:
    targets: dict[str, str]  # by task
    tls: TLS | None  # towards the predictors
    limits: Limits
    capacity: Capacity
    cache_mb: int


def run_orchestrator(settings: Orchestration, listening: Listening) -> None:
    """It is ready whether or not the predictors are: a call then learns which one is missing."""
    importlib.import_module("ftfy")  # or the first line of mojibake would stall every call

    async def run() -> None:
        try:
            predictors = [
                RemotePredictor(task, settings.targets[task], settings.tls, listening.token) for task in TASKS
            ]
        except ValueError as error:
            raise SetupError(str(error)) from error
        cache = ResultCache(settings.cache_mb << 20) if settings.cache_mb else None
        api = RecipeApi(Orchestrator(*predictors), settings.limits, settings.capacity, cache)
        try:
            await serve(
                "orchestrator", listening, [recipe_service_pb2.DESCRIPTOR.services_by_name["RecipeService"]], api
            )
        finally:
            await api.close()

    asyncio.run(run())
