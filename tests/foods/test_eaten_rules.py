import pytest

from support.weighing import estimated, given, one, weighed


@pytest.mark.parametrize(
    ("line", "rule", "share"),
    [
        ("1 cup chopped onion", "all", 1),
        ("500 g peeled potatoes", "all", 1),
        ("1 lb boneless chicken thighs", "all", 1),
        ("2 slices lemon", "all", 1),
        ("200 g cooked chickpeas", "all", 1),
        ("1 (14 oz) can tomatoes", "all", 1),
        ("2 bananas", "trimmed", 0.66),
        ("1 kg mussels", "trimmed", 0.35),
        ("1 whole chicken", "trimmed", 0.65),
        ("1 whole trout", "trimmed", 0.52),
        ("1 kg whole sea bream, gutted", "trimmed", 0.52),
        ("1 (15 oz) can chickpeas", "drained", 0.6),
        ("1 lemon, juiced", "juice_or_zest", 0.4),
        ("zest of 1 orange", "juice_or_zest", 0.04),
        ("2 limes (about 140 g), juiced", "juice_or_zest", 0.43),
        ("2 bay leaves", "discarded", 0),
        ("1 kg beef bones", "discarded", 0),
        ("8 wooden skewers", "discarded", 0),
        ("2 quarts water, for boiling", "cooking_water", 0.1),
        ("1 cup flour for dredging", "coating", 0.6),
        ("2 cups flour, plus more for dusting", "all", 1),
        ("1 cup soy sauce, for marinating", "marinade", 0.5),
        ("200 g rice, to serve", "all", 1),
        ("200 g bacon", "fat_poured_off", 0.83),
    ],
)
def test_a_line_says_how_much_of_it_is_eaten(line, rule, share):
    weight = one(line)
    assert (weight.rule, weight.eaten_grams.value / weight.grams.value) == (rule, pytest.approx(share, abs=0.03))
    assert weight.eaten_grams.low <= weight.eaten_grams.value <= weight.eaten_grams.high <= weight.grams.high


@pytest.mark.parametrize(
    ("steps", "rule", "kcal"),
    [
        ([], "fat_poured_off", 194),
        (["Brown the beef, and drain off the fat."], "fat_poured_off", 194),
        (["Mix, shape into a loaf, and bake."], "all", 254),
    ],
)
def test_mince_keeps_its_fat_if_the_method_leaves_it_in(steps, rule, kcal):
    weight = one("100 g ground beef", directions=steps)
    assert (weight.rule, round(weight.nutrition.kcal.value)) == (rule, kcal)


@pytest.mark.parametrize("name", ["butter, for greasing", "flour, for dusting"])
def test_little_is_eaten_of_a_dusting_with_no_amount(name):
    assert one(estimated(name, 1, "cup")).eaten_grams.value == pytest.approx(8)


@pytest.mark.parametrize(
    ("name", "place", "title", "rule"),
    [
        ("cooked rice", 4, "Chicken curry", "to_serve"),
        ("sour cream", 4, "Chicken curry", "to_serve"),
        ("cooked rice", 4, "Chicken fried rice", "all"),
        ("cooked rice", 1, "Chicken curry", "all"),
        ("milk", 4, "Chicken curry", "all"),
    ],
)
def test_a_side_with_no_amount_at_the_end_of_a_list_is_not_counted(name, place, title, rule):
    lines = ["500 g chicken breast", "2 onions", "1 tbsp oil", "2 tsp curry powder"]
    lines.insert(place, estimated(name, 2, "cup"))
    weight = weighed(*lines, title=title).lines[place]
    assert weight.rule == rule
    assert rule == "all" or not weight.sure


def test_a_line_that_says_to_serve_is_surely_not_counted():
    assert weighed("500 g chicken breast", estimated("crusty bread, to serve", 300, "g")).total.sure


def test_fat_that_is_poured_off_takes_no_protein_with_it():
    held = one("100 g bacon").nutrition
    assert (held.protein.value, held.fat.value) == pytest.approx((12.6, 22.3), abs=0.1)


@pytest.mark.parametrize(
    ("oil", "about"),
    [
        ("1 quart oil for frying", {}),
        ("2 quarts oil", {}),
        ("2 cups olive oil", {"title": "Potato Fritters"}),
        ("2 cups lard", {"directions": ["Deep-fry until golden."]}),
        (estimated("oil, for deep-frying", 3, "cup"), {}),
    ],
)
def test_fried_food_takes_up_oil_by_its_own_weight(oil, about):
    weight = weighed("1 kg peeled potatoes", oil, **about).lines[1]
    assert (weight.rule, weight.eaten_grams.value) == ("frying_oil", pytest.approx(60))


@pytest.mark.parametrize(
    "lines",
    [
        ("2 tbsp oil for frying", "1 kg potatoes"),
        ("1 cup vegetable oil", "2 cups sugar", "3 cups flour"),
        ("1 cup sunflower oil", "2 egg yolks", "1 tbsp vinegar"),
        ("1 cup oil, plus more for frying", "2 cups sugar", "3 cups flour"),
    ],
)
def test_oil_in_a_pan_a_cake_or_a_mayonnaise_is_eaten(lines):
    assert weighed(*lines).lines[0].rule == "all"


def test_a_marinade_is_half_eaten_but_not_the_meat_in_it():
    lines = [given(text, heading="For the marinade") for text in ("1 cup yogurt", "1 lb chicken breasts")]
    assert [line.rule for line in weighed(*lines).lines] == ["marinade", "all"]


def test_most_of_a_brine_stays_behind():
    salt = weighed("1 cup salt", "2 quarts water", "1 kg chicken breasts").lines[0]
    assert (salt.rule, salt.eaten_grams.value) == ("marinade", pytest.approx(6.7, abs=0.1))
    assert weighed("1 cup salt", "2 cups flour").lines[0].rule == "all"


def test_a_side_with_no_amount_widens_only_the_top_of_the_interval():
    alone, served = weighed("500 g tofu").total, weighed("500 g tofu", estimated("rice, to serve", 300, "g"))
    assert served.lines[1].rule == "to_serve"
    assert served.lines[1].grams.value == 300
    kcal = served.total.total.kcal
    assert (kcal.value, kcal.low) == (alone.total.kcal.value, alone.total.kcal.low)
    assert kcal.high > alone.total.kcal.high + 800


def test_salt_to_taste_is_counted():
    assert one(estimated("salt, to taste", 1, "teaspoon")).nutrition.sodium_mg.value == pytest.approx(2360, rel=0.01)


def test_a_spray_is_a_film_whatever_was_estimated():
    assert one(estimated("cooking spray", 6, "ounce")).eaten_grams.value == 1.5
