"""Splits a line into its amount and its name: packs, dual units, sizes, and amounts that follow the name."""

import re
from typing import NamedTuple

from kitchenscale.reading.measures import HEAPED, Found, Measure, read_measure, read_sized, read_unit, skip_roughly
from kitchenscale.reading.numbers import Doubtful


class Split(NamedTuple):
    measure: Measure
    name: str
    packed: bool = False  # the amount is a pack's size, multiplied out


ONE = Measure("piece", 1, 1)

_PACKS = (r"cans?|tins?|jars?|packs?|packets?|packages?|pkgs?|pkts?|box(?:es)?|bags?|bottles?|cartons?|containers?"
          r"|tubs?|tubes?|pots?|envelopes?|sachets?|pouch(?:es)?|blocks?|bars?|punnets?")  # fmt: skip
_PACK = re.compile(rf"[ -]?(?:(?:sized?|small|medium|large) )?(?:{_PACKS})(?: or (?:{_PACKS}))?\b\.?", re.I)
_NUMBER_IN_NAME = re.compile(
    r"\d{1,3}(?:[.,]\d)?(?: ?(?:-|to) ?\d{1,3})?[ -]?(?:%|percent|per cent|proof\b)|0{1,3} (?=[^\W\d])(?:\w+ )?flour"
    r"|(?:\d|three|four|five|seven|nine|twelve|fifteen|1[0-5])[ -]"
    r"(?:spice|grain|cheese (?:blend|mix)|bean (?:mix|soup))\b"
    r"|(?:7|seven)[ -]?up\b|1,?000 island|10 ?x (?:\w+ )?sugar|\d\d/\d\d (?=[^\W\d])|\d{1,2}(?:st|nd|rd|th)\b"
    r"|half(?:[ -](?:and|&|n|'n')[ -]|&)half|half[ -](?:fat|cream)|a 1 (?:steak )?sauce|a la\b",
    re.I,
)
_DIMENSION = r"\d[\d./]{0,5}(?:[ -]\d/\d{1,2})?"
_LENGTH = re.compile(
    rf"{_DIMENSION}(?:[ -]{{0,2}}(?:x|by|to|-)[ -]{{0,2}}{_DIMENSION}){{0,2}}"
    r"(?P<joint>[ -]?)(?:inch(?:es)?\b|in\b|cm\b|mm\b|centimet(?:er|re)s?\b|\"|'')",
    re.I,
)
_WHOLE_BEFORE_FRACTION = re.compile(r"(\d{1,3}) (?=\d/)")
_ONE_PIECE = re.compile(r".{0,16}\b(?:piece|knob|length|chunk|stick|strip|cube|slice|thumb)\b", re.I)
_LOOSE_ONE = re.compile(rf"(?:{HEAPED} )?(?:{_PACKS}|bunch|handful|stick|sprig|knob|head|slice)(?<!s) of ", re.I)
_BARE_SPOON = re.compile(r"(?:tablespoons?|teaspoons?|tbsps?|tsps?|cups|pounds|ounces|grams|pinches|dashes)\b", re.I)
_PART_OF = re.compile(
    r"(?:(?:the|finely|freshly|fresh|grated|pared|squeezed|lemon|lime|orange|and|&|juice|zest|rind|peel"
    r"|seeds|leaves),? ){0,6}(?:juice|zest|rind|peel|seeds|leaves) (?:of |from )?",
    re.I,
)
_LABEL = re.compile(r"[^\d:]{1,30}: ")
_TIMES = re.compile(r" ?x(?![^\W\d])", re.I)
_OPEN = re.compile(r"[ ,-]{0,3}(?P<bracket>[(\[] ?)?")
_DUAL = re.compile(r" ?[/|=] ?| ?(?:or|-) ?| ", re.I)
_SIZE_ADJECTIVE = re.compile(r"\d-[^\W\d]")
_BRACKETS = re.compile(r" ?[(\[](?P<inside>[^()\[\]]{0,80})[)\]]")
_CLOSE = re.compile(r"[^()\[\]]{0,60}[)\]]")
_EACH = re.compile(r"[ -]each\b", re.I)
_IN_ALL = re.compile(r"[^()]{0,20}\b(?:total|in all|altogether)\b", re.I)
_NUMBER_START = re.compile(
    r"(?<=[ (\[:,])(?:about |approx\.? |~)?(?:\.?\d|(?:an?|one|two|three|four|half) |pinch|dash)", re.I
)
_CLAUSE_END = re.compile(r" ?(?:$|[,;)\](]|\.$|for\b|or\b|total\b)", re.I)
_LEADS_ELSEWHERE = re.compile(
    r"\b(?:in|into|with|per|of|from|for|to|plus|and|or|than|each|makes?|yields?)[ (]{1,2}$", re.I
)
_TRAILING_COUNT = re.compile(
    r"(?:: ?| - |, | ?\(| x ?|(?<=s) )(?=[\d/. -]{1,9}(?: ?(?:pcs?|pieces?|nos?|x|large"
    r"|medium|small|whole|cloves?|slices?|sprigs?|bunch(?:es)?|cans?)\.?)?\)?$)",
    re.I,
)
_TRAILING_PLUS = re.compile(r"[,;]? (?:plus|\+) (?=.{1,30}$)", re.I)
_BEFORE_NAME = re.compile(r"[ ,.:;)\]/-]*(?:of )?", re.I)
_STRAY_NUMBER = re.compile(r"[.,/:]?\d|e[+-]?\d", re.I)
_MISSPELT_UNIT = re.compile(r"(?!x)[^\W\d]{1,2}(?![^\W\d])", re.I)
_NOT_A_FOOD = re.compile(
    r" (?:with|in|into|to|and|for|at|until|minutes?|mins?|hours?|degrees?|calories)\b(?!-)| ?°", re.I
)
_FOREIGN_MEASURE = re.compile(
    r" (?:parts?|pecks?|bushels?|gills?|drams?|jiggers?|spoons?|spoonfuls?|glass(?:es)?)\b", re.I
)


