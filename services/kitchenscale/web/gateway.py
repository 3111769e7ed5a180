"""Answers HTTP requests by calling the orchestrator."""

import asyncio
import json
import logging
import math
import time
from collections.abc import Awaitable, Callable
from typing import Any

import grpc
from aiohttp import web
from google.protobuf.message_factory import GetMessageClass

from kitchenscale import metrics
from kitchenscale.errors import BadToken, Failure, InvalidInput
from kitchenscale.files.text import read_pasted
from kitchenscale.reading import read_servings
from kitchenscale.rpc import tracing
from kitchenscale.rpc.handlers import REQUEST_ID, request_id, timeout_for
from kitchenscale.rpc.options import ServerOptions
from kitchenscale.rpc.recipe_service import RECIPE_SERVICE
from kitchenscale.rpc.security import token_matches
from kitchenscale.web import mapping
from kitchenscale_client import KitchenScaleError, Overloaded
from kitchenscale_client.clients import translate
from kitchenscale_client.limits import MESSAGE_BYTES
from kitchenscale_client.v1.recipe_service_pb2_grpc import RecipeServiceStub

log = logging.getLogger(__name__)
Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]
_LONGEST_PASTE = 50_000  # characters


class Gateway:
    def __init__(self, channel: grpc.aio.Channel, listening: ServerOptions) -> None:
        self._stub: Any = RecipeServiceStub(channel)  # type: ignore[no-untyped-call]
        self._listening = listening

    def rpc(self, name: str) -> Handler:
        kind = GetMessageClass(RECIPE_SERVICE.methods_by_name[name].input_type)
        timeout = timeout_for(RECIPE_SERVICE.methods_by_name[name], self._listening.default_timeout)

        async def call(request: web.Request, identity: str) -> object:
            message = kind()
            if request.method == "POST":
                mapping.parse(await _body(request), message)
            passed, header = [(REQUEST_ID, identity)], request.headers.get("Authorization", "")
            if header and header.isascii() and header.isprintable():
                passed.append(("authorization", header))
            try:
                with tracing.span(mapping.ROUTES[name], request.headers.get("traceparent"), may_start=True) as parent:
                    passed += [("traceparent", parent)] if parent else []
                    reply = await getattr(self._stub, name)(message, timeout=timeout, metadata=passed)
            except grpc.RpcError as error:
                raise translate(error) from None
            return mapping.render(reply)

        return self._guarded(name, call)

    def paste(self) -> Handler:
        """For the page alone: splits a pasted recipe into its title, tags, yield and lines."""

        async def split(request: web.Request, _: str) -> object:
            text = (await _body(request)).decode(errors="replace")
            if len(text) > _LONGEST_PASTE:
                raise InvalidInput(f"the text has {len(text):,} characters, and the limit is {_LONGEST_PASTE:,}")
            recipes = [row.recipe for row in read_pasted(text.splitlines())]
            if len(recipes) != 1 or (recipe := recipes[0]) is None:
                raise InvalidInput("the text is not one recipe")
            return {"title": recipe.title, "tags": recipe.tags, "servings": read_servings(recipe.yield_text),
                    "ingredients": recipe.ingredients}  # fmt: skip

        return self._guarded("paste", split)

    def _guarded(self, name: str, answer: Callable[[web.Request, str], Awaitable[object]]) -> Handler:
        seconds = metrics.REQUEST_SECONDS.labels("web", name)
        metrics.REQUESTS.labels("web", name, "OK")

        async def handle(request: web.Request) -> web.Response:
            started, identity, code = time.monotonic(), request_id(request.headers.get(REQUEST_ID)), "CANCELLED"
            try:
                token = self._listening.token
                if token and not token_matches(request.headers.get("Authorization"), token):
                    raise BadToken("the bearer token is missing or wrong")
                response, code = web.json_response(await answer(request, identity)), "OK"
            except (Failure, KitchenScaleError) as error:
                code = error.status if isinstance(error, Failure) else error.code
                response = _refusal(code, error)
            except Exception:
                log.exception("a request failed", extra={"request_id": identity})
                response = error_response(500, code := "INTERNAL", f"the server failed on request {identity}")
            finally:
                seconds.observe(time.monotonic() - started)
                metrics.REQUESTS.labels("web", name, code).inc()
                log.debug("answered", extra={"request_id": identity, "method": name, "code": code})
            response.headers[REQUEST_ID] = identity
            return response

        return handle


async def _body(request: web.Request) -> bytes:
    try:
        async with asyncio.timeout(30):
            return await request.read()
    except web.HTTPRequestEntityTooLarge:
        raise InvalidInput(f"the body is too large: the limit is {MESSAGE_BYTES:,} bytes") from None
    except (TimeoutError, web.RequestPayloadError):
        raise InvalidInput("the body did not arrive whole") from None


def error_response(status: int, code: str, message: str) -> web.Response:
    return web.Response(status=status, text=json.dumps({"error": {"code": code, "message": message}}),
                        content_type="application/json")  # fmt: skip


def _refusal(code: str, error: Exception) -> web.Response:
    message = str(error)
    if code == "UNAVAILABLE" and "predictor" not in message:  # gRPC's own words hold internal addresses
        message = "the orchestrator is unavailable"
    response = error_response(mapping.HTTP_STATUS.get(code, 500), code, message)
    if isinstance(error, Overloaded):
        response.headers["Retry-After"] = str(math.ceil(error.retry_after or 1))
    if code == "UNAUTHENTICATED":
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
