"""What a written amount may have been, and how that is weighed against what the model expects."""

import numpy as np
import pytest

from kitchenscale.model.bins import STEPS
from kitchenscale.model.queries import Distribution
from kitchenscale.orchestrator.slips import candidates
from kitchenscale.orchestrator.suspicion import suspicion
from kitchenscale.reading import Measure


def written(value, unit):
    return Measure(unit, value, value)


def around(amount, spread=0.12):
    """A bell in log10, as a predictor packs it."""
    gaps = (np.arange(240) - 120) / STEPS
    bell = np.exp(-0.5 * (gaps / spread) ** 2)
    return Distribution(amount * 10 ** gaps[0], (-10 * np.log(bell / bell.sum() + 1e-11)).astype(np.uint8).tobytes())


@pytest.mark.parametrize(
    ("value", "meant"), [(12, [0.5]), (34, [0.75]), (112, [1.5]), (11 / 2, [1.5]), (20, []), (2, [])]
)
def test_what_a_lost_slash_was(value, meant):
    assert [each.meant.value for each in candidates(written(value, "cup")) if each.slip == "lost_slash"] == meant


@pytest.mark.parametrize(
    ("wrong", "slip", "right"),
    [
        (written(12, "cup"), "lost_slash", written(0.5, "cup")),
        (written(2, "tablespoon"), "wrong_unit", written(2, "teaspoon")),
        (written(250, "kg"), "wrong_unit", written(250, "g")),
        (written(15, "l"), "decimal_point", written(1.5, "l")),
        (written(2000, "g"), "decimal_point", written(200, "g")),
    ],
)
def test_the_slip_that_explains_an_amount_is_named(wrong, slip, right):
    expected = {right.type: around(right.amount)}
    found = suspicion(wrong, expected, {})
    assert (found.slip, found.meant) == (slip, right)
    assert found.odds > 20 > 1 > suspicion(right, expected, {}).odds


def test_a_count_has_lost_its_unit_only_if_the_food_is_seldom_counted():
    expected = {"count": around(2), "volume": around(473), "weight": around(250)}
    flour = suspicion(written(2, "piece"), expected, {"count": 0.001, "volume": 0.9, "weight": 0.099})
    eggs = suspicion(written(2, "piece"), expected, {"count": 0.98, "volume": 0.01, "weight": 0.01})
    assert (flour.slip, flour.meant) == ("lost_unit", written(2, "cup"))
    assert flour.odds > 100 > 1 > eggs.odds


def test_an_amount_that_no_known_slip_explains_is_still_suspect():
    found = suspicion(written(7, "quart"), {"volume": around(100)}, {})
    assert (found.slip, found.meant) == ("other", None)
    assert found.odds > 1000
