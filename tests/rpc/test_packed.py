"""Queries and answers as packed arrays, and predictors that do not know them."""

import math
import sys

import grpc
import pytest

from kitchenscale.errors import InvalidInput
from kitchenscale.model.queries import Query, QueryLine, Target
from kitchenscale.predictors.calls import Call
from kitchenscale.rpc.packed import pack_queries, unpack_answers, unpack_queries
from kitchenscale_client import Client
from kitchenscale_client.v1.predictor_services_pb2 import PackedQueries, PredictQuantitiesRequest
from kitchenscale_client.v1.predictor_services_pb2_grpc import QuantityServiceStub
from support import unpacked
from support.processes import TASKS
from support.samples import assorted

LINES = [
    QueryLine("Dough", heading=True),
    QueryLine("flour", "cup", 473.2, cues=("verb:sift", "named:1")),
    QueryLine("salt"),
]
FULL = Query("Bread", ["a", "b"], None, LINES, [Target(2, "volume", 5.0)], 2.0, "loaves", "en", ("pan:9 x",))
BARE = Query("", [], 4.0, [QueryLine("milk", unplaced=True)], [Target(0, "volume")])


def packed(*queries):
    pack_queries(message := PackedQueries(), queries, [Call(math.inf)] * len(queries))
    return message


def test_every_field_of_a_query_survives_packing():
    assert unpack_queries(PackedQueries.FromString(packed(FULL, BARE).SerializeToString())) == [FULL, BARE]


@pytest.mark.parametrize("field", ["servings", "tags", "names", "amounts", "target_lines", "line_counts"])
def test_arrays_that_do_not_fit_together_are_refused(field):
    message = packed(FULL, BARE)
    del getattr(message, field)[-1]
    with pytest.raises(InvalidInput, match="unequal lengths"):
        unpack_queries(message)


def test_a_bad_packed_query_fails_alone(stack):
    bad = (
        BARE._replace(targets=[Target(1, "volume")]),
        BARE._replace(servings=math.nan),
        BARE._replace(targets=[Target(0)]),
    )
    with grpc.insecure_channel(stack["quantity"].address) as channel:
        ask = QuantityServiceStub(channel).PredictQuantities
        columns, failures = unpack_answers(ask(PredictQuantitiesRequest(packed=packed(*bad, FULL))).packed)
        alone, _ = unpack_answers(ask(PredictQuantitiesRequest(packed=packed(FULL))).packed)
    assert {index: type(failure) for index, failure in failures.items()} == dict.fromkeys(range(3), InvalidInput)
    assert columns["quantiles"].tolist() == alone["quantiles"].tolist()


def test_predictors_that_know_no_packed_queries_give_the_same_answers(fleet, engine):
    old = {task: fleet.launch([sys.executable, unpacked.__file__, task]) for task in TASKS}
    recipes = assorted(40)
    with Client(fleet.orchestrator({task: each.address for task, each in old.items()}).address) as client:
        assert client.complete_recipes(recipes, check=True) == engine.complete_recipes(recipes, check=True)
        before = old["unit"].metric("requests_total")
        client.complete_recipe(recipes[0])
    assert old["unit"].metric("requests_total") == before + 1  # it is not tried packed again at once
