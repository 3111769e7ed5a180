"""Runs all the services as processes on loopback."""

import asyncio
import os
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from kitchenscale.model.bundle import TASKS
from kitchenscale.process.supervisor import Supervisor, start_all


@asynccontextmanager
async def running_stack(
    port: int, metrics_port: int, web_port: int | None, settings: Mapping[str, str]
) -> AsyncIterator[dict[str, Supervisor]]:
    """The services, by component, once all are ready. `settings` are KITCHENSCALE_* variables for all of them.

    The predictors take the ports that follow the orchestrator's; with 0, each takes any free one.
    """
    environment = {name: value for name, value in os.environ.items() if name != "KITCHENSCALE_HEALTH_PORT"}
    environment |= {**settings, "KITCHENSCALE_HOST": "127.0.0.1"}
    services: dict[str, Supervisor] = {}

    def add(component: str, offset: int, *arguments: str) -> Supervisor:
        ports = f"--port={port and port + offset}", f"--metrics-port={metrics_port and metrics_port + offset}"
        services[component] = Supervisor(component, [*ports, *arguments], environment)
        return services[component]

    def address(component: str) -> str:
        return str(services[component].child.about["address"])

    predictors = [add(task, offset, "--shared-cores") for offset, task in enumerate(TASKS, 1)]
    try:
        await start_all(predictors)
        await add("orchestrator", 0, *(f"--{task}-target={address(task)}" for task in TASKS)).start()
        if web_port is not None:
            await add("web", len(TASKS) + 1, f"--port={web_port}", f"--target={address('orchestrator')}").start()
        yield services
    finally:
        # Front to back, so that calls in flight can finish.
        for component in ("web", "orchestrator"):
            if component in services:
                await services[component].stop()
        await asyncio.gather(*(predictor.stop() for predictor in predictors))
