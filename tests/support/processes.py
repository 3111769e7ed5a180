"""Real service processes on loopback, and ways to look at them."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families

ROOT = Path(__file__).parents[2]
KITCHENSCALE = [sys.executable, "-m", "kitchenscale"]
TASKS = ("type", "unit", "quantity")


def run(*arguments, stdin=None, env=None):
    command = [*KITCHENSCALE, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", env=os.environ | (env or {}))


def program(name):
    """A program's path. Where it is missing the test is skipped, except in CI."""
    if path := shutil.which(name):
        return path
    if os.environ.get("REQUIRE_PROGRAMS"):
        pytest.fail(f"{name} is not installed")
    pytest.skip(f"{name} is not installed; .ci/run installs it")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, patience=60):
    """For what another process does in its own time, and tells nobody."""
    deadline = time.monotonic() + patience
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return outcome


def metric(address, name, **labels):
    """The sum of a metric's series that have the labels."""
    with urllib.request.urlopen(f"http://{address}/metrics") as page:
        families = list(text_string_to_metric_families(page.read().decode()))
    samples = (sample for family in families for sample in family.samples if sample.name == f"kitchenscale_{name}")
    return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


def health(address, service=""):
    with grpc.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)]) as channel:
        reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=service), timeout=20)
    return health_pb2.HealthCheckResponse.ServingStatus.Name(reply.status)


class Service:
    def __init__(self, command):
        self.command = [str(part) for part in command]
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._log}
        self.process = subprocess.Popen(self.command, text=True, **pipes)
        self._about = None

    @property
    def about(self):
        """Its announcement; this waits until it is ready."""
        if self._about is None:
            line = self.process.stdout.readline()
            assert line, self.log
            self._about = json.loads(line)
        return self._about

    @property
    def address(self):
        return self.about["address"]

    @property
    def log(self):
        return os.pread(self._log.fileno(), 1 << 24, 0).decode()

    def metric(self, name, **labels):
        return metric(f"{self.address.rpartition(':')[0]}:{self.about['metrics_port']}", name, **labels)

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(60)

    @contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def close(self):
        self.process.kill()
        self.process.communicate()
        self._log.close()


class Fleet:
    """Starts services on free ports, and ends all that it started."""

    def __init__(self):
        self._services = []

    def launch(self, command):
        self._services.append(Service(command))
        return self._services[-1]

    def serve(self, component, *flags):
        return self.launch([*KITCHENSCALE, "serve", component, "--port=0", "--metrics-port=0", *flags])

    def orchestrator(self, targets, *flags):
        return self.serve("orchestrator", *(f"--{task}-target={targets[task]}" for task in TASKS), *flags)

    def again(self, service):
        """The same service on the same port, once it is ready."""
        host, _, port = service.address.rpartition(":")
        replacement = self.launch([*service.command, f"--host={host}", f"--port={port}"])
        assert replacement.address == service.address
        return replacement

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for service in self._services:
            service.close()
