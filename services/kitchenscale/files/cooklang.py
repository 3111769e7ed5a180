"""Cooklang (https://cooklang.org/docs/spec/), by its official parser: the ingredients are marked in the method."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any

from kitchenscale.errors import InvalidInput
from kitchenscale.files import front_matter
from kitchenscale.files.fields import first, keyed, listed, text_of
from kitchenscale.files.ingredients import join_line
from kitchenscale.files.limits import MARKUP_CHARACTERS
from kitchenscale.files.records import Record, refusal, to_record
from kitchenscale.files.source import Source
from kitchenscale_client import InvalidRecipe

_MARKED = re.compile(r"(?<!\w)@\w[^@{}\n]{0,60}\{[^{}\n]{0,40}\}")
_OLD_METADATA = re.compile(r"^>>[ \t]?([^:\n]{1,60}):(.*)$", re.M)
# CookCLI's extensions, which the parser leaves alone: optional, hidden and repeated ingredients, and earlier steps.
_EARLIER_STEP = re.compile(r"@&\([=~]{0,2}\d{1,3}\)([^@#~{}\n]{1,60})\{[^{}\n]{0,40}\}")
_MODIFIERS = re.compile(r"@[@&+?-]{1,4}(?=[\w.])")
_UNCLOSED = re.compile(r"\{[^{}]{0,40}%")


def is_cooklang(source: Source) -> bool:
    return bool(_MARKED.search(source.opening))


def read_cooklang(source: Source) -> Iterator[Record]:
    text = source.text("the recipe", MARKUP_CHARACTERS)
    if not text.strip():
        return
    about, body = front_matter.split(text)
    about = keyed({name: value.strip() for name, value in _OLD_METADATA.findall(body)}) | about
    parsed = _parse(_MODIFIERS.sub("@", _EARLIER_STEP.sub(r"\1", _OLD_METADATA.sub("", body))))
    try:
        if any(_UNCLOSED.search(step) for step in parsed.method):
            raise InvalidRecipe('an amount is not closed with "}", or has no "@" before its name')
        lines = list(_lines(parsed.ingredients))
    except InvalidRecipe as error:
        yield refusal("line 1", error)
        return
    servings = text_of(first(about, ("servings", "serves")))
    fields = {
        "title": about.get("title") or ("" if source.name == "-" else PurePath(source.name.removesuffix(".gz")).stem),
        "category": first(about, ("course", "category")),
        "servings": _first_size(servings),
        "yield": [_first_size(text_of(each)) for each in listed(about.get("yield"))],
        "language": about.get("locale"),
        "ingredients": lines or None,
        "directions": [" ".join(step.split()) for step in parsed.method],
    }
    yield to_record("line 1", {"tags": about.get("tags"), "cuisine": about.get("cuisine")} | fields)


def _parse(body: str) -> Any:
    try:
        import cooklang
    except ImportError:
        raise InvalidInput("Cooklang needs cooklang-bindings, which is built for Linux and Apple silicon") from None
    try:
        with _without_backtrace():
            return cooklang.parse(body)
    except cooklang.ParseError as error:
        raise InvalidInput(f"not valid Cooklang: {error.message or 'the parser gives no reason'}") from None


@contextmanager
def _without_backtrace() -> Iterator[None]:
    """The parser prints one with each error. A server's worker thread leaves the stream alone, for others log to it."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def _lines(ingredients: list[Any]) -> Iterator[str]:
    """A name that comes again with no amount is the same ingredient, mentioned."""
    seen = set()
    for each in ingredients:
        name = each.name.partition("|")[0].strip()
        value, unit = (each.quantity.value, each.quantity.unit or "") if each.quantity else (None, "")
        if value is not None or name.casefold() not in seen:
            yield join_line(_first_size(value) if isinstance(value, str) else value, unit, name, each.note or "")
        seen.add(name.casefold())


def _first_size(text: str) -> str:
    """Older recipes give an amount for each of their sizes, as "2|4|8", and mark with "*" those that scale."""
    return text.partition("|")[0].replace("%", " ").strip("* ")
