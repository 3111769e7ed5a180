"""Settles a line's allergens, from its food, its other words, and how sure the match is."""

from kitchenscale.foods import allergens
from kitchenscale.foods.identifying import Identified
from kitchenscale.foods.names import STAND_IN
from kitchenscale.foods.terms import CHANGES, UNKNOWN, WORD_FORMS

_LEAST_CERTAINTY = 0.7  # that the food is the one meant, among those that the name could mean


def allergens_of(found: Identified) -> int:
    """Give a line's mask. Whatever leaves its food in doubt leaves its allergens unknown."""
    mask, said = found.entry.allergens, found.mention.allergens
    if found.match == "pinned":  # the caller's food wins, but the line's words are not forgotten
        return mask | allergens.as_possible(said.mask)
    if found.entry.allergens_stated and found.match != "spelling" and found.mention.words == found.mention.name:
        return mask
    for other in found.mention.also and found.also:
        mask |= allergens.as_possible(other.allergens)
    return said.applied_to(allergens.in_doubt(mask) if _is_in_doubt(found) else mask)


def _is_in_doubt(found: Identified) -> bool:
    mention = found.mention
    if mention.misspelt or mention.mark == STAND_IN or mention.certainty < _LEAST_CERTAINTY:
        return True
    return bool(
        [word for word, effect, _ in found.leftover if effect == UNKNOWN or (effect == CHANGES and _adds(word))]
    )


def _adds(word: str) -> bool:
    """Whether a word that changes a food may bring in another: "stuffed" may, but "light" and "9%" do not."""
    return word not in WORD_FORMS and not word.endswith("%")
