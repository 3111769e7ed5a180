"""Machines whose GPU cannot be used."""

import json
import os
import subprocess
import sys
from contextlib import closing

import pytest

from kitchenscale import Engine, metrics
from kitchenscale.errors import SetupError
from kitchenscale.model.bundle import Bundle
from kitchenscale.predictors.backends import loading
from kitchenscale.predictors.backends.hardware import Hardware, has_gpu
from kitchenscale.predictors.backends.sessions import cpu_session
from support.processes import KITCHENSCALE, ROOT, program, run

DRIVER = "int cuInit(int flags) { return 0; } int cuDeviceGetCount(int *count) { *count = 1; return 0; }"


@pytest.fixture(scope="module")
def driver_alone(tmp_path_factory):
    """The environment of the usual workstation: a driver that reports a card, and no CUDA that works."""
    if has_gpu() or sys.platform != "linux":
        pytest.skip("this needs Linux with no GPU")
    folder = tmp_path_factory.mktemp("driver")
    compiler = [program("cc"), "-shared", "-fPIC", "-x", "c", "-", "-o", folder / "libcuda.so.1"]
    subprocess.run(compiler, input=DRIVER, text=True, check=True)
    return {"LD_LIBRARY_PATH": str(folder), "KITCHENSCALE_DEVICE": "auto"}


def test_missing_cuda_libraries_stop_neither_up_nor_the_embedded_engine(driver_alone):
    fill = "fill", ROOT / "examples/prawn-curry.txt", "--format=jsonl"
    served = run("up", "--port=0", "--metrics-port=0", "--no-web", *KITCHENSCALE, *fill, env=driver_alone)
    embedded = run(*fill, env=driver_alone)
    for done in (served, embedded):
        assert (done.returncode, json.loads(done.stdout)["title"]) == (0, "Prawn curry")
        assert done.stderr.count("falls back to the CPU: ") == 3


def test_what_a_service_prints_is_not_taken_for_its_ready_message(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nif 'serve' in sys.orig_argv: print('chatter', flush=True)")
    paths = {"PYTHONPATH": os.pathsep.join(filter(None, (str(tmp_path), os.environ.get("PYTHONPATH"))))}
    done = run("up", "--port=0", "--metrics-port=0", "--no-web", "echo", "ran", env=paths)
    assert (done.returncode, done.stdout, done.stderr.count("chatter")) == (0, "ran\n", 4)


class OldCard:
    """A session that loads, on a card for which the wheel has no kernels."""

    def __init__(self, graph, *_, **__):
        self.get_inputs = cpu_session(graph).get_inputs

    def run(self, *_):
        raise RuntimeError("no kernel image is available for execution on the device")

    io_binding = run


def test_auto_takes_the_cpu_when_the_first_run_fails_and_says_why(monkeypatch, caplog, engine):
    caplog.set_level("WARNING")
    monkeypatch.setattr(loading, "has_gpu", lambda: True)
    monkeypatch.setattr(loading, "cuda_session", OldCard)
    with pytest.raises(SetupError, match="failed its first run on cuda: no kernel image"):
        Engine(device="cuda")
    with Engine(device="auto") as fallen:
        assert {predictor.device for predictor in fallen.get_info().predictors} == {"cpu"}
        assert fallen.predict_ingredient("cumin") == engine.predict_ingredient("cumin")
    assert caplog.text.count("falls back to the CPU: the") == caplog.text.count("no kernel image") == 3
    assert metrics.REGISTRY.get_sample_value("kitchenscale_cpu_fallback", {"predictor": "unit"}) == 1


class Replaying:
    """Graphs that load and run, yet always give what they were captured with."""

    def __init__(self, session):
        self.session, self.captured, self.get_inputs = session, {}, session.get_inputs

    def run(self, names, inputs):
        shapes = tuple(array.shape for array in inputs.values())
        return self.captured.setdefault(shapes, self.session.run(names, inputs))


def test_graphs_that_answer_wrongly_are_dropped_and_the_gpu_is_kept(monkeypatch, caplog):
    caplog.set_level("INFO")
    monkeypatch.setattr(loading, "cuda_session", lambda graph, *_, **__: cpu_session(graph))
    monkeypatch.setattr(loading, "GraphSession", Replaying)
    with closing(loading.load_backend(Bundle(), "unit", Hardware("cuda"), token_budget=64)) as backend:
        assert backend.device == "cuda"
    assert "without CUDA graphs: the GPU's answers differ" in caplog.text
