"""Puts a service's methods on gRPC, with what every call needs: a deadline, an id, a status, metrics and a log."""

import asyncio
import logging
import math
import random
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, suppress
from functools import cache, partial
from itertools import islice
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass
from google.protobuf.unknown_fields import UnknownFieldSet

from kitchenscale import __version__, metrics
from kitchenscale.calls import Call, with_margin
from kitchenscale.errors import Expired, Failure, InvalidInput, QueueFull, UnknownField, without_frames
from kitchenscale.rpc import switching, tracing
from kitchenscale_client.channels import RETRY_HINT
from kitchenscale_client.compatibility import VERSION_KEY, messages_in
from kitchenscale_client.limits import MESSAGE_BYTES

log = logging.getLogger(__name__)
Context = grpc.aio.ServicerContext[Any, Any]
REQUEST_ID = "x-request-id"
_PLAIN_ID = re.compile(r"[\w.:/+=-]{1,128}", re.A)
_BATCH_PATIENCE = 12  # a batch with no deadline gets this many times a single call's default
_LONGEST_TIMEOUT = 86_400.0
_VERSION = (VERSION_KEY, __version__)
_MESSAGES_SEARCHED = 12_000  # for a field that is unknown; the largest batch has 11,002
_LOG_LEVELS = {"INTERNAL": logging.ERROR, "UNAVAILABLE": logging.WARNING, "INVALID_ARGUMENT": logging.INFO}


def handlers(
    component: str, service: ServiceDescriptor, methods: object, default_timeout: float
) -> grpc.GenericRpcHandler:
    """`methods` has, for each RPC, a method of the same name that takes the request and a Call, and gives bytes.

    It may also have `door`, which gives an RPC's check for overload.
    """
    endpoints = {rpc.name: _Endpoint(component, rpc, methods, default_timeout).handler() for rpc in service.methods}
    return grpc.method_handlers_generic_handler(service.full_name, endpoints)


def timeout_for(rpc: MethodDescriptor, default_timeout: float) -> float:
    """The seconds that a call gets if its caller sets no deadline."""
    return default_timeout * (_BATCH_PATIENCE if "recipes" in rpc.input_type.fields_by_name else 1)


def request_id(offered: object) -> str:
    """The caller's id if it is plain enough for a log or a header, or else a new one."""
    return offered if isinstance(offered, str) and _PLAIN_ID.fullmatch(offered) else f"{random.getrandbits(64):016x}"


