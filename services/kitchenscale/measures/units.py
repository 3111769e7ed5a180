"""Measurement types and units. Customary units are the US ones, unless a region gives them another size."""

from typing import NamedTuple

VOLUME, WEIGHT, COUNT = "volume", "weight", "count"
TYPES = (VOLUME, WEIGHT, COUNT)
BASE_UNIT = {VOLUME: "ml", WEIGHT: "g", COUNT: "piece"}


class Unit(NamedTuple):
    type: str
    size: float  # in ml, g or pieces
    singular: str
    plural: str
    metric: bool = False


UNITS = {
    "cup": Unit(VOLUME, 236.588, "cup", "cups"),
    "tablespoon": Unit(VOLUME, 14.7868, "tablespoon", "tablespoons"),
    "teaspoon": Unit(VOLUME, 4.92892, "teaspoon", "teaspoons"),
    "lb": Unit(WEIGHT, 453.592, "lb", "lb"),
    "ounce": Unit(WEIGHT, 28.3495, "ounce", "ounces"),
    "g": Unit(WEIGHT, 1.0, "g", "g", metric=True),
    "ml": Unit(VOLUME, 1.0, "ml", "ml", metric=True),
    "pinch": Unit(VOLUME, 4.92892 / 16, "pinch", "pinches"),
    "dash": Unit(VOLUME, 4.92892 / 8, "dash", "dashes"),
    "kg": Unit(WEIGHT, 1000.0, "kg", "kg", metric=True),
    "pint": Unit(VOLUME, 473.176, "pint", "pints"),
    "quart": Unit(VOLUME, 946.353, "quart", "quarts"),
    "drop": Unit(VOLUME, 4.92892 / 96, "drop", "drops"),
    "gallon": Unit(VOLUME, 3785.41, "gallon", "gallons"),
    "l": Unit(VOLUME, 1000.0, "l", "l", metric=True),
    "piece": Unit(COUNT, 1.0, "", ""),
    "fluid_ounce": Unit(VOLUME, 29.5735, "fl oz", "fl oz"),
    "dessertspoon": Unit(VOLUME, 4.92892 * 2, "dessertspoon", "dessertspoons"),
    "cl": Unit(VOLUME, 10.0, "cl", "cl", metric=True),
    "dl": Unit(VOLUME, 100.0, "dl", "dl", metric=True),
    "mg": Unit(WEIGHT, 0.001, "mg", "mg", metric=True),
}

# Recipes may be written in these, but no estimate is.
READ_ONLY_UNITS = ("fluid_ounce", "dessertspoon", "cl", "dl", "mg")
ESTIMATE_UNITS = tuple(name for name in UNITS if name not in READ_ONLY_UNITS)
SPOONS = ("drop", "pinch", "dash", "teaspoon", "tablespoon")  # at home in either system

US_REGION = "us"
_METRIC_SPOONS = {"teaspoon": 5.0, "dessertspoon": 10.0, "tablespoon": 15.0, "cup": 250.0}
_IMPERIAL = {"fluid_ounce": 28.4131, "pint": 568.261, "quart": 1136.52, "gallon": 4546.09}
_REGIONAL_SIZES: dict[str, dict[str, float]] = {
    US_REGION: {},
    "uk": _METRIC_SPOONS | _IMPERIAL,
    "au": _METRIC_SPOONS | _IMPERIAL | {"tablespoon": 20.0},
    "metric": _METRIC_SPOONS,
}
REGIONS = tuple(_REGIONAL_SIZES)
# By region, each unit's size in ml, g or pieces.
SIZES = {region: {name: unit.size for name, unit in UNITS.items()} | own for region, own in _REGIONAL_SIZES.items()}
