"""A predictor's process."""

import sys
from typing import Any

from kitchenscale.predictors.predictor import LocalPredictor
from kitchenscale.process.lifecycle import serve_grpc
from kitchenscale.rpc.options import ServerOptions
from kitchenscale.rpc.predictor_service import PredictorService

_SWITCH_INTERVAL = 0.001  # seconds that an inference thread may wait for the interpreter; Python's own is five times it


async def run_predictor(predictor: LocalPredictor[Any], listening: ServerOptions) -> None:
    sys.setswitchinterval(_SWITCH_INTERVAL)
    service = PredictorService(predictor)
    try:
        await serve_grpc(predictor.task, listening, service.descriptors, service, lambda: predictor.healthy)
    finally:
        await predictor.close()
