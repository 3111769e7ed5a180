"""Adds each weighed line's share: of the whole, of the flour, and among its sub-ingredients."""

import numpy as np

from kitchenscale.columns import Sparse
from kitchenscale.foods import FoodTable
from kitchenscale.orchestrator.chunk import Chunk
from kitchenscale.proportions.fitting import components_of
from kitchenscale.proportions.shares import percents_by_recipe
from kitchenscale.proportions.whole import is_flour


def add_shares(chunk: Chunk, table: FoodTable) -> None:
    """Add the columns to the lines' weights. A recipe that was fitted to its whole keeps the shares of that fit."""
    every_place, columns = chunk.line["weight"]
    rows, grams = columns["grams"]
    if not len(rows):
        return
    places = [every_place[row] for row in rows]
    owners = np.searchsorted(chunk.starts, places, "right") - 1
    estimated = np.array([chunk.lines[place].source == "estimated" for place in places])
    percents = percents_by_recipe(grams, owners, estimated)
    if chunk.percents:
        components = {}
        for at, (place, owner) in enumerate(zip(places, owners.tolist(), strict=True)):
            recipe = chunk.recipes[owner]
            if place in chunk.percents and recipe.whole:
                percents[at] = chunk.percents[place]
                if (listed := recipe.whole.listed.get(place - chunk.starts[owner])) and listed.components:
                    components[rows[at]] = components_of(
                        table, listed.components, chunk.percents[place], recipe.language
                    )
        columns["components"] = Sparse.of(components)
    columns["percent"] = Sparse(rows, percents.round(3))
    foods = columns["food"]
    ids = [foods[row].id for row in rows]
    floury = list(map({food for food in set(ids) if food and is_flour(table.entries[food])}.__contains__, ids))
    if any(floury):
        flour = np.bincount(owners, percents[:, 0] * floury)[owners]
        baked = flour.nonzero()[0]
        bakers = (100 * percents[baked, 0] / flour[baked]).round(2)
        columns["bakers_percent"] = Sparse([rows[at] for at in baked.tolist()], bakers)
