"""Lists beside a recipe's `ingredients`. Each is more ingredients, the same ones again, something else, or a doubt."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from kitchenscale.files import fields as names
from kitchenscale.files.fields import first, key, keyed
from kitchenscale.files.ingredients import heading, read_ingredients, split_list
from kitchenscale.files.leftovers import Leftovers, is_measured, left_in
from kitchenscale.files.limits import RECIPE_LINES
from kitchenscale.files.words import phrases
from kitchenscale.reading import fold
from kitchenscale.reading.vocabulary import ENGLISH
from kitchenscale_client import Ingredient, InvalidRecipe

_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W\d_]+")
_AMOUNT = re.compile(r"[\d¼-¾⅐-⅞]")
_INGREDIENTS = names.INGREDIENTS[0]
_AMOUNT_STEMS = tuple(name[:6] for name in (*names.QUANTITY, *names.WEIGHT, *names.UNIT) if len(name) > 2)
_LINES_SAMPLED = 20
_MOST_LISTS = 50  # those after them are only named as not used


def names_ingredients(name: str) -> bool:
    """Whether a key is that of a list of ingredients, such as "frostingingredients" or "components"."""
    return name in names.INGREDIENTS or name in names.GROUPS or _INGREDIENTS in name


def all_ingredients(node: Mapping[Any, Any], fields: dict[str, Any], leftovers: Leftovers) -> Any:
    """The entries of every list of ingredients among the fields, or None. The fields used are removed."""
    lines = read_ingredients(names.take(fields, names.INGREDIENTS), leftovers)
    if not isinstance(lines, list | None):
        return lines
    left = zip(list(fields), left_in(node, fields), strict=True) if fields else ()
    lists = ((field, name, entries) for field, (name, value) in left if (entries := _listed(value)))
    for field, name, entries in islice(lists, _MOST_LISTS):
        own = Leftovers()
        if (joined := _with_list(lines or [], name, entries, own)) is not None:
            lines = joined
            leftovers.names |= own.names
            del fields[field]
    return lines


def _with_list(lines: list[Any], name: str, entries: Any, leftovers: Leftovers) -> list[Any] | None:
    """The lines and those of a further field, or None if it adds none. Raises InvalidRecipe if that is in doubt."""
    words = [word.lower() for word in _WORD.findall(name)]
    if any(word.startswith(tuple(phrases("asides", ENGLISH))) for word in words):
        return None
    if len(entries) == len(lines) and not _has_amounts(lines) and _names_amounts(words):
        raise InvalidRecipe(f'"{name}" is a list apart from the ingredients: put each amount in its own line')
    title = " ".join(word for word in words if word not in (*names.INGREDIENTS, *names.INGREDIENT))
    is_copy = key(name) in names.INGREDIENTS or title in phrases("copies", ENGLISH)
    is_group = key(name) in names.GROUPS
    is_sure = _are_groups(entries) if is_group else key(name).endswith(_INGREDIENTS) and not is_copy
    may_hold_the_amounts = is_copy and names_ingredients(key(name)) and not _has_amounts(lines)
    if not (more := _read(entries, leftovers, must_be_sound=is_sure or may_hold_the_amounts)):
        return None
    if lines and (is_copy or _repeats(more, lines)):
        has_the_amounts = names_ingredients(key(name)) and _has_amounts(more) and not _has_amounts(lines)
        return joined_lists(lines, more) if has_the_amounts else None
    if is_sure or (names_ingredients(key(name)) and _are_measured(more)):
        is_titled = is_copy or is_group or _text(more[0]).startswith("#")
        return [*lines, *([] if is_titled else [heading(title.capitalize())]), *more]
    if lines and _are_measured(more):
        raise InvalidRecipe(f'"{name}" looks like more ingredients: call it "{name} ingredients", or "{name} notes"')
    return None


def joined_lists(earlier: list[Any], later: list[Any]) -> list[Any]:
    """One list of two, of which the first may only name the second's ingredients, or repeat them."""
    if _has_amounts(earlier):
        return earlier if _repeats(later, earlier) else earlier + later
    words = _words(later)
    return later + [entry for entry in earlier if not _words([entry]) <= words]


def _words(entries: list[Any]) -> set[str]:
    return {word.rstrip("es") for text in _texts(entries) for word in _WORD.findall(fold(text[:200]))}


def _are_groups(entries: Any) -> bool:
    members = (
        entries.values() if isinstance(entries, Mapping) else (first(keyed(x), names.GROUP_MEMBERS) for x in entries)
    )
    return all(isinstance(each, list) for each in members)


def _listed(value: object) -> Any:
    """The value, if it may be a list of ingredients."""
    if isinstance(value, str) and len(value) < 20_000:
        return split_list(value) or ([value] if is_measured(value) else None)
    return value if isinstance(value, list | Mapping) and len(value) <= RECIPE_LINES else None


def _read(entries: Any, leftovers: Leftovers, must_be_sound: bool) -> list[str | Ingredient]:
    """The entries as ingredients, if that is what they are."""
    try:
        lines = read_ingredients(entries, leftovers)
    except InvalidRecipe:
        if must_be_sound:
            raise
        return []
    return lines if isinstance(lines, list) and all(isinstance(each, str | Ingredient) for each in lines) else []


def _names_amounts(words: list[str]) -> bool:
    return any(word.startswith(_AMOUNT_STEMS) and not word.startswith(("ingred", "count", "value")) for word in words)


def _text(entry: object) -> str:
    if isinstance(entry, Ingredient):
        return entry.line or " ".join(f"{part}" for part in (entry.value, entry.unit, entry.name) if part)
    return str(entry)


def _texts(entries: list[Any]) -> Iterator[str]:
    return (text for text in map(_text, entries) if text.strip() and not text.startswith("#"))


def _has_amounts(entries: list[Any]) -> bool:
    return any(_AMOUNT.search(text) for text in _texts(entries))


def _are_measured(entries: list[Any]) -> bool:
    texts = list(_texts(entries[:_LINES_SAMPLED]))
    return 3 * sum(map(is_measured, texts)) >= len(texts) > 0


def _repeats(more: list[Any], lines: list[Any]) -> bool:
    """Whether a list says the lines again: all of them, or some by their names alone."""
    if not _has_amounts(more):
        return _words(more) <= _words(lines)
    pairs = [[_words([text]) for text in _texts(each)] for each in (lines, more)]
    is_as_long = len(pairs[0]) == len(pairs[1]) > 1
    return is_as_long and all(one <= other or other <= one for one, other in zip(*pairs, strict=True))
