"""Makes a Recipe of a record's fields, under whichever of the usual names they go."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from kitchenscale.reading import Kind, read_line, unit_named
from kitchenscale_client import Ingredient, InvalidRecipe, Recipe
from kitchenscale_client.enums import UNIT

# For each field, its names in order of preference, as `key` spells them.
ID = ("id", "recipeid")
TITLE = ("title", "recipetitle", "recipename", "recipe", "dish", "name")
TAGS = ("tags", "tag", "keywords", "recipecategory", "recipecuisine", "category", "categories", "cuisine")
SERVINGS = ("servings", "serves", "portions")
YIELD = ("yield", "yields", "yieldtext", "recipeyield", "makes")
INGREDIENTS = ("ingredients", "recipeingredient", "recipeingredients", "ingredientlines", "ingredientlist", "lines")
LINE = ("line", "ingredientline")
NAME = ("ingredient", "ingredientname", "name")
VALUE = ("value", "quantity", "qty", "amount")
UNITS = ("unit", "units", "unittext")

_NOTHING = ("", "na", "nan", "null", "none")
_PLAIN_NUMBER = re.compile(r"[-+]?\d{1,9}(\.\d{1,2}|\.0+|(\.\d+)?[eE][-+]?\d\d?)?", re.A)


class Record(NamedTuple):
    """One recipe of a file, or the reason that it is refused."""

    place: str  # such as "line 12"
    id: str | int | None
    recipe: Recipe | None
    error: str = ""


def key(name: str) -> str:
    """Case, spaces and punctuation make no difference to a field's name."""
    return re.sub(r"[\W_]+", "", name.casefold())


def to_record(place: str, record: object) -> Record:
    if not isinstance(record, Mapping):
        return Record(place, None, None, f"a recipe must be an object, not {type(record).__name__}")
    fields = {key(name): value for name, value in record.items()}
    given = first(fields, ID)
    identity = _identity(given)
    try:
        if identity is None and given is not None:
            raise InvalidRecipe(f"id must be text or a number, not {type(given).__name__}")
        return Record(place, identity, _recipe(fields, "" if identity is None else str(identity)))
    except InvalidRecipe as error:
        return Record(place, identity, None, str(error))


def first(fields: Mapping[str, Any], names: tuple[str, ...]) -> Any:
    return next((fields[name] for name in names if fields.get(name) not in (None, "")), None)


def _identity(given: Any) -> str | int | None:
    if isinstance(given, float):
        return str(given)
    return given if type(given) in (str, int) else None


def _recipe(fields: Mapping[str, Any], identity: str) -> Recipe:
    ingredients, servings, yields = first(fields, INGREDIENTS), first(fields, SERVINGS), first(fields, YIELD)
    if ingredients is None:
        raise InvalidRecipe("the recipe has no ingredients")
    if isinstance(ingredients, str):
        ingredients = ingredients.strip().splitlines()
    if isinstance(servings, str):
        number = _PLAIN_NUMBER.fullmatch(servings.strip())
        servings, yields = (float(number[0]), yields) if number else (None, servings)
    title = first(fields, TITLE)
    return Recipe(
        [_ingredient(each) for each in ingredients] if isinstance(ingredients, list) else ingredients,
        title=str(title) if type(title) in (int, float) else title or "",
        tags=[tag for name in TAGS for tag in _tags(fields.get(name))],
        servings=servings,
        yield_text=_yield(yields),
        id=identity,
    )


def _tags(value: Any) -> list[Any]:
    if isinstance(value, str):
        return [tag.strip() for tag in re.split(r"[,;|\n]", value) if tag.strip()]
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _yield(value: Any) -> Any:
    if isinstance(value, list):  # schema.org: ["24", "24 cookies"]; the longest says what the number counts
        value = max(value, key=lambda each: len(each) if isinstance(each, str) else 0, default=None)
    if isinstance(value, Mapping) and type(value.get("value")) in (str, int, float):
        return f"{value['value']} {value.get('unitText') or ''}".strip()
    if value is None:
        return ""
    return str(value) if type(value) in (int, float) else value


def _ingredient(entry: Any) -> Any:
    if not isinstance(entry, Mapping):
        return entry
    fields = {key(str(name)): value for name, value in entry.items()}
    if "line" in fields and isinstance(fields["line"], str):
        return fields["line"]
    if (line := first(fields, (*LINE, "text"))) is not None:
        return line
    name, value, written = first(fields, NAME), first(fields, VALUE), first(fields, UNITS)
    if not isinstance(name, str) or not isinstance(written, str | None):
        raise InvalidRecipe("an ingredient must be text, or an object with a line or a name")
    unit = _unit(written) if written else None
    if isinstance(value, str) or (value is not None and written and not unit):  # "1 1/2" cups, or 2 "cloves"
        line = f"{value} {(written or '').replace('_', ' ')}".strip() + f" {name}"
        if read_line(line).kind in (Kind.GIVEN, Kind.UNREADABLE):
            return line
        return Ingredient(name if key(str(value)) in _NOTHING else f"{name}, {value}", None, unit)  # "to taste"
    return Ingredient(name, value, unit)


def _unit(written: str) -> str | None:
    written = written.strip()
    return written if written in UNIT.number else unit_named(written)
