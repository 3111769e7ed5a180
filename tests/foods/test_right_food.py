"""Lines that a matcher of keywords gets wrong, by kind."""

import pytest

from kitchenscale.foods import foods_of_lines
from kitchenscale.foods.identifying import identify
from kitchenscale.reading import region_named
from kitchenscale_client import Options, Recipe
from support.weighing import estimated, given, one, weighed


@pytest.mark.parametrize(
    ("line", "food"),
    [
        ("1 ham sandwich", "ham-sandwich"),
        ("1 slice cheesecake", "cheesecake"),
        ("100 g pecan nuts, ground", "pecan"),
        ("200 g vegan chicken pieces", "vegan-chicken"),
        ("200 g pecans in shell", "pecan-in-shell"),
        ("1 cup unfed sourdough discard", "sourdough-starter"),
        ("8 oz pasta, gluten-free", "gluten-free-pasta"),
        ("2 cups flour (for gluten free see note)", "flour"),
        ("1/4 cup mayonnaise (sub vegan mayo)", "mayonnaise"),
        ("1 cup milk (dairy-free if needed)", "milk"),
        ("2 cups milk (not fat-free)", "milk"),
        ("1 cup yogurt, anything but fat-free", "yogurt"),
        ("1 cup mayonnaise (fat-free is fine)", "mayonnaise"),
        ("1/2 cup canned pumpkin (not pumpkin pie mix)", "pumpkin-puree"),
        ("1 (14 oz) can diced tomatoes with garlic and olive oil", "canned-tomatoes"),
        ("150 ml white wine (or use chicken or vegetable stock)", "white-wine"),
        ("2 large crisp, sweet apples", "apple"),
        ("1 cup dairy milk", "milk"),
        ("1 cup mixed chopped fresh herbs", "fresh-herbs"),
        ("1/2 cup lemon juice from concentrate", "lemon-juice"),
        ("600 g white fish fillets, patted dry", "white-fish"),
        ("2 (48 ounce) jars Great Northern beans", "white-beans"),
        ("3 pounds tart, crisp apples", "apple"),
        ("4 boneless chicken breasts, split", "chicken-breast"),
        ("14 ounces dry brown lentils", "lentils"),
        ("1 goose, giblets removed, trimmed or excess fat", "goose"),
        ("1 jar tomato and basil sauce", "tomato-sauce"),
        ("1/2 cup raspberry, apricot or peach jam", "jam"),
        ("1 cup heavy cream, whipped", "heavy-cream"),
        ("butter: 100 g softened", "butter"),
        ("onion: 100 g finely chopped", "onion"),
        ("Topping: 100 g chopped pecans", "pecan"),
        ("1/2 cup ceasar dressing", "caesar-dressing"),
        ("250 g pouch Puy lentils", "cooked-lentils"),
        ("200 g pasta (cooked weight)", "cooked-pasta"),
        ("200 g couscous, prepared according to the packet", "couscous"),
        ("500 ml reduced-salt vegetable bouillon", "low-sodium-chicken-stock"),
    ],
)
def test_every_word_counts_towards_the_food(line, food):
    assert one(line).food.id == food


@pytest.mark.parametrize(
    ("line", "nutrient", "least", "most"),
    [
        ("6 chicken nuggets", "kcal", 220, 380),
        ("1 can diet coke", "kcal", 0, 10),
        ("1 litre unsalted chicken stock", "sodium_mg", 0, 700),
        ("1 can black beans", "sodium_mg", 300, 1700),
        ("330 ml beer (9% ABV)", "kcal", 180, 280),
        ("1 cup cashew cream", "saturated_fat", 0, 20),
    ],
)
def test_a_word_that_changes_the_food_changes_its_figures(line, nutrient, least, most):
    assert least <= getattr(one(line).nutrition, nutrient).value <= most


@pytest.mark.parametrize(
    ("line", "language", "grams"),
    [
        ("(2) 15 oz. cans broth", "en", 850),
        ("1 teacup sugar", "en", 150),
        ("1 #10 can tomatoes", "en", 3000),
        ("1/4 cupcanola oil", "en", 55),
        ("2 (3 1/2) pound whole chickens", "en", 3175),
        ("1 (240) cup flour", "en", 125),
        ("24 (2 inch) tart shells", "en", 200),
        ("12 cubes pineapple", "en", 160),
        ("2 New York strip steaks", "en", 470),
        ("1 yam (sweet potato), peeled, cut into cubes", "en", 290),
        ("1 whole beef tenderloin", "en", 1230),
        ("12 cannelloni tubes", "en", 130),
        ("6 pieces focaccia", "en", 340),
        ("2 (12 inch) flour tortillas", "en", 220),
        ("2 flour tortillas, 15 cm", "en", 52),
        ("2 flour tortillas, cut into 1-inch strips", "en", 100),
        ("1 handful peanuts", "en", 30),
        ("4 pats butter", "en", 27),
        ("3 batatas cortadas em cubos", "pt", 650),
        ("1 rouleau de pâte feuilletée", "fr", 260),
    ],
)
def test_an_unusual_amount_is_weighed(line, language, grams):
    assert one(line, language=language).grams.value == pytest.approx(grams, rel=0.15)


