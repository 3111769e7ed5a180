"""Replicas that die, freeze, come back and appear, under load."""

import signal

import pytest
from dnslib import QTYPE, RR, A
from dnslib.server import DNSLogger, DNSServer

from kitchenscale_client import Client, KitchenScaleError, Unavailable
from support.processes import TASKS, eventually, free_port, health
from support.samples import CURRY
from support.traffic import Traffic


def listed(services):
    return ",".join(service.address for service in services)


def answers(client):
    try:
        return client.complete_recipe(CURRY)
    except KitchenScaleError:
        return None


def test_a_killed_predictor_fails_no_call_and_gets_traffic_when_it_is_back(fleet, targets, engine):
    victim = fleet.serve("quantity")
    orchestrator = fleet.orchestrator(targets | {"quantity": f"{victim.address},{targets['quantity']}"})
    with Client(orchestrator.address, retries=0) as client, Traffic(client, engine) as traffic:
        eventually(lambda: victim.metric("batch_rows_sum"))
        victim.stop(signal.SIGKILL)
        traffic.flow()
        revived = fleet.again(victim)
        eventually(lambda: revived.metric("batch_rows_sum"))
        with revived.frozen():
            traffic.flow(60)
    assert traffic.faults == []


def test_a_killed_orchestrator_fails_no_call(fleet, targets, engine):
    pair = [fleet.orchestrator(targets) for _ in range(2)]
    with Client(listed(pair)) as client, Traffic(client, engine) as traffic:
        eventually(lambda: pair[0].metric("recipes_total"))
        pair[0].stop(signal.SIGKILL)
        traffic.flow()
    assert traffic.faults == []


class Resolver:
    def __init__(self, *addresses):
        self.addresses = list(addresses)

    def resolve(self, request, _):
        reply = request.reply()
        for address in self.addresses if request.q.qtype == QTYPE.A else ():
            reply.add_answer(RR(request.q.qname, QTYPE.A, rdata=A(address)))
        return reply


def test_a_replica_that_appears_under_a_dns_name_gets_traffic(fleet, targets, engine):
    resolver, port = Resolver("127.0.0.1"), free_port()
    dns = DNSServer(resolver, "127.0.0.1", 0, logger=DNSLogger(logf=lambda _: None))
    dns.start_thread()
    try:
        old, new = (
            fleet.serve("unit", f"--host={host}", f"--port={port}", "--max-connection-age=1")
            for host in ("127.0.0.1", "127.0.0.2")
        )
        assert old.address != new.address
        name = f"dns://127.0.0.1:{dns.server.server_address[1]}/unit.kitchen.test:{port}"
        with (
            Client(fleet.orchestrator(targets | {"unit": name}).address, retries=0) as client,
            Traffic(client, engine) as traffic,
        ):
            assert new.metric("batch_rows_sum") == 0
            resolver.addresses.append("127.0.0.2")
            eventually(lambda: new.metric("batch_rows_sum"))
            old.stop(signal.SIGKILL)
            traffic.flow()
        assert traffic.faults == []
    finally:
        dns.stop()
        dns.server.server_close()


def test_a_missing_or_frozen_predictor_is_named_and_recovers_by_itself(fleet, targets):
    port = free_port()
    orchestrator = fleet.orchestrator(targets | {"unit": f"127.0.0.1:{port}"})
    with Client(orchestrator.address, retries=0) as client:
        assert health(orchestrator.address, "readiness") == "SERVING"
        with pytest.raises(Unavailable, match="the unit predictor is unavailable"):
            client.complete_recipe(CURRY)
        assert [bool(predictor.error) for predictor in client.get_info().predictors] == [False, True, False]
        unit = fleet.serve("unit", f"--port={port}")
        wanted = eventually(lambda: answers(client))
        with unit.frozen(), pytest.raises(Unavailable, match="the unit predictor"):
            client.complete_recipe(CURRY, timeout=2)
        assert eventually(lambda: answers(client)) == wanted


def test_crossed_addresses_are_named(fleet, targets):
    orchestrator = fleet.orchestrator(targets | {"unit": targets["type"]})
    with (
        Client(orchestrator.address, retries=0) as client,
        pytest.raises(Unavailable, match="unit predictor is not at"),
    ):
        client.complete_recipe(CURRY)


def test_a_rolling_restart_of_everything_loses_no_call(fleet, engine):
    predictors = {task: [fleet.serve(task, "--threads=1") for _ in range(2)] for task in TASKS}
    orchestrators = [fleet.orchestrator({task: listed(pair) for task, pair in predictors.items()}) for _ in range(2)]
    with Client(listed(orchestrators)) as client, Traffic(client, engine, callers=4) as traffic:
        for service in [*orchestrators, *(service for pair in predictors.values() for service in pair)]:
            assert service.stop() == 0
            replacement = fleet.again(service)
            eventually(lambda new=replacement: new.metric("requests_total"))
    assert traffic.faults == []
