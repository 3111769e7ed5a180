"""The public API's behaviour, on the default bundle."""

from dataclasses import replace

import pytest

from kitchenscale.measures.units import UNITS
from kitchenscale_client import Client, Ingredient, InvalidRecipe, Options, Recipe
from support.samples import CURRY, assorted

CAKE = ["2 cups flour", "1 cup sugar", "1/2 cup butter", "2 eggs", "1 teaspoon baking powder", "1/2 teaspoon salt"]


def estimates(result):
    return [line.estimate for line in result.ingredients if line.estimate]


def codes(owner):
    return [warning.code for warning in owner.warnings]


def test_every_line_comes_back_in_order_with_its_source(engine):
    lines = [" 1½ Cups  flour ", "milk", "For the top:", "", "11/2 cups sugar", "2-3 eggs"]
    result = engine.complete_recipe(Recipe(lines, id="a1", title="Bake", yield_text="Serves 4-6"))
    assert (result.id, result.title, result.servings) == ("a1", "Bake", 5)
    assert [line.line for line in result.ingredients] == lines
    assert [line.source for line in result.ingredients] == [
        "given",
        "estimated",
        "heading",
        "blank",
        "unreadable",
        "given",
    ]
    flour, milk, _, _, sugar, eggs = result.ingredients
    assert (flour.display, flour.amount) == (lines[0], pytest.approx(354.882))
    assert milk.display == f"{milk.estimate.text} milk"
    assert (codes(sugar), sugar.amount) == (["unreadable_amount"], None)
    assert (eggs.measure.min_value, eggs.measure.value, eggs.measure.max_value, eggs.measure.text) == (2, 2.5, 3, "2-3")


def test_estimates_agree_with_themselves(engine):
    found = [estimate for result in engine.complete_recipes(assorted(20)) for estimate in estimates(result)]
    for estimate in found:
        assert UNITS[estimate.unit].type == estimate.type == next(iter(estimate.type_probabilities))
        assert estimate.amount == pytest.approx(estimate.value * UNITS[estimate.unit].size)
        assert 0 < estimate.low <= estimate.amount <= estimate.high
        assert sum(estimate.type_probabilities.values()) == pytest.approx(1, abs=1e-3)
        assert {UNITS[unit].type for unit in estimate.unit_probabilities} == {estimate.type}
        assert estimate.text not in [other.text for other in estimate.alternatives]
    assert sum(bool(estimate.alternatives) for estimate in found) > len(found) / 2


def test_cumin_in_a_prawn_curry_is_about_a_teaspoon(engine):
    answer = engine.predict_ingredient("cumin", Recipe(["onion", "prawns"], title="Prawn curry", servings=4))
    assert answer.estimate.unit == "teaspoon"
    assert 0.5 <= answer.estimate.value <= 2
    assert answer.model_versions.type == engine.get_info().predictors[0].model_version


def test_a_target_needs_no_context_and_keeps_a_place_that_it_has(engine):
    assert engine.predict_ingredient("eggs").estimate.type == "count"
    alone = Recipe(["1 lb prawns", "ground cumin", "1 onion"])
    assert engine.predict_ingredient("Ground Cumin", alone).estimate == estimates(engine.complete_recipe(alone))[0]


def test_known_amounts_inform_the_missing_ones(engine):
    small, large = (
        estimates(
            engine.complete_recipe(
                Recipe([f"{n} cups flour", f"{n} eggs", f"{n} teaspoons sugar", "milk"], title="Pancakes")
            )
        )[0]
        for n in (1, 8)
    )
    assert large.amount > 2 * small.amount


def test_servings_scale_and_beyond_the_trained_range_linearly(engine):
    few, many, crowd = (engine.complete_recipe(Recipe(["rice", "water"], servings=n)) for n in (4, 100, 5000))
    assert estimates(many)[0].amount > 4 * estimates(few)[0].amount
    assert estimates(crowd)[0].amount == pytest.approx(50 * estimates(many)[0].amount, rel=0.25)
    assert (codes(many), codes(crowd)) == ([], ["servings_extrapolated"])


def test_a_count_of_biscuits_is_not_servings(engine):
    result = engine.complete_recipe(Recipe(["flour"], yield_text="Makes 30 biscotti"))
    assert (result.servings, codes(result)) == (None, ["yield_without_servings"])
    assert engine.complete_recipe(Recipe(["flour"], servings=2, yield_text="Serves 8")).servings == 2


def test_unfamiliar_and_discretionary_lines_are_marked(engine):
    nonsense, polish, salt, flour = engine.complete_recipe(
        Recipe(["xqzt blorp", "mąka pszenna", "salt, to taste", "flour"])
    ).ingredients
    assert [codes(line) for line in (nonsense, polish, salt, flour)] == [["unfamiliar_ingredient"]] * 2 + [[], []]
    assert (salt.estimate.discretionary, salt.display, flour.estimate.discretionary) == (True, "salt, to taste", False)


