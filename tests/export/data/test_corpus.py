import json
import logging
import lzma
from dataclasses import replace

import pytest

from kitchenscale.errors import SetupError
from kitchenscale_export.data.corpus import read_corpus
from kitchenscale_export.data.examples import Example, ExampleLine, read_examples
from support.samples import assorted, json_lines

TOAST = Example("Toast", ["quick"], 2, [ExampleLine("butter", "g", 20), ExampleLine("jam")])
FORMS = {
    "a.jsonl": '{"title": "Toast", "tags": ["quick"], "yield": "Serves 2", "ingredients": ["20 g butter", "jam"]}',
    "a.json": '[{"name": "Toast", "tags": "quick", "servings": 2,'
    ' "ingredients": [{"name": "butter", "value": 20, "unit": "g"}, "jam"]}]',
    "a.csv": "Title;Tags;Serves;Qty;Unit;Ingredient\nToast;quick;2;20;g;butter\n;;;;;jam\n",
    "a.txt": "Toast\nServes 2\nTags: quick\n\n20 g butter\njam\n",
}


@pytest.fixture
def told(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("kitchenscale_export"), "propagate", True)
    monkeypatch.setattr(logging.getLogger("kitchenscale_export"), "handlers", [])
    caplog.set_level(logging.INFO, "kitchenscale_export")
    return caplog


@pytest.mark.parametrize("name", FORMS)
def test_every_format_gives_the_same_example(tmp_path, name):
    (tmp_path / name).write_text(FORMS[name], "utf-16")
    assert read_examples(tmp_path / name, set()) == [TOAST]


def test_what_is_dropped_is_told_with_its_place(tmp_path, told):
    lists = ["2 eggs", "salt", "Sauce:"], ["SALT", "2 Eggs"], ["salt"], 7, ["3 eggs", "350 degrees"]
    path = tmp_path / "a.jsonl"
    path.write_text("".join(json.dumps({"ingredients": lines}) + "\n" for lines in lists))
    assert len(read_examples(path, set())) == 2
    assert [message.strip() for message in told.messages] == [
        f"{path}: kept 2 of 5 recipes, 0 with servings",
        "dropped 1 as duplicates: line 2",
        "dropped 1 with no amount to learn from: line 3",
        "dropped 1 refused: line 4 (ingredients must be a list, not int)",
        "lines kept: 2 with an amount, 1 with no amount, 1 headings, 1 unreadable",
    ]


def test_no_title_is_on_both_sides_however_it_is_written(tmp_path):
    spellings = "Pie {}", "PIE {}!", "pie {} II"
    titles = [spellings[n % 3].format(chr(97 + n // 3 % 26) * 5 + chr(97 + n // 78)) for n in range(300)]
    recipes = [
        replace(recipe, title=title, ingredients=[f"{n + 1} g salt"])
        for n, (recipe, title) in enumerate(zip(assorted(300), titles, strict=True))
    ]
    splits = []
    for name, ordered in (("a.jsonl", recipes), ("b.jsonl", recipes[::-1])):
        (tmp_path / name).write_text(json_lines(ordered))
        splits.append(read_corpus(tmp_path / name, 0.2))
    train, valid = ({example.title.lower()[4:10] for example in side} for side in splits[0])
    assert (len(train), len(valid), train & valid) == (80, 20, set())
    assert splits[1].valid == splits[0].valid[::-1]


def test_a_validation_recipe_is_never_trained_on(tmp_path):
    (tmp_path / "valid.txt").write_text(FORMS["a.txt"])
    (tmp_path / "train.csv").write_text("title,ingredients\nCopy,jam|20 g butter\nEgg,1 egg\n")
    assert [[example.title for example in side] for side in read_corpus(tmp_path)] == [["Egg"], ["Toast"]]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"notes.txt": ""}, "no file named train"),
        ({"train.csv": "", "train.txt": ""}, "several files named train"),
        ({"train.txt": FORMS["a.txt"]}, "only one title"),
        ({"train.txt": "salt\npepper\n"}, "each was dropped"),
        ({"train.csv": "PK\3\4"}, r"train\.csv: the zip"),
    ],
)
def test_a_corpus_that_cannot_be_used_names_the_cause(tmp_path, files, cause):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(SetupError, match=cause):
        read_corpus(tmp_path)


def test_prepared_recipes_of_format_1_still_open(tmp_path):
    stored = [["Toast", ["quick"], 2, [["butter", "g", 20, False, False], ["jam", None, None, False, False]], "a site"]]
    (tmp_path / "prepared.json").write_text('{"format_version": 1}')
    for split in ("train", "valid"):
        (tmp_path / f"{split}.json.xz").write_bytes(lzma.compress(json.dumps(stored).encode()))
    assert read_corpus(tmp_path) == ([TOAST], [TOAST])
