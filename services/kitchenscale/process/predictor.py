"""A predictor's process."""

import os
import sys

from kitchenscale.predictors.predictor import LocalPredictor
from kitchenscale.process.lifecycle import serve_grpc
from kitchenscale.rpc.link import PREDICTOR_SERVICE
from kitchenscale.rpc.options import ServerOptions
from kitchenscale.rpc.predictor_service import PredictorService

_NICENESS = 5


def yield_to_orchestrator() -> None:
    """Lower this process's priority, before it starts any thread.

    The orchestrator can use only one core, and feeds all three predictors. If it waits for a core, they soon idle.
    """
    if sys.platform != "win32":
        os.nice(_NICENESS)


async def run_predictor(predictor: LocalPredictor, listening: ServerOptions) -> None:
    service = PredictorService(predictor)
    try:
        await serve_grpc(predictor.task, listening, [PREDICTOR_SERVICE], service, lambda: predictor.healthy)
    finally:
        await predictor.close()
    if predictor.stuck:
        os._exit(0)  # the interpreter would wait for the stuck thread
