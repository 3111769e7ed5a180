"""Reads ingredient lines and yields as people write them. Training and serving share this reader."""

from kitchenscale.reading.amounts import holds_measure
from kitchenscale.reading.cleanup import plain_text
from kitchenscale.reading.lines import Kind, Reading, is_discretionary, read_line
from kitchenscale.reading.measures import Measure
from kitchenscale.reading.yields import read_servings

__all__ = [
    "Kind",
    "Measure",
    "Reading",
    "holds_measure",
    "is_discretionary",
    "plain_text",
    "read_line",
    "read_servings",
]
