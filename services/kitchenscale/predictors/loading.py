"""Loads a predictor by the name of its task."""

from typing import Any

from kitchenscale.model.bundle import Bundle
from kitchenscale.predictors.predictor import LocalPredictor, PredictorOptions
from kitchenscale.predictors.quantity import QuantityPredictor
from kitchenscale.predictors.type import TypePredictor
from kitchenscale.predictors.unit import UnitPredictor

_PREDICTORS: tuple[type[LocalPredictor[Any]], ...] = TypePredictor, UnitPredictor, QuantityPredictor


def load_predictor(bundle: Bundle, task: str, options: PredictorOptions) -> LocalPredictor[Any]:
    (predictor,) = (each for each in _PREDICTORS if each.task == task)
    return predictor.load(bundle, options)
