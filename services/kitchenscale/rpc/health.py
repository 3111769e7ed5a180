"""Standard gRPC health. "liveness" asks whether to restart the process; every other name, whether to send it calls."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from kitchenscale import metrics

_WATCHDOG_PERIOD = 0.25  # seconds; a stuck worker raises no event of its own


class Health:
    def __init__(self, component: str, services: Sequence[str], working: Callable[[], bool]) -> None:
        self._servicer = health.aio.HealthServicer()
        self._ready_names, self._working = ("", "readiness", *services), working
        self._gauge = metrics.READY.labels(component)
        self._draining = False
        self._reported: tuple[bool, bool] | None = None

    def add_to(self, server: Any) -> None:
        health_pb2_grpc.add_HealthServicer_to_server(self._servicer, server)

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(_WATCHDOG_PERIOD)
            await self.refresh()

    async def drain(self) -> None:
        self._draining = True
        await self.refresh()

    async def refresh(self) -> None:
        alive = self._working()
        ready = alive and not self._draining
        if (alive, ready) == self._reported:
            return
        self._reported = alive, ready
        self._gauge.set(ready)
        for name, good in (("liveness", alive), *((name, ready) for name in self._ready_names)):
            status = health_pb2.HealthCheckResponse
            await self._servicer.set(name, status.SERVING if good else status.NOT_SERVING)
