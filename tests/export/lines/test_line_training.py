"""A tiny line network goes through train, export and serve."""

import json
import shutil

import numpy as np
import onnx
import pytest
import torch

from kitchenscale import Engine
from kitchenscale.errors import SetupError
from kitchenscale.model.bins import BINS
from kitchenscale.model.bundle import TASKS
from kitchenscale.model.features import FeatureVocabulary
from kitchenscale.model.method_features import find_cues
from kitchenscale.model.queries import Queries, Query, QueryLine, Target
from kitchenscale_client import Recipe
from kitchenscale_export.data.examples import Example, ExampleLine
from kitchenscale_export.data.metadata import stored_layout
from kitchenscale_export.layouts import open_checkpoint
from kitchenscale_export.lines.arrays import NO_FOOD, encode
from kitchenscale_export.lines.batches import blank_questions, collate
from kitchenscale_export.lines.foods import number_foods
from kitchenscale_export.lines.network import serving_factor
from kitchenscale_export.lines.optimizers import Muon, RowAdagrad
from kitchenscale_export.lines.restore import open_network
from kitchenscale_export.lines.vocabulary import example_cues
from kitchenscale_export.onnx_export.bundle import export_bundle
from kitchenscale_export.training import loop
from kitchenscale_export.training.network import OUTPUT
from support.learning import command
from support.samples import assorted, json_lines

TINY = "--preset=lines", "--width=64", "--depths", 1, 1, 2, "--batch-size=32", "--mixed-precision=off"


@pytest.fixture(scope="module")
def folder(corpus, tmp_path_factory):
    """A checkpoint, and a bundle made from it. In half of its recipes, a method that sprinkles the sugar halves it."""
    folder = tmp_path_factory.mktemp("lines")
    recipes = [json.loads(row) for row in json_lines(assorted(1800, given=1)).splitlines()]
    for recipe in recipes[::2]:
        recipe["directions"] = ["Mix all the rest.", "Sprinkle with the sugar."]
        recipe["ingredients"] = [line.replace("1/2 cup", "1 tablespoon") for line in recipe["ingredients"]]
    for recipe in recipes[1::2]:
        recipe["directions"] = ["Mix all the rest.", "Beat in the sugar."]
    (folder / "recipes.jsonl").write_text("".join(json.dumps(recipe) + "\n" for recipe in recipes))
    flags = "--encoder", corpus / "encoder", "--epochs=6", "--food-weight=0.3", "--out", folder / "checkpoint"
    command("train", folder / "recipes.jsonl", *TINY, *flags)
    command("export", folder / "checkpoint", "--out", folder / "bundle")
    return folder


@pytest.fixture(scope="module")
def served(folder):
    with Engine(folder / "bundle", device="cpu") as engine:
        yield engine


def amounts(engine, lines, **details):
    return [line.amount for line in engine.complete_recipe(Recipe(lines, title="Cake", **details)).ingredients]


def test_what_was_learnt_is_served(served):
    assert amounts(served, ["flour", "salt", "butter", "eggs"], servings=4) == pytest.approx([473, 2.46, 100, 2], 0.06)


def test_the_method_was_learnt(served):
    steps = ["Sprinkle with the sugar."], ["Beat in the sugar."]
    sugar = [amounts(served, ["flour", "sugar"], servings=4, directions=each)[1] for each in steps]
    assert sugar == pytest.approx([14.8, 118], rel=0.02)


def test_far_from_the_usual_size_amounts_are_proportional_whatever_was_learnt(served):
    (_, large), (_, larger) = (amounts(served, [f"{cups} cups flour", "butter"]) for cups in (200, 20_000))
    assert larger / large == pytest.approx(100, rel=0.06)


def test_each_module_is_a_fused_prefix_of_the_trunk(folder):
    graphs = [onnx.load(folder / "bundle" / f"{task}.onnx").graph for task in TASKS]
    assert [sum(node.op_type == "Attention" for node in graph.node) for graph in graphs] == [1, 1, 2]


def test_training_and_serving_give_the_network_the_same_recipe(folder):
    metadata, network = open_checkpoint(folder / "checkpoint")
    lines = [ExampleLine("For the top", heading=True), ExampleLine("sugar, sifted", "cup", 118.0),
             ExampleLine("dark chocolat", "dl", 300.0), *[ExampleLine("salt")] * 4]  # fmt: skip
    example = Example("Sugar cake", ["sweet"], None, lines, 12, "buns", "de", ["Sprinkle with the sugar."])
    arrays = encode([example], example_cues([example]), FeatureVocabulary(metadata.pieces), metadata.units)
    questions = blank_questions(arrays, np.array([0]))
    questions.known[0, 2], questions.asked[0, 2] = True, False
    cues = find_cues([line.name for line in lines], example.directions)
    asked = [QueryLine(x.name, heading=x.heading, cues=own) for x, own in zip(lines, cues.lines, strict=True)]
    asked[2] = asked[2]._replace(unit="dl", amount=300.0)
    query = Query(example.title, example.tags, None, asked, [Target(1, "volume")], 12, "buns", "de", cues.method)
    inputs = network.own_composer(metadata).rows(Queries.of([query])).pad(np.array([0]), 16, 1)
    with torch.no_grad():
        network.features.weight *= serving_factor(metadata)
        trained = network(collate(arrays, questions))
        served = network.served("quantity")(**{name: torch.from_numpy(x) for name, x in inputs.items()})[OUTPUT][0]
    torch.testing.assert_close(served[:, :BINS], trained.bins, atol=1e-3, rtol=1e-4)
    torch.testing.assert_close(served[:, BINS].exp(), 10**trained.shift)