@pytest.mark.parametrize(
    ("lines", "source"),
    [
        (["bunch dill", "salmon", "head fennel"], "estimated"),
        (["bunch dill", "400 g salmon", "pepper"], "given"),
        (["small bunch dill", "salmon"], "given"),
        (["bunch of dill", "salmon"], "given"),
        (["bunch dill"], "given"),
    ],
)
def test_a_bare_bunch_is_a_name_only_in_a_list_of_names(engine, lines, source):
    assert engine.complete_recipe(Recipe(lines)).ingredients[0].source == source


@pytest.mark.parametrize(
    ("lines", "source"),
    [
        (["MEATBALLS", "500 g pork", "1 egg"], "heading"),
        (["MEATBALLS", "500 G PORK", "1 EGG"], "estimated"),
        (["MEATBALLS", "500 g pork", "egg"], "estimated"),
        (["EVOO", "500 g pork", "1 egg"], "estimated"),
        (["SALT TO TASTE", "500 g pork", "1 egg"], "estimated"),
        ([Ingredient("MEATBALLS"), "500 g pork", "1 egg"], "estimated"),
    ],
)
def test_capitals_make_a_heading_only_among_ordinary_lines_with_amounts(engine, lines, source):
    assert engine.complete_recipe(Recipe(lines)).ingredients[0].source == source


def test_letter_case_changes_nothing(engine):
    shouted = Recipe([line.upper() for line in CURRY.ingredients], title="PRAWN CURRY", tags=["INDIAN"], servings=4)
    assert estimates(engine.complete_recipe(shouted)) == estimates(engine.complete_recipe(CURRY))


def test_a_recipe_longer_than_the_window_is_estimated_whole(engine):
    result = engine.complete_recipe(Recipe(["large free-range eggs", "freshly ground black pepper"] * 100))
    assert [estimate.type for estimate in estimates(result)] == ["count", "volume"] * 100


def test_special_tokens_are_plain_text(engine):
    spaced, literal = (Recipe([f"salt {token} sugar", "flour"], title=token) for token in ("[ sep ]", "[SEP]"))
    assert estimates(engine.complete_recipe(literal)) == estimates(engine.complete_recipe(spaced))


def test_a_recipe_gets_the_same_answer_alone_and_in_any_batch(engine):
    recipes = assorted(30)
    alone = [engine.complete_recipe(recipe) for recipe in recipes]
    assert engine.complete_recipes(recipes) == alone == engine.complete_recipes(recipes[::-1])[::-1]


@pytest.mark.parametrize(
    "options", [None, Options(style="paper"), Options(unit="g"), Options(measure_by="weight", region="uk")]
)
def test_the_engines_batch_is_the_clients_down_to_the_type_of_each_number(engine, client, options):
    counted = Recipe(["pinch of salt", "1-2 cups oats", Ingredient("eggs", 3), "milk"], yield_text="12 scones")
    recipes = [*assorted(6), CURRY, counted, replace(counted, total_grams=900), Recipe([], id="empty")]
    here, there = (each.complete_recipes(recipes, options, check=True, weigh=True) for each in (engine, client))
    assert repr(here) == repr(there)
    assert [bool(result.error) for result in here] == [False] * 9 + [True]


def test_structured_ingredients_equal_their_lines(engine):
    parts = [Ingredient("flour", 2, "cup"), Ingredient("eggs", 2), Ingredient("milk")]
    assert engine.complete_recipe(Recipe(parts)) == engine.complete_recipe(Recipe(["2 cups flour", "2 eggs", "milk"]))
    assert engine.complete_recipe(Recipe([Ingredient("7 grain cereal")])).ingredients[0].name == "7 grain cereal"


def test_options(engine):
    recipe = Recipe(["chicken stock", "salt", "minced beef", "eggs"], servings=4)

    def units(**options):
        return [estimate.unit for estimate in estimates(engine.complete_recipe(recipe, Options(**options)))]

    stock, salt, beef, eggs = units(system="metric")
    assert (stock in ("ml", "l"), salt in ("teaspoon", "pinch"), beef, eggs) == (True, True, "g", "piece")
    assert not any(UNITS[unit].metric for unit in units(system="us"))
    assert {UNITS[unit].type for unit in units(types=["weight"])} == {"weight"}
    assert units(unit="ml") == ["ml"] * 4
    paper = engine.predict_ingredient("flour", options=Options(style="paper", unit="g")).estimate
    assert "/" in paper.low_text + paper.text + paper.high_text


def test_an_ingredients_own_pin_wins_and_an_awkward_one_warns(engine):
    flour, salt = engine.complete_recipe(
        Recipe([Ingredient("flour", unit="g"), "salt"]), Options(unit="gallon")
    ).ingredients
    assert (flour.estimate.unit, salt.estimate.unit, codes(salt)) == ("g", "gallon", ["awkward_unit"])
    assert salt.estimate.value > 0


