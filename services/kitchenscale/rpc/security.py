"""A server's TLS credentials and its bearer token."""

import hmac
import ssl
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc

from kitchenscale import metrics
from kitchenscale.errors import SetupError

_HEALTH = "/grpc.health.v1.Health/"


@dataclass(frozen=True)
class ServerTLS:
    cert: Path | None = None
    key: Path | None = None
    client_ca: Path | None = None  # callers must then present a certificate

    def context(self) -> ssl.SSLContext | None:
        """For HTTP, and to name a bad file: gRPC would only fail to bind."""
        if not (self.cert or self.key or self.client_ca):
            return None
        if not (self.cert and self.key):
            raise SetupError("TLS needs both --tls-cert and --tls-key")
        try:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=self.client_ca)
            context.load_cert_chain(self.cert, self.key, password="")
        except OSError as error:
            raise SetupError(
                f"the TLS files are not a PEM certificate, its unencrypted key and a CA: {error}"
            ) from error
        if self.client_ca:
            context.verify_mode = ssl.CERT_REQUIRED
        return context

    def credentials(self) -> grpc.ServerCredentials | None:
        if not (self.context() and self.cert and self.key):
            return None
        roots = self.client_ca.read_bytes() if self.client_ca else None
        return grpc.ssl_server_credentials([(self.key.read_bytes(), self.cert.read_bytes())], roots, bool(roots))


def token_matches(header: str | bytes | None, token: str) -> bool:
    scheme, _, given = (header.encode(errors="replace") if isinstance(header, str) else header or b"").partition(b" ")
    return hmac.compare_digest(given.strip(), token.encode()) and scheme.lower() == b"bearer"


class TokenCheck(grpc.aio.ServerInterceptor):
    """Refuses a call before its message is read. Health is exempt."""

    def __init__(self, component: str, token: str) -> None:
        self._token = token
        self._refused = metrics.REQUESTS.labels(component, "unauthenticated", "UNAUTHENTICATED")

    async def intercept_service(
        self, continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]], details: grpc.HandlerCallDetails
    ) -> Any:
        header = dict(details.invocation_metadata or ()).get("authorization")
        if details.method.startswith(_HEALTH) or token_matches(header, self._token):
            return await continuation(details)
        return grpc.stream_stream_rpc_method_handler(self._refuse)

    async def _refuse(self, _: object, context: grpc.aio.ServicerContext[Any, Any]) -> None:
        self._refused.inc()
        await context.abort(grpc.StatusCode.UNAUTHENTICATED, "the bearer token is missing or wrong")