def split_amount(text: str) -> Split | None:
    """The amount and name in decoration-free text, or None if it has no amount. Raises Doubtful."""
    if split := _leading(text):
        return split
    if (part := _PART_OF.match(text)) and (split := _leading(text[part.end() :])):
        return split._replace(name=part[0] + split.name)
    if (label := _LABEL.match(text)) and (split := _leading(text[label.end() :])):
        counted = split.measure.unit == "piece" and " " not in split.name.strip()
        if split.name[:1].isalpha() and not counted:
            return split
    return _trailing(text)


def holds_measure(name: str) -> bool:
    """Whether a volume or a weight is left in a name: "water, plus 2 cups for the pan"."""
    return _inner_measure(name, 1) is not None


def _leading(text: str) -> Split | None:
    start = skip_roughly(text, 0)
    if _NUMBER_IN_NAME.match(text, start):
        return None
    if length := _LENGTH.match(text, start):
        return _after_length(text[start:], length["joint"], text[length.end() :])
    found = read_measure(text, 0)
    if found is None:
        if text[start : start + 1].isdigit():
            raise Doubtful("the number is too long")
        return _numberless(text)
    measure, end = found
    if measure.unit == "piece":
        return _counted(text, found)
    end = _skip_restatements(text, end)
    if (times := _TIMES.match(text, end)) and (count := _count_at(text, times.end())):
        return Split(measure.times(count.measure), _name(text, _skip(_PACK, text, count.end)), packed=True)
    if pack := _PACK.match(text, end):
        return Split(measure, _name(text, _skip_restatements(text, pack.end())), packed=True)
    name = _name(text, end)
    plus = _TRAILING_PLUS.search(name)
    more = read_sized(name, plus.end()) if plus else None
    if plus and more and more.end == len(name) and more.measure.type == measure.type:
        return Split(measure.plus(more.measure), name[: plus.start()])
    return Split(measure, name)


def _after_length(text: str, joint: str, rest: str) -> Split | None:
    """A line that opens with a length: "2-inch piece ginger", "4 1/2-inch slices bread", "9-inch pie crust"."""
    if _ONE_PIECE.match(rest):
        return Split(ONE, text.removeprefix("1 "))
    if whole := _WHOLE_BEFORE_FRACTION.match(text):
        return Split(Measure("piece", int(whole[1]), int(whole[1])), text[whole.end() :])
    if joint == " ":
        raise Doubtful("a length is not a volume, a weight or a count")
    return None


def _numberless(text: str) -> Split | None:
    """A "pinch of salt" and a "bunch of dill" mean one; "pound cake" and "gram flour" do not."""
    if _BARE_SPOON.match(text):
        raise Doubtful("the unit has no number")
    if (unit := read_unit(text, 0)) and (unit[0] in ("pinch", "dash") or text[unit[1] :].lower().startswith(" of ")):
        return Split(Measure(unit[0], 1, 1), _name(text, unit[1]))
    return Split(ONE, text) if _LOOSE_ONE.match(text) else None


def _counted(text: str, found: Found) -> Split | None:
    count, end = found
    if _STRAY_NUMBER.match(text, end):
        raise Doubtful("the number is malformed")
    if _FOREIGN_MEASURE.match(text, end):
        raise Doubtful("the unit has no fixed size")
    if _MISSPELT_UNIT.match(text, end):
        raise Doubtful("the unit is unknown")
    if _NOT_A_FOOD.match(text, end):
        raise Doubtful("the number does not count an ingredient")
    end = _skip(_TIMES, text, end)
    if split := _size_then_pack(text, count, end) or _pack_then_size(text, count, end):
        return split
    if text[end : end + 1] == "-" and text[end + 1 : end + 2].isalpha():
        return None  # "five-spice", "7-Up"
    if (brackets := _BRACKETS.match(text, end)) and (unit := read_unit(text, brackets.end())):
        return Split(count._replace(unit=unit[0]), _name(text, unit[1]))
    return Split(count, _name(text, end))


