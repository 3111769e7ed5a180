"""What stands around a recipe on a site: facts such as its yield and times, and buttons, ratings and bylines.

Patterns meet folded text of a bounded length, and hold the words of every language at once.
"""

import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from kitchenscale.files.words import phrases, words
from kitchenscale.reading import Kind, fold, read_line

_SEPARATOR = re.compile(r" ?[|•·] ?| [-/] (?!\d{1,3}(?: |$))")
_SCALE = re.compile(r" 1x(?= |$)")  # a site's button, as in "Yield: 6 servings 1x"
_COUNT = r"\d{1,4}(?:[.,]\d{1,2})?"
_LONGEST_VALUE = 80  # characters


class Facts(NamedTuple):
    title: str = ""
    tags: tuple[str, ...] = ()
    yields: tuple[str, ...] = ()
    servings: float | None = None  # where a yield is a plain number of diners


class _Patterns:
    def __init__(self) -> None:
        time = words("times")
        self.duration = re.compile(rf"(?:[\d .,:/+()-]++|{words('durations', 'time_words')}(?![a-z]))++")
        self.has_duration = re.compile(rf"\d ?{words('durations')}(?![a-z])")
        self.label = re.compile(
            rf"(?<![a-z])(?:(?P<servings>{words('servings')})|(?P<yields>{words('yields')})|(?P<tags>{words('tags')})"
            rf"|(?P<title>{words('titles')}(?= ?:))|(?P<other>{words('labels')})|(?P<time>{time}(?: time)?))"
            r"(?![a-z])(?:\(s\))?(?P<colon> ?[:=])?[ -]{0,3}"
        )
        before = words("before_diners")
        self.diners = re.compile(
            rf"\(?(?:{before} ){{0,2}}(?P<count>{_COUNT})(?P<range> ?(?:-|/|{before}) ?\d{{1,4}})? ?"
            rf"(?:(?:{words('sizes')}|[\d/]{{1,4}})[ -]){{0,3}}{words('diners')}\)?[.:]?"
        )
        self.count = re.compile(rf"(?:{before} )?({_COUNT})(?: ?{words('diners')})?\.?")
        self.closing_yield = re.compile(
            rf"(?:[.!,] | - | ?\(|\) )((?:{words('servings', 'yields')}:? |{before} (?=\d))[^.!(]{{0,40}}?)[.)]?$"
        )
        self.buttons = re.compile(rf"(?:(?:{words('buttons')}|[\d/.]{{1,4}} ?x)(?![a-z])\W*+)++")
        self.rating = re.compile(rf"(?:[\W\d]++|{words('ratings')}(?![a-z]))++")
        self.chatter = re.compile(rf"\W{{0,2}}{words('chatter')}|https?://|www\.|©|\(c\) |(?:[^>›»]+[>›»] ){{2}}")
        self.byline = re.compile(rf"{words('bylines')}:? ")
        self.date = re.compile(rf"(?:\d\d?\.? )?{words('months')}\.? (?:\d\d?,? )?\d{{4}}|\d\d?[./]\d\d?[./]\d{{4}}")
        self.calories = re.compile(r"\d[\d.,]{0,6} ?(?:kcal|calories|cal|kj)\b")
        self.nutrient = re.compile(
            rf"(?:{words('nutrients')}:? ?)?\d[\d.,]{{0,6}} ?(?:m?g|%|kcal)?(?: ?{words('nutrients')})?(?: \d+ ?%)?"
        )


patterns = cache(_Patterns)


def is_clutter(text: str) -> bool:
    folded, known = fold(text), patterns()
    if known.buttons.fullmatch(folded) or known.chatter.match(folded) or known.calories.match(folded):
        return True
    if (byline := known.byline.match(folded)) and text[byline.end() :][:1].isupper() and len(text) < 60:
        return True
    if known.rating.fullmatch(folded) and not re.fullmatch(r"(?!\d[.,]\d\d? ?/ ?5)[\d ./,)-]+", folded):
        return True
    return bool(known.date.fullmatch(folded)) or is_duration(folded)


def is_duration(folded: str) -> bool:
    return bool(patterns().has_duration.search(folded) and patterns().duration.fullmatch(folded))


