"""The type, unit and quantity services."""

import time
from contextlib import ExitStack

from kitchenscale import __version__
from kitchenscale.calls import Call, with_margin
from kitchenscale.errors import WrongPredictor
from kitchenscale.predictors.predictor import LocalPredictor
from kitchenscale.rpc import tracing
from kitchenscale.rpc.handlers import request_id
from kitchenscale.rpc.link import LINK_VERSION, read_queries, write_answers
from kitchenscale_client.v1 import predictor_services_pb2 as messages
from kitchenscale_client.v1.status_pb2 import PredictorInfo


class PredictorService:
    """One predictor's RPCs, from message to bytes."""

    def __init__(self, predictor: LocalPredictor) -> None:
        self._predictor = predictor

    async def Predict(self, request: messages.PredictRequest, call: Call) -> bytes:
        self._check(request.addressee)
        deadline = time.monotonic() + with_margin(request.timeout) if request.HasField("timeout") else call.deadline
        call = Call(deadline, request.bulk, request_id(request.request_id))
        with ExitStack() as spans:  # a chunk belongs to many traces
            for parent in request.traceparents:
                spans.enter_context(tracing.span("Predict", parent))
            reply = await self._predictor.predict(read_queries(request), call)
        response = messages.PredictResponse(model_version=reply.model_version, capabilities=reply.capabilities)
        write_answers(response, reply.answers)
        return response.SerializeToString()

    async def GetPredictorInfo(self, request: messages.GetPredictorInfoRequest, call: Call) -> bytes:
        self._check(request.addressee)
        info = PredictorInfo(name=self._predictor.task, **self._predictor.running._asdict())
        return messages.GetPredictorInfoResponse(info=info).SerializeToString()

    def _check(self, addressee: messages.Addressee) -> None:
        address = f"the {addressee.task[:20]} predictor's address"
        if addressee.link_version != LINK_VERSION:
            raise WrongPredictor(f"{address} leads to release {__version__}, whose link is not the orchestrator's")
        if addressee.task != self._predictor.task:
            raise WrongPredictor(f"{address} leads to the {self._predictor.task} predictor")