@pytest.mark.parametrize(
    ("line", "foods"),
    [
        ("1/2 cup each butter and sugar", [("butter", 113), ("sugar", 100)]),
        ("2 eggs plus 2 yolks", [("egg", 110), ("egg-yolk", 34)]),
        ("1 tsp each salt and pepper", [("salt", 6), ("black-pepper", 2.3)]),
        ("1 stick plus 2 tbsp butter", [("butter", 113), ("butter", 28)]),
        ("1 tsp each kosher or sea salt and pepper", [("kosher-salt", 4), ("black-pepper", 2.3)]),
        ("1 envelope plus 1 1/2 tsp gelatin", [("gelatin", 7), ("gelatin", 4.7)]),
        ("2 cups berries plus 1/2 cup sugar", [("mixed-berries", 290), ("sugar", 100)]),
        ("350 ml double cream, plus 200 ml for topping", [("double-cream", 350), ("double-cream", 200)]),
        ("5 tbsp butter, plus 3 tbsp melted", [("butter", 71), ("butter", 43)]),
        ("200 g Greek yogurt (plus 4 tbsp)", [("greek-yogurt", 200), ("greek-yogurt", 62)]),
        ("1 head garlic, halved, plus 4 cloves", [("garlic", 55), ("garlic", 16)]),
        ("3 eggs, plus 1 for glazing", [("egg", 165), ("egg", 55)]),
        ("2 red apples and 2 green apples", [("apple", 400), ("apple", 400)]),
        ("4 apples, 2 apples sliced and 2 apples grated", []),
        ("3 eggs, 2 whole and 1 yolk", [("egg", 110), ("egg-yolk", 17)]),
        ("300 g chocolate, 200 g dark and 100 g milk", [("dark-chocolate", 200), ("milk-chocolate", 100)]),
        ("1 kg meat: 500 g pork and 500 g beef", [("pork", 500), ("beef", 500)]),
        ("3 cups cheese, 2 cups cheddar and 1 cup mozzarella", [("cheddar", 226), ("mozzarella", 113)]),
        ("2 carrots, 1 onion and 1 leek", [("carrot", 156), ("onion", 165), ("leek", 173)]),
        ("8 garlic cloves, 7 cloves chopped, 1 clove grated", []),
        ("500 ml vegetable stock, made with 2 tsp bouillon powder", []),
        ("12 chicken thighs and drumsticks (1.5 kg)", [("chicken-thigh", 750), ("chicken-drumstick", 750)]),
        ("1 large chicken, about 2.5 kg, giblets removed", []),
        ("8 skinless and boneless chicken thighs", []),
        ("2 cups macaroni and cheese", []),
    ],
)
def test_each_food_of_a_line_is_weighed(line, foods):
    weight = one(line)
    assert [(each.food.id, pytest.approx(each.grams.value, rel=0.1)) for each in weight.foods] == foods
    if foods:
        assert weight.food == weight.foods[0].food
        assert weight.grams.value == pytest.approx(sum(each.grams.value for each in weight.foods), abs=0.01)


@pytest.mark.parametrize(
    "line",
    [
        *("1 duck, breasts only", "12 Oreos, filling removed", "1 (14 oz) can chickpeas (use half)"),
        *("1 ricotta", "2 flour", "1 tin shortbread", "48 pieces candy corn"),
    ],
)
def test_a_line_that_is_partly_used_or_counts_what_has_no_piece_is_unsure(line):
    assert not one(line).sure


@pytest.mark.parametrize(("opening", "joint"), [("100 g ", ", 100 g "), ("100 g each ", ", ")])
def test_no_food_of_a_long_line_is_dropped_in_silence(opening, joint):
    foods = ["rice", "peas", "carrots", "leeks"] * 5
    assert one(opening + joint.join([*foods[:15], "butter"])).grams.value == 1600
    too_many = one(opening + joint.join([*foods, "butter"]))
    assert not too_many.sure
    assert too_many.allergens.unknown
    assert "milk" in too_many.allergens.contains


@pytest.mark.parametrize(
    ("line", "language", "sure"),
    [
        ("500 ml half milk, half water", "en", False),
        ("300 ml liquid (half cream, half stock)", "en", False),
        ("400 ml Flüssigkeit (halb Sahne, halb Wasser)", "de", False),
        ("200 g grated cheese (half gouda, half cheddar)", "en", True),
        ("1 cup half and half", "en", True),
    ],
)
def test_a_mixture_of_halves_is_unsure_if_they_differ_much(line, language, sure):
    assert one(line, language=language).sure is sure


@pytest.mark.parametrize("line", ["2 spears pineapple", "1 piece pumpkin", "250 g spinach and cheese tortellini"])
def test_a_guess_at_a_cut_or_at_shares_is_unsure(line):
    assert not one(line, servings=4).sure


def test_what_a_line_warns_of_is_not_its_food_in_any_language():
    assert one("500 g Melone (keine Wassermelone)", language="de").food.id == "melon"
    assert one("200 g de crème fraîche entière (pas allégée)", language="fr").food.id != "light-cream"


