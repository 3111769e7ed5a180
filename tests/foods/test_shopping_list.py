import pytest

from kitchenscale.foods import FoodLine, shopping_list, weigh
from support.weighing import estimated, recipe_of, weighed


def bought(table, *recipes, system="metric"):
    items = shopping_list(table, [weighed(*lines) for lines in recipes], system)
    return {item.food.name: item.text for item in items}


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["2 cups flour", "100 g plain flour", "2 tbsp all-purpose flour"], {"flour": "370 g"}),
        (["1 cup milk", "300 ml whole milk"], {"milk": "540 ml"}),
        (["2 large onions", "1 small onion", "1/2 cup chopped onion"], {"onion": "4"}),
        (["1 courgette", "1/2 zucchini"], {"zucchini": "2"}),
        (["2 eggs", "3 egg yolks", "2 egg whites", "1 hard-boiled egg"], {"egg": "6"}),
        (["juice of 1 lemon", "zest of 2 lemons", "1 lemon, sliced"], {"lemon": "3"}),
        (["6 tbsp lime juice"], {"lime": "3"}),
        (["2 cups orange juice"], {"orange juice": "480 ml"}),
        (["12 cloves garlic", "1 head garlic"], {"garlic": "2 heads"}),
        (["2 sprigs parsley", "1 tbsp chopped parsley"], {"parsley": "1 bunch"}),
        (["2 (14 oz) cans tomatoes", "1 can tomatoes"], {"canned tomatoes": "3 cans"}),
        (["200 g penne", "100 g penne", "200 g fusilli"], {"fusilli": "200 g", "penne": "300 g"}),
        (["100 g zorbleflax", "50 g Zorbleflax, sliced"], {"zorbleflax": "150 g"}),
        (["2 kg sugar", "30 g sugar", "1 l water"], {"sugar": "2.1 kg"}),
        (
            ["100 g dried black beans", "100 g dried pinto beans"],
            {"dried black beans": "100 g", "dried pinto beans": "100 g"},
        ),
        (["4 slices bread"], {"bread": "1 loaf"}),
    ],
)
def test_like_foods_are_summed_as_a_shop_sells_them(table, lines, expected):
    assert bought(table, *([line] for line in lines)) == expected


def test_us_units(table):
    assert bought(table, ["500 g ground beef", "1 cup milk"], system="us") == {
        "ground beef": "1 1/4 lb",
        "milk": "8 fl oz",
    }


def test_items_come_by_aisle_and_name_their_recipes(table):
    first = weighed("1 tsp cumin", "2 carrots", "100 g cheddar")
    second = weighed(estimated("carrots", 2, "piece"), FoodLine("1.200 g flour", "flour"))
    carrot, cheddar, flour, cumin = shopping_list(table, [first, second])
    assert [item.aisle for item in (carrot, cheddar, flour, cumin)] == [
        "produce",
        "dairy and eggs",
        "baking",
        "herbs and spices",
    ]
    assert (carrot.pieces, carrot.piece, carrot.estimated, carrot.recipes) == (4, "piece", True, [0, 1])
    assert carrot.grams.low < carrot.grams.value < carrot.grams.high
    assert (cheddar.pieces, cheddar.estimated, cheddar.lines) == (0, False, ["100 g cheddar"])
    assert (flour.grams, flour.text, flour.lines) == (None, "", ["1.200 g flour"])


def test_each_recipe_comes_at_its_own_size(table):
    recipe = recipe_of("2 eggs", "1 (15 oz) can chickpeas")
    items = shopping_list(table, [weigh(table, recipe, 3), weigh(table, recipe, 0.5)])
    assert [item.text for item in items] == ["7", "4 cans"]


def test_languages_are_summed_under_the_first_ones_name(table):
    french = weighed("2 carottes", "1,5 kg de sucre", "2 boîtes de thon", language="fr")
    items = shopping_list(table, [french, weighed("3 carrots")])
    assert {item.food.name: item.text for item in items} == {"carotte": "5", "thon": "2 × boîte", "sucre": "1,5 kg"}
