"""The forms in which a caller may want a chunk's answers."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from kitchenscale.columns.to_protobuf import to_protobuf
from kitchenscale.columns.to_records import to_records
from kitchenscale.foods import FoodTable
from kitchenscale.foods.needs import RecipeFoods
from kitchenscale.orchestrator.chunk import Chunk
from kitchenscale.orchestrator.weigh import foods_of_recipes
from kitchenscale_client.results import Result
from kitchenscale_client.v1 import result_pb2

Output = Callable[[Chunk], Sequence[Any] | Mapping[int, Any]]  # by the recipes' numbers


def protobuf_results(chunk: Chunk) -> list[bytes]:
    """Encoded Results, for a caller over gRPC."""
    return to_protobuf(result_pb2.Result.DESCRIPTOR, chunk.columns(), len(chunk.recipes))


def record_results(chunk: Chunk) -> list[Result]:
    """Results as dataclasses, for a caller in this process."""
    return to_records(result_pb2.Result.DESCRIPTOR, chunk.columns(), len(chunk.recipes))


def recipe_foods(table: FoodTable, chunk: Chunk) -> dict[int, RecipeFoods]:
    """What a shopping list needs of its recipes."""
    numbers = [
        number for number, each in enumerate(chunk.recipes) if each.request.shop and number not in chunk.failures
    ]
    return dict(zip(numbers, foods_of_recipes(chunk, numbers, table), strict=True))
