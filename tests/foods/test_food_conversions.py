import pytest

from kitchenscale.errors import InvalidInput
from kitchenscale.foods import by_volume, by_weight, convert, fit_total, weigh
from support.weighing import estimated, given, recipe_of


@pytest.mark.parametrize(
    ("line", "type", "amount"),
    [
        (estimated("salt", 1, "teaspoon"), "weight", 6.1),
        (estimated("bay leaves", 2, "piece"), "weight", 0.4),
        (estimated("butter", 113.5, "g"), "volume", 118),
        (estimated("eggs", 165, "g"), "count", 3),
        (estimated("garlic", 2, "piece"), "volume", 13),
        (estimated("milk", 1, "cup"), "volume", 237),
    ],
)
def test_an_amount_converts_through_its_food(table, line, type, amount):
    assert convert(table, line, type) == pytest.approx(amount, rel=0.06)


@pytest.mark.parametrize(
    ("line", "grams"),
    [
        ("2 cups flour", 250),
        ("1 cup (120 g) flour", 120),
        ("1 cup milk", 244),
        ("2 tablespoons honey", 42),
        ("1 stick butter", 113),
        ("3 eggs", None),
        ("2 apples", None),
        ("1 teaspoon baking soda", None),
        ("2 tablespoons cocoa", None),
        ("1 cup zorbleflax", None),
        ("200 g sugar", None),
        ("salt", None),
    ],
)
def test_bakers_weigh_cups_and_leave_eggs_and_small_spoons(table, line, grams):
    assert by_weight(table, given(line)) == (grams and pytest.approx(grams, rel=0.01))


@pytest.mark.parametrize(
    ("line", "ml"),
    [
        ("250 g flour", 473),
        ("6 g salt", 4.9),
        ("500 g steak", None),
        ("400 g spaghetti", None),
        ("1 (14 oz) can tomatoes", None),
        ("100 g zorbleflax", None),
        ("1 cup milk", None),
    ],
)
def test_grams_go_back_to_cups_where_a_cup_would_do(table, line, ml):
    assert by_volume(table, given(line)) == (ml and pytest.approx(ml, rel=0.01))


SOUP = (estimated("lentils", 200, "g"), estimated("water", 4, "cup"), estimated("salt", 1, "teaspoon"))


@pytest.mark.parametrize("grams", [400, 12_000])
def test_estimates_add_up_to_a_known_weight_and_keep_their_proportions(table, grams):
    fitted = fit_total(table, recipe_of(*SOUP), grams)
    assert weigh(table, fitted).total.eaten_grams.value == pytest.approx(grams, rel=0.002)
    factors = [new.amount / old.amount for new, old in zip(fitted.lines, SOUP, strict=True)]
    assert factors == pytest.approx([factors[0]] * 3)


def test_given_amounts_stay_and_the_heavy_estimates_take_most_of_the_change(table):
    recipe = recipe_of("1 kg carrots", None, *SOUP)
    fitted = fit_total(table, recipe, 3000)
    assert weigh(table, fitted).total.eaten_grams.value == pytest.approx(3000, rel=0.002)
    assert fitted.lines[:2] == recipe.lines[:2]
    lentils, water, salt = (new.amount / old.amount for new, old in zip(fitted.lines[2:], SOUP, strict=True))
    assert 1 < salt < lentils < water


def test_eggs_stay_whole(table):
    fitted = fit_total(table, recipe_of(estimated("eggs", 2, "piece"), estimated("flour", 200, "g")), 1000)
    assert fitted.lines[0].amount == pytest.approx(7)
    assert weigh(table, fitted).total.eaten_grams.value == pytest.approx(1000, rel=0.002)


@pytest.mark.parametrize(
    ("lines", "grams", "message"),
    [
        (("500 g flour", *SOUP), 400, "already weigh 500 g"),
        (("500 g flour",), 900, "no amount is left to estimate"),
        (SOUP, 0, "above 0"),
        (SOUP, float("nan"), "above 0"),
    ],
)
def test_a_total_that_cannot_be_met_is_refused(table, lines, grams, message):
    with pytest.raises(InvalidInput, match=message):
        fit_total(table, recipe_of(*lines), grams)


def test_a_known_weight_leaves_only_the_mix_in_doubt(table):
    recipe = recipe_of(estimated("pasta", 200, "g"), estimated("rice", 200, "g"), estimated("cream", 100, "g"))
    free, known = weigh(table, recipe).total, weigh(table, fit_total(table, recipe, 500)).total
    assert (known.eaten_grams.low, known.eaten_grams.high) == pytest.approx((500, 500))
    assert known.total.kcal.value == pytest.approx(free.total.kcal.value)
    assert known.total.kcal.high / known.total.kcal.low < 1.3 < 2 < free.total.kcal.high / free.total.kcal.low
    assert known.total.fat.high / known.total.fat.low > 2
