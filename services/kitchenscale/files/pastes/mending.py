"""Puts together what a site's layout broke over lines: "Servings:" and "4", or "200 g" and "flour"."""

import re
from collections.abc import Iterator

from kitchenscale.files.pastes import lines
from kitchenscale.files.pastes.furniture import is_label
from kitchenscale.files.pastes.lines import PastedLine, PasteRole
from kitchenscale.reading import unit_named

_GAP = 3  # blank lines, or a stepper's "+" and "-", that may stand between the halves


def mended(pasted: list[PastedLine], language: str) -> list[PastedLine]:
    return list(_with_amounts(list(_with_values(pasted, language)), language))


def _next_shown(pasted: list[PastedLine], at: int) -> int | None:
    following = range(at + 1, min(at + 2 + _GAP, len(pasted)))
    return next((index for index in following if pasted[index].role is not PasteRole.BLANK), None)


def _joined(first: PastedLine, second: PastedLine, language: str) -> PastedLine:
    return lines.read(first.number, f"{first.text} {second.text}", language)


def _with_values(pasted: list[PastedLine], language: str) -> Iterator[PastedLine]:
    """A label with its value, and a number with the "servings" after it."""
    at = 0
    while at < len(pasted):
        line, after = pasted[at], _next_shown(pasted, at)
        if after is not None and _is_value(line, pasted[after]):
            whole = _joined(line, pasted[after], language)
            if whole.role is PasteRole.FACT:
                line, at = whole, after
        is_lone_label = line.role in (PasteRole.PLAIN, PasteRole.SUBHEADING) and is_label(line.bare)
        yield line._replace(role=PasteRole.CLUTTER) if is_lone_label else line
        at += 1


def _is_value(line: PastedLine, following: PastedLine) -> bool:
    if line.role is PasteRole.NUMBER:
        return is_label(following.bare) and not following.bare.endswith(":")
    is_short = len(following.bare) < 40 and following.role in (
        PasteRole.NUMBER,
        PasteRole.CLUTTER,
        PasteRole.AMOUNT,
        PasteRole.FACT,
    )
    is_name = line.bare.endswith(":") and following.role is PasteRole.PLAIN and not is_label(following.bare)
    return is_label(line.bare) and (is_name or (is_short and any(map(str.isdigit, following.bare[:12]))))


def _with_amounts(pasted: list[PastedLine], language: str) -> Iterator[PastedLine]:
    """An amount alone goes with the name after it, or before it in a list whose last line is an amount."""
    at = 0
    while at < len(pasted):
        end = at
        while end < len(pasted) and (_is_part(pasted[end]) or pasted[end].role is PasteRole.BLANK):
            end += 1
        if any(line.role is PasteRole.NUMBER for line in pasted[at:end]):
            yield from _paired(pasted[at:end], language)
        else:
            yield from pasted[at:end]
        yield from pasted[end : end + 1]
        at = end + 1


def _is_part(line: PastedLine) -> bool:
    is_step_number = line.role is PasteRole.NUMBER and (not line.bare[0].isdigit() or line.bare.endswith((".", ")")))
    return (line.role in (PasteRole.NUMBER, *lines.ITEMS) and not is_step_number) or _is_unit(line)


def _is_unit(line: PastedLine) -> bool:
    """Alone, "cups" and "grams" are also a site's buttons."""
    return line.role is PasteRole.CLUTTER and unit_named(line.bare) is not None


def _has_own_amount(line: PastedLine) -> bool:
    """Not "(14 oz) can" or "14-ounce can", which is the size of what the number before it counts."""
    return line.role is PasteRole.AMOUNT and bool(re.match(r"[\d/. ]+ ", line.bare))


def _paired(run: list[PastedLine], language: str) -> Iterator[PastedLine]:
    shown = [line for line in run if line.role is not PasteRole.BLANK]
    numbers = [line for line in shown if line.role is PasteRole.NUMBER]
    is_listed = len(numbers) > 1 or numbers[0].bare[-1].isalpha()  # one bare number may be a rating, or a step's
    amount_last = is_listed and shown[-1].role is PasteRole.NUMBER and shown[0].role is PasteRole.PLAIN
    done: list[PastedLine] = []
    for line in shown:
        before = done[-1] if done else line._replace(role=PasteRole.BLANK)
        if amount_last and line.role is PasteRole.NUMBER and before.role is PasteRole.PLAIN:
            done[-1] = _joined(line, before, language)._replace(number=before.number)
        elif (
            not amount_last
            and before.role is PasteRole.NUMBER
            and line.role is not PasteRole.NUMBER
            and not _has_own_amount(line)
        ):
            done[-1] = _joined(before, line, language)
        else:
            done.append(line)
    yield from run[: run.index(shown[0])] + done + run[run.index(shown[-1]) + 1 :]