def is_nutrient(text: str) -> bool:
    """Such as "fat 12g". Only its place tells "salt 2g" from an ingredient."""
    return bool(patterns().nutrient.fullmatch(fold(text)))


def is_label(text: str) -> bool:
    """Whether it is a label alone, whose value may be on the next line."""
    return bool(patterns().label.fullmatch(fold(text)))


def closing_yield(text: str, language: str) -> tuple[str, Facts | None]:
    """A title or a step less the yield that ends it, as in "Pancakes (serves 4)", and that yield."""
    tail = max(0, len(text) - _LONGEST_VALUE)
    found = patterns().closing_yield.search(fold(text[tail:]))
    facts = read_facts(text[tail:][found.start(1) : found.end(1)], language) if found else None
    return (text[: tail + found.start()], facts) if found and facts and facts.yields else (text, None)


def read_facts(text: str, language: str) -> Facts | None:
    """What a line such as "Prep 10 | Cook 20 | Serves 4" says. None if it is no such line."""
    text = _SCALE.sub("", text)
    if (whole := _fact(text, language)) and (whole.title or whole.tags) and not _SEPARATOR.search(text):
        return whole
    parts = [piece for part in _SEPARATOR.split(text) for piece in _at_labels(part.strip()) if piece]
    found = [_fact(part, language) for part in parts]
    if not any(each is not None for each in found):
        return None
    if found[0] is None and not (is_clutter(parts[0]) or (_SEPARATOR.search(text) and len(parts) > 2)):
        return None
    facts = [each for each in found if each is not None]
    return Facts(
        next((each.title for each in facts if each.title), ""),
        tuple(tag for each in facts for tag in each.tags),
        tuple(said for each in facts for said in each.yields),
        next((each.servings for each in facts if each.servings), None),
    )


def _at_labels(text: str) -> list[str]:
    """Splits "Prep: 10 mins Cook: 20 mins Serves: 4" before each label that has a value."""
    labels = patterns().label.finditer(fold(text))
    starts = [label.start() for label in labels if label["colon"] or text[label.end() :][:1].isdigit()]
    return [text[start:end].strip(" ,;") for start, end in pairwise([0, *starts, len(text)])]


def _fact(text: str, language: str) -> Facts | None:
    text = text[1:].removesuffix(")") if text.startswith("(") else text
    folded, known = fold(text), patterns()
    if diners := known.diners.fullmatch(folded):
        return Facts(yields=(text.strip(":"),), servings=None if diners["range"] else _number(diners["count"]))
    if not (label := known.label.match(folded)):
        return None
    value = text[label.end() :]
    marked = bool(label["colon"])
    if label["title"]:
        return Facts(title=value)
    if label["tags"] and (marked or (value[:1].isupper() and len(value) < _LONGEST_VALUE)):
        return Facts(tags=tuple(tag.strip() for tag in re.split("[,;]", value) if tag.strip()))
    if label["time"]:
        is_time = known.duration.fullmatch(fold(value)) or (marked and known.has_duration.search(fold(value[:24])))
        return Facts() if is_time and len(value) < _LONGEST_VALUE and (value or marked) else None
    if label["other"]:
        return Facts() if marked or not value[:1].islower() or value.startswith(("by ", "on ")) else None
    return None if label["tags"] else _yield(text, value, label, language)


def _yield(text: str, value: str, label: re.Match[str], language: str) -> Facts | None:
    count = patterns().count.fullmatch(fold(value))
    if count and (label["servings"] or not fold(value).rstrip(".")[-1].isdigit()):
        return Facts(yields=(text,), servings=_number(count[1]))
    if label["servings"] in ("serving", "serve") and not re.match(r"\d+ ?(?:-|a |to )", value):
        return Facts() if label["colon"] and value[:1].isdigit() else None  # "Serving: 1 cup", "Serve 2 each"
    if len(value) > _LONGEST_VALUE or not value:
        return None
    in_words = not value.lower().startswith("a ") and read_line(f"{value} xyz", language).kind is Kind.GIVEN
    is_yield = label["colon"] or re.search(r"\d|dozen", value[:24]) or in_words
    is_food = fold(value).startswith(("of ", "de ", "di ")) and label["servings"] in phrases("diners")
    return Facts(yields=(text,)) if is_yield and not is_food else None


def _number(text: str) -> float | None:
    return float(text.replace(",", ".")) or None
