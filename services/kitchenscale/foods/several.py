"""Splits a line that holds several foods into a line for each: "2 eggs plus 2 yolks", "1 cup each rice and peas"."""

import re
from functools import cache
from typing import NamedTuple

from kitchenscale.foods.names import FALLBACK
from kitchenscale.foods.recipes import FoodLine
from kitchenscale.foods.table import FoodTable
from kitchenscale.foods.terms import FLAVOUR, FOOD, HARMLESS, KIND, PORTIONS, WORD_FORMS
from kitchenscale.foods.words import vocabulary_of as food_words_of
from kitchenscale.measures.units import COUNT
from kitchenscale.reading import Kind, fold, read_line, vocabulary_of

MOST_FOODS = 8
_SEASONINGS = ("spice", "herb")
_MIXTURES = ("sauce", "dish", "canned", "cured meat")  # the categories whose foods are named after what is in them


class _Patterns(NamedTuple):
    joins: re.Pattern[str]  # a sign that a line may hold more than one food
    before_amount: re.Pattern[str]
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
    foods: list[FoodLine] = []
    rest: FoodLine | None = line
    while rest and len(foods) < MOST_FOODS:
        first, rest = _cut_at_next_amount(table, rest, language)
        foods += _listed(table, first, language)
    return foods


def _cut_at_next_amount(table: FoodTable, line: FoodLine, language: str) -> tuple[FoodLine, FoodLine | None]:
    """The line up to a further food that has an amount of its own, and the line from there on."""
    patterns, folded = _patterns(language), fold(line.name)
    for tried, joint in enumerate(patterns.before_amount.finditer(folded)):
        before, text = folded[: joint.start()], line.name[joint.end() :]
        if tried == MOST_FOODS or patterns.alternative.search(before) or line.estimated:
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
        restates = second.entry is first.entry and ("," in before or not patterns.conjunction.match(joint[0]))
        if not joint["sum"] and (restates or (measure.type == COUNT and not joint["list"])):
            continue  # it says the same again, or counts the pieces that the food is cut into
        if first.entry is None and (shared := _with_noun_of(table, head, reading.name, language)):
            head = shared  # "1 red and 1 green pepper"
        elif joint["sum"] and (first.entry is None or first.name.issubset(PORTIONS) or first.entry.id == "equipment"):
            head = f"{head} {reading.name}"  # "1 stick plus 2 tbsp butter"
        elif first.entry is None:
            continue
        low, high = (measure.amount * end / measure.value for end in (measure.least, measure.most))
        rest = FoodLine(text, reading.name, measure.unit, measure.amount, low, high, heading=line.heading)
        rest = rest._replace(region=line.region).with_parts(language)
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