def test_a_capital_t_is_part_of_a_name():
    assert one("2 T-bone steaks").food.id == "t-bone-steak"


@pytest.mark.parametrize("line", ["1 cup cashew cream cheese", "1 cup coconut milk yogurt", "100 g quince cheese"])
def test_a_dairy_word_in_the_name_of_a_plant_food_names_no_milk(line):
    assert "milk" not in one(line).allergens.contains


def test_an_amount_per_person_is_for_every_serving():
    assert one("100 g pasta per person", servings=4).grams.value == 400
    assert one("100 g pasta per person").doubts[0] == "unknown_servings"


def test_a_british_tag_gives_british_pints(engine):
    def ml(language, options=None):
        recipe = Recipe(["1 pint milk"], language=language)
        return round(engine.complete_recipe(recipe, options).ingredients[0].measure.amount)

    assert (ml("en-GB"), ml("en-US"), ml("en-GB", Options(region="us"))) == (568, 473, 473)
    assert [region_named(tag) for tag in ("en_AU", "en", "fr-GB")] == ["au", None, None]


def test_the_words_that_are_left_over_say_what_they_do(table):
    leftover = identify(table, given("100 g chopped frozen zorble almonds"), "en").leftover
    assert {each.word: each.effect for each in leftover} == {
        "chopped": "harmless",
        "frozen": "kind",
        "zorble": "unknown",
    }


def test_plain_lines_make_a_sure_recipe():
    weight = weighed("250 g flour", "2 eggs", "1 cup milk", servings=4)
    assert all(line.sure and line.probability > 0.98 and not line.doubts for line in weight.lines)
    assert (weight.total.sure, weight.total.doubts) == (True, [])


@pytest.mark.parametrize(
    ("line", "doubt"),
    [
        ("200 g zorbleflax", "unknown_food"),
        ("80 of sugar", "unreadable_amount"),
        ("40 chickens", "unusual_amount"),
        ("100 g candied carrots", "unexplained_words"),
        ("500 g beef zorble", "unexplained_words"),
        ("200 g zorble linguine", "unexplained_words"),
        ("200 g carrot lox", "unexplained_words"),
        ("1/4 cup liquid from the can of chickpeas", "unexplained_words"),
        ("1 cup sprouted quinoa", "unexplained_words"),
        ("1 cup cream or yogurt", "ambiguous_food"),
        ("2 cups rice, cooked", "ambiguous_food"),
        ("1 recipe sesame dressing", "rough_weight"),
        ("1 slab bacon", "rough_weight"),
        ("1 six-pack of beer", "rough_weight"),
        ("2 cups salad with olive oil", "unexplained_words"),
        ("1 rib roast (ask for a trimmed weight near 10 pounds or so)", "rough_weight"),
    ],
)
def test_a_doubtful_line_says_why_and_makes_its_recipe_unsure(line, doubt):
    weight = weighed("250 g flour", line, servings=4)
    assert (weight.lines[1].sure, doubt in weight.lines[1].doubts) == (False, True)
    assert (weight.total.sure, weight.total.unsure_lines) == (False, [1])


@pytest.mark.parametrize(
    "line",
    [
        "200 g Monterey Jack cheese",
        "2 tbsp butter or oil",
        "1 tsp cream or yogurt",
        "300 g dried egg noodles or 600 g cooked rice",
        "1 tsp zorble mustard",
        "1 cup heavy cream, whipped",
    ],
)
def test_words_that_could_not_move_the_energy_far_raise_no_doubt(line):
    assert one(line).sure


def test_commas_part_seasonings_that_have_no_amount():
    weight = one(estimated("kosher salt, freshly ground pepper", 1, "teaspoon"))
    assert [each.food.id for each in weight.foods] == ["kosher-salt", "black-pepper"]


def test_lines_that_share_a_name_keep_their_own_readings_and_rates(table):
    texts = ["2 peppers", "1/2 tsp ginger", "1 cup ginger", "1 cup (200 g) flour", "1 cup flour", "2 eggs plus 2 yolks"]
    for lines in (texts, texts[::-1]):
        foods = dict(zip(lines, foods_of_lines(table, list(map(given, lines)), "en"), strict=True))
        assert [foods[text].food.id for text in texts[1:3]] == ["ground-ginger", "ginger"]
        assert [round(foods[text].grams[0]) for text in texts[3:5]] == [200, 125]
        assert [each.food.id for each in foods[texts[5]].further] == ["egg-yolk"]


@pytest.mark.parametrize("lines", [("500 g flour", "250 g butter", "250 g sugar"), ("300 g sea bass", "500 g salt")])
def test_an_absurd_serving_makes_a_recipe_unsure(lines):
    weight = weighed(*lines, servings=1, sure_from=0)
    assert (weight.total.sure, weight.total.doubts) == (False, ["absurd_serving"])


def test_the_threshold_moves_the_verdict_but_cannot_clear_an_unknown_food():
    assert not one("2 eggs", sure_from=1).sure
    assert one("500 g beef zorble", sure_from=0.5).sure
    assert not one("200 g zorbleflax", sure_from=0).sure
