"""A tiny encoder goes through train, export and serve."""

import json
import shutil
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch

from kitchenscale import Engine
from kitchenscale.errors import SetupError
from kitchenscale.model.bundle import Bundle
from kitchenscale_client import Client, Recipe
from kitchenscale_export.layouts import open_checkpoint
from kitchenscale_export.onnx_export.bundle import export_bundle
from kitchenscale_export.word_pieces.restore import restore
from support.learning import TINY, command
from support.processes import TASKS
from support.samples import assorted, json_lines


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

    assert max(export_bundle(*open_checkpoint(folder / "checkpoint"), tmp_path / "bundle", precision)) < 0.003
    with Engine(tmp_path / "bundle", device="cpu") as engine:
        assert engine.predict_ingredient("eggs").estimate.text == "2"
    assert_restored(tmp_path / "bundle", folder / "checkpoint", 0.002)


def test_an_int8_bundle_gives_its_weights_back(folder):
    assert_restored(folder / "bundle", folder / "checkpoint", 0.03)


def assert_restored(bundle, checkpoint, tolerance):

    (about, model), (known, original) = restore(Bundle(bundle)), open_checkpoint(checkpoint)
    assert (about.pieces, about.depths, about.config) == (known.pieces, known.depths, pytest.approx(known.config))
    restored = model.served("quantity").state_dict()
    for name, tensor in original.served("quantity").state_dict().items():
        assert (restored[name] - tensor).abs().max() <= tolerance * max(tensor.abs().max(), 0.1), name


def test_a_bundle_that_drifts_from_torch_is_refused(folder, tmp_path):
    """One huge weight in a row that no recipe uses takes all the int8 table's precision from the others."""
    from safetensors.numpy import load_file, save_file

    weights = Path(shutil.copytree(folder / "checkpoint", tmp_path / "checkpoint"), "model.safetensors")
    tensors = load_file(weights)
    tensors["trunk.bert.embeddings.word_embeddings.weight"][0, 0] = np.float16(5000)
    save_file(tensors, weights)
    with pytest.raises(SetupError, match="drifts from torch"):
        export_bundle(*open_checkpoint(weights.parent), tmp_path / "bundle")
    assert [*tmp_path.iterdir()] == [weights.parent]


def test_a_run_starts_from_a_checkpoints_weights(folder, tmp_path):
    still = "--start-from", folder / "checkpoint", "--max-steps=1", "--learning-rate=1e-9"
    command("train", folder / "prepared", *still, "--out", tmp_path)
    (_, started), (_, original) = open_checkpoint(tmp_path), open_checkpoint(folder / "checkpoint")
    torch.testing.assert_close(started.state_dict(), original.state_dict())


def test_a_teacher_outweighs_the_labels(folder, tmp_path):
    """The new recipes write pints wherever the teacher learnt cups, which is three lines in ten."""
    (tmp_path / "pints.jsonl").write_text(json_lines(assorted(600, given=1)).replace(" cup", " pint"))
    flags = "--start-from", folder / "checkpoint", *TINY, "--epochs=2", "--rescale-share=0"

    def unit_accuracy(name, *teacher):
        done = command("train", tmp_path / "pints.jsonl", *flags, *teacher, "--out", tmp_path / name)
        return json.loads(done.stdout)["unit"]

    assert unit_accuracy("alone") > 0.95
    assert 0.6 < unit_accuracy("student", "--teacher", folder / "checkpoint") < 0.8


def test_nothing_stored_is_overwritten_or_misread(folder, tmp_path):

    with pytest.raises(SetupError, match="is not empty"):
        export_bundle(*open_checkpoint(folder / "checkpoint"), folder / "bundle")
    (tmp_path / "checkpoint.json").write_text('{"format_version": 2}')
    with pytest.raises(SetupError, match="has format 2"):
        open_checkpoint(tmp_path)
    with pytest.raises(SetupError, match="already holds a checkpoint"):
        command("train", folder, "--out", tmp_path)
