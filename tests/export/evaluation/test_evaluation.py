import json
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.image import imread

from kitchenscale_client import Options
from kitchenscale_export.data.examples import Example, ExampleLine
from kitchenscale_export.evaluation.guesses import ask_model, ask_table, written_lines
from kitchenscale_export.evaluation.measures import errors, summarise
from kitchenscale_export.evaluation.plots import confusion
from support.learning import command
from support.samples import assorted, json_lines

TYPES = ["volume", "weight", "count"]


def test_the_measures_are_the_papers():
    means = {name: values.mean() for name, values in errors([100, 10], [200, 1]).items()}
    assert means == pytest.approx({"eacc": 0.5, "lmae": 0.650515, "mape": 0.95, "mae": 54.5, "mse": 5040.5})


def test_an_interval_counts_recipes_and_not_lines():
    values = np.tile([0.0, 1.0], 200)
    assert summarise({"x": values})["x"] == pytest.approx((0.5, 0.451, 0.549), abs=0.008)
    echoed = summarise({"x": values.repeat(9)}, np.arange(400).repeat(9))
    assert echoed == summarise({"x": values})


def test_amounts_are_hidden_and_the_true_type_is_fed_forward(engine):
    lines = [
        ExampleLine("Batter", heading=True),
        ExampleLine("7 grain flour", "cup", 999),
        ExampleLine("eggs", "g", 100),
        ExampleLine("salt"),
    ]
    examples = [Example("Pancakes", [], 4, [*lines, ExampleLine("beans", "g", 400, packed=True)])]
    flour, eggs = wanted = written_lines(examples, TYPES)
    predicted, told = ask_model(engine, examples, wanted, Options(types=TYPES))
    assert (predicted[eggs].type, told[eggs].type, told[flour]) == ("count", "weight", predicted[flour])
    assert predicted[flour].amount < 800
    assert confusion(predicted) == (["cup", "g", "piece"], [[1, 0, 0], [0, 0, 1], [0, 0, 0]])


def test_the_table_never_learns_the_title_that_it_answers_for():
    odd = [Example("Odd", [], None, [ExampleLine("saffron", "g", 500)])] * 9
    usual = [
        Example(f"Dish {letter * 5}", [], None, [ExampleLine("rice", "g", 100)]) for letter in "abcdefghjklmnopqrstu"
    ]
    lines = written_lines(odd + usual, TYPES)
    assert ask_table([], odd + usual, lines, TYPES).true_type[lines[0]].amount == 100
    assert ask_table(odd + usual, odd + usual, lines, TYPES).true_type[lines[0]].amount == 500


def test_a_running_target_scores_as_its_bundle_does(stack, tmp_path):
    path, target = tmp_path / "a.jsonl", stack["orchestrator"].address
    path.write_text(json_lines(replace(each, title=f"Dish {each.id}x") for each in assorted(30, given=1)))
    flags = "--bundle=default", "--target", target, "--plots", tmp_path / "$plots$"
    figures = json.loads(command("evaluate", path, *flags, "--json").stdout)["predicted_type"]
    assert list(figures) == ["default", target, "table of names", "second less first"]
    assert figures["default"] == figures[target]
    assert {end for figure in figures["second less first"].values() for end in figure.values()} == {0}
    assert figures["table of names"]["lmae"]["value"] < 0.05 < figures["default"]["lmae"]["low"]
    assert all(imread(tmp_path / "$plots$" / name).std() > 0 for name in ("confusion.png", "calibration.png"))
    held_out = command("evaluate", path, "--held-out", "--target", target).stdout
    assert " lines of 3 recipes" in held_out
    assert held_out.count("| LMAE |") == 2
