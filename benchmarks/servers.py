"""Our quantity service beside Triton, mosec and LitServe, under the same closed loops."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import aiohttp
import grpc

from benchmarks.rig import Service
from kitchenscale.load.generator import Outcome, Send, closed_loop
from kitchenscale.predicting.hardware import usable_cpus
from kitchenscale.queries import Query
from kitchenscale.serving.wire import write_query
from kitchenscale_client.v1.predictor_services_pb2 import PredictQuantitiesRequest, PredictQuantitiesResponse

Figures = dict[int, dict[str, Any]]  # by callers
CALLERS = (1, 16, 128)
_ROOT = Path(__file__).parents[1]
PEERS: dict[str, tuple[str, Callable[[str], str]]] = {
    "triton": (
        "/v2/models/quantity/infer",
        lambda query: json.dumps(
            {"inputs": [{"name": "query", "shape": [1, 1], "datatype": "BYTES", "data": [query]}]}
        ),
    ),
    "mosec": ("/inference", lambda query: query),
    "litserve": ("/predict", lambda query: json.dumps({"query": query})),
}


def ours(queries: Sequence[Query], seconds: float) -> Figures:
    requests = []
    for query in queries:
        write_query((request := PredictQuantitiesRequest()).queries.add(), query)
        requests.append(request.SerializeToString())

    async def run(address: str) -> Figures:
        async with grpc.aio.insecure_channel(address) as channel:
            rpc: Any = channel.unary_unary("/kitchenscale.v1.QuantityService/PredictQuantities")

            async def send(number: int) -> Outcome:
                (result,) = PredictQuantitiesResponse.FromString(await rpc(requests[number % len(requests)])).results
                return Outcome(code=result.error.code) if result.error.code else Outcome(1)

            return await _loops(send, seconds)

    with Service("quantity", "--device=cpu") as service:
        return asyncio.run(run(service.address))


def peer(python: Path, name: str, queries: Sequence[Query], seconds: float) -> Iterator[tuple[str, Figures]]:
    """Under each of three tunings."""
    cpus, (route, wrap) = usable_cpus(), PEERS[name]
    bodies = [wrap(json.dumps(query)).encode() for query in queries]
    for workers, threads, batch in ((1, cpus, 8), (cpus, 1, 1), (cpus, 1, 4)):
        with _started(python, name, WORKERS=workers, THREADS=threads, BATCH=batch) as port:
            figures = asyncio.run(_over_http(f"http://127.0.0.1:{port}{route}", bodies, seconds))
        yield f"{workers} workers of {threads} threads, batch {batch}", figures


@contextmanager
def _started(python: Path, name: str, **tuning: int) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = os.environ | {f"PEER_{key}": str(value) for key, value in (tuning | {"PORT": port}).items()}
    environment |= {
        "PYTHONPATH": f"{_ROOT}:{_ROOT / 'services'}",
        "LD_LIBRARY_PATH": sysconfig.get_config_var("LIBDIR"),
    }
    environment |= {"OPENBLAS_NUM_THREADS": "1"}
    with (_ROOT / "runs/peers.log").open("a") as log:
        command = python, "-m", f"benchmarks.peers.{name}_server"
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log, start_new_session=True)
    try:
        yield port
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


async def _over_http(url: str, bodies: list[bytes], seconds: float) -> Figures:
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0), headers={"Content-Type": "application/json"}
    ) as http:

        async def send(number: int) -> Outcome:
            try:
                async with http.post(url, data=bodies[number % len(bodies)]) as reply:
                    await reply.read()
                    return Outcome(1) if reply.status == 200 else Outcome(code=str(reply.status))
            except aiohttp.ClientError as error:
                return Outcome(code=type(error).__name__)

        async with asyncio.timeout(90):
            while (await send(0)).code != "OK":  # noqa: ASYNC110 - a peer announces nothing
                await asyncio.sleep(0.2)
        return await _loops(send, seconds)


async def _loops(send: Send, seconds: float) -> Figures:
    return {callers: (await closed_loop(send, callers, seconds, warm_up=1.5)).figures() for callers in CALLERS}
