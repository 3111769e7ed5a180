"""Runs a gRPC server with health and reflection until it is told to stop, then drains it."""

import asyncio
import gc
import logging
from collections.abc import Awaitable, Callable, Sequence

import grpc
from google.protobuf.descriptor import ServiceDescriptor
from grpc_reflection.v1alpha import reflection

from kitchenscale.errors import SetupError
from kitchenscale.process.lifecycle import Listening, announce, serve_metrics, stop_event
from kitchenscale.rpc.handlers import handlers
from kitchenscale.rpc.health import Health
from kitchenscale.rpc.security import TokenCheck
from kitchenscale_client.channels import MESSAGE_BYTES

log = logging.getLogger(__name__)
_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # a batch in flight holds thousands, which its end frees


async def serve(
    component: str,
    listening: Listening,
    services: Sequence[ServiceDescriptor],
    methods: object,
    working: Callable[[], bool] = lambda: True,
) -> None:
    names = [service.full_name for service in services]
    health = Health(component, names, working)
    server = grpc.aio.server(
        handlers=[handlers(component, service, methods, listening.default_timeout) for service in services],
        interceptors=[TokenCheck(component, listening.token)] if listening.token else None,
        options=_options(listening),
    )
    health.add_to(server)
    reflection.enable_server_reflection([*names, "grpc.health.v1.Health", reflection.SERVICE_NAME], server)
    port = _bind(server, listening, listening.port, listening.tls.credentials())
    await run_until_stopped(
        component, listening, health, port, server.start, lambda: server.stop(listening.drain_timeout)
    )


async def run_until_stopped(
    component: str,
    listening: Listening,
    health: Health,
    port: int,
    start: Callable[[], Awaitable[None]],
    finish: Callable[[], Awaitable[None]],
) -> None:
    """Start a server with its probes and metrics. On a signal, drop readiness and then let `finish` drain it."""
    stop = stop_event(listening.stop_with_stdin)
    # The kubelet's probe speaks no TLS, and must still be answered while the main server drains.
    probes = grpc.aio.server(options=[("grpc.so_reuseport", listening.shared)])
    health.add_to(probes)
    health_port = None if listening.health_port is None else _bind(probes, listening, listening.health_port, None)
    metrics_port = serve_metrics(listening)
    await health.refresh()
    gc.freeze()  # what start-up made lives on, and a full collection that walks it stalls every call
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    await start()
    await probes.start()
    watchdog = asyncio.create_task(health.watch())
    log.info("listening on %s", listening.address(port))
    announce(component, listening.address(port), metrics_port, health_port)
    await stop.wait()

    log.info("draining")
    await health.drain()
    await asyncio.sleep(listening.drain_delay)
    await finish()
    await probes.stop(None)
    watchdog.cancel()


def _options(listening: Listening) -> list[tuple[str, int]]:
    return [
        ("grpc.so_reuseport", listening.shared),
        ("grpc.max_receive_message_length", MESSAGE_BYTES),
        # A caller looks its DNS name up again only when a connection ends. Calls in flight are left to finish.
        ("grpc.max_connection_age_ms", round(listening.max_connection_age * 1000)),
        # Our clients ping every two seconds during a call.
        ("grpc.http2.max_ping_strikes", 0),
        ("grpc.keepalive_permit_without_calls", 1),
    ]


def _bind(server: grpc.aio.Server, listening: Listening, port: int, credentials: grpc.ServerCredentials | None) -> int:
    if port and not listening.shared:
        listening.free_port(port)
    address = listening.address(port)
    try:
        return server.add_secure_port(address, credentials) if credentials else server.add_insecure_port(address)
    except RuntimeError as error:
        raise SetupError(f"cannot listen on {address}") from error
