"""Each number, unit and list in an object is used, named as not used, or the cause of a refusal."""

import json

import pytest

from kitchenscale.files.tasks import Batch, Question, Task
from kitchenscale.files.writers import WRITERS, WriterOptions
from kitchenscale_client import Options
from kitchenscale_client.retries import RetryPolicy
from support.recipe_files import amounts, only, read

CAKE = ["200 g flour", "100 g sugar"]
ICING = ["100 g sugar", "50 g butter"]


@pytest.mark.parametrize(
    "entry",
    [
        {"text": "flour", "quantity": 500, "unit": "g"},
        {"line": "flour", "amount": "500 g"},
        {"text": "500 g flour", "quantity": 0.5, "unit": "kg"},
        {"name": "500 g flour"},
        {"name": "flour", "grams": "500"},
        {"name": "flour", "weightInGrams": 500},
        {"name": "flour", "weight": {"value": 500, "unit": "g"}},
        {"name": "flour", "quantity": {"min": 400, "max": 600}, "unit": "g"},
        {"name": "flour", "quantity": {"minValue": 400, "maxValue": 600, "unitText": "g"}},
        {"name": "flour", "quantity": 400, "quantity_max": 600, "unit": "g"},
        {"name": "flour", "measure": {"amount": 500, "unit": "g"}},
        {"name": "flour", "quantity": 500, "quantity_unit": "g"},
        {"name": "250 g bags flour", "quantity": 2},
        ["500", "g", "flour"],
        ["flour", 500, "g"],
    ],
)
def test_an_amount_is_used_whichever_fields_hold_it(entry):
    (record,) = read(json.dumps({"ingredients": [entry]}))
    assert (amounts(record.recipe), record.notes) == ([500], ())


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"name": "flour", "quantity": 3, "weight": 400, "unit": "g"}, "a quantity and a weight"),
        ({"name": "flour", "menge": 500, "unit": "g"}, '"menge" may hold the amount'),
        ({"text": "flour", "dose": "2 cups"}, '"dose" may hold the amount'),
        ({"name": "flour", "quantity": {"us": "2 cups"}}, "an object with no value"),
        ({"name": "flour", "quantity": [1, 2]}, "must be a number"),
        ({"text": "2 cups flour", "quantity": 3, "unit": "cup"}, "has the quantity 3 beside it"),
    ],
)
def test_an_amount_in_doubt_is_refused(entry, cause):
    assert cause in read(json.dumps({"ingredients": [entry]}))[0].error


@pytest.mark.parametrize(
    "fields",
    [
        {"ingredients": CAKE, "frosting_ingredients": ICING},
        {"ingredients": CAKE, "ingredientsForTheTop": "\n".join(ICING)},
        {"ingredients": CAKE, "ingredients for the icing that goes on top once the cake has cooled right down": ICING},
        {"ingredients": CAKE, "components": [{"name": "Icing", "ingredients": ICING}]},
        {"ingredients": CAKE, "sections": {"Icing": ICING}},
        {"dry_ingredients": CAKE, "wet_ingredients": ICING},
        {"ingredients": {"Cake": CAKE, "Icing": ICING}},
        {"ingredients": ["flour", "sugar", "butter"], "ingredient_lines": CAKE + ICING},
        {"ingredients": CAKE + ICING, "parsed_ingredients": [{"name": "flour", "grams": 200}]},
        {"ingredients": CAKE + ICING, "ingredient_groups": [{"ingredients": CAKE}, {"ingredients": ICING}]},
        {"ingredients": CAKE + ICING, "substitutions": ["50 g lard"], "NER": ["flour"], "nutrition": ["20 g fat"]},
        {"ingredients": CAKE + ICING, "sections": [{"text": "About it"}], "ingredients_ids": ["a1", "b2"]},
        {"@type": "Recipe", "recipeIngredient": CAKE, "hasPart": [{"@type": "Recipe", "recipeIngredient": ICING}]},
    ],
)
def test_every_list_of_ingredients_is_used_once(fields):
    assert amounts(only(json.dumps(fields))) == [200, 100, 100, 50]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"ingredients": CAKE, "frosting": ICING}, '"frosting" looks like more ingredients'),
        ({"ingredients": CAKE, "icing": {"ingredients": ICING}}, '"icing" looks like more ingredients'),
        ({"ingredients": ["flour", "eggs"], "quantities": ["200 g", "2"]}, '"quantities" is a list apart'),
    ],
)
def test_a_list_that_may_be_ingredients_is_refused(fields, cause):
    assert cause in read(json.dumps(fields))[0].error


def test_other_numbers_units_and_lists_are_named_once_a_file():
    entry = {"name": "flour", "grams": 200, "Pack size": "1 kg", "brand": "Mill"}
    line = json.dumps({"ingredients": [entry], "prepMinutes": 5, "tips": ["Sift it."], "author": "Ann"})
    first, second = read(f"{line}\n{line}")
    assert (first.notes, second.notes) == (('these fields were not used: "Pack size", "prepMinutes", "tips"',), ())


def test_a_wrappers_other_recipes_are_read_too():
    records = read(
        json.dumps({"recipes": [{"ingredients": CAKE}], "page": {"of": 2}, "more": [{"ingredients": ICING}]})
    )
    assert [record.recipe.ingredients for record in records] == [CAKE, ICING]


def answer(engine, fields, **task):
    task = Task(Question(weigh=True), Options(), WRITERS["jsonl"](WriterOptions(weighed=True)), **task)
    (entry,) = task.entries(engine, RetryPolicy(0), Batch(1, read(json.dumps(fields))))
    return json.loads(entry.text)


@pytest.mark.parametrize("total", ["about 1 kg", 50])
def test_a_users_own_food_and_total_do_not_cost_the_recipe(engine, total):
    entries = [{"line": "200 g flour", "food_id": "SKU-1"}, {"line": "100 g spread", "food": "butter"}]
    found = answer(engine, {"ingredients": entries, "total_grams": total})
    assert [(line["food"]["id"], line["food"]["match"]) for line in found["ingredients"]] == [
        ("flour", "name"),
        ("butter", "pinned"),
    ]
    assert ('"SKU-1"' in str(found["notes"]), "total_grams" in str(found["notes"])) == (True, True)


def test_a_total_that_a_flag_gave_is_not_dropped(engine):
    assert "not 50 g" in answer(engine, {"ingredients": CAKE, "total_grams": 50}, keeps_total_grams=True)["error"]
