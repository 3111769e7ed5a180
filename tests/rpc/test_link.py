"""The link between the orchestrator and the predictors."""

import asyncio
import math
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy as np
import pytest

from kitchenscale import __version__
from kitchenscale.calls import Call
from kitchenscale.errors import InvalidInput, WrongPredictor
from kitchenscale.model.queries import Queries, Query, QueryLine, Target, ints, join
from kitchenscale.rpc.link import LINK_VERSION, read_answers, read_queries, write_answers, write_queries
from kitchenscale.rpc.remote import RemotePredictor
from kitchenscale_client.v1 import predictor_services_pb2 as messages
from kitchenscale_client.v1.predictor_services_pb2_grpc import PredictorServiceStub

LINES = [QueryLine("Sauce", heading=True), QueryLine("rice", "g", 300.0), QueryLine("salt"), QueryLine("peas")]
PILAU = Query("Pilau", ["easy", "side"], 4.0, LINES, [Target(2, "volume"), Target(3, "weight")])
TEA = Query("", [], None, [QueryLine("tea", unplaced=True), QueryLine("salt")], [Target(0, "volume")])
QUERIES = Queries.of([PILAU, TEA])


def request_for(queries, task="quantity", link_version=LINK_VERSION):
    write_queries(request := messages.PredictRequest(addressee={"task": task, "link_version": link_version}), queries)
    return request


def test_queries_survive_the_wire_and_being_joined():
    assert read_queries(request_for(QUERIES)).as_text() == [PILAU, TEA]
    assert join([Queries.of([TEA]), QUERIES]).as_text() == [TEA, PILAU, TEA]
    assert QUERIES.recipes.names == ["Sauce", "rice", "salt", "peas", "tea"]


@pytest.mark.parametrize(
    ("field", "lost"), [("sizes", 1), ("texts", 1), ("integers", 8), ("numbers", 8), ("numbers", 3)]
)
def test_columns_that_are_cut_short_are_refused(field, lost):
    whole = {each.name: value for each, value in request_for(QUERIES).ListFields()}
    request = messages.PredictRequest(**whole | {field: whole[field][:-lost]})
    with pytest.raises(InvalidInput, match="do not fit"):
        read_queries(request)


@pytest.mark.parametrize(
    ("recipes", "targets"),
    [
        ({"servings": np.array([math.nan, 0])}, {}),
        ({"line_amounts": np.zeros(6)}, {}),
        ({"line_names": ints([0, 1, 2, 3, 4, -1])}, {}),
        ({}, {"lines": ints([2, 4, 0])}),
        ({}, {"lines": ints([2, 2, 0])}),
        ({}, {"recipes": ints([0, 2])}),
        ({}, {"counts": ints([3, 0])}),
    ],
)
def test_columns_that_contradict_each_other_are_refused(recipes, targets):
    with pytest.raises(InvalidInput, match="do not fit"):
        read_queries(request_for(Queries(QUERIES.recipes._replace(**recipes), QUERIES.targets._replace(**targets))))


@pytest.mark.parametrize(
    "answers",
    [{}, {"quantiles": [[2, 1, 3]]}, {"quantiles": [[1, math.nan, 3]]}, {"probabilities": [[0.5, 0.1]]}],
)
def test_answers_that_cannot_be_right_are_refused(answers):
    write_answers(response := messages.PredictResponse(), {name: np.array(own, float) for name, own in answers.items()})
    with pytest.raises(ValueError, match="not ordered"):
        read_answers(response, 1)


def test_a_predictor_answers_its_own_release_and_refuses_another_by_name(stack):
    with grpc.insecure_channel(stack["quantity"].address) as channel:
        requests = request_for(QUERIES), request_for(Queries.of([TEA])), request_for(QUERIES, link_version=99)
        replies = PredictorServiceStub(channel).Predict(iter(requests))
        both, tea = (read_answers(next(replies), targets)["quantiles"][:, 1] for targets in (3, 1))
        assert 0 < both[0] < 15
        assert both[2] == tea[0]
        with pytest.raises(grpc.RpcError, match=f"leads to release {__version__}"):
            next(replies)


async def test_single_calls_one_after_another_reach_every_replica_and_outlive_each(fleet):
    replicas = [fleet.serve("unit") for _ in range(3)]
    remote = RemotePredictor("unit", ",".join(replica.address for replica in replicas))

    async def ask():
        return (await remote.predict(QUERIES, Call(time.monotonic() + 60))).answers["probabilities"].tolist()

    try:
        first, calls = await ask(), 1
        async with asyncio.timeout(30):
            while not all(replica.metric("batch_rows_sum") > 10 for replica in replicas):
                assert [await ask() for _ in range(10)] == [first] * 10
                calls += 10
        assert sum(replica.metric("requests_total", method="Predict", code="OK") for replica in replicas) == calls
        for replica, how in zip(replicas, (signal.SIGKILL, signal.SIGTERM), strict=False):
            stopping = asyncio.create_task(asyncio.to_thread(replica.stop, how))
            while not stopping.done():
                assert await ask() == first
        assert stopping.result() == 0
        assert await ask() == first
    finally:
        await remote.close()


async def test_a_predictor_behind_a_name_answers_one_call_after_another(stack):
    remote = RemotePredictor("unit", stack["unit"].address.replace("127.0.0.1", "localhost"))
    try:
        for _ in range(3):
            assert len((await remote.predict(QUERIES, Call(time.monotonic() + 60))).answers["probabilities"]) == 3
    finally:
        await remote.close()


async def test_a_replica_without_this_link_is_passed_over_and_alone_is_refused_by_name(stack):
    older = grpc.server(ThreadPoolExecutor(1))
    address = f"127.0.0.1:{older.add_insecure_port('127.0.0.1:0')}"
    older.start()
    alone, mixed = (RemotePredictor("unit", each) for each in (address, f"{address},{stack['unit'].address}"))
    try:
        with pytest.raises(
            WrongPredictor, match=f"unit predictor's address leads to no predictor of release {__version__}"
        ):
            await alone.predict(QUERIES, Call(time.monotonic() + 60))
        for _ in range(4):
            assert len((await mixed.predict(QUERIES, Call(time.monotonic() + 60))).answers["probabilities"]) == 3
    finally:
        await alone.close()
        await mixed.close()
        older.stop(None).wait()
