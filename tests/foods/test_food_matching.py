import pytest

from kitchenscale.foods.terms import FORMS, PORTIONS, PREPARATIONS, PURPOSES, SIZES
from kitchenscale.foods.words import LANGUAGES, vocabulary_of
from kitchenscale.reading import LANGUAGES as READ_LANGUAGES
from support.weighing import one

ENGLISH = {
    "the noun comes last": {
        "2 tbsp crunchy peanut butter": "peanut-butter",
        "1 cup cherry tomatoes, halved": "cherry-tomato",
        "1 cup chocolate milk": "chocolate-milk",
        "100 g milk chocolate": "milk-chocolate",
        "4 large white eggs": "egg",
        "3 egg whites": "egg-white",
        "2 lb beef brisket": "brisket",
        "4 salmon steaks": "salmon",
        "200 g aged gouda cheese": "gouda",
        "3 cloves of garlic": "garlic",
        "3 whole cloves": "clove",
        "1 leg of lamb": "lamb-leg",
        "1 cup half & half": "half-and-half",
    },
    "the first food of a choice or a remark": {
        "1 cup chicken or vegetable stock": "chicken-stock",
        "2 tbsp butter or olive oil": "butter",
        "1 beef or lamb stock cube": "beef-stock-cube",
        "9 oz spinach and cheese ravioli": "ravioli",
        "2 skinless, boneless chicken thighs": "boneless-chicken-thigh",
        "1 can tuna in olive oil": "tuna-in-oil",
        "2 eggs, plus 3 egg yolks": "egg",
        "1 tsp turmeric (haldi) powder": "turmeric",
        "2 cups sugar, brown": "brown-sugar",
    },
    "words and amounts pick the form": {
        "2 cups cooked long-grain rice": "cooked-rice",
        "200 g rice, cooked": "rice",
        "1 cup rice (measured after cooking)": "cooked-rice",
        "2 cups chicken, cooked and diced": "cooked-chicken",
        "1 tbsp thyme, dried": "dried-thyme",
        "1 tsp thyme": "dried-thyme",
        "1 tsp chopped thyme": "thyme",
        "1 bunch basil, washed and dried": "basil",
        "1 tsp coriander": "ground-coriander",
        "1 bunch coriander": "cilantro",
        "1 (14 oz) can tomatoes": "canned-tomatoes",
        "1 cup chickpeas, soaked overnight": "dried-chickpeas",
        "1 cup reduced-fat sour cream": "light-sour-cream",
        "1/2 tsp pepper": "black-pepper",
        "2 peppers, sliced": "bell-pepper",
        "Juice of 2 limes": "lime-juice",
        "1 orange, rind removed": "orange",
        "12 tart shells": "puff-pastry-shell",
        "2 cups chicken bouillon": "chicken-stock",
    },
    "a food that is only offered, or warned against": {
        "1 cup pecans (you may substitute sliced almonds or pine nuts)": "pecan",
        "1 cup milk (feel free to swap in unsweetened almond milk)": "milk",
        "1 cup sugar (don't use brown sugar)": "sugar",
    },
    "lean to fat": {
        "1 lb ground beef (93/7)": "ninety-five-lean-ground-beef",
        "1 lb 85/15 ground beef": "lean-ground-beef",
        "1 lb 90/10 beef mince": "extra-lean-ground-beef",
        "1 lb 96% lean beef": "ninety-five-lean-ground-beef",
        "1 lb shrimp (71/90)": "shrimp",
    },
    "other spellings": {
        "2 COURGETTES": "zucchini",
        "1 jalapeño chile": "jalapeno",
        "1 cup confectioners' sugar": "powdered-sugar",
        "150 g Greek yoghurt": "greek-yogurt",
    },
}


@pytest.mark.parametrize(("line", "food"), [pair for kind in ENGLISH.values() for pair in kind.items()])
def test_a_line_names_its_food(line, food):
    assert one(line).food.id == food


