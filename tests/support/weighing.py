"""Makes recipes for the food library, with no model."""

from kitchenscale.foods import FoodLine, FoodRecipe, load_table, weigh
from kitchenscale.measures.units import UNITS
from kitchenscale.reading import read_line


def given(text, language="en", **more):
    _, name, measure, *_ = read_line(text, language)
    if measure is None:
        return FoodLine(text, name, **more)
    low, high = (measure.amount * end / measure.value for end in (measure.least, measure.most))
    return FoodLine(text, name, measure.unit, measure.amount, low, high, **more)


def estimated(name, value, unit, **more):
    """An estimate that may be off by half, or by double."""
    amount = value * UNITS[unit].size
    return FoodLine(name, name, unit, amount, amount / 2, amount * 2, estimated=True, **more)


def recipe_of(*lines, language="en", **more):
    return FoodRecipe([given(x, language) if isinstance(x, str) else x for x in lines], language=language, **more)


def weighed(*lines, table=None, **more):
    return weigh(table or load_table(), recipe_of(*lines, **more))


def one(line, **more):
    return weighed(line, **more).lines[0]
