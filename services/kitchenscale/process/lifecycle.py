"""What every serving process shares: its ports, its metrics page, its announcement and its signals."""

import asyncio
import json
import os
import signal
import socket
import sys
from dataclasses import dataclass, field

from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server

from kitchenscale import metrics
from kitchenscale.errors import SetupError
from kitchenscale.rpc.security import ServerTLS


@dataclass(frozen=True)
class Listening:
    """A port of 0 is any free one, and of None is none."""

    host: str = "127.0.0.1"
    port: int = 0
    metrics_port: int | None = None
    health_port: int | None = None
    tls: ServerTLS = field(default_factory=ServerTLS)
    token: str | None = field(default=None, repr=False)
    default_timeout: float = 10.0
    drain_delay: float = 0.0
    drain_timeout: float = 20.0
    max_connection_age: float = 30.0
    stop_with_stdin: bool = False
    shared: bool = False  # one of several workers on the same ports

    def address(self, port: int) -> str:
        return f"[{self.host}]:{port}" if ":" in self.host else f"{self.host}:{port}"

    def free_port(self, port: int) -> int:
        """The port, if it can be bound. gRPC's own refusal does not say why."""
        try:
            family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
            with socket.socket(family) as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind((self.host, port))
                return int(probe.getsockname()[1])
        except OSError as error:
            raise SetupError(f"cannot listen on {self.address(port)}: {error.strerror}") from error


def serve_metrics(listening: Listening, registry: CollectorRegistry = metrics.REGISTRY) -> int | None:
    if listening.metrics_port is None:
        return None
    ProcessCollector(registry=registry)
    try:
        server, _ = start_http_server(listening.metrics_port, listening.host, registry)
    except OSError as error:
        address = listening.address(listening.metrics_port)
        raise SetupError(f"cannot listen on {address} for metrics: {error.strerror}") from error
    return server.server_port


def announce(component: str, address: str, metrics_port: int | None, health_port: int | None) -> None:
    """The one line on standard output, once calls are accepted."""
    ports = {"metrics_port": metrics_port, "health_port": health_port}
    print(json.dumps({"component": component, "address": address, **ports, "pid": os.getpid()}), flush=True)


def stop_event(with_stdin: bool = False) -> asyncio.Event:
    """Set by SIGTERM or SIGINT, and if asked by the end of standard input, which is how a parent's death shows."""
    event, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, event.set)

    def read() -> None:
        if not os.read(sys.stdin.fileno(), 1024):
            loop.remove_reader(sys.stdin)
            event.set()

    if with_stdin:
        loop.add_reader(sys.stdin, read)
    return event