@pytest.mark.parametrize(("index", "wrong"), [(1, "24 cups sugar"), (5, "1 cup salt"), (0, "1/8 teaspoon flour")])
def test_check_flags_the_wrong_line_alone(engine, index, wrong):
    lines = [wrong if n == index else line for n, line in enumerate(CAKE)]
    result = engine.check_recipe(Recipe(lines, title="Plain cake", servings=8))
    assert [line.check.suspect for line in result.ingredients] == [n == index for n in range(len(CAKE))]
    expected = result.ingredients[index].check.expected
    assert expected.low <= engine.complete_recipe(Recipe([CAKE[index]])).ingredients[0].amount <= expected.high


def test_a_checked_line_does_not_see_its_own_amount(engine):
    one, other = (
        engine.check_recipe(Recipe([first, *CAKE[1:]])).ingredients[0].check
        for first in ("1 cup flour", "9 cups flour")
    )
    assert one.expected == other.expected
    assert one.tail_probability > other.tail_probability


def test_rescaling_is_linear_and_chooses_units_anew(engine):
    recipe = Recipe(
        ["6 teaspoons sugar", "1-2 eggs", "250 g oats", "1 cup milk, 2 tbsp of it warm", "raisins"], servings=2
    )
    result = engine.rescale_recipe(recipe, servings=16)
    assert [line.display for line in result.ingredients[:3]] == ["1 cup sugar", "8-16 eggs", "2 kg oats"]
    assert (result.servings, result.ingredients[0].line, result.ingredients[3].display) == (
        16,
        "6 teaspoons sugar",
        "8 cups milk, 1 cup of it warm",
    )
    assert result.ingredients[4].amount == pytest.approx(
        8 * engine.complete_recipe(recipe).ingredients[4].amount, rel=0.35
    )
    converted = engine.rescale_recipe(Recipe(["1 lb oats", "1 tsp salt"]), Options(system="metric"), factor=1)
    assert [line.display for line in converted.ingredients] == ["455 g oats", "1 tsp salt"]
    with pytest.raises(InvalidRecipe, match=r"recipe\.servings is needed"):
        engine.rescale_recipe(Recipe(["1 egg"]), servings=4)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ingredients": []}, "at least one ingredient"),
        ({"ingredients": ["", " "]}, "at least one ingredient"),
        ({"ingredients": ["salt"] * 201}, "recipe.ingredients has 201 lines, and the limit is 200"),
        ({"ingredients": ["salt", "x" * 1001]}, r"ingredients\[1\] has 1,001 characters, and the limit is 1,000"),
        ({"ingredients": [Ingredient("salt", -1, "g")]}, r"ingredients\[0\].value must be above 0"),
        ({"ingredients": [Ingredient(" ", 1)]}, r"ingredients\[0\].name"),
        ({"tags": ["t"] * 101}, "recipe.tags has 101 tags, and the limit is 100"),
        ({"title": "x" * 1001}, "recipe.title has 1,001 characters"),
        ({"servings": 0}, "recipe.servings must be above 0 and at most 10,000"),
        ({"servings": 10_001}, "recipe.servings must be above 0 and at most 10,000"),
    ],
)
def test_a_bad_recipe_is_refused_by_field_and_spares_its_neighbours(client, changes, message):
    bad = replace(CURRY, id="bad", **changes)
    with pytest.raises(InvalidRecipe, match=message):
        client.complete_recipe(bad)
    before, refused, after = client.complete_recipes([CURRY, bad, CURRY])
    assert (refused.id, type(refused.error), before.error, after) == ("bad", InvalidRecipe, None, before)


def test_a_batch_past_the_limits_is_refused(client):
    with pytest.raises(InvalidRecipe, match="1,001 recipes, and the limit is 1,000"):
        client.complete_recipes([Recipe(["salt"])] * 1001)
    with pytest.raises(InvalidRecipe, match="10,200 lines, and the limit is 10,000"):
        client.complete_recipes([Recipe(["salt"] * 200)] * 51)
    with pytest.raises(InvalidRecipe, match="the limit is 4,194,304"):
        client.complete_recipe(Recipe(["x" * (5 << 20)]))


def test_no_reply_passes_a_default_clients_limit(client):
    results = client.complete_recipes([Recipe(["1 g " + "x" * 990] * 200, id=str(n)) for n in range(10)])
    outcomes = [result.error and result.error.code for result in results]
    assert (outcomes[0], outcomes[-1], results[-1].id) == (None, "RESOURCE_EXHAUSTED", "9")


def test_a_recipe_whose_own_answer_is_too_large_is_refused(fleet, targets):
    orchestrator = fleet.orchestrator(targets, "--max-lines-per-recipe=1000")
    with (
        Client(orchestrator.address) as client,
        pytest.raises(InvalidRecipe, match=r"answer has .* limit is 4,194,304"),
    ):
        client.complete_recipe(Recipe(["1 g " + "米" * 990] * 600))
