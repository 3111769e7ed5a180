"""Splits a line that holds several foods into a line for each: "2 eggs plus 2 yolks", "1 cup each rice and peas"."""

import math
import re
from functools import cache
from itertools import islice
from typing import NamedTuple

from kitchenscale.foods.matching import FoodMention
from kitchenscale.foods.names import FALLBACK
from kitchenscale.foods.recipes import FoodLine
from kitchenscale.foods.table import FoodTable
from kitchenscale.foods.terms import FLAVOUR, FOOD, HARMLESS, KIND, PORTIONS, WORD_FORMS
from kitchenscale.foods.words import vocabulary_of as food_words_of
from kitchenscale.measures.units import COUNT, WEIGHT
from kitchenscale.reading import Kind, Measure, Parts, fold, read_line, vocabulary_of

MOST_FOODS = 16
_SEASONINGS = ("spice", "herb")
_MIXTURES = ("sauce", "dish", "canned", "cured meat")  # the categories whose foods are named after what is in them


class _Patterns(NamedTuple):
    joins: re.Pattern[str]  # a sign that a line may hold more than one food
    before_amount: re.Pattern[str]
    before_parts: re.Pattern[str]
    alternative: re.Pattern[str]
    remark: re.Pattern[str]
    each: re.Pattern[str]
    conjunction: re.Pattern[str]
    between: re.Pattern[str]
    list_end: re.Pattern[str]
    clause_end: re.Pattern[str]


@cache
def _patterns(language: str) -> _Patterns:
    pattern = vocabulary_of(language).pattern
    return _Patterns(
        joins=pattern(r"[&+\d]|\b(?:{and}|{plus}|{each})"),
        before_amount=pattern(
            r"(?:(?P<sum>[ ,;(]{0,3}(?:\+|\b{plus})(?: {roughly})?)|(?P<list>,? (?:&|{and})|[,;])| {mixed_with}) ?"
            r"(?=\d|(?<= )(?:{numbers}|{articles}|{fractions}) )"
        ),
        before_parts=pattern(r" ?(?:[,;:(]| -) ?(?=\d)"),
        alternative=pattern(r"\b{or}"),
        remark=pattern(r"[(\[]|\b(?!{links}|{mixed_with}|{plus})(?:{leads}|{remarks}|{roughly})"),
        each=pattern(r"\b(?:{each}|{of_each})(?: {links})?:? "),
        conjunction=pattern(r" (?:&|{and}) "),
        between=pattern(r",? (?:&|{and}) |, "),
        list_end=pattern(r" ?[(\[;]| - | (?:{or}|{remarks}|{discretionary}|{mixed_with})"),
        clause_end=pattern(r" ?[()\[\];]|, | (?:{or}|{remarks})(?! \d)|$"),
    )


def foods_of(table: FoodTable, line: FoodLine, language: str) -> list[FoodLine]:
    """Give a line for each food that the line holds, with that food's amount. Most lines give only themselves."""
    patterns = _patterns(language)
    if line.food_id or not (
        line.estimated or patterns.joins.search(fold(line.name)) or patterns.each.match(fold(line.line))
    ):
        return [line]
    joints = list(islice(patterns.before_amount.finditer(fold(line.name)), MOST_FOODS))
    if len(joints) == MOST_FOODS:
        return _too_many(line)
    foods: list[FoodLine] = []
    rest: FoodLine | None = line
    while rest and len(foods) <= MOST_FOODS:
        first, rest = _cut_at_next_amount(table, rest, language)
        foods += _listed(table, first, language)
    if len(foods) > MOST_FOODS:
        return _too_many(line)
    return (len(foods) > 1 and _broken_down(table, line, joints, language)) or foods


def _too_many(line: FoodLine) -> list[FoodLine]:
    """The line as one food, and an unknown one for the others, so that it is never sure."""
    return [line, FoodLine(line.line, "", parts=Parts())]


def _with_amount(line: FoodLine, text: str, name: str, measure: Measure, language: str) -> FoodLine:
    """A part of the line that has an amount of its own."""
    return FoodLine(text, name, heading=line.heading, region=line.region).with_measure(measure).with_parts(language)


