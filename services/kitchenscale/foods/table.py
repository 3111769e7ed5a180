"""The food table: the shipped one, with a user's additions on top."""

import csv
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from kitchenscale.errors import InvalidInput, SetupError
from kitchenscale.foods.entries import NUTRIENTS, Category, FoodEntry, unknown_entry
from kitchenscale.foods.matching import FoodMention, Matcher
from kitchenscale.foods.rows import COLUMNS, SYNONYMS, Known, id_of, read_entry, read_weights
from kitchenscale.foods.sheets import SheetError, read_sheet
from kitchenscale.foods.words import DATA, replace_phrases, vocabulary_of

LARGEST_FILE = 8 << 20  # bytes
_REMEMBERED = 10_000  # names


class FoodTable:
    """Foods by id, and the finding of them by name. It never changes, so threads may share it."""

    def __init__(self, known: Known, own: Sequence[str] = (), digest: str = "") -> None:
        self.known = known
        self.entries = known.entries
        self.unknown = unknown_entry(known.categories["other"])
        self.digest = digest  # of the user's file, or empty
        self._own = own
        self._matchers: dict[str, Matcher] = {}
        self.mention = lru_cache(_REMEMBERED)(self._mention)
        self.words = lru_cache(_REMEMBERED)(self._words)
        self._matcher("en")

    def __contains__(self, food_id: str) -> bool:
        return food_id in self.entries

    def pinned(self, food_id: str) -> FoodEntry:
        if food_id not in self.entries:
            raise InvalidInput("a line's food id is not in the food table")
        return self.entries[food_id]

    def _mention(self, name: str, language: str) -> FoodMention:
        """What a line's name says: its food, if the table knows it, and the words about it."""
        return self._matcher(language).find(name)

    def _words(self, text: str, language: str) -> frozenset[str]:
        vocabulary = vocabulary_of(language)
        return frozenset(replace_phrases(vocabulary.phrases, vocabulary.stems(text)))

    def _matcher(self, language: str) -> Matcher:
        vocabulary = vocabulary_of(language)
        if vocabulary.language not in self._matchers:
            self._matchers[vocabulary.language] = Matcher(vocabulary, self.entries, self._own)
        return self._matchers[vocabulary.language]


def load_table(path: Path | None = None) -> FoodTable:
    """The shipped table, with the foods in the CSV file at `path` added or changed. Raises SetupError."""
    if path is None:
        return _shipped()
    try:
        with Path(path).open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise SheetError(f"it is larger than {LARGEST_FILE >> 20} MiB")
        known, own = _add_own(_shipped(), data)
    except OSError as error:
        raise SetupError(f"the food table {path} cannot be read: {error.strerror}") from error
    except SheetError as error:
        raise SetupError(f"the food table {path}: {error}") from error
    return FoodTable(known, own, hashlib.sha256(data).hexdigest()[:16])


def _add_own(shipped: FoodTable, data: bytes) -> tuple[Known, list[str]]:
    entries = dict(shipped.entries)
    known = shipped.known._replace(entries=entries)
    rows: dict[str, int] = {}
    for number, written in read_sheet(data, COLUMNS, SYNONYMS):
        try:
            cells = _with_food_named(shipped, written)
            if (food_id := id_of(cells)) in rows:
                raise SheetError(f'"{food_id[:40]}" is in row {rows[food_id]} too')
            if food_id in ("total", "totals", "sum"):
                raise SheetError("it is a row of totals, and no food: delete it")
            if set(cells) == {"id"}:
                raise SheetError(f"it changes nothing; the columns are {', '.join(COLUMNS)}")
            rows[food_id] = number
            entries[food_id] = read_entry(cells, known, own=True)
        except SheetError as error:
            raise SheetError(f"row {number}: {error}") from None
    for food_id, number in rows.items():
        if missing := [form for form in entries[food_id].forms.values() if form not in entries]:
            raise SheetError(f'row {number}: forms names "{missing[0][:40]}", which is not in the food table')
    return known, list(rows)


def _with_food_named(shipped: FoodTable, cells: dict[str, str]) -> dict[str, str]:
    """A row with no id changes the shipped food that it names. One that names a kind of it makes that a food."""
    if "id" in cells or "like" in cells or "name" not in cells:
        return cells
    mention = shipped.mention(cells["name"], "en")
    if mention.entry is None or mention.misspelt or mention.name != mention.words:
        return cells
    if mention.label:
        return cells | {"like": mention.entry.id}
    return {column: cell for column, cell in cells.items() if column != "name"} | {"id": mention.entry.id}


@cache
def _shipped() -> FoodTable:
    known = unfitted_entries()
    entries = dict(known.entries)
    for row in _rows("fitted.csv"):
        entries[row["id"]] = _with_fit(entries[row["id"]], row)
    return FoodTable(known._replace(entries=entries))


def unfitted_entries() -> Known:
    """The shipped foods as foods.csv has them, before authors' weights are taken into account."""
    categories = {row["category"]: _category(row) for row in _rows("categories.csv")}
    usda = {row["usda_id"]: tuple(float(row[name]) for name in NUTRIENTS) for row in _rows("usda.csv")}
    entries: dict[str, FoodEntry] = {}
    known = Known(entries, categories, usda)
    for row in _rows("foods.csv") + _rows("labels.csv"):
        entries[row["id"]] = read_entry({column: cell for column, cell in row.items() if cell}, known, own=False)
    return known


def _with_fit(entry: FoodEntry, row: Mapping[str, str]) -> FoodEntry:
    cups = {**entry.cups, **read_weights(row["grams_per_cup"], "grams_per_cup")}
    pieces = {**entry.pieces, **read_weights(row["grams_per_piece"], "grams_per_piece")}
    spreads = {key: float(value) for key, _, value in (word.rpartition("=") for word in row["spreads"].split())}
    return replace(entry, cups=cups, pieces=pieces, spreads=spreads)


def _category(row: Mapping[str, str]) -> Category:
    cups, pieces = (read_weights(row[column], column) for column in ("grams_per_cup", "grams_per_piece"))
    spreads = (float(row[f"{kind}_spread"]) for kind in ("density", "piece", "nutrient"))
    return Category(row["category"], row["aisle"], cups, pieces, *spreads)


def _rows(name: str) -> list[dict[str, str]]:
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
