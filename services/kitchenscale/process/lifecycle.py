"""What every serving process shares: its start and drain, its metrics page and its ready message."""

import asyncio
import json
import logging
import os
import socket
import sys
from collections.abc import Awaitable, Callable, Sequence

from google.protobuf.descriptor import ServiceDescriptor
from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server

from kitchenscale import metrics
from kitchenscale.errors import SetupError
from kitchenscale.process.memory import collect_in_short_pauses, collect_seldom
from kitchenscale.process.signals import stop_event
from kitchenscale.rpc import switching
from kitchenscale.rpc.health import Health
from kitchenscale.rpc.options import ServerOptions
from kitchenscale.rpc.server import main_server, probe_server

log = logging.getLogger(__name__)
PARENT_VARIABLE = "_KITCHENSCALE_PARENT"  # "PORT SECRET": where a parent waits for the ready message


async def serve_grpc(
    component: str,
    listening: ServerOptions,
    services: Sequence[ServiceDescriptor],
    methods: object,
    working: Callable[[], bool],
) -> None:
    """Serve until a signal comes. Health turns red whenever `working` is false."""
    health = Health(component, [service.full_name for service in services], working)
    main = main_server(component, listening, services, methods, health)
    await run_until_stopped(
        component, listening, health, main.port, main.server.start, lambda: main.server.stop(listening.drain_timeout)
    )


async def run_until_stopped(
    component: str,
    listening: ServerOptions,
    health: Health,
    port: int,
    start: Callable[[], Awaitable[None]],
    finish: Callable[[], Awaitable[None]],
) -> None:
    """Start a server with its probes and metrics. On a signal, drop readiness and then let `finish` drain it."""
    stop = stop_event(listening.stop_with_stdin)
    probes = None if listening.health_port is None else probe_server(listening, listening.health_port, health)
    metrics_port = serve_metrics(listening)
    await health.refresh()
    collect_seldom()
    sys.setswitchinterval(switching.SHARED)
    await start()
    if probes:
        await probes.server.start()
    watchdog = asyncio.create_task(health.watch())
    collector = asyncio.create_task(collect_in_short_pauses(component))
    log.info("listening on %s", listening.address(port))
    announce(component, listening, port, metrics_port, probes.port if probes else None)
    await stop.wait()

    log.info("draining")
    await health.drain()
    await asyncio.sleep(listening.drain_delay)
    await finish()
    if probes:
        await probes.server.stop(None)
    watchdog.cancel()
    collector.cancel()


def serve_metrics(listening: ServerOptions, registry: CollectorRegistry = metrics.REGISTRY) -> int | None:
    """Start the Prometheus page, and give its port."""
    if listening.metrics_port is None:
        return None
    ProcessCollector(registry=registry)
    try:
        server, _ = start_http_server(listening.metrics_port, listening.host, registry)
    except OSError as error:
        address = listening.address(listening.metrics_port)
        raise SetupError(f"cannot listen on {address} for metrics: {error.strerror}") from error
    return server.server_port


def announce(
    component: str, listening: ServerOptions, port: int, metrics_port: int | None, health_port: int | None
) -> None:
    """One JSON line, once calls are accepted. A parent gets it by socket, since any library may print to stdout."""
    ports = {"metrics_port": metrics_port, "health_port": health_port}
    message = json.dumps({"component": component, "address": listening.address(port), **ports, "pid": os.getpid()})
    if parent := os.environ.get(PARENT_VARIABLE):
        parent_port, secret = parent.split()
        with socket.create_connection(("127.0.0.1", int(parent_port))) as connection:
            connection.sendall(f"{secret} {message}\n".encode())
    else:
        print(message, flush=True)
