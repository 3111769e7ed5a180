"""The type, unit and quantity services."""

import logging
import time
from contextlib import ExitStack
from typing import Any

from kitchenscale.errors import Failure, InvalidInput, PredictorDown, without_frames
from kitchenscale.limits import at_most
from kitchenscale.orchestrator.concurrency import together
from kitchenscale.predictors.calls import Call, with_margin
from kitchenscale.predictors.predictor import LocalPredictor, Output
from kitchenscale.rpc import tracing
from kitchenscale.rpc.handlers import request_id
from kitchenscale.rpc.packed import pack_answers, unpack_queries
from kitchenscale.rpc.predictor_mapping import CODECS, MOST_QUERIES, MOST_TARGETS, read_query
from kitchenscale.rpc.recipe_mapping import error_message
from kitchenscale_client.v1 import predictor_services_pb2 as messages
from kitchenscale_client.v1.status_pb2 import PredictorInfo

log = logging.getLogger(__name__)


class PredictorService:
    """One predictor's RPCs, from message to message. A query that fails leaves the others of its call alone."""

    def __init__(self, predictor: LocalPredictor[Any]) -> None:
        self._predictor, self._codec = predictor, CODECS[predictor.task]
        self._labels = predictor.labels
        self._label_numbers = [self._codec.names.number[label] for label in self._labels] if self._codec.names else []
        known = messages.DESCRIPTOR.services_by_name
        self.descriptors = known[self._codec.service], known["PredictorInfoService"]

    async def predict(self, request: Any, call: Call) -> Any:
        response = self._codec.response(model_version=self._predictor.running.model_version)
        if self._label_numbers:
            response.labels.extend(self._label_numbers)
        if request.bulk:
            call = call._replace(bulk=True)
        if request.HasField("packed"):
            await self._answer_packed(request.packed, call, response.packed)
        else:
            _check_size(len(request.queries), sum(len(query.targets) for query in request.queries))
            arrived = time.monotonic()
            await together(*(self._answer(query, call, arrived, response.results.add()) for query in request.queries))
        return response

    PredictTypes = PredictUnits = PredictQuantities = predict

    async def GetPredictorInfo(self, _: object, call: Call) -> messages.GetPredictorInfoResponse:
        about = await self._predictor.about(call)
        return messages.GetPredictorInfoResponse(info=PredictorInfo(name=self._predictor.task, **about._asdict()))

    async def _answer_packed(self, packed: messages.PackedQueries, call: Call, reply: messages.PackedAnswers) -> None:
        _check_size(len(packed.titles), len(packed.target_lines))
        queries = unpack_queries(packed)
        try:
            with ExitStack() as spans:  # a merged call belongs to many traces
                for parent in filter(None, set(packed.traceparents)):
                    spans.enter_context(tracing.span(self._codec.method, parent))
                output = await self._predictor.compute(queries, call)
        except PredictorDown:
            raise  # the whole call fails, so that the caller tries another replica
        except Failure as failure:
            output = Output({}, dict.fromkeys(range(len(queries)), without_frames(failure)))
        for index, own in output.failures.items():
            _log(own, next(iter(packed.request_ids[index:]), ""))
        reply.capabilities.extend(self._predictor.running.capabilities)
        pack_answers(reply, output.columns, output.failures)
        reply.SetInParent()

    async def _answer(self, query: messages.Query, call: Call, arrived: float, result: Any) -> None:
        try:
            if query.HasField("timeout_seconds"):
                if not 0 <= query.timeout_seconds < 1e30:
                    raise InvalidInput("timeout_seconds must be a finite number, and not negative")
                call = call._replace(deadline=min(call.deadline, arrived + with_margin(query.timeout_seconds)))
            with tracing.span(self._codec.method, query.traceparent):
                (outcome,) = await self._predictor.predict([read_query(query)], call)
        except PredictorDown:
            raise
        except Failure as failure:
            outcome = without_frames(failure)
        if isinstance(outcome, Failure):
            result.error.CopyFrom(error_message(outcome))
            _log(outcome, query.request_id)
        else:
            for answer in outcome.targets:
                result.targets.add(**self._codec.write(answer, self._labels))


def _check_size(queries: int, targets: int) -> None:
    at_most("queries", queries, MOST_QUERIES, "queries")
    at_most("queries", targets, MOST_TARGETS, "targets")


def _log(failure: Failure, offered_id: str) -> None:
    level = logging.ERROR if failure.status == "INTERNAL" else logging.DEBUG
    log.log(level, "%s", failure, extra={"request_id": request_id(offered_id), "code": failure.status})
