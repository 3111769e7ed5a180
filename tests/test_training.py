"""A tiny encoder goes through train, export and serve."""

import gzip
import json
import shutil
import string
from pathlib import Path

import numpy as np
import onnx
import pytest

from kitchenscale import Engine
from kitchenscale.bundle import Bundle
from kitchenscale.errors import SetupError
from kitchenscale_client import Client, Recipe
from support.processes import TASKS, run
from support.samples import PANTRY, assorted, json_lines


def succeed(*arguments):
    done = run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds an untrained encoder, a corpus, and what each step makes of them."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizerFast

    folder = tmp_path_factory.mktemp("training")
    words = sorted({word for name in PANTRY for word in name.split()})
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *words,
        *string.ascii_lowercase,
        *(f"##{c}" for c in string.ascii_lowercase),
    ]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder / "encoder")
    torch.manual_seed(0)
    shape = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(pieces), **shape)).save_pretrained(folder / "encoder")
    (folder / "train.jsonl.gz").write_bytes(gzip.compress(json_lines(assorted(1200, given=1)).encode()))
    (folder / "valid.jsonl").write_text(json_lines(assorted(40, given=1)))
    succeed("prepare", folder, "--encoder", folder / "encoder", "--out", folder / "prepared")
    tiny = "--depths", 1, 1, 2, "--epochs=3", "--batch-size=16", "--learning-rate=0.004", "--rescale-share=0"
    succeed("train", folder / "prepared", *tiny, "--out", folder / "checkpoint")
    succeed("export", folder / "checkpoint", "--out", folder / "bundle")
    return folder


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
    from kitchenscale_export.exporting import export_bundle

    assert max(export_bundle(folder / "checkpoint", tmp_path / "bundle", precision)) < 0.003
    with Engine(tmp_path / "bundle", device="cpu") as engine:
        assert engine.predict_ingredient("eggs").estimate.text == "2"


def test_a_bundle_that_drifts_from_torch_is_refused(folder, tmp_path):
    """One huge weight in a row that no recipe uses takes all the int8 table's precision from the others."""
    from safetensors.numpy import load_file, save_file

    from kitchenscale_export.exporting import export_bundle

    weights = Path(shutil.copytree(folder / "checkpoint", tmp_path / "checkpoint"), "model.safetensors")
    tensors = load_file(weights)
    tensors["trunk.bert.embeddings.word_embeddings.weight"][0, 0] = np.float16(5000)
    save_file(tensors, weights)
    with pytest.raises(SetupError, match="drifts from torch"):
        export_bundle(weights.parent, tmp_path / "bundle")
    assert [*tmp_path.iterdir()] == [weights.parent]


def test_a_student_starts_from_a_checkpoint_and_learns_from_teachers(folder, tmp_path):
    lineage = "--start-from", folder / "checkpoint", "--teacher", folder / "checkpoint"
    figures = json.loads(succeed("train", folder / "prepared", "--depths", 1, 1, 2, *lineage, "--out", tmp_path))
    assert figures["unit"] > 0.95
    assert len(json.loads((tmp_path / "checkpoint.json").read_text())["training"]["teachers"]) == 1


def test_nothing_stored_is_overwritten_or_misread(folder, tmp_path):
    from kitchenscale_export.checkpoint import load_checkpoint
    from kitchenscale_export.exporting import export_bundle

    with pytest.raises(SetupError, match="is not empty"):
        export_bundle(folder / "checkpoint", folder / "bundle")
    (tmp_path / "checkpoint.json").write_text('{"format_version": 2}')
    with pytest.raises(SetupError, match="has format 2"):
        load_checkpoint(tmp_path)
    assert "already holds a checkpoint" in run("train", folder, "--out", tmp_path).stderr
