"""Recipes written for the tests."""

import json
import shutil
from dataclasses import replace
from random import Random

from kitchenscale.model.bundle import DEFAULT_BUNDLE, MANIFEST, Bundle
from kitchenscale_client import Recipe

CURRY = Recipe(
    ["1 lb prawns", "onion, chopped", "ground cumin", "For the rice:", "basmati rice", "salt, to taste"],
    title="Prawn curry",
    tags=["indian"],
    servings=4,
    id="curry",
)
PANTRY = {
    "flour": "2 cups", "sugar": "1/2 cup", "salt": "1/2 teaspoon", "butter": "100 g", "milk": "1 cup", "eggs": "2",
    "olive oil": "2 tablespoons", "garlic cloves": "3", "chicken thighs": "1 lb", "ground cumin": "1 teaspoon",
    "lemon juice": "1 tablespoon", "dark chocolate": "200 g",
}  # fmt: skip


def assorted(count, given=0.4):
    """Different recipes, each with at least one amount missing unless `given` is 1."""
    chance = Random(count)
    recipes = []
    for number in range(count):
        names = chance.sample(sorted(PANTRY), chance.randint(2, 9))
        lines = [f"{PANTRY[name]} {name}" if chance.random() < given else name for name in names]
        title = chance.choice(["Stew", "Cake", "Supper", "Bread"])
        recipes.append(
            Recipe(
                lines + ["black pepper"] * (given < 1), title=title, servings=chance.choice([2, 4, 8]), id=f"r{number}"
            )
        )
    return recipes


def json_lines(recipes):
    fields = ("id", "title", "tags", "servings", "ingredients")
    return "".join(json.dumps({name: getattr(recipe, name) for name in fields}) + "\n" for recipe in recipes)


def sibling_bundle(folder, **changes):
    """The default bundle under another, valid manifest."""
    shutil.copytree(DEFAULT_BUNDLE, folder)
    (folder / MANIFEST).write_text(replace(Bundle().manifest, **changes).to_json())
    return folder
