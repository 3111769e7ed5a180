"""The paper's preset, from its queries to the four services."""

import json
import math
from dataclasses import replace

import click
import pytest
import torch

from kitchenscale.errors import SetupError
from kitchenscale.model.bundle import Bundle
from kitchenscale.model.layouts.paper import PAPER_TOKENS, PaperComposer
from kitchenscale.model.queries import Query, QueryLine, Target
from kitchenscale.model.tokenizer import PieceTokenizer
from kitchenscale_client import Client, KitchenScaleError, Options, Recipe
from kitchenscale_export.data.examples import Example, ExampleLine
from kitchenscale_export.data.vocabulary import build_tokenizer
from kitchenscale_export.paper.heads import DExp
from kitchenscale_export.paper.instances import draw_instances
from support.learning import TINY, command
from support.processes import TASKS

PIECES = [*PAPER_TOKENS, "salt", "rice", "peas", "pilau", "easy", "side", "volume", "weight", "4"]
COMPOSER = PaperComposer(PieceTokenizer(build_tokenizer(PIECES)), ["volume", "weight"])


def written(query):
    return [" ".join(PIECES[token] for token in row.tokens) for row in COMPOSER.compose(query)]


@pytest.fixture(scope="module")
def bundle(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    flags = "--preset=paper", "--encoder", corpus / "encoder", *TINY, "--dropout=0", "--epochs=4"
    assert json.loads(command("train", corpus / "prepared", *flags, "--out", folder / "run").stdout)["unit"] > 0.9
    command("export", folder / "run", "--out", folder / "bundle")
    return folder / "bundle"


def test_the_queries_are_the_papers():
    lines = [QueryLine("side", heading=True), QueryLine("rice", "g", 300), QueryLine("salt"), QueryLine("peas")]
    assert written(Query("Pilau", ["easy", "side"], 4, lines, [Target(2), Target(3, "weight")])) == [
        "[CLS] salt [SEP] [MASK] [SEP] rice [SEP2] peas [SEP] pilau [SEP] easy [SEP2] side [SEP] 4 [SEP]",
        "[CLS] peas [SEP] [MASK] [SEP] rice [SEP2] salt [SEP] pilau [SEP] weight [SEP] easy [SEP2] side [SEP] 4 [SEP]",
    ]


def test_a_long_recipe_loses_only_other_ingredients():
    (text,) = written(Query("Pilau", [], 4, [QueryLine("rice rice rice")] * 199 + [QueryLine("salt")], [Target(199)]))
    assert len(text.split()) == 512
    assert text.startswith("[CLS] salt")
    assert text.endswith("[SEP] pilau [SEP] [SEP] 4 [SEP]")


def test_one_target_is_drawn_among_the_14_units():
    lines = [
        ExampleLine("eggs", "piece", 2),
        ExampleLine("stock", "l", 1000),
        ExampleLine("beans", "g", 400, packed=True),
    ]
    usable = Example("", [], None, [*lines, ExampleLine("salt", "pinch", 0.3), ExampleLine("rice", "lb", 454)])
    instances = draw_instances([usable] * 50 + [usable._replace(lines=lines)], seed=0)
    assert (len(instances), {each.unit for each in instances}) == (50, {"pinch", "lb"})


def test_dexp_follows_the_equations():
    """250 is 0.25 · 10^(2+1), and 1000 is 0.1 · 10^(3+1)."""
    output = torch.tensor([[0.05, 0.05, 0.05, 0.05, 0.5, 0.25, 0.05, 1, 1, 1, 1, 0.45, 0.1, 1]] * 2).log()
    costs = DExp(8).loss(output, torch.tensor([250, 1000], dtype=torch.float64))
    assert costs.tolist() == pytest.approx([math.log(2) + 10 * 0.2**2, math.log(4)])
    assert DExp(8).guess(output).tolist() == pytest.approx([450, 450])


@pytest.mark.system
def test_the_four_services_run_it_and_refuse_what_it_cannot_do(bundle, fleet):
    assert (len(Bundle(bundle).manifest.types), len(Bundle(bundle).manifest.units)) == (2, 14)
    predictors = {task: fleet.serve(task, "--bundle", bundle) for task in TASKS}
    recipe = Recipe(["flour", "salt", "butter", "1 cup milk"], title="Cake", servings=4)
    with Client(fleet.orchestrator({task: each.address for task, each in predictors.items()}).address) as client:
        estimates = [line.estimate for line in client.complete_recipe(recipe, Options(style="paper")).ingredients[:3]]
        assert [(each.type, each.unit) for each in estimates] == [
            ("volume", "cup"),
            ("volume", "teaspoon"),
            ("weight", "g"),
        ]
        assert [each.amount for each in estimates] == pytest.approx([473, 2.46, 100], rel=0.35)
        assert all(each.low == each.amount == each.high for each in estimates)
        forced = client.predict_ingredient("flour", replace(recipe, title=""), Options(types=["weight"], style="paper"))
        assert forced.estimate.type == "weight"
        assert client.get_info().capabilities == []
        for refused in (
            lambda: client.check_recipe(recipe),
            lambda: client.complete_recipe(recipe, Options(types=["count"])),
        ):
            with pytest.raises(KitchenScaleError) as caught:
                refused()
            assert caught.value.code == "FAILED_PRECONDITION"


@pytest.mark.system
def test_the_command_line_claims_no_range_for_it(bundle):
    assert "range" in command("predict", "salt").stdout
    assert command("predict", "salt", "--bundle", bundle).stdout.endswith(" salt\n")


@pytest.mark.system
def test_it_is_compared_with_the_default_on_the_lines_that_both_know(bundle, corpus, tmp_path):
    both = "--bundle=default", "--bundle", bundle, "--plots", tmp_path
    report = json.loads(command("evaluate", corpus / "valid.jsonl", *both, "--json").stdout)
    alone = json.loads(command("evaluate", corpus / "valid.jsonl", "--types=volume,weight", "--json").stdout)
    assert (report["lines"], report["true_type"]["default"]) == (alone["lines"], alone["true_type"]["default"])
    assert report["predicted_type"]["second less first"]["lmae"]["high"] < 0  # only it has seen this pantry


@pytest.mark.system
def test_settings_of_the_other_layout_are_refused(bundle, corpus, tmp_path):
    with pytest.raises(click.UsageError, match="--start-from does not apply"):
        command("train", corpus, "--preset=paper", "--start-from=default", "--out", tmp_path)
    with pytest.raises(SetupError, match="has the paper layout"):
        command("train", corpus / "prepared", "--start-from", bundle, "--out", tmp_path)
