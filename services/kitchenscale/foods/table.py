"""The food table: the shipped one, with a user's additions on top."""

from collections.abc import Sequence
from typing import Any

from kitchenscale.errors import InvalidInput
from kitchenscale.foods.allergen_words import allergen_words
from kitchenscale.foods.entries import FoodEntry, unknown_entry
from kitchenscale.foods.matching import FoodMention, Matcher
from kitchenscale.foods.rows import Known
from kitchenscale.foods.words import vocabulary_of

_REMEMBERED = 10_000  # names of a language at least, and twice as many at most

Name = tuple[FoodMention, dict[Any, Any]]
"""What a name says, and a place to keep with it what follows from that."""


class FoodTable:
    """Foods by id, and the finding of them by name. Its answers never change, so threads may share it."""

    def __init__(self, known: Known, own: Sequence[str] = (), version: str = "", notes: Sequence[str] = ()) -> None:
        self.known = known
        self.entries = known.entries
        self.unknown = unknown_entry(known.categories["other"])
        self.version = version  # a digest of the shipped data and of the user's file
        self.notes = notes  # sentences on what was not used of the user's file
        self._own = own
        self._matchers: dict[str, Matcher] = {}
        self._names: dict[str, tuple[dict[str, Name], dict[str, Name]]] = {}  # by language: the recent, and the older
        self.matcher("en")

    def __contains__(self, food_id: str) -> bool:
        return food_id in self.entries

    def pinned(self, food_id: str) -> FoodEntry:
        if food_id not in self.entries:
            raise InvalidInput("a line's food id is not in the food table")
        return self.entries[food_id]

    def mention(self, name: str, language: str) -> FoodMention:
        """Give what a line's name says: its food, if the table knows it, and the words about it."""
        known = language in self._names and self._names[language][0].get(name)
        return (known or self.look_up([name], language)[0])[0]

    def look_up(self, names: Sequence[str], language: str) -> list[Name]:
        """Look up many names. Each step is taken for all the new ones in turn, which halves their time."""
        recent, older = self._names.get(language) or self._names.setdefault(language, ({}, {}))
        if len(recent) > _REMEMBERED:
            recent, older = self._names[language] = {}, recent
        lacking = {name: None for name in names if name not in recent}
        if new := [name for name in lacking if name not in older]:
            stems = list(map(vocabulary_of(language).stems, new))
            mentions = self.matcher(language).find(stems)
            for name, mention, said in zip(new, mentions, map(allergen_words(language).read, stems), strict=True):
                mention.allergens, recent[name] = said, (mention, {})
        recent.update({name: older[name] for name in lacking if name in older})
        return list(map(recent.__getitem__, names))

    def matcher(self, language: str) -> Matcher:
        """Give the language's matcher, which is built when it is first needed."""
        vocabulary = vocabulary_of(language)
        if vocabulary.language not in self._matchers:
            self._matchers[vocabulary.language] = Matcher(vocabulary, self.known, self._own)
        return self._matchers[vocabulary.language]
