"""A predictor's process."""

from typing import Any

from kitchenscale.predictors.predictor import LocalPredictor
from kitchenscale.process.lifecycle import serve_grpc
from kitchenscale.rpc.options import ServerOptions
from kitchenscale.rpc.predictor_service import PredictorService


async def run_predictor(predictor: LocalPredictor[Any], listening: ServerOptions) -> None:
    service = PredictorService(predictor)
    try:
        await serve_grpc(predictor.task, listening, service.descriptors, service, lambda: predictor.healthy)
    finally:
        await predictor.close()
