"""A real predictor that, like those of the first release, does not know packed queries: python unpacked.py TASK."""

import asyncio
import sys

from kitchenscale.model.bundle import Bundle
from kitchenscale.predictors.loading import load_predictor
from kitchenscale.predictors.predictor import PredictorOptions
from kitchenscale.process.predictor import run_predictor
from kitchenscale.rpc.options import ServerOptions
from kitchenscale.rpc.predictor_service import PredictorService


async def predict_unpacked(service, request, call):
    request.ClearField("packed")
    return await service.predict(request, call)


if __name__ == "__main__":
    PredictorService.PredictTypes = PredictorService.PredictUnits = predict_unpacked
    PredictorService.PredictQuantities = predict_unpacked
    asyncio.run(run_predictor(load_predictor(Bundle(), sys.argv[1], PredictorOptions()), ServerOptions(metrics_port=0)))
