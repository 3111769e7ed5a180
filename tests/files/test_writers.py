import csv
import io
import json
from dataclasses import replace

import pytest

from kitchenscale.files.records import Record
from kitchenscale.files.writers import WRITERS, WriterOptions
from kitchenscale_client import Recipe
from support.recipe_files import only

TART = Recipe(
    ["½ cup crème fraîche", "For the top:", "2 eggs, beaten", "sugar"],
    title="Tart",
    servings=4,
    yield_text="12 slices",
    directions=["Whisk it all.", "Bake 30 minutes"],
)
SUPPE = Recipe(["500 g Kartoffeln", "2 EL Öl", "Wasser"], title="Suppe", servings=2, directions=["Alles kochen."])


def written(kind, recipe, result, **layout):
    writer = WRITERS[kind](WriterOptions(**layout))
    return writer.opening + writer.entry(1, Record("line 1", recipe.id, recipe), result) + writer.closing


def test_csv_cells_that_begin_like_formulas_stay_text(engine):
    recipe = Recipe(["=cmd|' /C calc'!A0", "- 2 eggs", "\t@SUM(1) salt"], title="+Tart", id="=1")
    rows = list(csv.DictReader(io.StringIO(written("csv", recipe, engine.complete_recipe(recipe)))))
    assert [row["line"][:2] for row in rows] == ["'=", "'-", "' "]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row.values())


@pytest.mark.parametrize("kind", ["table", "text"])
def test_users_text_cannot_steer_a_terminal(engine, kind):
    recipe = Recipe(["\x1b[2Jsalt [bold]x[/]"], title="\x1b]0;owned\x07", directions=["\x1b[2J"])
    text = written(kind, recipe, engine.complete_recipe(recipe))
    assert ("\x1b" in text, "[bold]x[/]" in text) == (False, True)


def test_json_stays_one_line_of_ascii(engine):
    recipe = Recipe(["crème\u2028fraîche 🍋"])
    text = written("jsonl", recipe, engine.complete_recipe(recipe))
    assert (text.isascii(), json.loads(text)["ingredients"][0]["line"]) == (True, recipe.ingredients[0])
    refused = WRITERS["jsonl"](WriterOptions()).entry(1, Record("line 1", "\ud800", None, "not text"), None)
    assert json.loads(refused)["id"] == "\ud800"


def test_json_ld_is_safe_in_a_script_tag(engine):
    recipe = replace(TART, directions=["</script>"])
    text = written("jsonld", recipe, engine.complete_recipe(recipe), single=True)
    assert ("<" in text, json.loads(text)["recipeInstructions"][0]["text"]) == (False, "</script>")


@pytest.mark.parametrize("recipe", [TART, SUPPE], ids=["English", "German"])
@pytest.mark.parametrize("kind", [kind for kind in WRITERS if kind != "table"])
def test_output_can_be_read_again(engine, kind, recipe):
    first = engine.complete_recipe(recipe)
    read = only(written(kind, recipe, first))
    again = engine.complete_recipe(replace(read, directions=recipe.directions))
    assert (again.title, again.servings, again.language) == (recipe.title, recipe.servings, first.language)
    assert (again.makes and again.makes.measure) == (first.makes and first.makes.measure)
    assert [line.amount or 0 for line in again.ingredients] == pytest.approx([x.amount or 0 for x in first.ingredients])
    assert read.directions == ([] if kind in ("csv", "tsv") else recipe.directions)
