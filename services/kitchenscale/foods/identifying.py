"""Settles which food a line means: its name gives a food, its words a form of it, and its amount a reading."""

import re
from bisect import bisect
from collections.abc import Iterator, Set
from dataclasses import dataclass
from typing import NamedTuple

from kitchenscale.foods.entries import FoodEntry
from kitchenscale.foods.matching import FoodMention, Leftover
from kitchenscale.foods.names import STAND_IN
from kitchenscale.foods.recipes import FoodLine
from kitchenscale.foods.table import FoodTable
from kitchenscale.foods.terms import (
    AMOUNT_FORMS,
    CHANGED_CATEGORIES,
    CHANGED_NUTRIENTS,
    CHANGES,
    IMPLIED,
    PACKS,
    PER_PERSON,
    READERS_KEYS,
    ROUGH_VOLUMES,
    RULED_OUT,
    STRENGTHS,
    TERM_EFFECTS,
    WORD_FORMS,
)
from kitchenscale.foods.weights import weights_of
from kitchenscale.measures.units import COUNT, VOLUME, WEIGHT
from kitchenscale.nutrients import PLACES
from kitchenscale.reading import Parts, fold, read_amount, read_parts, vocabulary_of
from kitchenscale.reading.grammar import grammar_of

_OPENING_NUMBER = re.compile(r"[\d/., -]{1,12}|\w{1,8} ")
_OTHER_AMOUNT = re.compile(r"[a-z] [\d¼-¾][\d/.,¼-¾ -]{0,8}[^\W\d]")
_FORM_WORDS = frozenset((*WORD_FORMS, *IMPLIED, *RULED_OUT, *CHANGED_CATEGORIES))
_MAY_CHANGE = frozenset((*CHANGED_CATEGORIES, *CHANGED_NUTRIENTS))
_SQUEEZED = frozenset(("juice", "zest"))  # only that part is eaten
_DRY_OR_CANNED = frozenset(("dried", "can", "jar"))
_NONE: frozenset[str] = frozenset()
_OF_AMOUNT = frozenset(AMOUNT_FORMS)
# The steps at which the model tells amounts apart, in ml, g and pieces.
_STEPS = {VOLUME: (3, 10.5, 35, 62, 300), WEIGHT: (15, 62, 380, 440), COUNT: (2, 6)}
_BY_STRENGTH = ("meat", "milk", "alcohol")  # the categories in which a percentage is of fat or of alcohol
_DRY_KCAL = 300  # in 100 g: a mix or a grain with less has been made up already
_MOST_FAT = 60  # a higher percentage is of what is lean
_ALCOHOL_DENSITY = 0.79
_NEAR_FAT = 6  # points; a table's food that is further from the percentage is not the one meant


class Rival(NamedTuple):
    """Another reading of the same name."""

    entry: FoodEntry
    log_odds: float  # against the reading that was taken, so never above 0


@dataclass(slots=True, eq=False)
class Identified:
    entry: FoodEntry
    match: str
    mention: FoodMention
    lead: Set[str]  # the words that went with the amount: "can", "heaped"
    leftover: tuple[Leftover, ...] = ()  # the words that neither named the food nor picked its form
    rival: Rival | None = None
    choice: FoodEntry | None = None  # a food that the line offers in its place, with much more or less energy

    @property
    def also(self) -> list[FoodEntry]:
        """The other foods that the line names: the other choices, and flavours."""
        return [] if self.match == "pinned" else [each for each in self.mention.also if each is not self.entry]


def identify(table: FoodTable, line: FoodLine, language: str) -> Identified:
    """Find a line's food. Raises InvalidInput for a pinned food that the table lacks."""
    return identify_by(table, line, table.mention(line.name, language), line.parts or read_parts(line.line, language))


