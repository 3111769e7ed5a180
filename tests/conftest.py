import gc
import os

import pytest
from hypothesis import settings

from kitchenscale import Engine
from kitchenscale_client import Client
from support.learning import write_corpus
from support.processes import TASKS, Fleet

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=300)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("KITCHENSCALE_")]:
    del os.environ[name]
# Only the GPU tests ask for a GPU, and nothing leaves the machine.
os.environ |= {
    "KITCHENSCALE_DEVICE": "cpu",
    "HF_HUB_OFFLINE": "1",
    "OMP_NUM_THREADS": "1",
    "no_proxy": os.environ.get("no_proxy", "") + ",127.0.0.1,127.0.0.2",
}


def pytest_collection_finish():
    """Collection imports torch and every test, which each garbage collection would then walk."""
    gc.freeze()


@pytest.fixture(scope="session")
def engine():
    with Engine(device="cpu") as engine:
        yield engine


@pytest.fixture(scope="session")
def stack():
    """The four services and the web gateway, by component. Tests that harm a service start their own."""
    with Fleet() as fleet:
        services = {task: fleet.serve(task) for task in TASKS}
        services["orchestrator"] = fleet.orchestrator({task: services[task].address for task in TASKS})
        services["web"] = fleet.serve("web", f"--target={services['orchestrator'].address}")
        yield services


@pytest.fixture(scope="session")
def targets(stack):
    return {task: stack[task].address for task in TASKS}


@pytest.fixture(scope="session")
def client(stack):
    with Client(stack["orchestrator"].address) as client:
        yield client


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """A folder with train and valid files, an untrained `encoder`, and the `prepared` data of both."""
    return write_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture
def fleet():
    with Fleet() as fleet:
        yield fleet