def _broken_down(table: FoodTable, line: FoodLine, joints: list[re.Match[str]], language: str) -> list[FoodLine]:
    """The parts of a line whose further amounts add up to its own: "3 eggs, 2 whole and 1 yolk"."""
    patterns, folded = _patterns(language), fold(line.name)
    opening = patterns.before_parts.search(folded)
    if not (opening and joints and line.amount) or line.estimated or joints[0].start() < opening.start():
        return []
    joints = [opening, *(joint for joint in joints if joint.start() > opening.end())]
    if len(joints) < 2:
        return []
    head = line.name[: opening.start()]
    close = folded.find(")", joints[-1].end()) if "(" in opening[0] else -1
    ends = [*(joint.start() for joint in joints[1:]), close if close > 0 else None]
    texts = [line.name[joint.end() : end] for joint, end in zip(joints, ends, strict=True)]
    readings = [read_line(text, language, line.region) for text in texts]
    measures = [each.measure for each in readings if each.measure and each.measure.type == line.type]
    if len(measures) < len(texts) or not math.isclose(sum(each.amount for each in measures), line.amount, rel_tol=0.02):
        return []
    names = [_of_the_whole(table, reading.name, head, language) for reading in readings]
    whole, *parts = (mention for mention, _ in table.look_up((head, *names), language))
    if all(part.entry is whole.entry for part in parts):
        return [line]
    if not all(_is_a_sort_of(part, whole) for part in parts):
        return []  # "2 carrots, 1 onion and 1 leek"
    return [_with_amount(line, *part, language) for part in zip(texts, names, measures, strict=True)]


def _is_a_sort_of(part: FoodMention, whole: FoodMention) -> bool:
    if not (part.entry and whole.entry):
        return False
    if whole.name <= part.name or part.entry.id in (whole.entry.id, *whole.entry.forms.values()):
        return True
    return (whole.entry.match == "category" or whole.mark == FALLBACK) and part.entry.category is whole.entry.category


def _of_the_whole(table: FoodTable, name: str, head: str, language: str) -> str:
    """A part's name, with the whole's where it needs that: the "milk" of chocolate, but not the "cheddar" of cheese."""
    joined = f"{name} {head}" if food_words_of(language).head_last else f"{head} {name}"
    alone, both = (mention for mention, _ in table.look_up((name, joined), language))
    is_named = alone.entry and not alone.name.issubset(PORTIONS) and not both.name > alone.name
    return name if is_named else joined


def _cut_at_next_amount(table: FoodTable, line: FoodLine, language: str) -> tuple[FoodLine, FoodLine | None]:
    """The line up to a further food that has an amount of its own, and the line from there on."""
    patterns, folded = _patterns(language), fold(line.name)
    for joint in patterns.before_amount.finditer(folded):
        before, text = folded[: joint.start()], line.name[joint.end() :]
        if patterns.alternative.search(before) or line.estimated:
            break
        if before.count("(") > before.count(")") or (not joint["sum"] and patterns.remark.search(before)):
            continue
        head = line.name[: joint.start()]
        text = _with_its_food(table, head, text, language) if joint["sum"] else text
        reading = read_line(text, language, line.region)
        measure = reading.measure
        if reading.kind is not Kind.GIVEN or measure is None:
            continue
        own_end = remark.start() if (remark := patterns.remark.search(fold(reading.name), 1)) else None
        first, second = table.mention(head, language), table.mention(reading.name[:own_end], language)
        if second.entry is None or second.entry.id == "equipment":
            continue
        if second.mark == FALLBACK and not (first.entry and joint["sum"] and measure.type == COUNT):
            continue  # "1 lemon, zested, plus 1 tbsp juice"
        if first.entry and "cube" in first.entry.forms and "poured" in second.entry.forms and not joint["sum"]:
            continue  # "500 ml stock, made with 2 tsp bouillon powder"
        restates = second.entry is first.entry and ("," in before or not patterns.conjunction.match(joint[0]))
        if not joint["sum"] and (restates or (measure.type == COUNT and not joint["list"])):
            continue  # it says the same again, or counts the pieces that the food is cut into
        if first.entry is None and (shared := _with_noun_of(table, head, reading.name, language)):
            head = shared  # "1 red and 1 green pepper"
        elif joint["sum"] and (first.entry is None or first.name.issubset(PORTIONS) or first.entry.id == "equipment"):
            head = f"{head} {reading.name}"  # "1 stick plus 2 tbsp butter"
        elif first.entry is None:
            continue
        rest = _with_amount(line, text, reading.name, measure, language)
        return line._replace(line=line.line.replace(line.name, head), name=head), rest
    return line, None


