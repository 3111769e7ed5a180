"""The type, unit and quantity services."""

import logging
import time
from typing import Any

from kitchenscale.errors import Failure, InvalidInput, PredictorDown
from kitchenscale.limits import at_most
from kitchenscale.orchestrator.concurrency import together
from kitchenscale.predictors.calls import Call, with_margin
from kitchenscale.predictors.predictor import LocalPredictor
from kitchenscale.rpc import tracing
from kitchenscale.rpc.handlers import request_id
from kitchenscale.rpc.predictor_mapping import CODECS, MOST_QUERIES, MOST_TARGETS, read_query
from kitchenscale.rpc.recipe_mapping import error_message
from kitchenscale_client.v1 import predictor_services_pb2 as messages
from kitchenscale_client.v1.status_pb2 import PredictorInfo

log = logging.getLogger(__name__)


class PredictorService:
    """One predictor's RPCs, from message to message. A query that fails leaves the others of its call alone."""

    def __init__(self, predictor: LocalPredictor[Any]) -> None:
        self._predictor, self._codec = predictor, CODECS[predictor.task]
        self._labels = self._codec.labels(predictor.manifest)
        known = messages.DESCRIPTOR.services_by_name
        self.descriptors = known[self._codec.service], known["PredictorInfoService"]

    async def predict(self, request: Any, call: Call) -> Any:
        at_most("queries", len(request.queries), MOST_QUERIES, "queries")
        at_most("queries", sum(len(query.targets) for query in request.queries), MOST_TARGETS, "targets")
        response = self._codec.response(model_version=self._predictor.running.model_version)
        if self._codec.names:
            response.labels.extend(self._codec.names.number[label] for label in self._labels)
        call, arrived = call._replace(bulk=request.bulk), time.monotonic()
        await together(*(self._answer(query, call, arrived, response.results.add()) for query in request.queries))
        return response

    PredictTypes = PredictUnits = PredictQuantities = predict

    async def GetPredictorInfo(self, _: object, call: Call) -> messages.GetPredictorInfoResponse:
        about = await self._predictor.about(call)
        return messages.GetPredictorInfoResponse(info=PredictorInfo(name=self._predictor.task, **about._asdict()))

    async def _answer(self, query: messages.Query, call: Call, arrived: float, result: Any) -> None:
        try:
            if query.HasField("timeout_seconds"):
                if not 0 <= query.timeout_seconds < 1e30:
                    raise InvalidInput("timeout_seconds must be a finite number, and not negative")
                call = call._replace(deadline=min(call.deadline, arrived + with_margin(query.timeout_seconds)))
            # A merged call belongs to many traces, so each query has the span.
            with tracing.span(self._codec.method, query.traceparent):
                answers = await self._predictor.predict(read_query(query), call)
        except PredictorDown:
            raise  # the whole call fails, so that the caller tries another replica
        except Failure as failure:
            result.error.CopyFrom(error_message(failure))
            level = logging.ERROR if failure.status == "INTERNAL" else logging.DEBUG
            log.log(level, "%s", failure, extra={"request_id": request_id(query.request_id), "code": failure.status})
        else:
            for answer in answers.targets:
                result.targets.add(**self._codec.write(answer, self._labels))
