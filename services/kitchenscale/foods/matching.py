"""Finds the food that a line names, and the words that say what form it is in."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kitchenscale.foods.entries import FoodEntry
from kitchenscale.foods.names import FALLBACK, KIND, STAND_IN, FoodName, NameIndex
from kitchenscale.foods.terms import PORTIONS, PURPOSES
from kitchenscale.foods.words import (
    CLOSE,
    COMMA,
    LINK,
    OPEN,
    OR,
    FoodWords,
    add_phrase,
    replace_phrases,
    vocabulary_of,
)

MATCHES = ("pinned", "name", "spelling", "similar", "category", "unknown")
_BREAKS = frozenset((COMMA, LINK, "more", OR, OPEN, CLOSE, *PURPOSES))
_PORTIONS = frozenset(PORTIONS)
_PARTS = _PORTIONS | {"juice", "zest", "ground", "frozen"}  # words that join a food's in a compound
_DONE_LATER = ("cooked", "cube", "juice")  # in "200 g rice, cooked" the weight is of the raw rice
_NONE: frozenset[str] = frozenset()
_MOST_WORDS = 60  # the food is named early, and the search must stay quick on any text


class FoodMention(NamedTuple):
    """What a name says. Its words are as `FoodWords` reduces them."""

    entry: FoodEntry | None
    misspelt: bool
    stand_in: bool  # the food only stands in for what is named
    label: str  # what is named, if a shop sells it under another name than the food's
    name: frozenset[str]  # the words that named the food
    near: frozenset[str]  # the words up to the end of the food's clause
    aside: frozenset[str]  # those of a short clause after it: "thyme, dried"
    words: frozenset[str]  # all of them
    portions: tuple[str, ...]  # what a count may count, in the order written


class Clause(NamedTuple):
    words: list[str]  # with the food's noun last
    opener: str  # the comma, bracket or word that it follows


class Matcher:
    def __init__(self, vocabulary: FoodWords, entries: Mapping[str, FoodEntry], own: Sequence[str]) -> None:
        """English names serve every language, and those of the user's `own` foods win."""
        self._vocabulary = vocabulary
        self._phrases = dict(vocabulary.phrases)
        self._names = NameIndex()
        for entry in entries.values():
            self._add(entry, entry.names, vocabulary_of("en"))
        for food_id, names in vocabulary.names.items():
            self._add(entries[food_id], names, vocabulary)
        for food_id in own:
            self._add(entries[food_id], entries[food_id].names, vocabulary)
        self._names.parts.update(_PARTS if vocabulary.language == "en" else ())
        self._names.parts.update(stem for stem, phrases in self._phrases.items() if phrases[-1][1] in _PARTS)

    def _add(self, entry: FoodEntry, names: Sequence[str], written_in: FoodWords) -> None:
        for name in names:
            mark = name[0] if name[0] in (FALLBACK, KIND, STAND_IN) else ""
            written = name.removeprefix(mark)
            stems = self._vocabulary.stems(written)
            words = replace_phrases(self._vocabulary.phrases, stems)
            if not _BREAKS.isdisjoint(words):  # "half and half" is one word
                words = [" ".join(stems)]
                add_phrase(self._phrases, stems, words[0])
            if not words:
                continue
            foreign = written_in is not self._vocabulary
            if not foreign or (len(stems) == 1 and len(written) > 3 and mark != FALLBACK and entry.id != "equipment"):
                self._names.parts.update(stems)
            if foreign and words[-1] in _PORTIONS:  # the French "gousse" is read as "clove", and is no spice
                mark = FALLBACK
            self._names.add(self._in_order(words), entry, mark, written)

    def _in_order(self, words: list[str]) -> list[str]:
        """With the noun last. An English name in a French line keeps its order, so its first word stands for it."""
        return words if self._vocabulary.head_last else words[::-1]

    def find(self, text: str) -> FoodMention:
        stems = self._vocabulary.stems(text)[:_MOST_WORDS]
        if self._vocabulary.compounds:
            stems = [part for stem in stems for part in ((stem,) if stem in self._phrases else self._names.split(stem))]
        words = replace_phrases(self._phrases, stems)
        clauses = self._clauses(words)
        name, place = self._search(clauses)
        guess = self._respelt(clauses[0].words, name) if clauses and (name is None or _is_vague(name)) else None
        if guess:
            name, place = guess, 0
        every = near = frozenset(words)
        if len(clauses) > 1:
            near = frozenset([word for clause in clauses[: place + 1] for word in clause.words])
        return FoodMention(
            entry=name.entry if name else None,
            misspelt=guess is not None,
            stand_in=name is not None and name.mark == STAND_IN,
            label=name.written if name and name.mark in (KIND, STAND_IN) else "",
            name=name.bag if name else _NONE,
            near=near,
            aside=frozenset(_aside(clauses, place)) or _NONE,
            words=every,
            portions=tuple(filter((_PORTIONS & near).__contains__, words)),
        )

    def _respelt(self, words: list[str], vague: FoodName | None) -> FoodName | None:
        """The name, if one of the last two words is misspelt, or is two run together: "mozarella", "thymesprig"."""
        mended = words[:-2]
        for word in words[-2:]:
            parts = self._names.split(word)
            mended += parts if len(parts) > 1 and len("".join(parts)) == len(word) else [self._names.respell(word)]
        name = self._names.last_in(mended, set(mended))
        return None if name is None or name is vague or _is_vague(name) else name

    def _clauses(self, words: list[str]) -> list[Clause]:
        """What stands in brackets comes last."""
        if _BREAKS.isdisjoint(words):
            return [Clause(self._in_order(words), "")] if words else []
        outside, inside = [Clause([], "")], [Clause([], "")]
        clauses = outside
        for word in words:
            if word not in _BREAKS:
                clauses[-1].words.append(word)
            elif word == CLOSE:
                clauses = outside
            else:
                clauses = inside if word == OPEN else clauses
                clauses.append(Clause([], word))
        return [Clause(self._in_order(words), opener) for words, opener in outside + inside if words]

    def _search(self, clauses: Sequence[Clause]) -> tuple[FoodName | None, int]:
        """The name in the first clause that has one, and that clause's place."""
        fallback: tuple[FoodName | None, int] = None, 0
        for place, clause in enumerate(clauses):
            name = self._names.last_in(clause.words, {*clause.words, *_aside(clauses, place)})
            choice = self._vocabulary.head_last and place + 1 < len(clauses) and clauses[place + 1].opener == OR
            if choice and (shared := self._with_shared_noun(clause.words, clauses[place + 1].words)):
                return shared, place + 1
            if name and not name.fallback:
                return name, place
            if name and fallback[0] is None:
                fallback = name, place
        return fallback

    def _with_shared_noun(self, first: list[str], second: list[str]) -> FoodName | None:
        """In "chicken or vegetable stock", the first choice takes its noun from the second."""
        if len(second) < 2:
            return None
        joined = [*first, *second[1:]]
        name = self._names.last_in(joined, set(joined))
        if name is None or name.words[-1] in first:
            return None
        if first[-1] in name.bag:
            return name
        # Both are flavours in "spinach and cheese ravioli", but not in "butter or olive oil".
        whole = self._names.last_in(second, set(second))
        flavour = self._names.ending_at(second, 0, {second[0]})
        return whole if flavour and whole and not whole.fallback and second[0] not in whole.bag else None


def _is_vague(name: FoodName) -> bool:
    return name.fallback or name.entry.match == "category"


def _aside(clauses: Sequence[Clause], place: int) -> list[str]:
    """The words of the next clause, if it is so short that it belongs to the name."""
    following = clauses[place + 1 : place + 3]
    if not following or following[0].opener not in (COMMA, OPEN) or len(following[0].words) > 2:
        return []
    if following[-1].opener == OR:
        return []
    return [word for word in following[0].words if word not in _DONE_LATER]
