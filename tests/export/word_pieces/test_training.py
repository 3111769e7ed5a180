"""A tiny encoder goes through train, export and serve."""

import json
import shutil
from pathlib import Path

import numpy as np
import onnx
import pytest

from kitchenscale import Engine
from kitchenscale.errors import SetupError
from kitchenscale.model.bundle import Bundle
from kitchenscale_client import Client, Recipe
from support.learning import TINY, command
from support.processes import TASKS


@pytest.fixture(scope="module")
def folder(corpus):
    """The corpus, with a checkpoint and a bundle made from it."""
    command("train", corpus / "prepared", *TINY, "--epochs=3", "--rescale-share=0", "--out", corpus / "checkpoint")
    command("export", corpus / "checkpoint", "--out", corpus / "bundle")
    return corpus


def test_what_was_learnt_is_served(folder, fleet):
    predictors = {task: fleet.serve(task, "--bundle", folder / "bundle") for task in TASKS}
    recipe = Recipe(["flour", "salt", "butter", "eggs"], title="Cake", servings=4)
    with Client(fleet.orchestrator({task: each.address for task, each in predictors.items()}).address) as client:
        result = client.complete_recipe(recipe)
    assert [line.estimate.type for line in result.ingredients] == ["volume", "volume", "weight", "count"]
    assert [line.amount for line in result.ingredients] == pytest.approx([473, 2.46, 100, 2], rel=0.02)
    assert result.model_versions.unit == Bundle(folder / "bundle").version
    with Engine(folder / "bundle", device="cpu") as engine:
        assert engine.complete_recipe(recipe) == result


def test_each_module_is_a_fused_prefix_of_the_trunk(folder):
    graphs = [onnx.load(folder / "bundle" / f"{task}.onnx").graph for task in TASKS]
    assert [sum(node.op_type == "QAttention" for node in graph.node) for graph in graphs] == [1, 1, 2]


@pytest.mark.parametrize("precision", ["fp16", "fp32"])
def test_the_other_precisions_lie_closer_to_torch(folder, tmp_path, precision):
    from kitchenscale_export.onnx_export.bundle import export_bundle

    assert max(export_bundle(folder / "checkpoint", tmp_path / "bundle", precision)) < 0.003
    with Engine(tmp_path / "bundle", device="cpu") as engine:
        assert engine.predict_ingredient("eggs").estimate.text == "2"
    assert_restored(tmp_path / "bundle", folder / "checkpoint", 0.002)


def test_an_int8_bundle_gives_its_weights_back(folder):
    assert_restored(folder / "bundle", folder / "checkpoint", 0.03)


def assert_restored(bundle, checkpoint, tolerance):
    from kitchenscale_export.training.checkpoint import load_checkpoint
    from kitchenscale_export.word_pieces.restore import restore

    (about, model), (known, original) = restore(Bundle(bundle)), load_checkpoint(checkpoint)
    assert (about.pieces, about.depths, about.config) == (known.pieces, known.depths, pytest.approx(known.config))
    for one, other in zip(model.served("quantity"), original.served("quantity"), strict=True):
        for name, tensor in other.state_dict().items():
            assert (one.state_dict()[name] - tensor).abs().max() <= tolerance * max(tensor.abs().max(), 0.1), name


def test_a_bundle_that_drifts_from_torch_is_refused(folder, tmp_path):
    """One huge weight in a row that no recipe uses takes all the int8 table's precision from the others."""
    from safetensors.numpy import load_file, save_file

    from kitchenscale_export.onnx_export.bundle import export_bundle

    weights = Path(shutil.copytree(folder / "checkpoint", tmp_path / "checkpoint"), "model.safetensors")
    tensors = load_file(weights)
    tensors["trunk.bert.embeddings.word_embeddings.weight"][0, 0] = np.float16(5000)
    save_file(tensors, weights)
    with pytest.raises(SetupError, match="drifts from torch"):
        export_bundle(weights.parent, tmp_path / "bundle")
    assert [*tmp_path.iterdir()] == [weights.parent]


def test_a_student_starts_from_a_checkpoint_and_learns_from_teachers(folder, tmp_path):
    lineage = "--start-from", folder / "checkpoint", "--teacher", folder / "checkpoint"
    figures = json.loads(command("train", folder / "prepared", "--max-steps=9", *lineage, "--out", tmp_path).stdout)
    assert figures["unit"] > 0.95
    assert len(json.loads((tmp_path / "checkpoint.json").read_text())["training"]["teachers"]) == 1


def test_nothing_stored_is_overwritten_or_misread(folder, tmp_path):
    from kitchenscale_export.onnx_export.bundle import export_bundle
    from kitchenscale_export.training.checkpoint import load_checkpoint

    with pytest.raises(SetupError, match="is not empty"):
        export_bundle(folder / "checkpoint", folder / "bundle")
    (tmp_path / "checkpoint.json").write_text('{"format_version": 2}')
    with pytest.raises(SetupError, match="has format 2"):
        load_checkpoint(tmp_path)
    with pytest.raises(SetupError, match="already holds a checkpoint"):
        command("train", folder, "--out", tmp_path)
