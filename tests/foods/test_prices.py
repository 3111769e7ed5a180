import gzip

import pytest

from kitchenscale.errors import InvalidInput
from kitchenscale.foods.needs import Needs
from kitchenscale.foods.prices import PriceList
from kitchenscale.foods.shopping import shopping_list
from support.shopping import cost, foods, listed, price_list
from support.weighing import estimated


@pytest.mark.parametrize(
    ("line", "rows", "expected"),
    [
        ("2 kg flour", ["Plain flour,1.5 kg,1.20"], (2, 2.4, "1 kg")),
        ("3 kg flour", ["flour,1.5 kg,1.20"], (2, 2.4, "")),
        ("1010 g flour", ["flour,1 kg,1"], (2, 2, "990 g")),
        ("400 g flour", ["flour,16 kg,9", "flour,500 g,0.80"], (1, 0.8, "100 g")),
        ("12 kg flour", ["flour,16 kg,9", "flour,500 g,0.80"], (1, 9, "4 kg")),
        ("6 large eggs", ["Free-range eggs,box of 6,2"], (1, 2, "")),
        ("14 eggs", ["eggs,dozen,3"], (2, 6, "10")),
        ("3 egg yolks", ["eggs,12 ct,3"], (1, 3, "9")),
        ("1.5 l milk", ["whole milk,1 l,1"], (2, 2, "500 ml")),
        ("3 cans chickpeas", ["chickpeas,400 g can,0.50"], (3, 1.5, "")),
        ("3 (14.2 oz) cans tomatoes", ["tinned tomatoes,400 g,0.50"], (3, 1.5, "")),
        ("1 (28 oz) can tomatoes", ["canned tomatoes,6 x 400 g,3"], (1, 3, "1.61 kg")),
        ("20 cloves garlic", ["garlic,3 pack,1"], (1, 1, "1 head")),
        ("3 onions", ["onions,each,0.20"], (3, 0.6, "")),
        ("500 g carrots", ["carrots,per kg,1"], (1, 1, "500 g")),
        ("2 tbsp lemon juice", ["lemons,4,1"], (1, 1, "3")),
        ("100 ml lemon juice", ["lemons,4,1", "lemon juice,250 ml,2"], (1, 2, "150 ml")),
        ("30 stock cubes", ["stock cubes,12,1"], (3, 3, "6 cubes")),
        ("50 g zorbleflax", ["Zorbleflax,100 g,4"], (1, 4, "50 g")),
    ],
)
def test_a_list_gives_whole_packs_their_cost_and_what_is_left(line, rows, expected):
    items = listed(line, prices=rows)
    order = items[0].order
    assert (order.packs, order.cost, order.left_over) == expected
    assert (items.cost, items.unpriced) == (order.cost, [])


@pytest.mark.parametrize(
    ("line", "row"),
    [
        ("200 g gluten-free flour", "flour,1 kg,1"),
        ("200 g flour", "gluten-free flour,1 kg,1"),
        ("2 lemons", "lemon juice,250 ml,1"),
        ("200 ml soy sauce", "soy sauce,1 bottle,1"),
        ("200 g flour", "flour,1 kg,"),
    ],
)
def test_a_product_with_no_price_is_named_and_is_never_free(line, row):
    recipe, rows = foods(line, "1 kg sugar", "1 l water", servings=2), (row, "sugar,1 kg,£2")
    items, (total, lines) = listed(recipe, prices=rows), cost(recipe, *rows)
    assert (items.cost, items.priced_cost, items.currency, len(items.unpriced)) == (None, 2, "£", 1)
    assert (total.total, total.per_serving, total.unpriced, total.unpriced_lines) == (None, None, items.unpriced, [0])
    assert (total.priced.value, total.priced_per_serving.value, [*lines]) == (2, 1, [1, 2])


@pytest.mark.parametrize("line", ["1 tsp thyme", "1 can tomatoes", "6 cloves", "1 tbsp corn or zorble oil", "pepper"])
def test_an_unpriced_name_may_be_copied_into_the_price_list(line):
    line = line if line[0].isdigit() else estimated(line, 1, "teaspoon")
    (name,) = listed(line, prices=["sugar,1 kg,1"]).unpriced
    assert listed(line, prices=[f"{name},500 g,3"]).cost == 3


def test_a_recipe_costs_what_it_uses():
    rows = "flour,1 kg,1", "flour,16 kg,8", "eggs,6,3", "lemons,each,0.5", "salt,1 kg,1"
    total, lines = cost(foods("500 g flour", "2 large eggs", "juice of 1 lemon", "zest of 1 lemon", servings=4), *rows)
    assert (lines[0].value, lines[1].low, lines[1].high, lines[2].value + lines[3].value) == (0.25, 1, 1, 0.5)
    assert (total.total.value, total.per_serving.value) == (1.75, 0.4375)
    doubled, _ = cost(foods("500 g flour", estimated("eggs", 2, "piece"), servings=4, factor=2), *rows)
    assert (doubled.total.value, doubled.per_serving.value) == (2.5, 0.3125)
    assert (doubled.total.low, doubled.total.high) == pytest.approx((1.5, 4.5), abs=0.01)


@pytest.mark.parametrize(
    "content",
    [
        "product,pack size,price\nCrème fraîche,500 g,€1.50\n",
        "Prices for May\n\nSKU;Item;Pack size (g);Price (€);Notes\nDairy;;;;\n7;Crème fraîche;500;1,50;x\n",
        "Product\tSize\tUnit\tPrice\nCrème fraîche\t0.5\tkg\t1.50 €\n".encode("utf-16"),
        "Produit;Conditionnement;Prix\r\nCrème fraîche;0,5 kg;1,50 €\r\n".encode("cp1252"),
    ],
)
def test_a_price_list_is_read_as_people_save_it(table, content):
    items = shopping_list(table, [foods("600 g crème fraîche")], prices=PriceList(table, content))
    assert (items.cost, items.currency, items[0].order.product) == (3, "€", "Crème fraîche")


def test_a_price_may_have_thousands(table):
    (need,) = Needs(table).of_line(foods("1 g saffron").recipe.lines[0], "en")
    assert price_list('saffron,1 kg,"$1,234.50"').offers(need)[0].price == 1234.5


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["flour,1 kg,-1"], 'row 2: the price is "-1"'),
        (["flour,1 kg,80p"], 'row 2: the price is "80p"'),
        (["flour,1 kg,1.250"], "may be about 1 or 1250"),
        (["flour,1 kg,1,20,F1"], "row 2: it has more cells than the header"),
        (["flour,1 kg,1", "flour,500,1"], 'row 3: the pack size "500" needs a unit'),
        (["flour,1.200 g,1"], 'the pack size "1.200 g" is not like'),
        (["flour,0 g,1"], 'the pack size "0 g" is not like'),
        (["flour,,1"], "no product or no pack size"),
        (["flour,1 kg,£1", "sugar,1 kg,$1"], r"several currencies: \$, £"),
        (["a,1,1"] * 5001, "5,001 rows, and the limit is 5,000"),
        (["é" * 140_000], "bytes, and the limit is 262,144"),
    ],
)
def test_a_fault_in_a_price_list_is_named(rows, message):
    with pytest.raises(InvalidInput, match=f"^the price list: .*{message}"):
        price_list(*rows)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header row"),
        ("flour,1 kg,1", "no header row"),
        (b"PK\x03\x04", "Excel"),
        (gzip.compress(b"", mtime=0), "compressed"),
    ],
)
def test_what_is_no_price_list_is_refused(table, content, message):
    with pytest.raises(InvalidInput, match=message):
        PriceList(table, content)