def _with_its_food(table: FoodTable, head: str, text: str, language: str) -> str:
    """A further amount, with the line's own food if it names none: "butter, plus 2 tbsp for the top"."""
    clause_end = _patterns(language).clause_end
    end, own_end = (found.start() if (found := clause_end.search(fold(each))) else 0 for each in (text, head))
    further = read_line(text[:end], language)
    said, own = table.mention(further.name if further.measure else "", language), table.mention(head, language)
    is_another = said.entry and not said.name.issubset(PORTIONS)
    if is_another or own.entry is None or any(word.effect not in (HARMLESS, KIND) for word in said.leftover):
        return text
    food = food_words_of(language).name_of(own.entry) if own.portions else head[:own_end]
    return f"{text[:end]} {food}{text[end:]}"


def _listed(table: FoodTable, line: FoodLine, language: str) -> list[FoodLine]:
    """The foods of a list with one amount. They share it, unless it is "each" or an estimate."""
    patterns, folded = _patterns(language), fold(line.name)
    opening = patterns.each.match(folded)
    each = bool(opening or patterns.each.match(fold(line.line)))
    seasonings = line.estimated and _are_seasonings(table, line.name, language)
    if not (each or seasonings or patterns.conjunction.search(folded)):
        return [line]
    start = opening.end() if opening else 0
    found = patterns.list_end.search(folded, start)
    if (
        found
        and patterns.alternative.search(found[0])
        and not table.mention(line.name[: found.start()], language).entry
    ):
        found = patterns.list_end.search(folded, found.end())  # "kosher or sea salt and pepper"
    end = found.start() if found else len(folded)
    joints = list(patterns.between.finditer(folded, start, end))[:MOST_FOODS]
    lead = line.line.replace(line.name, " ")
    last = next(
        (at for at, joint in enumerate(joints) if joint[0] != ", "), len(joints) - 1 if each or seasonings else -1
    )
    if last < 0 or any(" " in word for word in table.mention(line.name, language).name):
        return [line]  # no list, or one name: "macaroni and cheese"
    starts, ends = [start, *(joint.end() for joint in joints)], [*(joint.start() for joint in joints), end]
    names = [line.name[begin:stop] for begin, stop in zip(starts[: last + 2], ends, strict=False)]
    if (final := table.mention(names[-1], language)).entry is None:
        return [line]
    shared = [_with_noun_of(table, name, names[-1], language) for name in names[:-1]]
    if not (each or all(shared)) and any(word.effect in (FOOD, FLAVOUR) for word in final.leftover):
        return [line]  # flavours: "spinach and cheese ravioli"
    names = [*(whole or name for whole, name in zip(shared, names, strict=False)), names[-1]]
    mentions = [table.mention(name, language) for name in names]
    if any(mention.entry is None or mention.mark == FALLBACK for mention in mentions):
        return [line]
    foods = [mention.entry for mention in mentions if mention.entry]
    if not each and (len(set(foods)) == 1 or (any(shared) and foods[-1].category.name in _MIXTURES)):
        return [line]  # one food: "red and green peppers", "tomato and basil sauce"
    tail, share = line.name[ends[last + 1] :], 1 if each or line.estimated else 1 / len(names)
    if share < 1 and line.type != WEIGHT and line.parts and (own := line.parts.second) and own.type == WEIGHT:
        line = line._replace(unit="g", amount=own.amount, low=None, high=None)  # "20 oat and honey biscuits (120 g)"
    each_line = line._replace(parts=line.parts and line.parts._replace(second=None), shared=share < 1).times(share)
    return [each_line._replace(line=lead + name + tail, name=name + tail) for name in names]


def _are_seasonings(table: FoodTable, name: str, language: str) -> bool:
    """Whether a name holds several herbs or spices, between which a comma is as good as "and": "salt, pepper"."""
    mention = table.mention(name, language)
    return bool(mention.also) and all(
        each and each.category.name in _SEASONINGS for each in (mention.entry, *mention.also)
    )


def _with_noun_of(table: FoodTable, name: str, last: str, language: str) -> str:
    """A food with the noun that it shares with the last: the "garlic powder" of "garlic and onion powder"."""
    words = last.split(",")[0].split()
    if len(words) < 2 or not food_words_of(language).head_last:
        return ""
    whole = f"{name} {' '.join(words[1:])}"
    alone, joined, other = (each for each, _ in table.look_up((name, whole, " ".join(words[1:])), language))
    if alone.entry is None:
        is_a_form = alone.words.issubset(WORD_FORMS)  # "skinless and boneless thighs"
        return whole if joined.entry and alone.words & joined.name and not is_a_form else ""
    return whole if joined.name > alone.name and joined.name > other.name else ""
