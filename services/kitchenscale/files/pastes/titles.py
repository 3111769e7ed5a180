"""Picks a recipe's title from the lines above its ingredients."""

from collections import Counter

from kitchenscale.files.pastes.lines import PastedLine, PasteRole

_MOST_WORDS = 16
_FEW = 2  # more short lines in a row than this are a site's menu, and the title is the last


def may_be_title(line: PastedLine) -> bool:
    if line.text.startswith("# "):
        return line.role not in (
            PasteRole.INGREDIENTS,
            PasteRole.METHOD,
            PasteRole.NOTES,
            PasteRole.CLUTTER,
            PasteRole.BLANK,
        )
    if line.bare.endswith((".", ":")) or len(line.bare.split()) > _MOST_WORDS:
        return False
    if line.bulleted and line.text[0] < "\u2600":  # an emoji may adorn a title
        return False
    if line.role in (PasteRole.AMOUNT, PasteRole.STEP):  # "3 Bean Chili", "Bake Sale Brownies"
        return all(word[0].isupper() for word in line.bare.split() if len(word) > 4 and word.isalpha()) and (
            sum(word[0].isupper() for word in line.bare.split()) > 1
        )
    is_emphasised = line.role is PasteRole.SUBHEADING and line.text.startswith(("#", "**", "__"))
    return line.role is PasteRole.PLAIN or is_emphasised


def title_among(head: list[PastedLine]) -> PastedLine | None:
    """A marked one, one that comes twice, or the one just above the first rating, fact or sentence."""
    shown = [line for line in head if line.role not in (PasteRole.BLANK, PasteRole.RULE)]
    candidates = [line for line in shown if may_be_title(line)]
    if marked := [line for line in candidates if line.text.startswith("# ")]:
        return marked[0]
    if headings := [line for line in candidates if line.text.startswith("##")]:
        return headings[0]
    counts = Counter(line.bare.casefold() for line in candidates)
    if repeated := [line for line in candidates if counts[line.bare.casefold()] > 1]:
        return max(repeated, key=lambda line: len(line.bare))
    if not candidates:
        return shown[0] if shown and _may_open(shown[0]) else None
    if shown[0] is not candidates[0] and _may_open(shown[0]) and shown[0].role is not PasteRole.PROSE:
        return shown[0]
    above: list[PastedLine] = []
    for line in shown[shown.index(candidates[0]) :]:
        if may_be_title(line):
            above.append(line)
        elif line.role in (PasteRole.FACT, PasteRole.PROSE, PasteRole.NUMBER) or any(map(str.isdigit, line.bare)):
            break
    return above[0] if len(above) <= _FEW and shown[0] is above[0] else above[-1]


def _may_open(line: PastedLine) -> bool:
    """The first line of all is the title even as "Sauce", "3 bean chili" or "Soup:"."""
    is_short = len(line.bare.split()) <= _MOST_WORDS and not (line.role is PasteRole.PROSE and line.bare.endswith("."))
    return is_short and line.role in (
        PasteRole.PLAIN,
        PasteRole.AMOUNT,
        PasteRole.SUBHEADING,
        PasteRole.STEP,
        PasteRole.PROSE,
    )
