"""A predictor behind gRPC, with any number of replicas."""

import logging
import time
from functools import partial
from typing import Any

import grpc
from google.protobuf.message import DecodeError

from kitchenscale import __version__, metrics
from kitchenscale.calls import Call
from kitchenscale.errors import Expired, Failure, PredictorDown, WrongPredictor, failure_for, without_frames
from kitchenscale.model.queries import Queries
from kitchenscale.predictors.interface import ModelInfo, Reply
from kitchenscale.rpc.link import LINK_VERSION, PREDICT, read_answers, write_queries
from kitchenscale.rpc.open_streams import OpenStreams
from kitchenscale_client.channels import MOST_RETRIES, REPLICA_GONE, TLS, bearer, open_channel
from kitchenscale_client.v1 import predictor_services_pb2 as messages
from kitchenscale_client.v1.predictor_services_pb2_grpc import PredictorServiceStub

log = logging.getLogger(__name__)
_MIN_SECONDS_TO_DECLARE_DOWN = 0.25  # in less, a busy predictor cannot be told from a frozen one
_INFO_TIMEOUT = 2.0
_PASSED_OVER = (*REPLICA_GONE, "UNIMPLEMENTED")


class RemotePredictor:
    """The orchestrator's stub. A replica that is gone, or of another release, is passed over for the next."""

    def __init__(self, task: str, target: str, tls: TLS | None = None, token: str | None = None) -> None:
        self._task, self._metadata = task, bearer(token)
        self._addressee = messages.Addressee(task=task, link_version=LINK_VERSION)
        self._channel = open_channel(grpc.aio, target, tls, MOST_RETRIES, _PASSED_OVER)
        self._stub: Any = PredictorServiceStub(self._channel)  # type: ignore[no-untyped-call]
        self._predict = self._channel.unary_unary(PREDICT)  # on the wire, that is a stream of one request
        self._streams = OpenStreams(partial(self._channel.stream_stream(PREDICT), metadata=self._metadata))
        self._heard = 0.0
        self._answered = metrics.PREDICTOR_CALLS.labels(task, "OK")

    async def predict(self, queries: Queries, call: Call) -> Reply:
        request = messages.PredictRequest(
            addressee=self._addressee,
            bulk=call.bulk,
            request_id=call.request_id,
            traceparents=call.traceparents,
            timeout=call.time_left,
        )
        write_queries(request, queries)
        asked = time.monotonic()
        try:
            reply = await self._send(request.SerializeToString(), call)
        except TimeoutError:
            metrics.PREDICTOR_CALLS.labels(self._task, Expired.status).inc()
            raise self.timeout_failure(asked) from None
        except grpc.aio.AioRpcError as error:
            metrics.PREDICTOR_CALLS.labels(self._task, error.code().name).inc()
            raise self._failure(without_frames(error), asked) from None
        self._heard = time.monotonic()
        self._answered.inc()
        try:
            response = messages.PredictResponse.FromString(reply)
            answers = read_answers(response, len(queries.targets.lines))
        except (ValueError, TypeError, DecodeError):
            raise Failure(f"the {self._task} predictor sent a malformed answer") from None
        return Reply(answers, response.model_version, response.capabilities[:])

    async def about(self, call: Call) -> ModelInfo:
        request, asked = messages.GetPredictorInfoRequest(addressee=self._addressee), time.monotonic()
        try:
            reply = await self._stub.GetPredictorInfo(
                request, timeout=min(call.time_left, _INFO_TIMEOUT), metadata=self._metadata
            )
        except grpc.aio.AioRpcError as error:
            raise self._failure(error, asked) from None
        return ModelInfo(reply.info.model_version, reply.info.device, reply.info.precision, reply.info.capabilities[:])

    async def close(self) -> None:
        await self._channel.close()

    def timeout_failure(self, asked: float) -> Failure:
        """A predictor that is only busy answers someone meanwhile, if only to say that their time is up."""
        if self._heard < asked and time.monotonic() - asked > _MIN_SECONDS_TO_DECLARE_DOWN:
            return PredictorDown(f"the {self._task} predictor did not answer")
        return Expired(f"the deadline passed while waiting for the {self._task} predictor")

    async def _send(self, request: bytes, call: Call) -> bytes:
        """Single calls take an open stream if there is one. If that breaks, a new call has gRPC's own retries."""
        if self._streams.idle and not call.bulk:
            try:
                if reply := await self._streams.ask(request, call.time_left):
                    return reply
            except grpc.aio.AioRpcError as error:
                if self._is_its_answer(without_frames(error)):
                    raise
        answer: bytes = await self._predict(request, timeout=call.time_left, metadata=self._metadata)
        if not call.bulk:
            self._streams.add()
        return answer

    def _is_its_answer(self, error: grpc.aio.AioRpcError) -> bool:
        """Whether an error is in the predictor's own words and not gRPC's, and another replica would do no better."""
        return error.code().name not in _PASSED_OVER and f"the {self._task} predictor" in (error.details() or "")

    def _failure(self, error: grpc.aio.AioRpcError, asked: float) -> Failure:
        status, details, name = error.code().name, error.details() or "", f"the {self._task} predictor"
        log.debug("%s failed: %s", name, details)
        if details.startswith(f"{name}'s address"):
            return WrongPredictor(details)
        if status == "UNIMPLEMENTED":
            return WrongPredictor(f"{name}'s address leads to no predictor of release {__version__}: upgrade it too")
        if status == "UNAUTHENTICATED":
            return PredictorDown(f"{name} refused the orchestrator's token")
        if self._is_its_answer(error):
            self._heard = time.monotonic()
            return failure_for(status, details)
        if status == "DEADLINE_EXCEEDED":
            return self.timeout_failure(asked)
        if status in ("INTERNAL", "INVALID_ARGUMENT"):
            return Failure(f"{name} failed: {details}")
        return PredictorDown(f"{name} is unavailable")
