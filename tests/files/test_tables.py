import datetime
import io
import json

import openpyxl
import pytest

from kitchenscale.errors import InvalidInput
from kitchenscale.files import workbooks
from kitchenscale_client import Ingredient
from support.recipe_files import amounts, only, read, zipped


@pytest.mark.parametrize(
    "table",
    [
        "ingredient,qty,UOM\nflour,500,g",
        "ingredient,amount,Measure\nflour,500,grams",
        "ingredient,measure\nflour,500 g",
        "Ingredient,Amount (g)\nflour,500",
        "Ingredient,Amount [kg]\nflour,0.5",
        "Ingredient,weight_in_grams\nflour,500",
        "Ingredient,Grams\nflour,500",
        "Ingredient,Qty (ml),Qty (g)\nflour,,500",
        "Item,Quantity,Unit of measure\nflour,500,g",
        "Zutat;Menge;Einheit\nflour;500;g",
        "Ingrédient;Quantité (g)\nflour;500",
        "Title,Ingredient 1,Quantity 1,Unit 1,Ingredient 2\nBread,flour,500,g,",
        "ingredient,qty,unit\nflour,5.00E+02,g",
        "| Ingredient | Amount |\n|---|--:|\n| flour | 500 g |",
        "ingredient,qty,unit\nflour,500,g\nTotal:,500,g",
        "```csv\ningredient,qty,unit\nflour,500,g\n```\n",
        "sep=;\ningredient;qty;unit\nflour;500;g",
    ],
)
def test_a_unit_is_found_wherever_the_table_has_it(table):
    assert amounts(only(table, "a.csv")) == amounts(only(table)) == [500]


def test_a_column_of_units_wins_over_the_headers():
    assert amounts(only("ingredient,Amount (g),unit\nflour,200,\nmilk,1,l\n")) == [200, 1000]


@pytest.mark.parametrize(
    "said", [{"qty": 500, "UOM": "g"}, {"grams": 500}, {"amount_in_kg": 0.5}, {"amount": {"value": 500, "unit": "g"}}]
)
def test_a_unit_is_found_wherever_an_object_has_it(said):
    assert amounts(only(json.dumps({"ingredients": [{"name": "flour"} | said]}))) == [500]


def test_columns_that_were_not_used_are_named_once():
    first, second = read("title,ingredients,Supplier,Cost (£)\nA,salt,x,1\nB,salt,x,2\n")
    assert (first.notes, second.notes) == (('these columns were not used: "Supplier", "Cost (£)"',), ())


def test_a_unit_under_an_unknown_name_is_not_dropped():
    entry = {"name": "flour", "amount": 500, "sizing": "g"}
    for content in ("ingredient,qty,sizing\nflour,500,g", json.dumps({"ingredients": [entry]})):
        assert '"sizing" holds a unit' in read(content)[0].error


@pytest.mark.parametrize(
    ("quantity", "cause"),
    [
        *((each, "negative") for each in ("-2", "−0.5", "(2)")),
        *((each, "a formula or its error") for each in ("#DIV/0!", "#N/A", "#WERT!", "####", "=1/2", "Err:502")),
        *((each, "a date") for each in ("2-Jan", "Jan-02", "01. Feb", "02-févr", "1/2/2026", "2026-01-02 00:00:00")),
        *((each, "a price or a share") for each in ("$2", "65%")),
    ],
)
def test_a_quantity_that_a_spreadsheet_spoilt_is_named(quantity, cause):
    refused, after = read(f"title,qty,unit,ingredient\nA,{quantity},cup,flour\nB,1,cup,milk\n")
    assert cause in refused.error
    assert f'"flour" is "{quantity}"' in refused.error
    assert after.recipe.ingredients == ["1 cup milk"]


@pytest.mark.parametrize(
    ("quantity", "amount"), [("1'200", 1200), ("1’200", 1200), ("1 200", 1200), ("1 1/2", 1.5), ("2-3", 2.5)]
)
def test_a_quantity_as_people_type_it(quantity, amount):
    assert amounts(only(f"qty,unit,ingredient\n{quantity},g,flour\n")) == [amount]


def test_servings_that_became_a_date_are_named():
    assert 'the servings is "4-Jun", a date' in read("servings,ingredients\n4-Jun,salt\n")[0].error


