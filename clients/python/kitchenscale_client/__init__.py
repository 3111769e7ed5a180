"""The KitchenScale client."""

from kitchenscale_client.channels import TLS
from kitchenscale_client.clients import AsyncClient, Client
from kitchenscale_client.errors import (
    DeadlineExceeded,
    InvalidRecipe,
    KitchenScaleError,
    Overloaded,
    Unauthenticated,
    Unavailable,
    Unsupported,
)
from kitchenscale_client.recipes import Ingredient, Options, Recipe
from kitchenscale_client.results import (
    Alternative,
    Check,
    Estimate,
    Info,
    Line,
    Measure,
    ModelVersions,
    Notice,
    Prediction,
    PredictorInfo,
    Result,
)

__all__ = [
    "TLS",
    "Alternative",
    "AsyncClient",
    "Check",
    "Client",
    "DeadlineExceeded",
    "Estimate",
    "Info",
    "Ingredient",
    "InvalidRecipe",
    "KitchenScaleError",
    "Line",
    "Measure",
    "ModelVersions",
    "Notice",
    "Options",
    "Overloaded",
    "Prediction",
    "PredictorInfo",
    "Recipe",
    "Result",
    "Unauthenticated",
    "Unavailable",
    "Unsupported",
]
