"""Finds the food that a name means, and accounts for its other words.

Each of the table's names that the words hold is a candidate. A linear model scores the candidates, and the best wins.
"""

import math
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from kitchenscale.foods.allergen_words import NOTHING_SAID, Said
from kitchenscale.foods.entries import FoodEntry
from kitchenscale.foods.names import FALLBACK, MARKS, STAND_IN, VARIETY, FoodName, NameIndex
from kitchenscale.foods.rows import Known, names_in
from kitchenscale.foods.terms import (
    CHANGES,
    DIETS,
    DONE_LATER,
    FLAVOUR,
    FLAVOURED,
    FLAVOURS,
    FOOD,
    HALF,
    HARMLESS,
    KIND,
    PER_PERSON,
    PORTIONS,
    PURPOSES,
    TRUE_ANYWHERE,
    UNKNOWN,
    WILL_DO,
)
from kitchenscale.foods.weights import share_of_best, weights_of
from kitchenscale.foods.words import (
    AND,
    CLOSE,
    COMMA,
    LINK,
    MAYBE,
    OPEN,
    OR,
    FoodWords,
    Phrases,
    add_phrase,
    replace_phrases,
)

MATCHES = ("pinned", "name", "spelling", "similar", "category", "unknown")
_BREAKS = frozenset((COMMA, LINK, "more", AND, OR, MAYBE, OPEN, CLOSE, WILL_DO, PER_PERSON, *PURPOSES))
_PORTIONS = frozenset(PORTIONS)
_PARTS = _PORTIONS | {"juice", "zest", "ground", "frozen"}  # words that join a food's in a compound
_SAID_LATER = TRUE_ANYWHERE | DIETS
_NONE: frozenset[str] = frozenset()
_MOST_WORDS = 60  # the food is named early, and the search must stay quick on any text
_MOST_CANDIDATES = 16
_RULED_OUT = 20.0  # as log odds


class Leftover(NamedTuple):
    """A word that is no part of the food's name."""

    word: str  # as `FoodWords` reduces it, so that two spellings are equal
    effect: str  # one of terms.EFFECTS
    last: bool = False  # it stands where the noun should, as "nugget" would in "chicken nugget"


@dataclass(slots=True, eq=False)
class FoodMention:
    """What a name says. Its words are as `FoodWords` reduces them."""

    entry: FoodEntry | None
    mark: str  # of the table's name
    label: str  # what is named, if a shop sells it under another name than the food's
    name: frozenset[str]  # the words that named the food
    near: frozenset[str]  # the words up to the end of the food's clause
    aside: frozenset[str]  # the later words that describe it: "thyme, dried", "cod, cut up and skinned"
    words: frozenset[str]  # all of them
    portions: tuple[str, ...]  # what a count may count, in the order written
    leftover: tuple[Leftover, ...] = ()  # the words of `near` and `aside` that did not name it, and any grave one
    also: tuple[FoodEntry, ...] = ()  # the other foods that it names, likeliest first: choices and flavours
    choices: tuple[FoodEntry, ...] = ()  # those of them that are offered in its place, or make up half of the line
    certainty: float = 1.0  # the model's probability for this food among the candidates
    goes_on: bool = False  # a further food may follow a comma or a joining word
    misspelt: bool = False
    allergens: Said = NOTHING_SAID  # what its words say of them


Clause = tuple[list[str], str]
"""Its words, with the food's noun last, and the comma, bracket or word that it follows."""


@dataclass(slots=True, eq=False)
class Candidate:
    name: FoodName
    place: int  # of the clause that has its noun
    at: int  # of the noun in that clause
    layout: str  # how its words stand: "together", "apart", "reordered", "aside" or "shared"