@pytest.mark.parametrize("cell", ["flour,milk,eggs", "flour,milk", "2 cups flour, 1 cup milk", "flour, milk, eggs"])
def test_ingredients_joined_by_commas_are_not_taken_for_one(cell):
    for content in (f'title,ingredients\nA,"{cell}"\n', json.dumps({"ingredients": cell})):
        assert "commas cannot tell" in read(content)[0].error


@pytest.mark.parametrize("cell", ["1,5 kg flour", "2 eggs, beaten"])
def test_one_ingredient_may_have_a_comma(cell):
    assert only(f'title,ingredients\nA,"{cell}"\n').ingredients == [cell]


def test_a_stray_quote_costs_one_row():
    rows = read('title,ingredients\nA,salt\nB,"8" tortilla\nC,salt\n')
    assert [(row.place, bool(row.recipe)) for row in rows] == [("row 2", True), ("row 3", False), ("row 4", True)]


def test_a_large_cell_is_no_fault_of_its_quotes():
    assert only("ingredients,photo\nsalt," + "A" * 140_000, "a.csv").ingredients == ["salt"]


def test_the_method_the_language_and_a_pinned_food_are_passed_on():
    table = "title,ingredient,food_id,method,language\nTee,1 EL Tee,tea,Kochen.,de\n,Milch,,Ziehen lassen.,\n"
    record = {"ingredients": [{"line": "1 EL Tee", "food": "tea"}, "Milch"], "language": "de"}
    for content in (table, json.dumps(record | {"directions": ["Kochen.", "Ziehen lassen."]})):
        recipe = only(content)
        assert recipe.ingredients == [Ingredient(line="1 EL Tee", food="tea"), "Milch"]
        assert (recipe.directions, recipe.language) == (["Kochen.", "Ziehen lassen."], "de")


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for place, value in cells.items() if isinstance(cells, dict) else ():
            sheet[place] = value
        for row in cells if isinstance(cells, list) else ():
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def test_each_sheet_of_a_workbook_is_a_table():
    menu = [["id", "Recipe", "Serves", "Ingredients"], [7, "Tea", 2, "1 cup water\ntea"]]
    bread = [[], [None, "Servings", 10], [], [None, "Ingredient", "kg"], [None, "flour", 1.125], [None, "salt"]]
    tea, loaf = read(workbook(Menu=menu, Prices=[["flour", 1]], Loaf=bread))
    assert (tea.place, tea.id, tea.recipe.servings, amounts(tea.recipe)) == (
        'sheet "Menu", row 2',
        "7",
        2,
        [236.59, None],
    )
    assert (loaf.place, loaf.recipe.title, loaf.recipe.servings) == ('sheet "Loaf", row 5', "Loaf", 10)
    assert amounts(loaf.recipe) == [1125, None]
    assert 'the sheet "Prices" was not used' in loaf.notes[0]


@pytest.mark.parametrize(
    ("cell", "cause"), [(datetime.date(2026, 1, 2), "a date"), ("#DIV/0!", "its error"), ("=B1*2", "a formula")]
)
def test_a_workbooks_spoilt_quantity_is_named(cell, cause):
    assert cause in read(workbook(A=[["qty", "unit", "ingredient"], [cell, "cup", "flour"]]))[0].error


def test_a_workbook_is_read_within_a_limit_of_memory(monkeypatch):
    content = workbook(A={"A1": "ingredients", "A2": "salt"}, B={"XFD1048576": "x"})
    assert only(content).ingredients == ["salt"]
    monkeypatch.setattr(workbooks, "WORKBOOK_MEMORY", 1 << 20)
    with pytest.raises(InvalidInput, match="1 MiB of memory"):
        read(content)


def test_an_opendocument_spreadsheet():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    rows = "".join(f"<table:table-row>{cell(text)}</table:table-row>" for text in ("Ingredient", "1 cup water", "tea"))
    content = f'<office:document-content><table:table table:name="Tea">{rows}</table:table></office:document-content>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    recipe = only(zipped({"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": "<manifest/>"}))
    assert (recipe.title, recipe.ingredients) == ("Tea", ["1 cup water", "tea"])
