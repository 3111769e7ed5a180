"""Recipes as plain text, typed or pasted from a page."""

import re
from collections.abc import Iterable, Iterator

from kitchenscale.files.records import Record, to_record
from kitchenscale.reading import Kind, plain_text, read_line, read_servings

_MOST_LINES = 10_001  # of one recipe: past any limit, and memory stays flat
_BETWEEN_RECIPES = re.compile(r"\s*(?:-{3,}|={3,}|\*{3,})\s*")
_INGREDIENTS = re.compile(
    r"(?:ingredients?|ingredient list|(?:what )?you(?: will|'ll)? need)(?: ?\((.{1,40})\))?:?", re.I
)
_METHOD = re.compile(r"(?:method|directions?|instructions?|preparation|steps)(?::.*)?", re.I)
# "2 salmon portions" and "serving spoon of yoghurt" are ingredients.
_YIELD = re.compile(
    r"(?:serves|yields?|makes|feeds)\b|(?:servings?|portions)\b(?! (?:of|spoons?)\b)"
    r"|\d+(?: ?(?:[-–]|to|or) ?\d+)? (?:(?:generous|hearty|light|small|medium|large|big|individual|adult|starter"
    r"|appetizer|(?:main|side)(?:[ -](?:course|dish))?|\S+-cup) )?(?:servings|portions|people)$",
    re.I,
)
_FIELD = re.compile(r"(title|tags|keywords|cuisine|category|categories) ?: ?(.*)", re.I)
_TIMING = re.compile(r"(?:prep(?:aration)?|cook(?:ing)?|bak(?:e|ing)|total|active|ready)(?: time\b| in\b| ?:)", re.I)


def read_pasted(pieces: Iterable[str]) -> Iterator[Record]:
    """Recipes stand between lines of "---" that follow a blank line; one right under text underlines it."""
    block: list[str] = []
    start = 1
    for number, piece in enumerate(pieces, 1):
        if not _BETWEEN_RECIPES.fullmatch(piece):
            block += [piece.strip(" \t\n\xa0\x1a")][: _MOST_LINES - len(block)]
        elif block and (not block[-1] or (sum(map(bool, block)) > 1 and not _INGREDIENTS.fullmatch(_bare(block[-1])))):
            if any(block):
                yield to_record(f"line {start}", _record(block))
            block, start = [], number + 1
    if any(block):
        yield to_record(f"line {start}", _record(block))


def _record(block: list[str]) -> dict[str, object]:
    lines = block[next(n for n, line in enumerate(block) if line) :]
    marker = next((n for n, line in enumerate(lines) if _INGREDIENTS.fullmatch(_bare(line))), None)
    titled = marker > 0 if marker is not None else _opens_with_title(lines)
    record: dict[str, object] = {}
    ingredients = []
    for number, line in enumerate(lines):
        bare, listed = _bare(line), marker is None or number > marker
        if listed and number and _METHOD.fullmatch(bare) and not _TIMING.match(bare.partition(":")[2] and bare):
            break
        if field := _FIELD.fullmatch(bare):
            record[field[1].lower()] = field[2]
        elif _YIELD.match(bare) and not read_servings(str(record.get("yield", ""))):
            record["yield"] = bare
        elif number == marker:
            record.setdefault("yield", "".join(re.findall(r"\((.*)\)", bare)))
        elif number == 0 and titled:
            record["title"] = line.strip("#*_ ")
        elif line and listed and not _TIMING.match(bare) and not _YIELD.match(bare):
            ingredients.append(line)
    return record | {"ingredients": ingredients or None}


def _opens_with_title(lines: list[str]) -> bool:
    """With no "Ingredients" heading, a first line is the title only if something sets it apart."""
    if len(lines) < 2 or not any(lines[1:]):
        return False
    second = _bare(lines[1])
    if lines[0].startswith("#") or _YIELD.match(second) or _FIELD.fullmatch(second) or _TIMING.match(second):
        return True
    double_spaced = sum(map(bool, lines)) > 2 and not any(lines[1::2])
    return not second and not double_spaced and read_line(lines[0]).kind is not Kind.HEADING


def _bare(line: str) -> str:
    return plain_text(line[:200]).replace("**", "").strip("#*_ ")
