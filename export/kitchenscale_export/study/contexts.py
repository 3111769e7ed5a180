"""The input ablations. A field that is left out is empty, so its separator stays."""

import re

from kitchenscale.model.queries import QueryLine
from kitchenscale_export.paper.instances import Instance

_BRACKETS = re.compile(r"\([^()]*\)")
_ASIDE = re.compile(r"(?:[,;(]| - | (?:for|to|plus|such as|at|as|if|cut|from|with|in) ).*")
_DESCRIPTIVE = re.compile(
    r"\b(?:large|medium|small|big|little|jumbo|extra|very|fresh|ripe|raw|cold|warm|hot(?= water| milk)|lukewarm"
    r"|boiling|whole|thin|thick|fine|coarse|good|quality|best|organic|boneless|skinless|seedless|lean|frozen|optional"
    r"|ground|beaten|torn|(?!red\b|\w*eed\b)\w+ed|(?!jelly|belly)\w+ly)\b"
)
_LOOSE_ENDS = re.compile(r"^(?:\W|and\b|or\b|of\b)+|(?:\W|\band|\bor)+$")


def primary_name(name: str) -> str:
    """The name less its asides and its words of size, state and preparation."""
    plain = _LOOSE_ENDS.sub("", _DESCRIPTIVE.sub(" ", _BRACKETS.sub(" ", name.casefold())))
    return " ".join(_LOOSE_ENDS.sub("", _ASIDE.sub("", plain)).split()) or name


def narrowed(instance: Instance, context: str) -> Instance:
    if context == "all":
        return instance
    query, (target,) = instance.query, instance.query.targets
    if context != "others":
        name = query.lines[target.line].name
        line = QueryLine(primary_name(name) if context == "primary" else name)
        query = query._replace(lines=[line], targets=[target._replace(line=0)])
    return instance._replace(
        query=query._replace(
            title=query.title if context == "title" else "",
            tags=query.tags if context == "tags" else (),
            servings=query.servings if context == "servings" else None,
        )
    )
