"""Runs several orchestrator processes on one port, with one page of merged metrics."""

import asyncio
import logging
import os
import tempfile
from collections.abc import Sequence

from prometheus_client import CollectorRegistry, multiprocess

from kitchenscale.process.children import Child, first_to_end, spawn
from kitchenscale.process.lifecycle import announce, serve_metrics, stop_event
from kitchenscale.rpc.options import ServerOptions

log = logging.getLogger(__name__)


async def run_workers(count: int, arguments: Sequence[str], listening: ServerOptions) -> None:
    """`arguments` are the orchestrator's own. The kernel spreads connections, not calls, over the workers."""
    stop = stop_event(listening.stop_with_stdin)
    port = listening.free_port(listening.port)
    health_port = None if listening.health_port is None else listening.free_port(listening.health_port)
    own = [*arguments, "--as-worker", f"--port={port}", *([f"--health-port={health_port}"] if health_port else [])]
    workers: list[Child] = []
    with tempfile.TemporaryDirectory(prefix="kitchenscale-metrics-") as folder:
        environment = os.environ | {"PROMETHEUS_MULTIPROC_DIR": folder}
        registry = CollectorRegistry()
        multiprocess.MultiProcessCollector(registry, folder)  # type: ignore[no-untyped-call]
        metrics_port = serve_metrics(listening, registry)
        try:
            workers += [await spawn("orchestrator", own, environment) for _ in range(count)]
            for worker in workers:
                await worker.ready()
            announce("orchestrator", listening, port, metrics_port, health_port)
            while dead := await first_to_end(workers, stop):
                log.error("worker %d ended with status %s, and is replaced", dead.process.pid, dead.process.returncode)
                multiprocess.mark_process_dead(dead.process.pid, folder)  # type: ignore[no-untyped-call]
                workers[workers.index(dead)] = replacement = await spawn("orchestrator", own, environment)
                await replacement.ready()
        finally:
            patience = listening.drain_delay + listening.drain_timeout + 5
            await asyncio.gather(*(worker.stop(patience) for worker in workers))