class Matcher:
    def __init__(self, vocabulary: FoodWords, known: Known, own: Sequence[str]) -> None:
        """English names serve every language. The language's own win over them, and the user's `own` over all."""
        self._vocabulary, self._entries, self._rows = vocabulary, known.entries, known.rows
        self._weights = weights_of("name")
        self._joined: Phrases = {}  # names that hold a linking word, which count as one word: "half and half"
        self.names = NameIndex()
        borrowed = vocabulary.language != "en"
        for food_id, cells in known.rows.items():
            self._add(food_id, (food_id.replace("-", " "), *names_in(cells)), borrowed)
        for food_id, names in vocabulary.names.items():
            self._add(food_id, names, False)
        for food_id in own:
            self._add(food_id, known.entries[food_id].names, False)
        self.names.parts.update(() if borrowed else _PARTS)
        self.names.parts.update(stem for stem, phrases in vocabulary.phrases.items() if phrases[-1][1] in _PARTS)
        # What a further food may follow. Only in English does every joining word open a clause.
        self._joining = {COMMA, LINK, "more", AND, *([""] if borrowed else [])}
        self._no_foods = frozenset(vocabulary.effects.keys() - self.names.by_noun.keys())
        self._listed = frozenset((*vocabulary.effects, *self.names.words, *_BREAKS))
        self._leftovers = {word: Leftover(word, effect) for word, effect in vocabulary.effects.items()}

    def _add(self, food_id: str, names: Iterable[str], borrowed: bool) -> None:
        for name in names:
            mark = name[0] if name[0] in MARKS else ""
            written = name.removeprefix(mark)
            stems = self._vocabulary.stems(written)
            words = replace_phrases(self._vocabulary.phrases, stems)
            if not words or (borrowed and not self._may_borrow(food_id, words, mark)):
                continue
            if not _BREAKS.isdisjoint(words):
                add_phrase(self._joined, words, " ".join(words))
                words = [" ".join(words)]
            if not borrowed or (len(stems) == 1 and len(written) > 4):
                self.names.parts.update(stems)
            self.names.add(FoodName(self._in_order(words), frozenset(words), food_id, mark, written, borrowed))

    def _may_borrow(self, food_id: str, words: list[str], mark: str) -> bool:
        """Not if the name is an ordinary word here: the French "gousse" is read as "clove", and is no spice."""
        if mark == FALLBACK:
            return words[-1] in _PARTS
        return food_id != "equipment" and not (len(words) == 1 and words[0] in self._vocabulary.effects)

    def _in_order(self, words: list[str]) -> list[str]:
        """With the noun last. An English name in a French line keeps its order, so its first word stands for it."""
        return words if self._vocabulary.head_last else words[::-1]

    def words_of(self, text: str) -> list[str]:
        """Reduce a name to its words."""
        return self._words(self._vocabulary.stems(text))

    def _words(self, stems: list[str]) -> list[str]:
        stems = stems[:_MOST_WORDS]
        phrases, effects, split = self._vocabulary.phrases, self._vocabulary.effects, self.names.split
        if self._vocabulary.compounds:
            stems = [
                part for stem in stems for part in ((stem,) if stem in phrases or stem in effects else split(stem))
            ]
        words = replace_phrases(phrases, stems)
        return words if _BREAKS.isdisjoint(words) else replace_phrases(self._joined, words)

    def find(self, names: Sequence[list[str]]) -> list[FoodMention]:
        """Say which food the stems of each name mean, and what its other words do."""
        words = list(map(self._words, names))
        return list(map(self._respelt, words, self._mentions(words)))

    def _respelt(self, words: list[str], mention: FoodMention) -> FoodMention:
        """The mention, or a better one that a mended spelling gives."""
        if self._listed.issuperset(words):
            return mention
        entry = mention.entry
        vague = entry is None or entry.match == "category" or mention.mark == FALLBACK
        strange = [each for each in mention.leftover if each.effect == UNKNOWN and each.word not in self.names.words]
        mended = {
            word: self._mended(word) if vague or last else (self.names.respell(word, mention.name),)
            for word, _, last in strange[-2:]
        }
        if all(len(parts) == 1 and parts[0] == word for word, parts in mended.items()):
            return mention
        [guess] = self._mentions([[part for word in words for part in mended.get(word, (word,))]])
        if guess.entry is None or guess.entry is entry or guess.mark == FALLBACK or guess.entry.id == "equipment":
            return guess if guess.entry is entry and entry else mention
        guess.misspelt = True
        return guess

    def _mended(self, word: str) -> Sequence[str]:
        """What an unknown word is if it is misspelt, or is two run together: "mozarella", "thymesprig"."""
        parts = self.names.split(word)
        if len(parts) > 1 and "".join(parts) == word and self.names.parts.issuperset(parts):
            return parts
        return (self.names.respell(word),)

    def _mentions(self, names: list[list[str]]) -> list[FoodMention]:
        clauses = list(map(self.clauses, names))
        found = list(map(self.candidates, clauses))
        certainties = list(map(self._rank, found, clauses))
        return list(map(self.mention_of, names, clauses, found, certainties))

    def mention_of(
        self, words: list[str], clauses: Sequence[Clause], ranked: Sequence[Candidate], certainty: float = 1.0
    ) -> FoodMention:
        """Say what the words mean if the first of the candidates is their food."""
        best = ranked[0] if ranked else None
        every = near = frozenset(words)
        entry, named, mark, label, aside, place, goes_on = None, _NONE, "", "", _NONE, 0, False
        if best:
            name, place = best.name, best.place
            entry, named, mark, goes_on = self._entries[name.food], name.bag, name.mark, " " in name.words[-1]
            label = name.written if mark in (VARIETY, STAND_IN) else ""
        for own, opener in clauses:
            goes_on = goes_on or opener == "more" or (opener in self._joining and not self._no_foods.issuperset(own))
        if len(clauses) > 1:
            near = frozenset(clauses[0][0])
            if place:  # what stands before a bracket was written after it
                near = near.union(*(own for own, _ in clauses[place if clauses[place][1] == OPEN else 1 : place + 1]))
            said_later = () if _SAID_LATER.isdisjoint(every) else _firmly_said(clauses[place + 1 :])
            aside = frozenset(later) if (later := [*_aside(clauses, place), *said_later]) else _NONE
        portions = _PORTIONS & near
        also: tuple[FoodEntry, ...] = ()
        choices: tuple[FoodEntry, ...] = ()
        if len(ranked) > 1:
            also = self._also(ranked, named)
            if OR in every:
                choices = self._choices(ranked, clauses)
            elif words.count(HALF) > 1:
                choices = also
        return FoodMention(
            entry,
            mark,
            label,
            named,
            near,
            aside,
            every,
            tuple(sorted(portions, key=words.index) if len(portions) > 1 else portions),
            self._leftover(clauses, ranked, named, aside) if len(every) > len(named) else (),
            also,
            choices,
            certainty,
            goes_on,
        )

    def clauses(self, words: list[str]) -> list[Clause]:
        """Cut words at commas, brackets and linking words. What stands in brackets comes last."""
        if _BREAKS.isdisjoint(words):
            return [(self._in_order(words), "")] if words else []
        own: list[str] = []
        clauses = outside = [(own, "")]
        inside: list[Clause] = []
        for word in words:
            if word not in _BREAKS:
                own.append(word)
            elif word == CLOSE:
                clauses, own = outside, outside[-1][0]
            elif word == WILL_DO:
                clauses[-1] = own, MAYBE if own is not outside[0][0] else ""
            elif own or clauses[-1][1] != MAYBE or word == OPEN:  # the "in" of "swap in" opens no clause
                clauses, own = inside if word == OPEN else clauses, []
                clauses.append((own, word))
        if self._vocabulary.head_last:
            return [clause for clause in outside + inside if clause[0]]
        return [(own[::-1], opener) for own, opener in outside + inside if own]

    def candidates(self, clauses: Sequence[Clause]) -> list[Candidate]:
        """List the names that the clauses hold, but for those that stand inside a longer one."""
        found: list[Candidate] = []
        nouns = self.names.by_noun
        for place, (words, opener) in enumerate(clauses):
            if self._no_foods.issuperset(words):
                continue
            bag = {*words, *_aside(clauses, place)} if place + 1 < len(clauses) else set(words)
            at = len(words) - 1
            while at >= 0:
                if words[at] in nouns and (names := self.names.with_noun(words[at], bag)):
                    here = _placed(names, words, place, at)
                    found += [each for each in here if each.layout != "aside" or not self._is_made(each.name)]
                    if here[0].layout == "together":
                        at -= len(here[0].name.words) - 1
                at -= 1
            if opener in (OR, AND) and place and len(words) > 1 and self._vocabulary.head_last:
                named = next((each.place for each in found if each.name.mark != FALLBACK), place)
                if all(opener != LINK for _, opener in clauses[named + 1 : place]):  # "tuna with lemon and olive oil"
                    found += self._with_shared_noun(clauses, place)
        return found[:_MOST_CANDIDATES]

    def _is_made(self, name: FoodName) -> bool:
        """Whether it and its noun name a dish. Unlike "onion, fried", no such name is turned about: "tart, apple"."""
        both = name, self.names.alone.get(name.words[-1], name)
        return all(self._entries[each.food].category.name in ("dish", "biscuit") for each in both)

    def _with_shared_noun(self, clauses: Sequence[Clause], place: int) -> list[Candidate]:
        """In "almond, oat or soy milk", the first choices take their noun from the last."""
        last = clauses[place][0]
        at = max((at for at, word in enumerate(last) if word in self.names.by_noun), default=0)
        found: list[Candidate] = []
        for first, opener in reversed(clauses[:place] if at else ()):
            names = self.names.with_noun(last[at], {*first, *last[1:]}) if last[at] not in first else []
            if names := [name for name in names if first[-1] in name.words]:
                found.insert(0, Candidate(max(names, key=lambda name: len(name.words)), place, at, "shared"))
            if opener not in (COMMA, OR) or self._vocabulary.effects.get(first[-1]) == HARMLESS:
                break  # the choices end, as at the "trimmed" of "goose, trimmed or with spare fat"
        return found

    def _rank(self, found: list[Candidate], clauses: Sequence[Clause]) -> float:
        """Sort the candidates from the likeliest down, and give the probability of the first one's food."""
        if len(found) < 2:
            return 1.0
        scores = dict(zip(found, map(self._weights.score, self.features(found, clauses)), strict=True))
        for each in _only_offered(found, clauses):
            scores[each] -= _RULED_OUT
        found.sort(key=scores.__getitem__, reverse=True)
        best = scores[found[0]]
        return share_of_best([best, *[scores[each] for each in found if each.name.food != found[0].name.food]], best)

    def features(self, found: Sequence[Candidate], clauses: Sequence[Clause]) -> list[list[str]]:
        """Describe each candidate to the model."""
        firm = [each for each in found if each.name.mark != FALLBACK and each.layout != "shared"]
        first_place = firm[0].place if firm else len(clauses)
        first_shared = next((each for each in found if each.layout == "shared"), None)
        described = []
        for each in found:
            name, place, at, layout = each.name, each.place, each.at, each.layout
            words, opener = clauses[place]
            row = self._rows.get(name.food, {})
            features = [f"layout {layout}", f"words {min(len(name.words), 3)}", f"mark {name.mark}"]
            features.append(f"match {row.get('match', 'name')}")
            if len(name.words) > 1 and (plain := self.names.alone.get(name.words[-1])) and plain.food == name.food:
                features.append("as its noun alone")
            if name.borrowed:
                features.append("borrowed")
            beside = [other for other in found if other.place == place and other.at != at and other.layout != "shared"]
            if later := [other for other in beside if other.at > at]:
                features.append("before a noun" if any(other in firm for other in later) else "before a fallback")
                features.append(f"before {later[-1].name.food}")
                features += ["before two nouns"] if later[0].at != later[-1].at else []
            if before := next((other for other in beside if other.at == at - len(name.words)), None):
                same = self._rows.get(before.name.food, {}).get("category") == row.get("category")
                features.append(f"{name.food} after {'its kind' if same else 'a food'}")
                features.append(f"{name.food} after {before.name.food}")
                features += ["after its kind"] if same else []
            if layout == "shared":
                features.append("first choice" if each is first_shared else "later choice")
            elif place > first_place:
                features += ["later clause", f"later clause after {opener}"]
                first = firm[0].name
                if opener in (OPEN, COMMA) and self._rows.get(first.food, {}).get("category") == row.get("category"):
                    features.append(f"says which {first.food} in {self._vocabulary.language}")
                if before and opener in (AND, OR) and len(words) > 1 and _only_flavours(clauses[first_place:place]):
                    features.append(f"flavoured after {opener}")
            elif len(name.words) == 1:
                features.append(f"{name.food} as {name.words[0]}")
            described.append(features)
        return described

    def _leftover(
        self, clauses: Sequence[Clause], ranked: Sequence[Candidate], named: Set[str], aside: Set[str]
    ) -> tuple[Leftover, ...]:
        place, noun = (ranked[0].place, ranked[0].at) if ranked else (0, math.inf)
        leftover: dict[str, Leftover] = {}
        for index, (words, opener) in enumerate(clauses):
            for at, word in enumerate(words):
                if word in named:
                    continue
                listed = self._leftovers.get(word)
                if index < place and clauses[place][1] == LINK and self._names_another(word, ranked):
                    leftover[word] = Leftover(word, FOOD)
                elif index <= place or word in aside or word[-1] == "%":
                    last = index == place and at > noun
                    if listed:
                        leftover[word] = Leftover(word, listed.effect, True) if last else listed
                    else:
                        leftover[word] = self._unlisted(word, ranked, last)
                elif index == place + 1 and listed and listed.effect == CHANGES and opener in (COMMA, OPEN):
                    leftover |= {} if word in DONE_LATER else {word: listed}
        return tuple(leftover.values())

    def _unlisted(self, word: str, ranked: Sequence[Candidate], last: bool) -> Leftover:
        """What a word does that no list has. If it is of a food's name, that depends on the food that it is beside."""
        if word[-1] == "%" or len(word) == 1:
            return Leftover(word, KIND if word[-1] == "%" else HARMLESS, last)
        if ranked and word in self.names.of_food[ranked[0].name.food]:
            return Leftover(word, KIND)  # "Monterey Jack cheese", "Granny Smith apples"
        name = next((each.name for each in ranked if word in each.name.bag), None) or self.names.alone.get(word)
        if not (name and ranked):
            return Leftover(word, FOOD if name else UNKNOWN, last)
        own, other = self._entries[ranked[0].name.food], self._entries[name.food]
        if own.category is other.category and (own.is_like(other) or other.match == "category"):
            return Leftover(word, KIND)  # "cheddar cheese"
        is_flavour = not last and other.category.name in FLAVOURS and own.category.name in FLAVOURED
        return Leftover(word, FLAVOUR if is_flavour else FOOD, last)

    def _names_another(self, word: str, ranked: Sequence[Candidate]) -> bool:
        """Whether the word is an unlike food in an earlier clause. "Salad with oil" is not all oil."""
        best = ranked[0]
        own = self._entries[best.name.food]
        earlier = (
            self._entries[each.name.food] for each in ranked if each.place < best.place and word in each.name.bag
        )
        return any(other.category is not own.category and other.match != "category" for other in earlier)

    def _choices(self, ranked: Sequence[Candidate], clauses: Sequence[Clause]) -> tuple[FoodEntry, ...]:
        """The likeliest food of each later clause in a run such as "cream, yogurt or milk"."""
        first = end = ranked[0].place + 1
        for place in range(first, len(clauses)):
            if clauses[place][1] not in (OR, COMMA):
                break
            end = place + 1 if clauses[place][1] == OR else end
        names = {each.place: each.name for each in reversed(ranked) if first <= each.place < end}
        return tuple(self._entries[name.food] for name in names.values() if name.mark != FALLBACK)

    def _also(self, ranked: Sequence[Candidate], named: Set[str]) -> tuple[FoodEntry, ...]:
        shared = {word for each in ranked if each.layout == "shared" for word in each.name.words[:-1]}
        foods = {
            name.food: None
            for each in ranked
            if (name := each.name).mark != FALLBACK
            and name.food not in (ranked[0].name.food, "equipment")
            and not named >= name.bag
            and (each.layout == "shared" or (each.layout == "together" and name.words[-1] not in shared))
        }
        return tuple(map(self._entries.__getitem__, foods))


