"""Puts what was read on the answer: a measure, a line's parts, and the yield."""

from kitchenscale.measures.numerals import write_quantity
from kitchenscale.orchestrator.recipes import ReadRecipe
from kitchenscale.reading import Measure, notation, read_parts, read_yield, rescale_yield
from kitchenscale_client import results


def answered_measure(measure: Measure, language: str) -> results.Measure:
    return results.Measure(
        type=measure.type,
        unit=measure.unit,
        value=measure.value,
        text=write_quantity(measure.least, measure.unit, measure.most, notation=notation(language, measure.region)),
        amount=round(measure.amount, 9),
        min_value=measure.least,
        max_value=measure.most,
    )


def answered_parts(recipe: ReadRecipe, text: str) -> results.Parts:
    parts = read_parts(text, recipe.language, recipe.notation.region)
    second = answered_measure(parts.second, recipe.language) if parts.second else None
    return results.Parts(
        parts.food, parts.preparation, parts.size, parts.container, parts.note, second, parts.optional, parts.ratio
    )


def answered_yield(recipe: ReadRecipe) -> results.Yield | None:
    """At the answer's size."""
    makes, text = recipe.makes, recipe.request.recipe.yield_text
    if makes.measure and recipe.factor not in (None, 1):
        text = rescale_yield(text, recipe.factor or 1, recipe.language, recipe.notation.region)
        makes = read_yield(text, recipe.language, recipe.notation.region)
    return results.Yield(answered_measure(makes.measure, recipe.language), makes.noun, text) if makes.measure else None
