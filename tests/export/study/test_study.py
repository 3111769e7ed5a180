import json
import math
import re
import subprocess
import sys

import pytest
import torch

from kitchenscale.errors import SetupError
from kitchenscale.model.bundle import Bundle
from kitchenscale.model.queries import Query, QueryLine, Target
from kitchenscale_export.data.corpus import read_corpus
from kitchenscale_export.data.encoders import new_bert
from kitchenscale_export.evaluation.measures import Figure
from kitchenscale_export.paper.instances import PAPER_TYPES, PAPER_UNITS, Instance, draw_instances
from kitchenscale_export.paper.network import FirstToken
from kitchenscale_export.paper.trainer import VALIDATION_SEED
from kitchenscale_export.study.baselines import WIDTH, BiGRU
from kitchenscale_export.study.contexts import narrowed, primary_name
from kitchenscale_export.study.rows import BY_NAME, CLAIMS, ROWS
from kitchenscale_export.study.shortcut import OnlyFirstToken
from kitchenscale_export.study.tables import verdict, write_tables
from kitchenscale_export.study.word_vectors import read_glove
from support.learning import command

LINES = [QueryLine("rice"), QueryLine("coarse salt, crushed")]
INSTANCE = Instance(Query("Pilau", ["easy"], 4, LINES, [Target(1, "volume")]), "teaspoon", 5)


def study(corpus, out, *flags):
    tiny = "--layers=1", "--instances=160", "--epochs=1", "--batch-size=8", "--learning-rate=0.004"
    return command("study", corpus / "prepared", "--encoder", corpus / "encoder", *tiny, *flags, "--out", out)


def cell(tables, name):
    return re.search(rf"^\| `{name}` \|[^|]+\|[^|]+\| (.+?) /", tables, re.M)[1]


def share_right(row, valid, folder):
    """A row's first figure, worked out anew from the stored guesses: accuracy, or for amounts that of the exponent."""

    def stored(name):
        return json.loads((folder / "guesses" / f"{name}.json").read_text())["by_type"]

    by_type, types = stored(row.setup.name), stored("type-bert-all")["true"]
    right = 0
    for number, instance in enumerate(valid):
        guess = by_type[PAPER_TYPES[types[number]] if row.predicted_type else "true"][number]
        if row.setup.task == "quantity":
            right += math.floor(math.log10(guess) + 1e-9) == math.floor(math.log10(instance.amount) + 1e-9)
        else:
            right += {"type": PAPER_TYPES, "unit": PAPER_UNITS}[row.setup.task][guess] == getattr(
                instance, row.setup.task
            )
    return right / len(valid)


@pytest.mark.system
def test_the_study_runs_in_parts_and_ends_in_a_bundle(corpus, tmp_path):
    first = study(corpus, tmp_path, "--row=type-mlp-*").stdout
    assert (float(cell(first, "type-mlp-name")) > 0.6, cell(first, "type-bert-all")) == (True, "not run")
    with pytest.raises(SetupError, match="instances was 160"):
        study(corpus, tmp_path, "--instances=80")
    rest = study(corpus, tmp_path)
    assert "type-mlp" not in rest.stderr
    assert rest.stdout == (tmp_path / "tables.md").read_text()
    valid = draw_instances(read_corpus(corpus / "prepared").valid, VALIDATION_SEED)
    shown = {name: float(cell(rest.stdout, name)) for name in BY_NAME}
    assert shown == pytest.approx({row.name: share_right(row, valid, tmp_path) for row in ROWS}, abs=0.00051)
    assert len(re.findall(r"\| (?:holds|fails|cannot be told) \|", rest.stdout)) == sum(map(len, CLAIMS.values()))
    command("export", tmp_path / "checkpoint", "--out", tmp_path / "bundle")
    assert Bundle(tmp_path / "bundle").manifest.layout == "paper"


@pytest.mark.parametrize("row", ["quantity-mlp-l1-all", "quantity-mlp-loglp-all", "quantity-bigru-dexp-all"])
def test_a_baseline_learns(corpus, tmp_path, row):
    """Every name has one amount here, and the best constant guess has the right exponent for a third of them."""
    assert float(cell(study(corpus, tmp_path, f"--row={row}", "--instances=1000").stdout, row)) > 0.5


def test_the_shortcut_gives_berts_own_first_state():
    shape = {"hidden_size": 32, "num_attention_heads": 4, "intermediate_size": 64, "initializer_range": 0.5}
    bert = new_bert(shape, 3, 0.0, "eager")
    mask = (torch.arange(9) < torch.tensor([[9], [4]])).long()
    inputs = {"input_ids": torch.randint(5, 100, (2, 9)), "attention_mask": mask}
    torch.testing.assert_close(OnlyFirstToken(bert)(inputs), FirstToken(bert)(inputs), atol=1e-3, rtol=0)


