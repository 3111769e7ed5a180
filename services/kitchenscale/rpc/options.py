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
    shared: bool = False  # one of several workers on the same ports

    def address(self, port: int) -> str:
        return f"[{self.host}]:{port}" if ":" in self.host else f"{self.host}:{port}"

    def listen(self, port: int) -> socket.socket:
        """A listening socket. The host :: takes IPv4 too, as it does for gRPC."""
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        both = self.host == "::" and socket.has_dualstack_ipv6()
        try:
            return socket.create_server((self.host, port), family=family, dualstack_ipv6=both)
        except OSError as error:
            cause = str(error.strerror).partition(" (while")[0]  # the rest repeats the address
            raise SetupError(f"cannot listen on {self.address(port)}: {cause}") from error

    def free_port(self, port: int) -> int:
        """The port, if it can be bound. gRPC's own refusal does not say why."""
        with self.listen(port) as probe:
            return int(probe.getsockname()[1])
