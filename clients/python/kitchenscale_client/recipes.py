"""What a caller sends. Each is checked as it is made, so one bad recipe cannot spoil a batch."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, Literal

from kitchenscale_client.enums import REGION, STYLE, SYSTEM, TYPE, UNIT, Names
from kitchenscale_client.errors import InvalidRecipe
from kitchenscale_client.spellings import counted_name, unit_named


@dataclass(frozen=True, slots=True)
class Ingredient:
    """A `name` with or without a `value`, or a raw `line`. Where there is no amount, `unit` pins the estimate's.

    A unit may be spelt as in a line: "tbsp" becomes "tablespoon", and "cloves" becomes "piece" and joins the name.
    `food` pins the food that it is weighed as, by an id from `list_foods`. A `fixed` amount is never rescaled.
    """

    name: str = ""
    value: float | None = None
    unit: str | None = None
    _: KW_ONLY
    line: str = ""
    food: str = ""
    fixed: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.fixed, bool):
            raise InvalidRecipe(f"fixed must be true or false, not {type(self.fixed).__name__}")
        _text("name", self.name)
        _text("line", self.line)
        _text("food", self.food)
        _number("value", self.value)
        if (spelling := self.unit) is not None:
            object.__setattr__(self, "unit", _unit(spelling))
            if self.name:
                object.__setattr__(self, "name", counted_name(spelling, self.name))


@dataclass(frozen=True, slots=True)
class Recipe:
    """Ingredients are raw lines, structured ones, or both. `servings` wins over `yield_text`.

    `directions` are the method's steps. With no `language`, such as "de", it is found from the recipe. With
    `total_grams`, the estimates are made to add up to that weight, and with `target_per_serving`, such as
    {"kcal": 500}, to that. A pack's list is `heaviest_first`, and may be one line as printed; `declared_per_100g` is
    its nutrition table.
    """

    ingredients: Sequence[str | Ingredient] = ()
    _: KW_ONLY
    title: str = ""
    tags: Sequence[str] = ()
    servings: float | None = None
    yield_text: str = ""
    id: str = ""
    directions: Sequence[str] = ()
    language: str = ""
    total_grams: float | None = None
    cooked_grams: float | None = None  # what the whole dish weighs once cooked
    heaviest_first: bool = False
    declared_per_100g: Mapping[str, float] | None = None
    target_per_serving: Mapping[str, float] | None = None
    pan: str = ""  # that it is written for, such as "8-inch round"

    def __post_init__(self) -> None:
        if not _is_text((self.title, self.yield_text, self.id, self.language, self.pan)):
            for field in ("title", "yield_text", "id", "language", "pan"):
                _text(field, getattr(self, field))
        for field in ("servings", "total_grams", "cooked_grams"):
            if (number := getattr(self, field)) is not None:
                _number(field, number)
        _texts("tags", self.tags)
        _texts("directions", self.directions)
        _texts("ingredients", self.ingredients, Ingredient)
        if not isinstance(self.heaviest_first, bool):
            raise InvalidRecipe(f"heaviest_first must be true or false, not {type(self.heaviest_first).__name__}")
        for field in ("declared_per_100g", "target_per_serving"):
            if (figures := getattr(self, field)) is not None:
                object.__setattr__(self, field, _figures(field, figures))


@dataclass(frozen=True, slots=True)
class SizedRecipe:
    """A recipe and how much of it to make, or else as written.

    The size is other `servings`, a `factor`, so many `pieces`, another `pan` ("9x13 inch"), or what you `have` of one
    ingredient ("700 g flour").
    """

    recipe: Recipe
    _: KW_ONLY
    servings: float | None = None
    factor: float | None = None
    pieces: float | None = None
    pan: str | None = None
    have: str | None = None

    def __post_init__(self) -> None:
        for field, value in self.size.items():
            (_text if field in ("pan", "have") else _number)(field, value)
        if len(self.size) > 1:
            raise InvalidRecipe("give only one of servings, factor and pieces, or a pan, or what you have")

    @property
    def size(self) -> dict[str, Any]:
        """The one that is set, by its name; or nothing."""
        sizes = {name: getattr(self, name) for name in ("servings", "factor", "pieces", "pan", "have")}
        return {field: value for field, value in sizes.items() if value is not None}


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """How estimates are chosen and written. With no `system`, the recipe's likely one is used.

    `region` says whose cups and spoons are meant. `sensitivity`, from 0 to 1, is how readily a check flags an amount.
    `measure_by` shows the whole recipe in weights or in volumes.
    """

    system: Literal["us", "metric"] | None = None
    types: Sequence[str] = ()
    unit: str | None = None
    style: Literal["cook", "paper"] = "cook"
    region: Literal["us", "uk", "au", "metric"] | None = None
    sensitivity: float | None = None
    measure_by: Literal["weight", "volume"] | None = None
    nutrients: Sequence[str] = ()  # beyond the usual eight: keys such as "iron_mg"; "us" or "eu" for a panel; or "all"
    sure_from: float | None = None  # the probability from which a weighed line is sure; 0.95 if unset
    prices: str | None = None  # a price list, as the text of its CSV
    price_file: bytes | None = None  # or as the bytes of its file

    def __post_init__(self) -> None:
        _choice("system", self.system, SYSTEM)
        if self.unit is not None:
            object.__setattr__(self, "unit", _unit(self.unit))
        _choice("style", self.style, STYLE)
        _choice("region", self.region, REGION)
        for name, share in (("sensitivity", self.sensitivity), ("sure_from", self.sure_from)):
            _number(name, share)
            if share is not None and not 0 <= share <= 1:
                raise InvalidRecipe(f"{name} must be from 0 to 1")
        if self.measure_by not in (None, "weight", "volume"):
            raise InvalidRecipe("measure_by must be one of: weight, volume")
        _texts("nutrients", self.nutrients)
        if not (isinstance(self.prices, str | None) and isinstance(self.price_file, bytes | None)):
            raise InvalidRecipe("prices must be the text of a CSV file, and price_file its bytes")
        if self.prices is not None:
            _text("prices", self.prices)
            if self.price_file is not None:
                raise InvalidRecipe("give either prices or price_file")
        for kind in _list("types", self.types):
            _choice("types", kind or "", TYPE)


def _text(field: str, value: object) -> None:
    if not isinstance(value, str):
        raise InvalidRecipe(f"{field} must be text, not {type(value).__name__}")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise InvalidRecipe(f"{field} holds half of a surrogate pair, which is not text") from None


def _texts(field: str, values: Any, *others: type) -> None:
    """Check a list of texts, which may also hold `others`."""
    if not _is_text(_list(field, values)):
        for index, value in enumerate(values):
            if not isinstance(value, others):
                _text(f"{field}[{index}]", value)


def _is_text(values: Any) -> bool:
    """Whether all are good texts. Nearly always they are, and one join shows that."""
    try:
        "".join(values).encode()
    except (TypeError, UnicodeEncodeError):
        return False
    return True


def _number(field: str, value: object) -> None:
    if value is None:
        return
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InvalidRecipe(f"{field} must be a number, not {type(value).__name__}")
    if not value < 1e300 or value < -1e300:
        raise InvalidRecipe(f"{field} must be a finite number")


def _figures(field: str, figures: object) -> dict[str, float]:
    """Check a mapping of names to numbers. A name whose figure is None is left out."""
    if not isinstance(figures, Mapping):
        raise InvalidRecipe(f"{field} must map nutrients to numbers, and not be {type(figures).__name__}")
    for key, value in figures.items():
        _text(f"a key of {field}", key)
        _number(f"{field}[{key[:40]!r}]", value)
    return {key: value for key, value in figures.items() if value is not None}


def _list(field: str, value: object) -> Sequence[object]:
    if isinstance(value, (list, tuple)):
        return value
    if isinstance(value, str | bytes) or not isinstance(value, Sequence):
        raise InvalidRecipe(f"{field} must be a list, not {type(value).__name__}")
    return value


def _unit(spelling: object) -> str:
    if unit := isinstance(spelling, str) and unit_named(spelling):
        return unit
    raise InvalidRecipe(f"unit must be one of: {', '.join(UNIT.number)}; or a spelling such as tbsp, oz or clove")


def _choice(field: str, value: object, names: Names) -> None:
    if value is not None and (not isinstance(value, str) or value not in names.number):
        raise InvalidRecipe(f"{field} must be one of: {', '.join(names.number)}")
