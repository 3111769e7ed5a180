"""Puts what was read on the answer: a measure, a line's parts, and the yield."""

from functools import lru_cache

from kitchenscale.measures.numerals import write_quantity
from kitchenscale.orchestrator.recipes import ReadRecipe
from kitchenscale.reading import Measure, notation, read_parts, read_yield, rescale_yield
from kitchenscale.reading.lines import SHORT
from kitchenscale_client import results


def answered_measure(measure: Measure, language: str) -> results.Measure:
    return results.Measure(
        type=measure.type,
        unit=measure.unit,
        value=measure.value,
        text=write_quantity(measure.least, measure.unit, measure.most, notation=notation(language, measure.region)),
        amount=round(measure.amount, 9),
        min_value=float(measure.least),
        max_value=float(measure.most),
    )


def answered_parts(recipe: ReadRecipe, text: str) -> results.Parts:
    return (_remembered if len(text) <= SHORT else _parts)(text, recipe.language, recipe.notation.region)


def _parts(text: str, language: str, region: str) -> results.Parts:
    parts = read_parts(text, language, region)
    second = answered_measure(parts.second, language) if parts.second else None
    return results.Parts(
        parts.food, parts.preparation, parts.size, parts.container, parts.note, second, parts.optional, parts.ratio
    )


_remembered = lru_cache(20_000)(_parts)


def answered_yield(recipe: ReadRecipe) -> results.Yield | None:
    """At the answer's size."""
    makes, text = recipe.makes, recipe.request.recipe.yield_text
    if makes.measure and recipe.factor not in (None, 1):
        text = rescale_yield(text, recipe.factor or 1, recipe.language, recipe.notation.region)
        makes = read_yield(text, recipe.language, recipe.notation.region)
    return results.Yield(answered_measure(makes.measure, recipe.language), makes.noun, text) if makes.measure else None
