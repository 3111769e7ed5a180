"""A line's amount is found and changed, and nothing else of the line is."""

import json
from pathlib import Path

import pytest

from kitchenscale.errors import InvalidInput
from kitchenscale.reading import read_line, rescale_line
from kitchenscale.reading.amount_edits import edit_line, split_line


@pytest.mark.parametrize(
    "marked",
    [
        "Juice of [1] lemon",
        "flour: [200 g]",
        "[1 cup] flour (120 g)",
        "[1 cup plus 2 tbsp] sugar",
        "[1 (14 oz) can] pears",
        "[2 x 400g tins] of tomatoes",
        "[3 cloves] garlic, minced",
        "[3] cloves",
        "[pinch] of salt",
        "[1.200 g] beef",
        "[]salt, to taste",
    ],
)
def test_a_line_is_cut_round_its_amount(marked):
    before, amount, after, _ = split_line("▢ " + marked.replace("[", "").replace("]", ""))
    assert f"{before}[{amount}]{after}" == marked


def test_the_food_key_follows_the_food_and_not_its_amount_or_preparation():
    keys = [split_line(line).food_key for line in ("1 Onion", "3 onions, chopped", "onion", "2 spring onions")]
    assert keys[0] == keys[1] == keys[2] != keys[3]


@pytest.mark.parametrize(
    ("line", "typed", "edited", "language"),
    [
        ("Juice of 1 lemon", "2", "Juice of 2 lemons", "en"),
        ("Juice of lemons", "1", "Juice of 1 lemon", "en"),
        ("200 g\tflour", "300", "300 g flour", "en"),
        ("flour: 200 g", "2 cups", "flour: 2 cups", "en"),
        ("1 cup flour (120 g)", "2 cups", "2 cups flour (240 g)", "en"),
        ("1 cup (120 g) flour", "250 g", "250 g flour", "en"),
        ("1 cup flour (120 g), sifted", "", "flour, sifted", "en"),
        ("flour: 200 g, sifted", "", "flour, sifted", "en"),
        ("butter: 100 g softened", "", "butter softened", "en"),
        ("120g/4oz flour", "1 cup", "1 cup flour", "en"),
        ("- 1 cup of milk", "2", "- 2 cups of milk", "en"),
        ("1 (14 oz) can pears", "2", "2 (14 oz) cans pears", "en"),
        ("1 (14 oz) can pears", "1 (28 oz) can", "1 (28 oz) can pears", "en"),
        ("1 can tomatoes (14 oz)", "500 g", "500 g tomatoes", "en"),
        ("3 cloves garlic, minced", "1 tbsp", "1 tbsp garlic, minced", "en"),
        ("garlic cloves", "3 cloves", "3 garlic cloves", "en"),
        ("2 eggs", "1 large", "1 large egg", "en"),
        ("2 eggs plus 1 yolk", "4", "4 eggs plus 2 yolks", "en"),
        ("1.200 g beef", "1200", "1200 g beef", "en"),
        ("1 glass wine", "", "wine", "en"),
        ("huile", "2 c. à soupe", "2 c. à soupe d'huile", "fr"),
        ("le jus d'un citron", "2", "le jus de 2 citrons", "fr"),
        ("Zwiebel", "3", "3 Zwiebeln", "de"),
        ("Aglio 2 spicchi", "1", "Aglio 1 spicchio", "it"),
        ("1 cebolla y media", "2", "2 cebollas", "es"),
    ],
)
def test_a_new_amount_takes_the_place_of_the_old_one(line, typed, edited, language):
    assert edit_line(line, typed, language=language) == (edited, edited)


def test_a_bare_number_takes_the_unit_that_was_shown():
    assert edit_line("2 cups flour", "300", shown="250 g").line == "300 g flour"
    assert edit_line("oil", "3", shown="1 tablespoon").line == "3 tablespoons oil"


@pytest.mark.parametrize(
    ("line", "typed", "factor", "shown"),
    [
        ("1 onion", "3", 5, "3 onions"),
        ("Juice of lemons", "3", 2.5, "Juice of 3 lemons"),
        ("2 eggs", "3", 2.5, "3 eggs"),
        ("2 cups flour", "7", 2.5, "7 cups flour"),
        ("2 cups milk", "900 ml", 1.75, "900 ml milk"),
        ("1 (14 oz) can pears", "5", 2.5, "5 (14 oz) cans pears"),
    ],
)
def test_an_edit_at_another_size_is_written_as_a_cook_would_and_rescales_to_what_was_typed(line, typed, factor, shown):
    edited = edit_line(line, typed, factor)
    assert "." not in edited.line
    assert "/5" not in edited.line
    assert read_line(edited.line).measure.amount == pytest.approx(read_line(shown).measure.amount / factor, rel=0.25)
    assert rescale_line(edited.exact_line, factor).text == shown


def test_an_amount_for_each_person_is_the_same_at_any_size():
    assert set(edit_line("100 g pasta per person", "120", 3)) == {"120 g pasta per person"}


@pytest.mark.parametrize("typed", ["-1 tsp", "−1", "0", "lots", "2 cups sugar", "1/0", "9" * 20])
def test_what_is_no_amount_is_refused(typed):
    with pytest.raises(InvalidInput, match="above 0"):
        edit_line("1 tsp salt", typed)


def test_no_edit_of_a_labelled_line_loses_its_name_or_reads_as_another_amount():
    files = (Path(__file__).parent / "cases").glob("l*.jsonl")
    cases = [json.loads(row) for file in files for row in file.read_text(encoding="utf-8").splitlines()]
    tried, refused = 0, []
    for case in (case for case in cases if case.get("name_has") and case.get("amount")):
        language, stem = case.get("language", "en"), case["name_has"].lower()[:3]
        for typed, factor, grams in (("2", 1, None), ("300 g", 2, 150), ("", 1, None)):
            tried += 1
            try:
                line = edit_line(case["line"], typed, factor, language=language).line
            except InvalidInput:
                refused.append((case["line"], typed))
                continue
            measure = read_line(line, language).measure
            assert stem in line.lower() or typed == "2", (case["line"], line)  # a plural may change the stem
            assert len(split_line(line, language).food_key) > 1, (case["line"], line)
            assert (measure is None) == (typed == ""), (case["line"], line)
            assert grams is None or measure.amount == grams, (case["line"], line)
    assert tried > 400
    assert len(refused) < tried / 100, refused
