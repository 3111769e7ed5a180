"""The contract's enums by their plain names: UNIT_FLUID_OUNCE is "fluid_ounce"."""

from typing import Any, NamedTuple

from kitchenscale_client.v1 import food_pb2, recipe_pb2, result_pb2, units_pb2


class Names(NamedTuple):
    """Both directions of one enum, less its unspecified zero."""

    number: dict[str, Any]
    name: dict[int, str]

    def received(self, number: int) -> str:
        """Empty for the unspecified zero. A newer server may send a value that this release has no name for."""
        return self.name.get(number, "unknown") if number else ""


def _names(enum: Any, prefix: str) -> Names:
    numbers = {name.removeprefix(prefix).lower(): number for name, number in enum.items() if number}
    return Names(numbers, {number: name for name, number in numbers.items()})


TYPE = _names(units_pb2.MeasurementType, "MEASUREMENT_TYPE_")
UNIT = _names(units_pb2.Unit, "UNIT_")
SYSTEM = _names(recipe_pb2.UnitSystem, "UNIT_SYSTEM_")
STYLE = _names(recipe_pb2.Style, "STYLE_")
SOURCE = _names(result_pb2.Source, "SOURCE_")
WARNING = _names(result_pb2.WarningCode, "WARNING_CODE_")
REGION = _names(recipe_pb2.Region, "REGION_")
SLIP = _names(result_pb2.Slip, "SLIP_")
FOOD_MATCH = _names(food_pb2.FoodMatch, "FOOD_MATCH_")
WEIGHT_BASIS = _names(food_pb2.WeightBasis, "WEIGHT_BASIS_")
EATEN_RULE = _names(food_pb2.EatenRule, "EATEN_RULE_")
