"""A short list keeps its ratios at any size, through the index of similar recipes."""

from dataclasses import replace

import numpy as np
import pytest

from kitchenscale.foods import load_table
from kitchenscale.orchestrator import ratios
from kitchenscale.proportions.neighbours import load_neighbours
from kitchenscale_client import Options, Recipe

BY_WEIGHT = Options(measure_by="weight")


def hydration(engine, kilos, water=("water",)):
    dough = Recipe([f"{kilos} kg bread flour", *water, "salt", "yeast"], title="White bread")
    lines = engine.complete_recipe(dough, BY_WEIGHT).ingredients[1 : 1 + len(water)]
    assert all(line.estimate.low < line.amount < line.estimate.high for line in lines)
    return sum(line.amount for line in lines) / (1000 * kilos)


@pytest.mark.parametrize("kilos", [0.5, 2, 25, 400])
def test_a_dough_has_its_water_at_any_size(engine, kilos):
    assert 0.57 <= hydration(engine, kilos) <= 0.78


def test_two_lines_of_one_food_share_its_amount(engine):
    assert 0.55 <= hydration(engine, 25, ("warm water", "cold water")) <= 0.8


def test_a_food_that_is_newer_than_the_index_finds_its_kin():
    entries = load_table().entries
    foods = [replace(entries["bread-flour"], id="t65-flour"), entries["water"], entries["salt"], entries["yeast"]]
    network = np.array([[2000, 3000, 5000.0]])
    _, water, _ = load_neighbours().blend("Baguette", foods, np.array([10_000, 0, 0, 0.0]), network)[0]
    assert 5500 < water < 8000


def test_an_unknown_food_beside_known_ones_still_grows_with_them(engine):
    small, large = (
        engine.complete_recipe(Recipe([f"{kilos} kg flour", "water", "salt", "zorblax"], title="Bread")).ingredients[3]
        for kilos in (10, 100)
    )
    assert large.amount / small.amount == pytest.approx(10, rel=0.25)


def test_ordinary_recipes_never_open_the_index(engine, monkeypatch):
    monkeypatch.setattr(ratios, "load_neighbours", None)
    written = ["2 cups flour", "1 cup milk", "2 eggs", "1 tsp baking powder"]
    for lines in (
        ["flour", "milk"],
        written,
        [*written, "sugar"],
        [*written[:2], "salt, to taste"],
        ["1 tsp salt", "flour", "milk"],
    ):
        assert engine.complete_recipe(Recipe(lines)).ingredients[0].amount
    for rough in ("1 handful parsley", "1 cabbage"):
        assert engine.complete_recipe(Recipe([rough, "butter", "milk"])).ingredients[1].amount


def test_the_salt_of_a_brine_sets_its_water(engine):
    brine = engine.complete_recipe(Recipe(["500 g salt", "water"], title="Brine"), BY_WEIGHT)
    assert 4000 <= brine.ingredients[1].amount <= 25_000


def test_a_similar_recipes_further_foods_count_with_the_asked_one_of_their_role():
    entries = load_table().entries
    foods = [entries[name] for name in ("gruyere", "white-wine", "garlic")]
    similar = load_neighbours().recipes.search("Cheese fondue", foods, 0)
    cheese, _, garlic = similar.stand_in.T
    assert ((cheese > 0.3) & (cheese < 0.7)).any(), "a fondue of two cheeses has half of its weight in the other"
    assert not garlic.any()


@pytest.mark.parametrize("grams", range(900, 1700, 100))
def test_rounding_to_a_mark_keeps_the_ratio(engine, grams):
    def share(flour):
        dough = Recipe([f"{flour} g bread flour", "water", "salt", "yeast"], title="Baguette")
        return engine.complete_recipe(dough).ingredients[1].amount / flour

    assert share(grams) == pytest.approx(share(1000), rel=0.12)