@pytest.mark.parametrize(
    ("language", "line", "food", "grams"),
    [
        ("fr", "2 gousses d'ail", "garlic", 8),
        ("fr", "3 jaunes d'œufs", "egg-yolk", 51),
        ("fr", "1 noix de beurre", "butter-knob", 14),
        ("fr", "200 g de comté râpé", "gruyere", 200),
        ("fr", "100 g de raisins", "grape", 100),
        ("es", "2 cucharadas de aceite de oliva", "olive-oil", 27),
        ("es", "1 lata de atún", "canned-tuna", 150),
        ("es", "50 g de leche en polvo", "milk-powder", 50),
        ("it", "300 g di pesche", "peach", 300),
        ("it", "300 g di pesce", "white-fish", 300),
        ("it", "2 rametti di rosmarino", "rosemary", 4),
        ("pt", "1 lata de leite condensado", "condensed-milk", 397),
        ("pt", "2 limões", "lime", 140),
        ("de", "3 Knoblauchzehen", "garlic", 12),
        ("de", "2 EL Zitronensaft", "lemon-juice", 31),
        ("de", "100 g Mandeln, gemahlen", "ground-almonds", 100),
        ("de", "1 Pck. Backpulver", "baking-powder", 14),
        ("nl", "300 g kabeljauwfilets", "cod", 300),
        ("nl", "2 rode uien", "red-onion", 310),
        ("nl", "4 lente-uien", "spring-onion", 60),
        ("nl", "6 ansjovisfilets in olijfolie", "anchovy", 24),
        ("nl", "100 ml ananassap", "pineapple-juice", 105),
        ("nl", "250 g penne", "pasta", 250),
        ("und", "100 g mozzarella", "mozzarella", 100),
    ],
)
def test_other_languages(language, line, food, grams):
    weight = one(line, language=language)
    assert (weight.food.id, weight.grams.value) == (food, pytest.approx(grams, rel=0.1))


@pytest.mark.parametrize(
    ("line", "food", "match"),
    [
        ("1 cup flour", "flour", "name"),
        ("200 g mozarella cheese", "mozzarella", "spelling"),
        ("2 thymesprigs", "thyme", "spelling"),
        ("1 tsp nigella seeds", "nigella-seed", "similar"),
        ("100 g pancetta", "pancetta", "similar"),
        ("100 g Yarg cheese", "cheese", "category"),
        ("2 tbsp gooseberry sauce", "sauce", "category"),
        ("100 g zorbleflax", "", "unknown"),
    ],
)
def test_the_answer_says_how_it_was_matched(line, food, match):
    assert (one(line).food.id, one(line).food.match) == (food, match)


def test_a_weaker_match_has_a_wider_interval():
    named, vague, unknown = (one(f"100 g {name}").nutrition.kcal for name in ("cheddar", "Yarg cheese", "zorbleflax"))
    assert named.high / named.low < vague.high / vague.low < unknown.high / unknown.low


def test_every_language_that_is_read_has_three_hundred_foods(table):
    assert set(READ_LANGUAGES) == LANGUAGES
    for language in LANGUAGES - {"en"}:
        assert len(vocabulary_of(language).names) >= 300


@pytest.mark.parametrize("language", sorted(LANGUAGES))
def test_every_name_leads_to_its_own_food(table, language):
    names = vocabulary_of(language).names or {entry.id: entry.names for entry in table.entries.values()}
    for food_id, written in names.items():
        for name in written:
            if not name.startswith("?"):
                assert table.mention(name.lstrip("+~"), language).entry.id == food_id, name


@pytest.mark.parametrize("language", sorted(LANGUAGES))
def test_a_language_spells_only_words_that_mean_something(language):
    grammar = {"", "and", "or", "per_person", "with", "more", "maybe", "half"}
    states = {"raw", "heaped", "drained", "peeled", "piece"}
    only_in_english = {
        "chilli",
        "yogurt",
        "flavored",
        "boned",
        "skin_on",
        "loose",
        "bouillon",
        "offcut",
        "multipack",
        "partly",
        "will_do",
    }
    spelt = {word for phrases in vocabulary_of(language).phrases.values() for _, word in phrases}
    assert spelt <= {*FORMS, *PORTIONS, *PREPARATIONS, *PURPOSES, *SIZES, *grammar, *states, *only_in_english}


def test_the_table_holds_together(table):
    for entry in table.entries.values():
        kcal, protein, fat, saturated, carbohydrate, sugars, fibre, _ = entry.per_100g
        assert all(form in table for form in entry.forms.values()), entry.id
        assert protein + fat + carbohydrate <= 102, entry.id
        assert (saturated <= fat + 0.1, max(sugars, fibre) <= carbohydrate + 2, kcal <= 902) == (True,) * 3, entry.id
        assert entry.usda_id or entry.match == "similar" or entry.id == "equipment", entry.id
        if "bought" in entry.forms:
            assert "" in entry.pieces, entry.id