def _placed(names: list[FoodName], words: list[str], place: int, at: int) -> list[Candidate]:
    """Of the names with one noun: the longest whose words stand together, then any that has further words."""
    longest, length = None, 0
    for name in names:
        if length < len(name.words) <= at + 1 and words[at + 1 - len(name.words) : at + 1] == name.words:
            longest, length = name, len(name.words)
    here = [Candidate(longest, place, at, "together")] if longest else []
    for name in names:
        if not (longest and name.bag <= longest.bag):
            layout = "apart" if name.bag <= set(words[: at + 1]) else "reordered" if name.bag <= set(words) else "aside"
            here.append(Candidate(name, place, at, layout))
    return here


def _only_offered(found: Sequence[Candidate], clauses: Sequence[Clause]) -> list[Candidate]:
    """The candidates that follow words such as "you may substitute", once a food has been named."""
    offer = next((place for place, (_, opener) in enumerate(clauses) if opener == MAYBE), 0)
    is_named = any(each.place < offer and each.name.mark != FALLBACK for each in found)
    return [each for each in found if each.place >= offer] if is_named else []


def _only_flavours(clauses: Sequence[Clause]) -> bool:
    """Whether the clauses are as short as the "raspberry, apricot" of "raspberry, apricot or peach jam"."""
    return len(clauses) == 1 or all(len(words) == 1 for words, _ in clauses)


def _aside(clauses: Sequence[Clause], place: int) -> list[str]:
    """The words of the next clause, if it is so short that it belongs to the name."""
    if place + 1 == len(clauses):
        return []
    words, opener = clauses[place + 1]
    if len(words) > 2 or opener not in (COMMA, OPEN):
        return []
    if place + 2 < len(clauses) and clauses[place + 2][1] in (OR, AND, MAYBE):
        return []
    return words if DONE_LATER.isdisjoint(words) else [word for word in words if word not in DONE_LATER]


def _firmly_said(later: Sequence[Clause]) -> list[str]:
    """The forms that later clauses state, and do not merely offer as a choice."""
    forms: list[str] = []
    for index, (words, opener) in enumerate(later):
        if _SAID_LATER.isdisjoint(words):
            continue
        if opener not in (OR, MAYBE):
            forms += TRUE_ANYWHERE.intersection(words)
        hedged = index + 1 < len(later) and later[index + 1][1] in (OR, MAYBE, "serving")
        if opener in (COMMA, OPEN) and len(words) <= 2 and len(later) <= 3 and not hedged:
            forms += DIETS.intersection(words)
    return forms
