"""YAML between two lines of "---" at the top of a file, as Cooklang, Obsidian and static sites have it."""

import re
from collections.abc import Iterator
from typing import Any

from kitchenscale.errors import InvalidInput
from kitchenscale.files import fields as names
from kitchenscale.files.fields import first, keyed
from kitchenscale.files.limits import FRONT_MATTER_BRACKETS, MARKUP_CHARACTERS, at_most
from kitchenscale.files.records import Record, to_record
from kitchenscale.files.source import Source
from kitchenscale.files.text import read_pasted

_OPENING = re.compile(r"---[ \t]*\n+[\w-]{1,40}:")
_FENCE = re.compile(r"^---[ \t]*$", re.M)


def split(text: str) -> tuple[dict[str, Any], str]:
    """The fields, all as text, and what follows them."""
    parts = _FENCE.split(text.lstrip(), 2)
    if len(parts) < 3 or parts[0]:
        return {}, text
    at_most("the front matter", parts[1].count("[") + parts[1].count("{"), FRONT_MATTER_BRACKETS, "brackets")
    import yaml

    try:
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(parts[1])):
            raise InvalidInput("the front matter uses a YAML alias: write the value out")
        return keyed(yaml.load(parts[1], yaml.BaseLoader)), parts[2]
    except (yaml.YAMLError, RecursionError) as error:
        where = f", line {error.problem_mark.line + 1}" if getattr(error, "problem_mark", None) else ""  # type: ignore[union-attr]
        raise InvalidInput(f"the front matter is not valid YAML{where}") from None


def has_front_matter(source: Source) -> bool:
    return source.suffix in (".md", ".markdown") and bool(_OPENING.match(source.opening))


def read_markdown(source: Source) -> Iterator[Record]:
    """The front matter may hold the whole recipe. Otherwise it says what the text below it does not."""
    about, body = split(source.text("the recipe", MARKUP_CHARACTERS))
    if first(about, names.INGREDIENTS):
        yield to_record("line 1", {"directions": body} | about)
        return
    for number, record in enumerate(read_pasted(body.splitlines())):
        if number or not (recipe := record.recipe):
            yield record
            continue
        below = {"title": recipe.title, "tags": list(recipe.tags), "directions": list(recipe.directions)}
        if not first(about, (*names.SERVINGS, *names.YIELD)):
            below |= {"servings": recipe.servings, "yield": recipe.yield_text}  # type: ignore[dict-item]
        whole = to_record(record.place, below | about | {"ingredients": list(recipe.ingredients)})
        yield whole._replace(set_aside=record.set_aside)
