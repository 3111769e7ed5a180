import time
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kitchenscale.measures.numerals import write_quantity
from kitchenscale.measures.units import UNITS
from kitchenscale.reading import Kind, is_discretionary, read_line, read_servings


@pytest.mark.parametrize(
    ("line", "value", "unit", "name"),
    [
        ("1½ cups rye flour", 1.5, "cup", "rye flour"),
        ("2 ⅓ c. stock", 7 / 3, "cup", "stock"),
        ("1-1/4 tsp caraway", 1.25, "teaspoon", "caraway"),
        ("3–5 tbsp kefir", 4, "tablespoon", "kefir"),
        ("2 to 4 shallots", 3, "piece", "shallots"),
        ("0,75 l cider", 0.75, "l", "cider"),
        ("1,250 g quinces", 1250, "g", "quinces"),
        ("2 T tahini", 2, "tablespoon", "tahini"),
        ("2 t tahini", 2, "teaspoon", "tahini"),
        ("6 fl. oz. stout", 6, "fluid_ounce", "stout"),
        ("3 (15 ounce) cans hominy", 45, "ounce", "hominy"),
        ("1 (330 ml) bottle or can porter", 330, "ml", "porter"),
        ("2 x 225g paneer", 450, "g", "paneer"),
        ("2 tins (400 g each) lentils", 800, "g", "lentils"),
        ("1 cup plus 4 tablespoons rye", 1.25, "cup", "rye"),
        ("1 lb 4 oz mutton", 1.25, "lb", "mutton"),
        ("175g/6oz barley", 175, "g", "barley"),
        ("three quarters of a cup of whey", 0.75, "cup", "whey"),
        ("half a dozen quail eggs", 6, "piece", "quail eggs"),
        ("Pinch of mace", 1, "pinch", "mace"),
        ("1 bunch chervil", 1, "piece", "bunch chervil"),
        ("spelt flour: 320 g", 320, "g", "spelt flour"),
        ("1 cup 2% milk", 1, "cup", "2% milk"),
        ("&frac14; cup salt &amp; vinegar crisps", 0.25, "cup", "salt & vinegar crisps"),
        ("• 2 tbsp miso ($0.40)", 2, "tablespoon", "miso"),
        ("Â½ cup crÃ¨me", 0.5, "cup", "crème"),
        ("2\tcups\x00oats", 2, "cup", "oats"),
    ],
)
def test_a_given_amount(line, value, unit, name):
    reading = read_line(line)
    assert (reading.kind, reading.measure.unit, reading.name) == (Kind.GIVEN, unit, name)
    assert reading.measure.value == pytest.approx(value, rel=1e-4)


@pytest.mark.parametrize(
    ("kind", "lines"),
    [
        (
            Kind.MISSING,
            ["five-spice powder", "00 flour", "2% milk", "SEA SALT", "pound cake", "9-inch pie crust", "[SEP] x"],
        ),
        (Kind.HEADING, ["For the glaze:", "## Filling", "**Crumb**", "To serve"]),
        (Kind.BLANK, ["", "  ", "---", "•"]),
        (
            Kind.UNREADABLE,
            ["11/2 cups oats", "1.200 g oats", "1/0 cup oats", "5-2 cups oats", "0 g oats", "2 glasses gin"],
        ),
        (Kind.UNREADABLE, ["300m/10fl oz whey", "350 degrees", "pinches thyme", "2 cups", "9" * 30 + " g oats"]),
    ],
)
def test_lines_with_no_certain_amount(kind, lines):
    readings = [read_line(line) for line in lines]
    assert [reading.kind for reading in readings] == [kind] * len(lines)
    assert all(bool(reading.doubt) == (kind is Kind.UNREADABLE) and not reading.measure for reading in readings)


def test_a_range_keeps_its_ends():
    assert read_line("500 g - 1 kg bones").measure == ("g", 500, 1000)


@pytest.mark.parametrize(
    ("text", "servings"),
    [("4", 4), ("Serves 6-8", 7), ("two portions", 2), ("18 buns (9 servings)", 9), ("Makes 30 biscotti", None),
     ("1 9-inch tart", None), ("about 2 cups", None), ("", None)],
)  # fmt: skip
def test_yields(text, servings):
    assert read_servings(text) == servings


def test_discretion():
    assert all(map(is_discretionary, ["salt, to taste", "oil for deep frying", "dill (optional)"]))
    assert not any(map(is_discretionary, ["salt", "tasteless oil", "frying steak"]))


@given(st.integers(1, 999), st.sampled_from([0, 1 / 8, 1 / 4, 1 / 2, 3 / 4]), st.sampled_from(sorted(UNITS)))
def test_what_is_written_is_read_back(whole, part, unit):
    value = whole + (part if unit in ("cup", "lb", "piece", "teaspoon") else 0)
    reading = read_line(f"{write_quantity(value, unit)} sorrel")
    assert (reading.measure.unit, reading.measure.value, reading.name) == (unit, value, "sorrel")


PARTS = [*"12½.,-/()[]x<>&*_$:é   ", "1/2", "to", "or", "a", "of", "plus", "cup", "g", "oz", "can", "dozen", "half"]


@given(st.text() | st.lists(st.sampled_from(PARTS)).map("".join) | st.lists(st.sampled_from(PARTS)).map(" ".join))
def test_any_text_gets_a_sound_reading(text):
    reading = read_line(text)
    assert (reading.measure is not None) == (reading.kind is Kind.GIVEN)
    assert not reading.measure or (0 < reading.measure.amount <= 1e8 and reading.measure.least <= reading.measure.most)
    assert (read_servings(text) or 1) > 0


def cost(text):
    times = []
    for _ in range(3):
        started = time.thread_time()
        read_line(text), read_servings(text)
        times.append(time.thread_time() - started)
    return min(times)


@pytest.mark.parametrize("seed", range(60))
def test_work_grows_linearly_with_length(seed):
    """Thirty times the length may cost 150 times the CPU; a quadratic reader would take 900."""
    chance = Random(seed)
    start, repeated = (chance.choice(["", " "]).join(chance.choices(PARTS, k=chance.randint(1, 3))) for _ in range(2))
    short, long = (start + repeated * (length // len(repeated)) + "!z" for length in (500, 15_000))
    assert cost(long) < 150 * max(cost(short), 5e-5), (start, repeated)