def test_a_bundle_gives_its_weights_back(folder):
    (about, restored), (known, original) = open_network(folder / "bundle"), open_network(folder / "checkpoint")
    assert (about.pieces, about.depths, about.config) == (known.pieces, known.depths, known.config)
    restored.foods = original.foods  # which only training needs
    torch.testing.assert_close(restored.state_dict(), original.state_dict(), atol=0.02, rtol=0)


def test_a_finer_table_lies_closer_to_torch_and_a_drifting_one_is_refused(folder, tmp_path):
    assert max(export_bundle(*open_checkpoint(folder / "checkpoint"), tmp_path / "fine", "fp32")) < 1e-4
    metadata, network = open_checkpoint(folder / "checkpoint")
    network.features.weight.data[:, 0] = 500  # which leaves int8 nothing for the other columns
    network.trunk.dish.weight.data[:, 0] = network.trunk.widen.weight.data[:, 0] = 0
    with pytest.raises(SetupError, match="drifts from torch"):
        export_bundle(metadata, network, tmp_path / "coarse", "int8", 0.001)


def pints(tmp_path):
    """Recipes that write pints wherever the model learnt cups, and that use a food which it never met."""
    text = json_lines(assorted(600, given=1)).replace(" cup", " pint").replace("lemon juice", "verjuice")
    (tmp_path / "pints.jsonl").write_text(text)
    return tmp_path / "pints.jsonl"


def test_fine_tuning_a_bundle_learns_new_habits_and_words_unless_a_teacher_holds_it_back(folder, tmp_path):
    flags = "--start-from", folder / "bundle", "--learning-rate=0.002", "--mixed-precision=off"

    def figures(name, *teacher):
        return json.loads(command("train", pints(tmp_path), *flags, *teacher, "--out", tmp_path / name).stdout)

    alone, taught = figures("alone"), figures("student", "--teacher", folder / "checkpoint")
    assert alone["unit"] > 0.95
    assert taught["loss"] > alone["loss"] + 0.1
    assert "verjuice" in set(open_checkpoint(tmp_path / "alone")[0].pieces) - set(
        open_network(folder / "bundle")[0].pieces
    )


def test_a_killed_run_resumes_to_the_same_weights(corpus, tmp_path, monkeypatch):
    flags = corpus / "prepared", *TINY, "--max-steps=12", "--dropout=0.1", "--checkpoint-seconds=0"
    command("train", *flags, "--out", tmp_path / "whole")
    save = loop.save_progress

    def save_and_die(*arguments):
        save(*arguments)
        raise SetupError("killed")

    monkeypatch.setattr(loop, "save_progress", save_and_die)
    with pytest.raises(SetupError, match="killed"):
        command("train", *flags, "--out", tmp_path / "resumed")
    monkeypatch.undo()
    assert "resuming after step" in command("train", *flags, "--resume", "--out", tmp_path / "resumed").stderr
    whole, resumed = (open_checkpoint(tmp_path / name)[1].state_dict() for name in ("whole", "resumed"))
    torch.testing.assert_close(resumed, whole, atol=0, rtol=0)


def test_the_default_preset_follows_what_the_data_was_prepared_for(corpus, tmp_path):
    prepared = shutil.copytree(corpus / "prepared", tmp_path / "prepared")
    flags = "--depths", 1, 1, 1, "--max-steps=1", "--max-recipes=50"
    command("train", prepared, *flags, "--out", tmp_path / "pieces")
    about = json.loads((prepared / "prepared.json").read_text())
    (prepared / "prepared.json").write_text(json.dumps(about | {"preset": "lines"}))
    command("train", prepared, *flags, "--mixed-precision=on", "--out", tmp_path / "lines")
    assert [stored_layout(tmp_path / name) for name in ("pieces", "lines")] == ["recipe", "lines"]


@pytest.mark.parametrize("shape", [(16, 32), (32, 16)])
def test_muon_takes_torchs_steps_from_torchs_state(shape):
    torch.manual_seed(0)
    ours, theirs = (torch.nn.Parameter(torch.ones(shape)) for _ in range(2))
    settings = {"lr": 0.1, "weight_decay": 0.1, "momentum": 0.9}
    own, reference = Muon([ours], **settings), torch.optim.Muon([theirs], **settings)
    for _ in range(3):
        ours.grad = theirs.grad = torch.randn(shape)
        own.step()
        reference.step()
    assert torch.allclose(ours, theirs, atol=0.005)
    assert torch.allclose(own.state[ours]["momentum_buffer"], reference.state[theirs]["momentum_buffer"])


def test_a_food_is_numbered_alike_under_each_of_its_names():
    names = {"en": ["all-purpose flour", "plain flour", "salt", "zorblax"], "fr": ["farine"]}
    examples = [Example("", [], None, list(map(ExampleLine, own)), language=code) for code, own in names.items()]
    assert number_foods(examples) == [1, 1, 2, NO_FOOD, 1]


def test_training_learns_the_foods_and_a_bundle_leaves_them_out(folder):
    metadata, network = open_checkpoint(folder / "checkpoint")
    vectors = network.features.weight[[metadata.pieces.index(f"name:{name}") for name in ("flour", "salt", "butter")]]
    assert len(set((vectors @ network.foods.weight.T).argmax(1).tolist())) == 3
    assert not open_network(folder / "bundle")[1].foods.weight.any()


def test_decay_fades_the_features_that_a_step_does_not_use():
    table = torch.nn.Parameter(torch.ones(2, 4))
    table.grad = torch.tensor([[-1.0], [0.0]]).expand(2, 4)
    RowAdagrad(table, lr=0.5, decay=0.2).step()
    assert table[:, 0].tolist() == pytest.approx([1.4, 0.9])
