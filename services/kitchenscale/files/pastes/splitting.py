"""Finds where one recipe of a paste ends and the next begins."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from kitchenscale.files.pastes.lines import ITEMS, PastedLine, PasteRole
from kitchenscale.files.pastes.titles import may_be_title

_LOOK_AHEAD = 60  # lines; it keeps the search linear
_BESIDE_A_TITLE = (
    PasteRole.BLANK,
    PasteRole.RULE,
    PasteRole.CLUTTER,
    PasteRole.FACT,
    PasteRole.NUMBER,
    PasteRole.PROSE,
)
_ENDS_A_LIST = (PasteRole.METHOD, PasteRole.STEP, PasteRole.PROSE, PasteRole.NOTES)


def split(lines: list[PastedLine]) -> Iterator[list[PastedLine]]:
    starts = [0]
    listed = past_list = headed = False  # of the recipe so far
    sized = False
    for at, line in enumerate(lines):
        if listed and (_follows_rule(lines, at) or _is_title(lines, at, past_list, sized)):
            starts.append(at)
            listed = past_list = headed = sized = False
            continue
        headed = headed or line.role is PasteRole.INGREDIENTS
        sized = sized or bool(line.facts.yields)
        if line.role in ITEMS and not listed:
            listed = headed or opens_list(lines, at) or (at > starts[-1] + 1 and _is_only_list(lines, at))
        listed = listed or (line.role is PasteRole.INGREDIENTS and bool(line.rest))
        past_list = listed and (line.role in _ENDS_A_LIST or (past_list and line.role is not PasteRole.INGREDIENTS))
    for start, end in pairwise([*starts, len(lines)]):
        yield lines[start:end]


def run_from(lines: list[PastedLine], at: int) -> list[PastedLine]:
    """The ingredient-like lines from here on."""
    run = []
    for line in lines[at : at + _LOOK_AHEAD]:
        if line.role in (*ITEMS, PasteRole.SUBHEADING):
            run.append(line)
        elif line.role not in (PasteRole.BLANK, PasteRole.CLUTTER):
            break
    return run


def opens_list(lines: list[PastedLine], at: int) -> bool:
    """Whether ingredients surely begin here, with no heading to say so."""
    run = run_from(lines, at)[:4]
    return lines[at].role is PasteRole.AMOUNT and sum(line.role is PasteRole.AMOUNT for line in run) > 1


def heading_ahead(lines: list[PastedLine], at: int) -> bool:
    """Whether an Ingredients heading comes before any method."""
    roles = (lines[index].role for index in range(at, min(len(lines), at + 10 * _LOOK_AHEAD)))
    return (
        next((role for role in roles if role in (PasteRole.INGREDIENTS, PasteRole.METHOD)), None)
        is PasteRole.INGREDIENTS
    )


def _is_only_list(lines: list[PastedLine], at: int) -> bool:
    """A list with few amounts counts if no heading announces another, before the next rule or step."""
    ahead = (line.role for line in lines[at : at + _LOOK_AHEAD])
    closing = next(
        (role for role in ahead if role in (PasteRole.INGREDIENTS, PasteRole.METHOD, PasteRole.RULE, PasteRole.STEP)),
        None,
    )
    return closing is not PasteRole.INGREDIENTS and (closing is not None or not heading_ahead(lines, at))


def _follows_rule(lines: list[PastedLine], at: int) -> bool:
    """A rule parts two recipes if a list follows. It also stands before a method, and under a heading."""
    if lines[at].role is not PasteRole.RULE or lines[at - 1].role in (
        PasteRole.INGREDIENTS,
        PasteRole.METHOD,
        PasteRole.NOTES,
    ):
        return False
    ahead = [line for line in lines[at + 1 : at + _LOOK_AHEAD] if line.role not in (PasteRole.BLANK, PasteRole.CLUTTER)]
    if not ahead or ahead[0].role in (*_ENDS_A_LIST, PasteRole.RULE):
        return False
    if ahead[0].role is PasteRole.SUBHEADING and not (ahead[0].text.startswith("# ") or _has_own_head(ahead)):
        return False
    for line in ahead:
        if line.role is PasteRole.INGREDIENTS or (line.role in ITEMS and (line is not ahead[0] or len(ahead) == 1)):
            return True
        if line.role in (PasteRole.METHOD, PasteRole.STEP):
            break
    return False


def _has_own_head(lines: list[PastedLine]) -> bool:
    """With a yield under it, "Dressing" is a title and no subheading."""
    return any(line.facts.yields for line in takewhile(lambda line: line.role not in ITEMS, lines[1:5]))


def _is_title(lines: list[PastedLine], at: int, past_list: bool, sized: bool) -> bool:
    """A title stands apart, above a list. Without an Ingredients heading, more must tell it from a subheading."""
    line = lines[at]
    is_part_with_yield = line.role is PasteRole.SUBHEADING and sized and _has_own_head(lines[at : at + 5])
    if not (line.facts.title or may_be_title(line) or is_part_with_yield):
        return False
    if not (past_list or lines[at - 1].role in (PasteRole.BLANK, PasteRole.RULE, PasteRole.CLUTTER)):
        return False
    after = at + 1
    while after < min(len(lines), at + _LOOK_AHEAD) and lines[after].role in _BESIDE_A_TITLE:
        after += 1
    if after == len(lines):
        return False
    between, following = lines[at + 1 : after], lines[after]
    is_marked = bool(line.facts.title) or line.text.startswith("# ")
    is_ruled_off = any(each.role is PasteRole.RULE for each in between[1:]) or _is_short_rule(line, between)
    if is_ruled_off and not is_marked and not past_list:
        return False
    if following.role is PasteRole.INGREDIENTS:
        return not following.rest.endswith(":") and not (is_ruled_off and lines[at - 1].role is not PasteRole.BLANK)
    if following.role not in (*ITEMS, PasteRole.SUBHEADING) or (is_ruled_off and not is_marked):
        return False
    has_yield = any(each.facts.yields for each in between)
    if is_marked or (has_yield and (sized or past_list) and lines[at - 1].role is PasteRole.BLANK):
        return True
    return past_list and opens_list(lines, after) and (bool(between) or _is_complete(lines, after))


def _is_short_rule(line: PastedLine, between: list[PastedLine]) -> bool:
    """One as long as the line underlines it."""
    return bool(between) and between[0].role is PasteRole.RULE and len(between[0].text) < min(len(line.text), 5)


def _is_complete(lines: list[PastedLine], at: int) -> bool:
    """Whether the list here has a method of its own, and the heading above it names no part of a dish."""
    ahead = [line.role for line in lines[at : at + _LOOK_AHEAD] if line.role not in (*ITEMS, PasteRole.BLANK)]
    return (
        bool(ahead)
        and ahead[0] in (PasteRole.METHOD, PasteRole.STEP, PasteRole.PROSE)
        and lines[at - 2].role is PasteRole.BLANK
    )
