"""A predictor behind gRPC, with any number of replicas."""

import logging
import time
from typing import Any

import grpc

from kitchenscale import metrics
from kitchenscale.errors import Expired, Failure, PredictorDown, failure_for
from kitchenscale.model.queries import Query
from kitchenscale.predictors.calls import Answers, Call, ModelInfo, settle
from kitchenscale.rpc.merger import Merger, PendingQuery
from kitchenscale.rpc.predictor_mapping import CODECS, write_query
from kitchenscale_client.channels import MOST_RETRIES, REPLICA_GONE, TLS, bearer, open_channel
from kitchenscale_client.v1 import predictor_services_pb2 as messages
from kitchenscale_client.v1.predictor_services_pb2_grpc import PredictorInfoServiceStub

log = logging.getLogger(__name__)
_TELLING_SILENCE = 0.25  # seconds: in less, a busy predictor cannot be told from a frozen one
_INFO_TIMEOUT = 2.0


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
        metrics.PREDICTOR_CALLS.labels(task, "OK")

    async def predict(self, query: Query, call: Call) -> Answers[Any]:
        asked = time.monotonic()
        try:
            answers: Answers[Any] = await self._merger.ask(query, call)
        except TimeoutError:
            # A predictor that is only busy says so before the deadline.
            if self._heard < asked and call.deadline - asked > _TELLING_SILENCE:
                raise PredictorDown(f"the {self._task} predictor did not answer") from None
            raise Expired(f"the deadline passed while waiting for the {self._task} predictor") from None
        return answers

    async def about(self, call: Call) -> ModelInfo:
        stub: Any = PredictorInfoServiceStub(self._channel)  # type: ignore[no-untyped-call]
        timeout = min(call.deadline - time.monotonic(), _INFO_TIMEOUT)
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

    async def _send(self, group: list[PendingQuery]) -> None:
        asks = [ask for ask in group if not ask.future.done()]
        if not asks:
            return
        now, request = time.monotonic(), self._codec.request(bulk=asks[0].call.bulk)
        for ask in asks:
            timeout = max(0.0, ask.call.deadline - now)
            origin = {"request_id": ask.call.request_id, "traceparent": ask.call.traceparent}
            write_query(request.queries.add(timeout_seconds=timeout, **origin), ask.query)
        outcomes: list[Answers[Any] | Failure]
        try:
            response = await self._rpc(request, timeout=asks[-1].call.deadline - now, metadata=self._metadata)
            self._heard = time.monotonic()
            metrics.PREDICTOR_CALLS.labels(self._task, "OK").inc()
            outcomes = self._read(asks, response)
        except grpc.aio.AioRpcError as error:
            metrics.PREDICTOR_CALLS.labels(self._task, error.code().name).inc()
            if error.code() is grpc.StatusCode.DEADLINE_EXCEEDED:
                return  # each ask's own deadline ends it
            log.debug("the %s predictor failed: %s", self._task, error.details())
            outcomes = [self._failure(error) for _ in asks]
        for ask, outcome in zip(asks, outcomes, strict=True):
            settle(ask.future, outcome)

    def _read(self, asks: list[PendingQuery], response: Any) -> list[Answers[Any] | Failure]:
        """A reply that cannot be trusted is refused, never misread."""
        if response is None or len(response.results) != len(asks):
            return [self._garbled() for _ in asks]
        try:
            labels = self._codec.read_labels(self._task, response)
        except Failure as failure:
            return [failure_for(failure.status, str(failure)) for _ in asks]
        outcomes: list[Answers[Any] | Failure] = []
        for ask, result in zip(asks, response.results, strict=True):
            if result.HasField("error"):
                outcomes.append(failure_for(result.error.code, result.error.message))
                continue
            try:
                pairs = zip(ask.query.targets, result.targets, strict=True)
                outcomes.append(Answers([self._codec.read(each, labels) for _, each in pairs], response.model_version))
            except ValueError:
                outcomes.append(self._garbled())
        return outcomes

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
