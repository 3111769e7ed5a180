"""A line is read the same whether or not its opening has been met before other words."""

from itertools import product

from kitchenscale.reading import read_line, read_parts
from kitchenscale.reading.openings import Openings

OPENINGS = (
    "", "2 ", "00 ", "3 large ", "1 packed cup ", "1 (14 oz) can ", "2 cans ", "200g/7oz ", "a pinch of ", "6 x 15cm ",
    "1 cup (about ", "2 heaping ", "juice of 1 ", "small bunch ", "1 lb 2 oz ", "two 6-ounce ", "Garnish: 2 ", "3 day ",
    "2 c. ",
)  # fmt: skip
RESTS = (
    "onions", "strong flour", "cheese blend", "cupcanola oil", "tomatoes, 400 g", "leek and a half", "old bread",
    "rice plus 2 tbsp", "beans in all", "nice tablespoons honey", "corn tortillas", "peas) frozen", "dill (optional)",
    "butter, a pinch", "gruyère, grated", "pasta per person", "sugar", "lemons/limes", "cod, skinned, each",
    "à soupe sugar",
)  # fmt: skip


def test_an_opening_changes_no_reading(monkeypatch):
    lines = list(map("".join, product(OPENINGS, RESTS)))
    by_openings = {line: (read_line(line), read_parts(line)) for line in lines}
    monkeypatch.setattr(Openings, "end", lambda *_: None)
    assert {line: (read_line(line), read_parts(line)) for line in lines} == by_openings
