"""Small calls that overlap go through a predictor together, and get the answers that they would get alone."""

import asyncio
import math

import numpy as np
import pytest

from kitchenscale.model.bundle import Bundle
from kitchenscale.model.queries import Query, QueryLine, Target
from kitchenscale.predictors import rounds
from kitchenscale.predictors.backends.hardware import Hardware
from kitchenscale.predictors.calls import Call
from kitchenscale.predictors.predictor import PredictorOptions
from kitchenscale.predictors.quantity import QuantityPredictor
from kitchenscale.predictors.rounds import JointDecoder, Rounds
from support.samples import PANTRY


async def settled():
    for _ in range(20):
        await asyncio.sleep(0)


def start(gate, name, begun, end):
    async def call():
        async with gate:
            begun.append(name)
            await end.wait()

    return asyncio.create_task(call())


async def test_calls_wait_for_those_at_work_and_then_begin_together(monkeypatch):
    monkeypatch.setattr(rounds, "_LONGEST_HOLD", 1000)
    gate, begun, first_ends, rest_end = Rounds(), [], asyncio.Event(), asyncio.Event()
    start(gate, "a", begun, first_ends)
    leaving, *rest = (start(gate, name, begun, rest_end) for name in "bcd")
    await settled()
    assert begun == ["a"]
    leaving.cancel()
    first_ends.set()
    await settled()
    assert begun == ["a", "c", "d"]
    rest_end.set()
    await asyncio.gather(*rest)
    assert gate.alone


async def test_a_call_that_never_ends_holds_nobody_for_long():
    gate, never = Rounds(), asyncio.Event()
    stuck = start(gate, "stuck", [], never)
    await settled()
    async with gate:
        assert not stuck.done()
    stuck.cancel()


async def test_only_a_run_of_lone_calls_is_quiet_and_never_all_of_it():
    gate, quiet = Rounds(), []
    for _ in range(40):
        async with gate:
            quiet.append(gate.quiet)
    assert [number for number, each in enumerate(quiet, 1) if not each] == [1, 2, 3, 4, 16, 32]
    async with gate:
        second = start(gate, "second", [], asyncio.Event())
        await settled()
        assert not gate.quiet
    second.cancel()


async def test_a_fault_in_joint_decoding_reaches_every_caller():
    decoder = JointDecoder(lambda queries, probabilities: 1 / 0)
    for future in [decoder.soon([], [np.zeros((1, 2))]) for _ in range(2)]:
        with pytest.raises(ZeroDivisionError):
            await future


async def test_an_answer_is_the_same_in_a_round_in_a_thread_and_in_place():
    names, call = sorted(PANTRY), Call(math.inf)
    queries = [
        Query("Stew", (), n, list(map(QueryLine, names[:n])), [Target(t, "volume", n % 2 or None) for t in range(n)])
        for n in range(1, 12)
    ]
    predictor = QuantityPredictor.load(Bundle(), PredictorOptions(Hardware("cpu")))
    alone = [await predictor.predict([query], call) for query in queries]
    assert await asyncio.gather(*(predictor.predict([query], call) for query in queries)) == alone
    await predictor.close()