def _size_then_pack(text: str, count: Measure, at: int) -> Split | None:
    """As in "3 (14 ounce) cans beans", "2 x 250g halloumi", "two 6-ounce fillets"."""
    opening = _OPEN.match(text, at)
    size = read_sized(text, opening.end()) if opening else None
    if opening is None or size is None:
        return None
    end = _skip(_EACH, text, _skip_restatements(text, size.end))
    if opening["bracket"]:
        end = _skip(_CLOSE, text, end)
        if read_unit(text, end):
            return None  # "1 (8 oz) cup"
    pack = _PACK.match(text, end)
    roughly = skip_roughly(text, opening.end()) > opening.end() and not _EACH.search(text, size.end, end)
    if _IN_ALL.match(text, size.end) or (roughly and not pack):
        return Split(count, _name(text, end))
    if not pack and re.fullmatch(r"\d{1,2} \d{3} ?(?:g|ml)", text[: size.end], re.I):
        raise Doubtful("the space may mark thousands or a number of packs")
    end = _skip_restatements(text, pack.end()) if pack else end
    return Split(size.measure.times(count), _name(text, end), packed=True)


def _pack_then_size(text: str, count: Measure, at: int) -> Split | None:
    """As in "2 cans (14 oz each) beans", "1 tin tomatoes, 400g"."""
    pack = _PACK.match(text, at)
    inner = _inner_measure(text, pack.end()) if pack else None
    if pack is None or inner is None:
        return None
    start, size = inner
    between = text[pack.end() : start]
    if _LEADS_ELSEWHERE.search(between) and between.strip().lower() != "of":
        return None
    measure = size.measure if _IN_ALL.match(text, size.end) else size.measure.times(count)
    return Split(measure, _name(_cut(text, start, size.end), pack.end()), packed=True)


def _trailing(text: str) -> Split | None:
    """As in "coconut cream 3 tbsp", "flour (200 g), sifted", "eggs x 2"."""
    if inner := _inner_measure(text, 1):
        start, found = inner
        end = _skip_restatements(text, found.end)
        if _LEADS_ELSEWHERE.search(text, max(0, start - 12), start) or not _CLAUSE_END.match(text, end):
            raise Doubtful("the measure in the middle of the line may not be its amount")
        if (times := re.search(r"(\d{1,3}) ?x $", text[:start], re.I)) is not None:
            packs = Measure("piece", int(times[1]), int(times[1]))
            return Split(found.measure.times(packs), _cut(text, times.start(), end), packed=True)
        return Split(found.measure, _cut(text, start, end))
    if (joint := _TRAILING_COUNT.search(text)) and (count := _count_at(text, joint.end())):
        noun = text[count.end :].strip(" )x")
        return Split(count.measure, f"{text[: joint.start()]} {noun}".strip())
    return None


def _inner_measure(text: str, at: int) -> tuple[int, Found] | None:
    for start in _NUMBER_START.finditer(text, at):
        if text[start.start() - 2 : start.start() - 1].isdigit() and text[start.start() - 1] == ",":
            continue
        if start[0].lower() in ("pinch", "dash") and (unit := read_unit(text, start.start())):
            if unit[1] == len(text) and text[: start.start()].rstrip()[-1:] in ",:-":
                return start.start(), Found(Measure(unit[0], 1, 1), unit[1])
        elif found := read_sized(text, start.start()):
            return start.start(), found
    return None


def _count_at(text: str, at: int) -> Found | None:
    found = read_measure(text, at + text.startswith(" ", at))
    return found if found and found.measure.unit == "piece" else None


def _skip_restatements(text: str, at: int) -> int:
    """Pass the same amount said again: "/5 oz", "(2 sticks)", "or 250 ml"."""
    for _ in range(3):
        dual, brackets = _DUAL.match(text, at), _BRACKETS.match(text, at)
        again = read_sized(text, dual.end()) if dual else None
        if again and not _SIZE_ADJECTIVE.search(text, at, again.end):
            at = again.end
        elif brackets and any(character.isdigit() for character in brackets["inside"]):
            if _LENGTH.match(brackets["inside"]) or _NUMBER_IN_NAME.match(brackets["inside"]):
                break
            at = brackets.end()
        else:
            break
    return at


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


def _name(text: str, at: int) -> str:
    return text[_skip(_BEFORE_NAME, text, at) :]


def _cut(text: str, start: int, end: int) -> str:
    """The text less one measure, and less the brackets or punctuation that held it."""
    before, end = text[:start], _skip(_EACH, text, _skip_restatements(text, end))
    if before.rstrip().endswith(("(", "[")):
        end = _skip(_CLOSE, text, end)
    return before.rstrip(" ([,:;=-") + text[end:]
