"""Finds where a recipe's ingredients begin, below its title and whatever a site puts there."""

from kitchenscale.files.pastes.furniture import is_nutrient
from kitchenscale.files.pastes.lines import ITEMS, PastedLine, PasteRole
from kitchenscale.files.pastes.splitting import opens_list
from kitchenscale.files.pastes.titles import may_be_title

_LISTED = (*ITEMS, PasteRole.SUBHEADING)


def list_start(lines: list[PastedLine]) -> int:
    """The Ingredients heading, unless a list stands above it; or else the first ingredient after the title."""
    shown = [at for at, line in enumerate(lines) if line.role in _LISTED and not _in_notes(lines, at)]
    headed = next((at for at, line in enumerate(lines) if line.role is PasteRole.INGREDIENTS), len(lines))
    above = [at for at in shown if at < headed]
    if headed < len(lines) and not any(opens_list(lines, at) for at in above[1:]):
        return headed
    if shown and _is_title_of(lines, shown[0]):
        shown = shown[1:]
    solid = next((at for at in shown if opens_list(lines, at)), None)
    if solid is None:
        return shown[0] if shown else len(lines)
    start = solid
    for at in reversed([at for at in shown if at < solid]):  # back to where the run of the list begins
        if any(line.role is not PasteRole.BLANK and not line.facts.tags for line in lines[at + 1 : start]):
            break
        start = at
    return start if len([at for at in shown if at < start]) < 3 or _has_clutter(lines[:start]) else shown[0]


def _has_clutter(lines: list[PastedLine]) -> bool:
    return any(line.role is PasteRole.CLUTTER for line in lines)


def _in_notes(lines: list[PastedLine], at: int) -> bool:
    """Whether a heading such as "Nutrition" or "Equipment" stands above, with no blank line between."""
    for line in reversed(lines[max(0, at - 24) : at]):
        if line.role in (PasteRole.BLANK, PasteRole.NOTES, PasteRole.INGREDIENTS):
            return line.role is PasteRole.NOTES and (not line.rest or is_nutrient(lines[at].bare))
    return False


def _is_title_of(lines: list[PastedLine], at: int) -> bool:
    """With no Ingredients heading, the first such line is the title only if something sets it apart."""
    line, below = lines[at], lines[at + 1 :]
    later = [each for each in below if each.role in _LISTED]
    if not later or any(
        each.facts.title or (each.role is PasteRole.STEP and may_be_title(each)) for each in lines[:at]
    ):
        return False
    if line.text.startswith("# ") or below[0].role in (
        PasteRole.FACT,
        PasteRole.RULE,
        PasteRole.CLUTTER,
        PasteRole.PROSE,
    ):
        return line.role is not PasteRole.AMOUNT or may_be_title(line) or below[0].role is PasteRole.FACT
    if not may_be_title(line) or (any(each.role is PasteRole.FACT for each in lines[:at]) and below[0].role in ITEMS):
        return False
    if below[0].role is PasteRole.BLANK:
        is_double_spaced = len(later) > 1 and all(each.role is PasteRole.BLANK for each in below[::2])
        return not is_double_spaced or _stands_out(line, below, later)
    return _stands_out(line, below, later)


def _stands_out(line: PastedLine, below: list[PastedLine], later: list[PastedLine]) -> bool:
    """It lacks the list's bullets, or it opens a whole recipe and the amounts begin below it."""
    if line.role is PasteRole.SUBHEADING:
        return later[0].role is PasteRole.SUBHEADING
    shown = next(each for each in below if each.role is not PasteRole.BLANK)
    if later[0].bulleted or later[0].role is PasteRole.SUBHEADING or shown.role in (PasteRole.FACT, PasteRole.CLUTTER):
        return True
    has_method = any(each.role in (PasteRole.STEP, PasteRole.METHOD) for each in below)
    return line.role is PasteRole.PLAIN and line.bare[0].isupper() and has_method and later[0].role is PasteRole.AMOUNT
