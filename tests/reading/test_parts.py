import pytest

from kitchenscale.reading import Measure, Parts, read_parts


@pytest.mark.parametrize(
    ("line", "language", "parts"),
    [
        ("2 large eggs, lightly beaten", "en", {"food": "eggs", "size": "large", "preparation": "lightly beaten"}),
        ("3 garlic cloves (optional)", "en", {"food": "garlic", "container": "cloves", "optional": True, "note": ""}),
        ("2 teaspoons whole cloves", "en", {"food": "whole cloves", "container": ""}),
        ("2 cloves", "en", {"food": "cloves", "container": ""}),
        ("1 rib eye steak", "en", {"food": "rib eye steak", "container": ""}),
        ("2 (14 oz) tins plums, drained", "en", {"food": "plums", "container_key": "can", "size": "14 oz", "packs": 2}),
        ("1 firmly packed cup brown sugar", "en", {"food": "brown sugar", "preparation_keys": ("packed",)}),
        ("finely chopped fresh dill, to serve", "en", {"food": "fresh dill", "note": "to serve"}),
        ("4 boneless, skinless thighs", "en", {"food": "boneless, skinless thighs"}),
        ("1 lb apples (such as Cox), cored", "en", {"food": "apples", "note": "such as Cox", "preparation": "cored"}),
        ("2-inch piece ginger", "en", {"food": "ginger", "size": "2-inch", "container_key": "piece"}),
        ("2 parts gin", "en", {"food": "gin", "ratio": True}),
        (
            "2 kleine Zwiebel(n), in Ringe geschnitten",
            "de",
            {"food": "Zwiebel", "size_key": "small", "preparation_keys": ("chopped",)},
        ),
        ("2 gousses d'ail écrasées", "fr", {"food": "ail", "container_key": "clove", "preparation": "écrasées"}),
        ("1 cebolla grande picada (opcional)", "es", {"food": "cebolla", "size": "grande", "optional": True}),
        ("Aglio 2 spicchi", "it", {"food": "Aglio", "container_key": "clove"}),
        (
            "1 bosje verse munt (fijngehakt)",
            "nl",
            {"food": "verse munt", "container_key": "bunch", "preparation": "fijngehakt"},
        ),
        ("1 tasse de cassonade", "fr", {"food": "cassonade", "preparation_keys": ()}),
        ("melted butter (2 sticks)", "en", {"preparation": "melted"}),
        ("sal a gosto", "pt", {"food": "sal", "note": "a gosto"}),
    ],
)
def test_the_parts_of_a_line(line, language, parts):
    read = read_parts(line, language)
    assert {name: getattr(read, name) for name in parts} == parts


@pytest.mark.parametrize(
    ("line", "second"),
    [
        ("1 cup (120 g) oats", ("g", 120, 120)),
        ("1 cup oats, about 120 g", ("g", 120, 120)),
        ("1 cup (2 sticks/8 oz/225 g) butter", ("g", 225, 225)),
        ("2 potatoes (250 g each)", ("g", 500, 500)),
        ("2 (14 oz/400 g) cans plums", ("g", 800, 800)),
        ("1 lb onions (about 3)", ("piece", 3, 3)),
        ("1 cup water, plus 2 tbsp for the tin", None),
        ("1 cup rice (550 g cooked)", None),
        ("1 cup plums (from a 400 g can)", None),
        ("3/4 cup (170 g) plus 2 tbsp butter", None),
        ("1 tsp salt (Note 2)", None),
    ],
)
def test_a_second_amount_is_one_for_the_whole_line(line, second):
    assert read_parts(line).second == (second and Measure(*second))


def test_a_heading_has_no_parts():
    assert read_parts("For the sauce:") == Parts()
