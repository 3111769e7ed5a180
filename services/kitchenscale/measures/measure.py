"""An amount as a recipe writes it."""

from typing import NamedTuple

from kitchenscale.measures.units import SIZES, UNITS, US_REGION


class Measure(NamedTuple):
    """An amount as written. `least` and `most` are in `unit`, and differ only for a range.

    It is a released 3-tuple, so its region is carried by its class and not by a field: see `in_region`.
    """

    unit: str
    least: float
    most: float

    @property
    def region(self) -> str:
        """Whose cups and spoons `unit` means."""
        return US_REGION

    @property
    def size(self) -> float:
        """Of one `unit`, in ml, g or pieces."""
        return SIZES[self.region][self.unit]

    @property
    def value(self) -> float:
        return (self.least + self.most) / 2

    @property
    def type(self) -> str:
        return UNITS[self.unit].type

    @property
    def amount(self) -> float:
        return (self.least + self.most) / 2 * SIZES[self.region][self.unit]

    def in_region(self, region: str) -> "Measure":
        """The same numbers, as that region's cups and spoons."""
        return measure_class(region)(*self)

    def up_to(self, other: "Measure") -> "Measure":
        """The range that ends at `other`. Sizes are divided first, so that an end in the same unit stays exact."""
        return self._replace(most=max(self.least, other.value * (other.size / self.size)))

    def times(self, other: "Measure") -> "Measure":
        return self._replace(least=self.least * other.least, most=self.most * other.most)

    def plus(self, other: "Measure", sign: int = 1) -> "Measure":
        ratio = sign * other.size / self.size
        ends = sorted((other.least * ratio, other.most * ratio))
        return self._replace(least=self.least + ends[0], most=self.most + ends[1])


class _Regional(Measure):
    """Differs from another region's measure of the same numbers, so that no cache takes one for the other."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Measure) and other.size != self.size:
            return False
        return tuple.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return tuple.__hash__(self)


class UkMeasure(_Regional):
    __slots__ = ()
    region = "uk"


class AuMeasure(_Regional):
    __slots__ = ()
    region = "au"


class MetricMeasure(_Regional):
    __slots__ = ()
    region = "metric"


_CLASSES = {US_REGION: Measure, "uk": UkMeasure, "au": AuMeasure, "metric": MetricMeasure}


def measure_class(region: str) -> type[Measure]:
    return _CLASSES[region]
