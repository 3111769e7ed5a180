"""Runs all the services as processes on loopback."""

import asyncio
import os
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any

from kitchenscale.model.bundle import TASKS
from kitchenscale.process.children import Child, spawn


@asynccontextmanager
async def running_stack(
    port: int, metrics_port: int, web_port: int | None, settings: Mapping[str, str]
) -> AsyncIterator[tuple[list[Child], dict[str, dict[str, Any]]]]:
    """The processes, and each one's announcement. `settings` are KITCHENSCALE_* variables for all of them.

    The predictors take the ports that follow the orchestrator's; with 0, each takes any free one.
    """
    environment = {name: value for name, value in os.environ.items() if name != "KITCHENSCALE_HEALTH_PORT"}
    environment |= {**settings, "KITCHENSCALE_HOST": "127.0.0.1"}
    children: list[Child] = []

    async def start(component: str, offset: int, *arguments: str) -> Child:
        ports = f"--port={port and port + offset}", f"--metrics-port={metrics_port and metrics_port + offset}"
        children.append(await spawn(component, [*ports, *arguments], environment))
        return children[-1]

    try:
        predictors = [await start(task, offset, "--shared-cores") for offset, task in enumerate(TASKS, 1)]
        found = {child.component: await child.ready() for child in predictors}
        orchestrator = await start("orchestrator", 0, *(f"--{task}-target={found[task]['address']}" for task in TASKS))
        found["orchestrator"] = await orchestrator.ready()
        if web_port is not None:
            web = await start(
                "web", len(TASKS) + 1, f"--port={web_port}", f"--target={found['orchestrator']['address']}"
            )
            found["web"] = await web.ready()
        yield children, found
    finally:
        # Front to back, so that calls in flight can finish.
        for child in reversed(children[len(TASKS) :]):
            await child.stop()
        await asyncio.gather(*(child.stop() for child in children[: len(TASKS)]))
