"""Optional OpenTelemetry tracing. Until it is started, a span costs nothing and nothing is imported."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from kitchenscale.errors import SetupError

_tracer: Any = None
_UNTRACED = nullcontext("")


def start_tracing(component: str, endpoint: str) -> None:
    """The standard OTEL_* variables set the sampler, headers and the like."""
    global _tracer
    try:
        from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError as error:
        raise SetupError("--otlp-endpoint needs KitchenScale's tracing extra: pip install '.[tracing]'") from error
    provider = TracerProvider(resource=Resource.create({"service.name": f"kitchenscale-{component}"}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(endpoint)))
    _tracer = provider.get_tracer("kitchenscale")


def span(name: str, parent: str | None, may_start: bool = False) -> AbstractContextManager[str]:
    """Gives the traceparent for work that the span causes. With no parent, there is a span only if `may_start`."""
    return _span(name, parent or "") if _tracer and (parent or may_start) else _UNTRACED


@contextmanager
def _span(name: str, parent: str) -> Iterator[str]:
    from opentelemetry.trace import SpanKind, StatusCode, set_span_in_context
    from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

    propagator = TraceContextTextMapPropagator()
    own = _tracer.start_span(name, propagator.extract({"traceparent": parent}), SpanKind.SERVER)
    carrier: dict[str, str] = {}
    propagator.inject(carrier, set_span_in_context(own))
    try:
        yield carrier.get("traceparent", "")
    except BaseException as error:
        own.set_status(StatusCode.ERROR, type(error).__name__)  # its message might quote the recipe
        raise
    finally:
        own.end()
