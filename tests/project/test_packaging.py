"""Installs outside the checkout. As a user's install does, these fetch the newest packages allowed."""

import subprocess
import sys

import pytest

from kitchenscale.model.bundle import DEFAULT_BUNDLE, Bundle
from support.processes import ROOT


def install(folder, requirement):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "env/bin/python", "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, requirement], check=True)
    return folder / "env/bin"


def installed(folder):
    return {path.name.partition("-")[0] for path in folder.glob("env/lib/*/site-packages/*.dist-info")}


def test_the_default_bundle_is_whole_and_small():
    bundle = Bundle()
    assert all(bundle.read(name) for name in bundle.manifest.checksums)
    assert sum(path.stat().st_size for path in DEFAULT_BUNDLE.iterdir()) <= 30 << 20


def test_the_wheel_predicts_with_no_torch(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT], check=True)
    programs = install(tmp_path, next(tmp_path.glob("*.whl")))
    question = ["predict", "cumin", "--title", "Prawn curry", "--with", "onion", "--with", "prawns", "--servings", "4"]
    assert "teaspoon" in subprocess.check_output([programs / "kitchenscale", *question], cwd=tmp_path, text=True)
    assert not installed(tmp_path) & {"torch", "transformers", "optimum"}
    assert [*tmp_path.glob("env/lib/*/site-packages/kitchenscale/web/static/index.html")]
    refusal = subprocess.run(
        [programs / "kitchenscale", "train", ".", "--out=x"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "train extra" in refusal.stderr


def test_the_client_installs_alone(tmp_path, stack):
    programs = install(tmp_path, ROOT / "clients/python")
    assert installed(tmp_path) == {"kitchenscale_client", "grpcio", "protobuf", "typing_extensions"}
    target = stack["orchestrator"].address
    script = f"import kitchenscale_client as k; print(k.Client('{target}').predict_ingredient('eggs'))"
    assert "piece" in subprocess.check_output([programs / "python", "-c", script], cwd=tmp_path, text=True)


@pytest.mark.parametrize(
    "module",
    ["reading", "measures.converter", "model.layouts", "predictors.batcher", "limits", "orchestrator.pipeline"],
)
def test_recipe_logic_and_the_batcher_import_no_transport_or_runtime(module):
    script = f"import sys, kitchenscale.{module}; print(*sys.modules)"
    assert not {"grpc", "onnxruntime", "torch"} & set(
        subprocess.check_output([sys.executable, "-c", script], text=True).split()
    )
