"""Runs several orchestrator processes on one port, with one page of merged metrics."""

import asyncio
import os
import socket
import tempfile
from collections.abc import Sequence
from functools import partial

from prometheus_client import CollectorRegistry, multiprocess

from kitchenscale.errors import SetupError
from kitchenscale.process.lifecycle import announce, serve_metrics
from kitchenscale.process.signals import first_of, stop_event
from kitchenscale.process.supervisor import Supervisor, start_all
from kitchenscale.rpc.options import ServerOptions


async def run_workers(count: int, arguments: Sequence[str], listening: ServerOptions) -> None:
    """`arguments` are the orchestrator's own. The kernel spreads connections, not calls, over the workers."""
    if not hasattr(socket, "SO_REUSEPORT"):
        raise SetupError("--workers needs a system on which processes can share a port")
    stop = stop_event(listening.stop_with_stdin)
    port = listening.free_port(listening.port)
    health_port = None if listening.health_port is None else listening.free_port(listening.health_port)
    own = [*arguments, "--as-worker", f"--port={port}", *([f"--health-port={health_port}"] if health_port else [])]
    with tempfile.TemporaryDirectory(prefix="kitchenscale-metrics-") as folder:
        environment = os.environ | {"PROMETHEUS_MULTIPROC_DIR": folder}
        registry = CollectorRegistry()
        multiprocess.MultiProcessCollector(registry, folder)  # type: ignore[no-untyped-call]
        metrics_port = serve_metrics(listening, registry)
        workers = [Supervisor("orchestrator", own, environment) for _ in range(count)]
        forget = partial(multiprocess.mark_process_dead, path=folder)

        async def serve() -> None:
            await start_all(workers)
            announce("orchestrator", listening, port, metrics_port, health_port)
            await first_of(*(worker.keep_running(forget) for worker in workers))

        try:
            await first_of(stop.wait(), serve())
        finally:
            patience = listening.drain_delay + listening.drain_timeout + 5
            await asyncio.gather(*(worker.stop(patience) for worker in workers))