class _Endpoint:
    def __init__(self, component: str, rpc: MethodDescriptor, methods: object, default_timeout: float) -> None:
        self._name, self._public = rpc.name, component == "orchestrator"
        self._streaming, self._in_turns = (
            rpc.server_streaming and self._public,
            rpc.server_streaming and not self._public,
        )
        self._method, self._request = getattr(methods, rpc.name), GetMessageClass(rpc.input_type)
        self._door = getattr(methods, "door", lambda _: None)(rpc)
        self._default_timeout = timeout_for(rpc, default_timeout)
        self._seconds = metrics.REQUEST_SECONDS.labels(component, rpc.name)
        self._ended = cache(partial(metrics.REQUESTS.labels, component, rpc.name))  # by status
        self._ended("OK")

    def handler(self) -> "grpc.RpcMethodHandler[Any, Any]":
        """A unary handler would never hear of a request that is too large, so each reads its own, as a stream does."""
        if self._in_turns:
            return grpc.stream_stream_rpc_method_handler(self._turns)
        if self._streaming:
            return grpc.stream_stream_rpc_method_handler(partial(self._guarded, self._stream))
        return grpc.stream_unary_rpc_method_handler(partial(self._guarded, self._unary))

    async def _turns(self, _: object, context: Context) -> None:
        """A stream of the predictors' link, in which each request is a call of its own."""
        with suppress(grpc.aio.InternalError):  # the orchestrator left before the reply
            while (held := [await context.read()]) != [grpc.aio.EOF]:
                await context.write(await self._guarded(self._turn, held, context))

    async def _turn(self, held: list[bytes], _: Context, call: Call) -> Any:
        return await self._method(self._parse(held.pop()), call)

    async def _unary(self, _: object, context: Context, call: Call) -> Any:
        if self._door:
            self._door(call.deadline)
        if not isinstance(request := await context.read(), bytes):
            if time.monotonic() >= call.deadline:
                raise Expired("the deadline passed before the request was read")
            raise QueueFull(f"no request arrived; one of over {MESSAGE_BYTES:,} bytes is dropped")
        return await self._method(self._parse(request), call)

    async def _stream(self, requests: AsyncIterator[bytes], context: Context, call: Call) -> None:
        parsed = (self._parse(request) async for request in requests)
        async with aclosing(self._method(parsed, call)) as replies:
            first = True
            async for reply in replies:
                if first:  # and no sooner: gRPC retries a refused call only if it has had no metadata
                    await context.send_initial_metadata((_VERSION,))
                    first = False
                await context.write(reply)

    def _parse(self, request: bytes) -> Any:
        try:
            message = self._request.FromString(request)
        except DecodeError:
            raise InvalidInput(f"the request is not a valid {self._request.__name__}") from None
        if self._public:  # the predictors' link has a version of its own
            size = message.ByteSize()
            message.DiscardUnknownFields()
            if message.ByteSize() != size:
                unknown = _first_unknown(self._request.FromString(request))
                raise UnknownField(f"the server does not know {unknown}: it is of release {__version__}")
        return message

    async def _guarded(self, answer: Callable[..., Awaitable[Any]], requests: object, context: Context) -> Any:
        """gRPC keeps this frame after an abort, so the request must be held only in those below it."""
        started, timeout = time.monotonic(), context.time_remaining()
        if timeout is None:
            timeout = math.inf if self._streaming else self._default_timeout
        elif not self._streaming:
            timeout = min(timeout, _LONGEST_TIMEOUT)
        metadata: dict[str, Any] = dict(tuple(context.invocation_metadata() or ()))
        call = Call(started + with_margin(timeout), request_id=request_id(metadata.get(REQUEST_ID)))
        trailers, code, message = [(REQUEST_ID, call.request_id), _VERSION], "OK", "answered"
        switching.call_began(self._public)
        try:
            with tracing.span(self._name, metadata.get("traceparent"), self._public) as parent:
                reply = await answer(requests, context, call._replace(traceparents=(parent,)) if parent else call)
        except Failure as failure:
            without_frames(failure)
            code, message = failure.status, str(failure)
            if isinstance(failure, QueueFull):
                trailers.append((RETRY_HINT, str(round(failure.retry_after * 1000))))
        except (asyncio.CancelledError, grpc.aio.BaseError) as error:
            code, message = "DEADLINE_EXCEEDED" if time.monotonic() >= call.deadline else "CANCELLED", "the caller left"
            without_frames(error)
            raise
        except Exception:
            code, message = "INTERNAL", f"the server failed; its log has the cause under request id {call.request_id}"
            log.exception("a call failed", extra={"request_id": call.request_id})
        finally:
            switching.call_ended()
            seconds = time.monotonic() - started
            self._seconds.observe(seconds)
            self._ended(code).inc()
            if log.isEnabledFor(level := _LOG_LEVELS.get(code, logging.DEBUG)):
                about = {"request_id": call.request_id, "method": self._name, "code": code}
                log.log(level, "%s", message, extra=about | {"seconds": round(seconds, 6)})
        if code != "OK":
            try:
                await context.abort(grpc.StatusCode[code], message, tuple(trailers))
            except grpc.aio.InternalError:  # the caller left first, which gRPC would log as a fault
                raise asyncio.CancelledError from None
        context.set_trailing_metadata(tuple(trailers))
        return reply


def _first_unknown(request: Any) -> str:
    """A field that only has a number here. Our clients put its name in the number's place."""
    for message in islice(messages_in(request), _MESSAGES_SEARCHED):
        if unknown := UnknownFieldSet(message):
            return f"field {unknown[0].field_number} of {message.DESCRIPTOR.full_name}"
    return "a field of the request"