def test_the_bigru_is_torchs_own_on_an_unpadded_row():
    ours, torchs = BiGRU(torch.randn(20, 6)), torch.nn.GRU(6, WIDTH // 2, bidirectional=True)
    pairs = zip(ours.grus, ("", "_reverse"), strict=True)
    torchs.load_state_dict({name + end: each for gru, end in pairs for name, each in gru.state_dict().items()})
    tokens = torch.tensor([[5, 6, 7, 0, 0]])
    state = ours({"input_ids": tokens, "attention_mask": tokens.sign()})
    torch.testing.assert_close(state.flatten(), torchs(ours.vectors(tokens[0, :3]))[1].flatten())


def test_each_table_has_the_papers_rows():
    assert [sum(row.table == table for row in ROWS) for table in ("2", "3", "4a", "4b")] == [10, 11, 11, 8]


def test_a_predicted_type_row_takes_the_guess_for_that_type():
    about = {"encoder": "e", "layers": 1, "word_vectors": "v", "instances": 1, "epochs": 1}
    guesses = {
        "type-bert-all": {"true": [0, 1]},
        "quantity-bert-dexp-all": {"true": [5, 5], "volume": [5, 5], "weight": [7, 500]},
    }
    done = {name: {"seconds": 1, "hardware": "cpu", "by_type": own} for name, own in guesses.items()}
    tables = write_tables(about, [INSTANCE] * 2, done)
    assert (cell(tables, "quantity-bert-dexp-all"), cell(tables, "quantity-bert-dexp-all-predicted")) == (
        "1.000",
        "0.500",
    )
    assert "| The true type beats the predicted one | LMAE | +1.000 " in tables
    assert [verdict(Figure(0, *ends)) for ends in ((1, 2), (-1, 1), (-2, -1))] == ["holds", "cannot be told", "fails"]


@pytest.mark.parametrize(
    ("name", "primary"),
    [
        ("medium red bell pepper, diced", "red bell pepper"),
        ("boneless, skinless chicken thighs (about 6)", "chicken thighs"),
        ("peeled and finely chopped fresh ginger", "ginger"),
        ("poppy seed for dusting", "poppy seed"),
        ("grape jelly", "grape jelly"),
        ("Chopped", "Chopped"),
    ],
)
def test_a_primary_name_has_no_descriptive_words(name, primary):
    assert primary_name(name) == primary


def test_an_ablation_keeps_one_field():
    bare = Query("", (), None, LINES[1:], [Target(0, "volume")])
    kept = {"title": {"title": "Pilau"}, "tags": {"tags": ["easy"]}, "servings": {"servings": 4}, "name": {}}
    kept |= {"others": {"lines": LINES, "targets": [Target(1, "volume")]}, "primary": {"lines": [QueryLine("salt")]}}
    assert {name: narrowed(INSTANCE, name).query for name in kept} == {n: bare._replace(**f) for n, f in kept.items()}


def test_glove_vectors_are_used_and_named(corpus, tmp_path):
    path = tmp_path / "glove.txt"
    path.write_text("\ufeff3 2\r\nsalt 0.5 -1\r\n. . . 9 9\r\nRice 2 3\r\n\r\n")
    vectors = read_glove(path, [INSTANCE])
    assert dict(zip(vectors.pieces[6:], vectors.table[6:].tolist(), strict=True)) == {"salt": [0.5, -1], "rice": [2, 3]}
    assert (
        "Word vectors: GloVe, from glove.txt"
        in study(corpus, tmp_path, "--glove", path, "--row=unit-bigru-name").stdout
    )
    for text, cause in (("salt 1 2\nrice 1\n", "line 2 is not"), ("salt,1,2\n", "line 1 is not"), ("x 1\n", "none of")):
        path.write_text(text)
        with pytest.raises(SetupError, match=cause):
            read_glove(path, [INSTANCE])


def test_serving_and_evaluating_import_neither_the_study_nor_torch():
    modules = "kitchenscale.cli.main, kitchenscale.engine, kitchenscale_export.evaluation.report"
    names = subprocess.check_output([sys.executable, "-c", f"import sys, {modules}; print(*sys.modules)"], text=True)
    assert [name for name in names.split() if name.startswith(("torch", "kitchenscale_export.study"))] == []
