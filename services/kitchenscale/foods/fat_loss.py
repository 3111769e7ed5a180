"""The fat that melts out of raw meat, and is poured off or left on the plate."""

from typing import NamedTuple

from kitchenscale.foods.composition import Composition, with_figures
from kitchenscale.foods.entries import FoodEntry
from kitchenscale.nutrients import PLACES

_RAW_CURED = ("bacon", "salt-pork", "sausage", "chipolata", "italian-sausage")
_COOKED = ("cooked", "roast", "meatball")
_MINCED = ("ground-", "sausage", "chipolata")  # their fat stays in the dish unless the cook drains it
_KEPT = 8  # g of fat in 100 g: so much never leaves
_LOST = 0.55  # of the rest. By USDA's cooked entries, ground beef loses about so much, and bacon more
_LEAST_WORTH_SAYING = 2  # g in 100 g
_KCAL_OF_FAT = 9.02


class Rendered(NamedTuple):
    share: float  # of the raw weight that is left
    composition: Composition  # of what is left


def is_minced(entry: FoodEntry) -> bool:
    """Say whether a food is one of the meats that keep their fat unless the method drains or grills them."""
    return entry.category.name in ("meat", "cured meat") and any(word in entry.id for word in _MINCED)


def rendered(entry: FoodEntry) -> Rendered | None:
    """What is left of a fat meat. None for other foods, and for any whose figures are the user's own."""
    raw = entry.id in _RAW_CURED or (entry.category.name == "meat" and not entry.id.startswith(_COOKED))
    kcal, fat = entry.per_100g[PLACES["kcal"]], entry.per_100g[PLACES["fat"]]
    lost = _LOST * (fat - _KEPT)
    if not (raw and entry.usda_id) or lost < _LEAST_WORTH_SAYING:
        return None
    left = {"kcal": max(0.0, kcal - _KCAL_OF_FAT * lost), "fat": fat - lost}
    share = 1 - lost / 100
    return Rendered(share, with_figures(entry.composition, left, parts_follow=True) / share)