def identify_by(table: FoodTable, line: FoodLine, mention: FoodMention, parts: Parts) -> Identified:
    """Find the food of a line whose name has been looked up. Its amount counts only by its type and `amount_step`."""
    lead = _NONE
    if parts.container_key or parts.preparation_keys or parts.size_key:  # the reader may leave them out of the name
        keys = parts.container_key, parts.size_key, *parts.preparation_keys
        lead = frozenset(filter(None, map(READERS_KEYS.get, keys))) - mention.words or _NONE
    if line.food_id:
        return Identified(table.pinned(line.food_id), "pinned", mention, lead)
    entry, leftover, rival = mention.entry or table.unknown, mention.leftover, None
    if not (_FORM_WORDS.isdisjoint(mention.words) and _FORM_WORDS.isdisjoint(lead)):
        entry, leftover = in_its_form(table, entry, line.type, mention, lead)
    if entry.category.name in _BY_STRENGTH and ("%" in line.name or "/" in line.name):
        entry, leftover = _at_its_strength(table, entry, mention, leftover)
    is_stated = entry.category.name == "pulse" and not _DRY_OR_CANNED.isdisjoint((*mention.near, *lead))
    if line.amount and not is_stated and not _OF_AMOUNT.isdisjoint(entry.forms):
        weights, others = weights_of("reading"), readings(entry, line, mention, lead)
        score, other = max((weights.score(features), food) for food, features in others)
        entry, loser = (table.entries[other], entry) if score > 0 else (entry, table.entries[other])
        rival = Rival(loser, -abs(score))
    choices = (in_its_form(table, each, line.type, mention, lead)[0] for each in mention.choices)
    choice = next((each for each in choices if not each.is_like(entry)), None) if mention.choices else None
    if choice and _OTHER_AMOUNT.search(line.name):  # the author has allowed for the difference
        choice = None
    return Identified(entry, match_of(entry, mention), mention, lead, leftover, rival, choice)


def amount_step(line: FoodLine) -> int:
    """Give the step of a line's amount, among those that the model tells apart."""
    return bisect(_STEPS[line.type or COUNT], line.amount or 0)


def readings(entry: FoodEntry, line: FoodLine, mention: FoodMention, lead: Set[str]) -> Iterator[tuple[str, list[str]]]:
    """Give each other reading of the food, with the features that tell the model for or against it."""
    kind = line.type or COUNT
    amount = f"{kind} {amount_step(line)}"
    if kind == COUNT and mention.portions:
        amount = "packs" if mention.portions[0] in PACKS else "portions"
    name = " ".join(sorted(mention.name))
    terms = sorted(TERM_EFFECTS.keys() & (mention.words | lead))
    for form in filter(entry.forms.__contains__, AMOUNT_FORMS):
        features = [form, f"{form} {amount}", f"{form} {entry.id} {amount}", f"{form} as {name}"]
        yield entry.forms[form], features + [f"{form} with {term}" for term in terms]


def match_of(entry: FoodEntry, mention: FoodMention) -> str:
    """Say how well a food fits what is named: one of MATCHES."""
    if entry.match != "name":
        return entry.match
    if mention.mark == STAND_IN:
        return "similar"
    return "spelling" if mention.misspelt else "name"


def is_per_person(mention: FoodMention, name: str, language: str) -> bool:
    """Say whether a stated amount is for each diner. That of "4 steaks (one per person)" is for all of them."""
    if PER_PERSON not in mention.words:
        return False
    return not vocabulary_of(language).pattern(r"\d|\b(?:{numbers}|{fractions})").search(fold(name))


def with_rough_count(table: FoodTable, line: FoodLine, language: str) -> FoodLine:
    """An unreadable line such as "2 glasses of wine" or "1 inch ginger" has no certain amount, but a rough weight."""
    mention = table.mention(line.name, language)
    portions = mention.portions
    if portions[:1] == ("inch",) and mention.entry and "inch" in mention.entry.pieces:
        return line._replace(unit="piece", amount=1)
    number = _OPENING_NUMBER.match(line.name)
    count = read_amount(number[0], language) if number else None
    if not (number and count and count.type == COUNT):
        return line
    if portions and portions[0] in ROUGH_VOLUMES:
        return line._replace(unit="piece", amount=count.amount)
    if grammar_of(language).amounts.counts.lost_unit.match(fold(line.name)):  # "80 of sugar"
        return line._replace(unit="g", amount=count.amount, low=count.amount / 2, high=count.amount * 2)
    return line


