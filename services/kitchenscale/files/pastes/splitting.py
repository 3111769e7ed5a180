"""Finds where one recipe of a paste ends and the next begins."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from kitchenscale.files.pastes.lines import ITEMS, Line, Role
from kitchenscale.files.pastes.titles import may_be_title

_LOOK_AHEAD = 60  # lines; it keeps the search linear
_BESIDE_A_TITLE = (Role.BLANK, Role.RULE, Role.CLUTTER, Role.FACT, Role.NUMBER, Role.PROSE)
_ENDS_A_LIST = (Role.METHOD, Role.STEP, Role.PROSE, Role.NOTES)


def split(lines: list[Line]) -> Iterator[list[Line]]:
    starts = [0]
    listed = past_list = headed = False  # of the recipe so far
    sized = False
    for at, line in enumerate(lines):
        if listed and (_follows_rule(lines, at) or _is_title(lines, at, past_list, sized)):
            starts.append(at)
            listed = past_list = headed = sized = False
            continue
        headed = headed or line.role is Role.INGREDIENTS
        sized = sized or bool(line.facts.yields)
        if line.role in ITEMS and not listed:
            listed = headed or opens_list(lines, at) or (at > starts[-1] + 1 and _is_only_list(lines, at))
        listed = listed or (line.role is Role.INGREDIENTS and bool(line.rest))
        past_list = listed and (line.role in _ENDS_A_LIST or (past_list and line.role is not Role.INGREDIENTS))
    for start, end in pairwise([*starts, len(lines)]):
        yield lines[start:end]


def run_from(lines: list[Line], at: int) -> list[Line]:
    """The ingredient-like lines from here on."""
    run = []
    for line in lines[at : at + _LOOK_AHEAD]:
        if line.role in (*ITEMS, Role.SUBHEADING):
            run.append(line)
        elif line.role not in (Role.BLANK, Role.CLUTTER):
            break
    return run


def opens_list(lines: list[Line], at: int) -> bool:
    """Whether ingredients surely begin here, with no heading to say so."""
    run = run_from(lines, at)[:4]
    return lines[at].role is Role.AMOUNT and sum(line.role is Role.AMOUNT for line in run) > 1


def heading_ahead(lines: list[Line], at: int) -> bool:
    """Whether an Ingredients heading comes before any method."""
    roles = (lines[index].role for index in range(at, min(len(lines), at + 10 * _LOOK_AHEAD)))
    return next((role for role in roles if role in (Role.INGREDIENTS, Role.METHOD)), None) is Role.INGREDIENTS


def _is_only_list(lines: list[Line], at: int) -> bool:
    """A list with few amounts counts if no heading announces another, before the next rule or step."""
    ahead = (line.role for line in lines[at : at + _LOOK_AHEAD])
    closing = next((role for role in ahead if role in (Role.INGREDIENTS, Role.METHOD, Role.RULE, Role.STEP)), None)
    return closing is not Role.INGREDIENTS and (closing is not None or not heading_ahead(lines, at))


def _follows_rule(lines: list[Line], at: int) -> bool:
    """A rule parts two recipes if a list follows. It also stands before a method, and under a heading."""
    if lines[at].role is not Role.RULE or lines[at - 1].role in (Role.INGREDIENTS, Role.METHOD, Role.NOTES):
        return False
    ahead = [line for line in lines[at + 1 : at + _LOOK_AHEAD] if line.role not in (Role.BLANK, Role.CLUTTER)]
    if not ahead or ahead[0].role in (*_ENDS_A_LIST, Role.RULE):
        return False
    if ahead[0].role is Role.SUBHEADING and not (ahead[0].text.startswith("# ") or _has_own_head(ahead)):
        return False
    for line in ahead:
        if line.role is Role.INGREDIENTS or (line.role in ITEMS and (line is not ahead[0] or len(ahead) == 1)):
            return True
        if line.role in (Role.METHOD, Role.STEP):
            break
    return False


def _has_own_head(lines: list[Line]) -> bool:
    """With a yield under it, "Dressing" is a title and no subheading."""
    return any(line.facts.yields for line in takewhile(lambda line: line.role not in ITEMS, lines[1:5]))


def _is_title(lines: list[Line], at: int, past_list: bool, sized: bool) -> bool:
    """A title stands apart, above a list. Without an Ingredients heading, more must tell it from a subheading."""
    line = lines[at]
    is_part_with_yield = line.role is Role.SUBHEADING and sized and _has_own_head(lines[at : at + 5])
    if not (line.facts.title or may_be_title(line) or is_part_with_yield):
        return False
    if not (past_list or lines[at - 1].role in (Role.BLANK, Role.RULE, Role.CLUTTER)):
        return False
    after = at + 1
    while after < min(len(lines), at + _LOOK_AHEAD) and lines[after].role in _BESIDE_A_TITLE:
        after += 1
    if after == len(lines):
        return False
    between, following = lines[at + 1 : after], lines[after]
    is_marked = bool(line.facts.title) or line.text.startswith("# ")
    is_ruled_off = any(each.role is Role.RULE for each in between[1:]) or _is_short_rule(line, between)
    if is_ruled_off and not is_marked and not past_list:
        return False
    if following.role is Role.INGREDIENTS:
        return not following.rest.endswith(":") and not (is_ruled_off and lines[at - 1].role is not Role.BLANK)
    if following.role not in (*ITEMS, Role.SUBHEADING) or (is_ruled_off and not is_marked):
        return False
    has_yield = any(each.facts.yields for each in between)
    if is_marked or (has_yield and (sized or past_list) and lines[at - 1].role is Role.BLANK):
        return True
    return past_list and opens_list(lines, after) and (bool(between) or _is_complete(lines, after))


def _is_short_rule(line: Line, between: list[Line]) -> bool:
    """One as long as the line underlines it."""
    return bool(between) and between[0].role is Role.RULE and len(between[0].text) < min(len(line.text), 5)


def _is_complete(lines: list[Line], at: int) -> bool:
    """Whether the list here has a method of its own, and the heading above it names no part of a dish."""
    ahead = [line.role for line in lines[at : at + _LOOK_AHEAD] if line.role not in (*ITEMS, Role.BLANK)]
    return bool(ahead) and ahead[0] in (Role.METHOD, Role.STEP, Role.PROSE) and lines[at - 2].role is Role.BLANK
