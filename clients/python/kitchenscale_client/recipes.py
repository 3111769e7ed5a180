"""What a caller sends. Each is checked as it is made, so one bad recipe cannot spoil a batch."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Literal

from kitchenscale_client.enums import STYLE, SYSTEM, TYPE, UNIT, Names
from kitchenscale_client.errors import InvalidRecipe


@dataclass(frozen=True, slots=True)
class Ingredient:
    """A `name` with or without a `value`, or a raw `line`. Where there is no amount, `unit` pins the estimate's."""

    name: str = ""
    value: float | None = None
    unit: str | None = None
    _: KW_ONLY
    line: str = ""

    def __post_init__(self) -> None:
        _text("name", self.name)
        _text("line", self.line)
        _number("value", self.value)
        _choice("unit", self.unit, UNIT)


@dataclass(frozen=True, slots=True)
class Recipe:
    """Ingredients are raw lines, structured ones, or both. `servings` wins over `yield_text`."""

    ingredients: Sequence[str | Ingredient] = ()
    _: KW_ONLY
    title: str = ""
    tags: Sequence[str] = ()
    servings: float | None = None
    yield_text: str = ""
    id: str = ""

    def __post_init__(self) -> None:
        for field in ("title", "yield_text", "id"):
            _text(field, getattr(self, field))
        _number("servings", self.servings)
        for index, tag in enumerate(_list("tags", self.tags)):
            _text(f"tags[{index}]", tag)
        for index, ingredient in enumerate(_list("ingredients", self.ingredients)):
            if not isinstance(ingredient, Ingredient):
                _text(f"ingredients[{index}]", ingredient)


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """How estimates are chosen and written. With no `system`, the recipe's likely one is used."""

    system: Literal["us", "metric"] | None = None
    types: Sequence[str] = ()
    unit: str | None = None
    style: Literal["cook", "paper"] = "cook"

    def __post_init__(self) -> None:
        _choice("system", self.system, SYSTEM)
        _choice("unit", self.unit, UNIT)
        _choice("style", self.style, STYLE)
        for kind in _list("types", self.types):
            _choice("types", kind or "", TYPE)


def _text(field: str, value: object) -> None:
    if not isinstance(value, str):
        raise InvalidRecipe(f"{field} must be text, not {type(value).__name__}")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise InvalidRecipe(f"{field} holds half of a surrogate pair, which is not text") from None


def _number(field: str, value: object) -> None:
    if value is None:
        return
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InvalidRecipe(f"{field} must be a number, not {type(value).__name__}")
    if not value < 1e300 or value < -1e300:
        raise InvalidRecipe(f"{field} must be a finite number")


def _list(field: str, value: object) -> Sequence[object]:
    if isinstance(value, str | bytes) or not isinstance(value, Sequence):
        raise InvalidRecipe(f"{field} must be a list, not {type(value).__name__}")
    return value


def _choice(field: str, value: object, names: Names) -> None:
    if value is not None and (not isinstance(value, str) or value not in names.number):
        raise InvalidRecipe(f"{field} must be one of: {', '.join(names.number)}")