def in_its_form(
    table: FoodTable, entry: FoodEntry, kind: str | None, mention: FoodMention, lead: Set[str]
) -> tuple[FoodEntry, tuple[Leftover, ...]]:
    """Follow the forms that the line's words ask for. A word that finds none is grave if it would change the food."""
    said = _FORM_WORDS.intersection((*mention.near, *mention.aside, *lead))
    if kind == COUNT and not _SQUEEZED.isdisjoint(mention.words):  # "2 lemons, juiced" are bought whole
        said |= mention.words & ({"zest"} if set(mention.portions).intersection(PACKS) else _SQUEEZED)
    elif kind == VOLUME and entry.category.name == "meat":  # nobody measures raw meat in cups
        said |= mention.words & {"cooked"}
    asked = {word: word for word in said - mention.name}  # each form, and the word that asks for it
    for word in sorted(filter(IMPLIED.__contains__, said)):
        if word not in entry.forms and (word != "pouch" or word in entry.category.pieces):
            asked = dict.fromkeys(IMPLIED[word], word) | asked
    for word in filter(RULED_OUT.__contains__, said):
        for form in RULED_OUT[word]:
            asked.pop(form, None)
    used, leftover = set(), mention.leftover
    if not entry.forms.keys().isdisjoint(asked):
        for form in filter(asked.__contains__, WORD_FORMS):
            if form in entry.forms:
                entry = table.entries[entry.forms[form]]
                used.add(asked[form])
        leftover = tuple([each for each in leftover if each.word not in used])
    if _MAY_CHANGE.isdisjoint(mention.words):
        return entry, leftover
    return entry, tuple(
        [each._replace(effect=CHANGES) if _would_change(each.word, entry) else each for each in leftover]
    )


def _would_change(word: str, entry: FoodEntry) -> bool:
    if word not in _MAY_CHANGE or word.replace("_", "-") in entry.id:  # the food may be that form already
        return False
    if word in _SQUEEZED and "bought" in entry.forms:  # "the zest and juice of a lemon"
        return False
    if word in CHANGED_NUTRIENTS:
        nutrient, least = CHANGED_NUTRIENTS[word]
        return entry.category.name != "oil" and entry.per_100g[PLACES[nutrient]] > least
    is_dry = word not in ("prepared", "sprouted") or entry.per_100g[0] > _DRY_KCAL
    return is_dry and entry.category.name in CHANGED_CATEGORIES[word]


def _at_its_strength(
    table: FoodTable, entry: FoodEntry, mention: FoodMention, leftover: tuple[Leftover, ...]
) -> tuple[FoodEntry, tuple[Leftover, ...]]:
    """Take the form whose fat or alcohol is nearest to the line's percentage."""
    written = min((word for word in mention.words - mention.name if word[-1] == "%"), default="")
    if written in ("", "100%") or mention.entry is None:
        return entry, leftover
    percent, named = float(written[:-1]), mention.entry.composition[:, 0]
    if entry.category.name != "alcohol":
        nutrient, wanted, near = "fat", percent if percent < _MOST_FAT else 100 - percent, _NEAR_FAT
    elif named[PLACES["alcohol"]]:  # a drink's energy grows with its alcohol
        wanted = named[PLACES["kcal"]] * percent * _ALCOHOL_DENSITY / named[PLACES["alcohol"]]
        nutrient, near = "kcal", wanted / 2
    else:
        return entry, leftover
    family = list(dict.fromkeys((entry, mention.entry)))
    for member in family:  # it grows as it is read
        forms = (table.entries[member.forms[form]] for form in STRENGTHS if form in member.forms)
        family += [form for form in forms if form not in family]
    gaps = [abs(member.per_100g[PLACES[nutrient]] - wanted) for member in family]
    nearest = family[gaps.index(min(gaps))]
    others = tuple(each for each in leftover if each.word != written)
    return nearest, (*others, Leftover(written, CHANGES)) if min(gaps) > near else leftover
