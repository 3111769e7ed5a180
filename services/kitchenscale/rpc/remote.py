"""A predictor behind gRPC, with any number of replicas."""

import logging
import time
from collections.abc import Sequence
from itertools import islice
from typing import Any

import grpc

from kitchenscale import metrics
from kitchenscale.errors import Expired, Failure, PredictorDown, failure_for, without_frames
from kitchenscale.model.columns import ANSWERS_OF
from kitchenscale.model.queries import Query
from kitchenscale.orchestrator.concurrency import in_chunks, together
from kitchenscale.predictors.calls import Answers, Call, ModelInfo, answers_by_query, settle
from kitchenscale.rpc.merger import MOST_TEXTS, Merger, PendingQueries
from kitchenscale.rpc.packed import pack_queries, unpack_answers
from kitchenscale.rpc.predictor_mapping import CODECS, write_query
from kitchenscale_client.channels import MOST_RETRIES, REPLICA_GONE, TLS, bearer, open_channel
from kitchenscale_client.v1 import predictor_services_pb2 as messages
from kitchenscale_client.v1.predictor_services_pb2_grpc import PredictorInfoServiceStub

log = logging.getLogger(__name__)
_TELLING_SILENCE = 0.25  # seconds: in less, a busy predictor cannot be told from a frozen one
_INFO_TIMEOUT = 2.0
_UNPACKED_FOR = 10.0  # seconds
Outcomes = list[Answers[Any] | Failure]


class RemotePredictor:
    """The orchestrator's stub. It merges concurrent queries into few calls."""

    def __init__(self, task: str, target: str, tls: TLS | None = None, token: str | None = None) -> None:
        self._task, self._codec, self._metadata = task, CODECS[task], bearer(token)
        self._channel = open_channel(grpc.aio, target, tls, MOST_RETRIES, REPLICA_GONE)
        self._rpc = self._channel.unary_unary(
            f"/kitchenscale.v1.{self._codec.service}/{self._codec.method}",
            self._codec.request.SerializeToString,
            self._codec.response.FromString,
        )
        self._merger = Merger(self._send)
        self._heard = 0.0
        self._unpacked_until = 0.0
        self._answered = metrics.PREDICTOR_CALLS.labels(task, "OK")

    async def predict(self, queries: Sequence[Query], call: Call) -> Outcomes:
        asked = time.monotonic()
        parts = in_chunks(queries, lambda query: (len(query.lines) + len(query.tags)) / MOST_TEXTS)
        try:
            answered = await together(*(self._merger.ask(part, call) for part in parts))
        except TimeoutError:
            # A predictor that is only busy says so before the deadline.
            if self._heard < asked and call.deadline - asked > _TELLING_SILENCE:
                raise PredictorDown(f"the {self._task} predictor did not answer") from None
            raise Expired(f"the deadline passed while waiting for the {self._task} predictor") from None
        return [outcome for part in answered for outcome in part]

    async def about(self, call: Call) -> ModelInfo:
        stub: Any = PredictorInfoServiceStub(self._channel)  # type: ignore[no-untyped-call]
        timeout = min(call.time_left, _INFO_TIMEOUT)
        try:
            reply = await stub.GetPredictorInfo(
                messages.GetPredictorInfoRequest(), timeout=timeout, metadata=self._metadata
            )
        except grpc.aio.AioRpcError as error:
            raise self._failure(error) from None
        if reply.info.name != self._task:
            raise PredictorDown(f"the {self._task} predictor's address leads to the {reply.info.name} predictor")
        return ModelInfo(
            reply.info.model_version, reply.info.device, reply.info.precision, list(reply.info.capabilities)
        )

    async def close(self) -> None:
        await self._channel.close()

    async def _send(self, group: list[PendingQueries]) -> None:
        asks = [ask for ask in group if not ask.future.done()]
        if not asks:
            return
        queries = [query for ask in asks for query in ask.queries]
        calls = [ask.call for ask in asks for _ in ask.queries]
        try:
            outcomes = await self._exchange(queries, calls)
        except grpc.aio.AioRpcError as error:
            without_frames(error)
            metrics.PREDICTOR_CALLS.labels(self._task, error.code().name).inc()
            if error.code() is grpc.StatusCode.DEADLINE_EXCEEDED:
                return  # each ask's own deadline ends it
            log.debug("the %s predictor failed: %s", self._task, error.details())
            outcomes = [self._failure(error) for _ in queries]
        except Failure as failure:
            outcomes = [failure_for(failure.status, str(failure)) for _ in queries]
        except (ValueError, LookupError):  # a reply that cannot be trusted is refused, never misread
            outcomes = [self._garbled() for _ in queries]
        each = iter(outcomes)
        for ask in asks:
            settle(ask.future, list(islice(each, len(ask.queries))))

    async def _exchange(self, queries: list[Query], calls: list[Call]) -> Outcomes:
        """Packed, unless a replica has lately shown that it is of a release which knows only single queries."""
        if time.monotonic() >= self._unpacked_until:
            request = self._codec.request(bulk=calls[0].bulk)
            pack_queries(request.packed, queries, calls)
            response = await self._call(request, calls[-1])
            if response.HasField("packed"):
                return self._read_packed(queries, response)
            self._unpacked_until = time.monotonic() + _UNPACKED_FOR
        now, request = time.monotonic(), self._codec.request(bulk=calls[0].bulk)
        for query, call in zip(queries, calls, strict=True):
            origin = {"request_id": call.request_id, "traceparent": call.traceparent}
            write_query(request.queries.add(timeout_seconds=max(0.0, call.deadline - now), **origin), query)
        response = await self._call(request, calls[-1])
        labels = self._codec.read_labels(self._task, response)
        results = zip(queries, response.results, strict=True)
        return [self._read(query, result, labels, response.model_version) for query, result in results]

    async def _call(self, request: Any, latest: Call) -> Any:
        response = await self._rpc(request, timeout=latest.time_left, metadata=self._metadata)
        self._heard = time.monotonic()
        self._answered.inc()
        if response is None:
            raise ValueError("the reply is not a message")
        return response

    def _read_packed(self, queries: list[Query], response: Any) -> Outcomes:
        columns, failures = unpack_answers(response.packed)
        labels = self._codec.read_labels(self._task, response)
        targets = ANSWERS_OF[self._task](columns, labels) if columns else []
        return answers_by_query(queries, failures, targets, response.model_version, response.packed.capabilities[:])

    def _read(self, query: Query, result: Any, labels: list[str], version: str) -> Answers[Any] | Failure:
        if result.HasField("error"):
            return failure_for(result.error.code, result.error.message)
        pairs = zip(query.targets, result.targets, strict=True)
        return Answers([self._codec.read(each, labels) for _, each in pairs], version)

    def _garbled(self) -> Failure:
        return Failure(f"the {self._task} predictor sent a malformed answer")

    def _failure(self, error: grpc.aio.AioRpcError) -> Failure:
        cause = {
            grpc.StatusCode.UNAUTHENTICATED: "refused the orchestrator's token",
            grpc.StatusCode.UNIMPLEMENTED: "is not at the address given for it",
        }.get(error.code(), "is unavailable")
        if error.code() in (grpc.StatusCode.INTERNAL, grpc.StatusCode.INVALID_ARGUMENT):
            return Failure(f"the {self._task} predictor failed: {error.details()}")
        return PredictorDown(f"the {self._task} predictor {cause}")
