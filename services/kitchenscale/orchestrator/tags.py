"""The part of a check that holds a recipe's tags against its lines: butter contradicts "vegan"."""

from collections.abc import Mapping

from kitchenscale import metrics
from kitchenscale.foods import allergens
from kitchenscale.foods.allergen_words import allergen_words
from kitchenscale.foods.needs import RecipeFoods
from kitchenscale.orchestrator.chunk import Chunk
from kitchenscale_client.results import Notice


def check_tags(chunk: Chunk, number: int, every: Mapping[int, RecipeFoods]) -> None:
    """Warn on the recipe, and on each line that contains what one of its tags rules out. What it may contain passes."""
    recipe = chunk.recipes[number]
    claims: dict[tuple[str, ...], str] = {}  # the first tag that makes each
    for tag in recipe.tags:
        word = tag.rpartition("/")[2]  # schema.org's diets are addresses
        if terms := allergen_words(recipe.language).ruled_out_by(word) or allergen_words("en").ruled_out_by(word):
            claims.setdefault(tuple(terms), word[:40])
    if not claims:
        return
    held: dict[int, int] = {}  # what each line contains
    for index, food in enumerate(every[number].foods):
        if food:
            held[index] = allergens.layers(allergens.union(each.allergens for each in (food, *food.further)))[0]
    for ruled_out, tag in claims.items():
        bits = allergens.bits_of(ruled_out)
        if against := [index for index, contains in held.items() if contains & bits]:
            metrics.CONTRADICTED_TAGS.inc()
            numbers = ", ".join(str(index + 1) for index in against)
            message = f'the tag "{tag}" is contradicted by {"lines" if against[1:] else "line"} {numbers}'
            chunk.warnings[number].append(Notice("tag_contradicted", message))
        for index in against:
            notice = Notice("tag_contradicted", f'it contradicts the tag "{tag}"')
            chunk.line_warnings[chunk.starts[number] + index].append(notice)
