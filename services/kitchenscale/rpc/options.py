"""Where and how a service listens."""

import socket
from dataclasses import dataclass, field

from kitchenscale.errors import SetupError
from kitchenscale.rpc.security import ServerTLS


@dataclass(frozen=True)
class ServerOptions:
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
    ready_fd: int | None = None  # a parent's pipe for the ready message, in place of standard output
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
