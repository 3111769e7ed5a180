"""A language's words, loaded from its folder under languages/. The English file explains every key."""

import re
import tomllib
from collections.abc import Container, Iterable, Iterator
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import Any

from kitchenscale.reading.cleanup import fold

FOLDER = Path(__file__).parents[1] / "languages"
LANGUAGES = tuple(sorted(path.parent.name for path in FOLDER.glob("*/vocabulary.toml")))
ENGLISH = "en"
_COUNTRY_REGIONS = {"gb": "uk", "uk": "uk", "ie": "uk", "au": "au", "nz": "metric", "za": "metric"}
OTHER = "und"  # BCP 47's "undetermined": any language that has no folder

WORD = re.compile(r"[^\W\d_]+")
_PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")
_CHOICE = re.compile(r"\[([^\[\]]{0,400})\]")
_ENDING = re.compile(r"\(([^()]{1,40})\)")
_JOINTS = {" ": "[ -]", "-": "[ -]", ".": r"\.? ?"}
_WITHOUT_JOINTS = str.maketrans("", "", "".join(_JOINTS))
_NOT_MID_WORD = r"(?!(?<=[^\W\d])[^\W\d])"


class Vocabulary:
    """Word lists by key, folded. A key that the file leaves out is an empty list."""

    def __init__(self, code: str, data: dict[str, Any]) -> None:
        self.code = code
        self.settings: dict[str, Any] = data["settings"]
        self.written: dict[str, Any] = data["written"]
        self.plurals: dict[str, str] = data["plurals"]
        self.page: dict[str, list[str]] = data.get("page", {})
        self._lists: dict[str, str] = data["words"]
        self._tables: dict[str, dict[str, str]] = data["tables"]
        self._words: dict[str, tuple[str, ...]] = {}
        self._alternations: dict[str, str] = {}

    def extended(self, lists: dict[str, str]) -> "Vocabulary":
        """A copy with further word lists, which take no part in telling a line's language."""
        data = {"settings": self.settings, "written": self.written, "plurals": self.plurals, "tables": self._tables}
        return Vocabulary(self.code, data | {"words": self._lists | lists})

    def words(self, key: str) -> tuple[str, ...]:
        """The words of a list, or of all the rows of a table."""
        if key not in self._words:
            self._words[key] = tuple(self.table(key) if key in self._tables else expand(self._lists.get(key, "")))
        return self._words[key]

    def table(self, key: str) -> dict[str, str]:
        """Each word of a table, with the name of its row."""
        return {word: row for row, words in self._tables.get(key, {}).items() for word in expand(words)}

    def lookup(self, *keys: str) -> dict[str, str]:
        """As `table`, for looking up `squeezed` text that a pattern matched."""
        return {squeezed(word): row for key in keys for word, row in self.table(key).items()}

    def pattern(self, template: str) -> re.Pattern[str]:
        """A pattern for folded text, in which {key} stands for any whole word or phrase of that key."""
        return re.compile(_PLACEHOLDER.sub(lambda key: self._any_of(key[1]), template))

    @cached_property
    def grammar_words(self) -> frozenset[str]:
        """Every single word of the lists and tables."""
        return self.words_but(())

    def words_but(self, keys: Container[str]) -> frozenset[str]:
        """Every single word of the lists and tables other than these."""
        phrases = [phrase for key in (*self._lists, *self._tables) if key not in keys for phrase in self.words(key)]
        return frozenset(WORD.findall(" ".join(phrases)))

    @cached_property
    def common_words(self) -> list[str]:
        """The words of this language's ingredient lines, commonest first."""
        return fold((FOLDER / self.code / "common.txt").read_text(encoding="utf-8")).split()

    @cached_property
    def known_words(self) -> frozenset[str]:
        return self.grammar_words.union(self.common_words)

    def _any_of(self, key: str) -> str:
        if key not in self._alternations:
            words = {word.rstrip(".").replace("-", " ") for word in self.words(key)}
            self._alternations[key] = f"(?:{_tree(words)}{_NOT_MID_WORD})" if words else "(?:(?!))"
        return self._alternations[key]


@cache
def vocabulary_of(language: str) -> Vocabulary:
    """A language that has no folder is read with the English words."""
    if language == OTHER:
        return vocabulary_of(ENGLISH)
    if language not in LANGUAGES:
        raise ValueError(f"the language must be one of {', '.join(LANGUAGES)}")
    return Vocabulary(language, _load(FOLDER / language / "vocabulary.toml"))


@cache
def other_words(key: str) -> tuple[str, ...]:
    """The "units" or the "common" words of the languages that have no folder."""
    return tuple(word for words in _load(FOLDER / "other.toml")[key].values() for word in fold(words).split())


def language_named(tag: str) -> str:
    """The language of a tag such as "pt-BR" or "de_CH", or OTHER."""
    code = tag.strip().lower().replace("_", "-").partition("-")[0]
    return code if code in LANGUAGES else OTHER


def region_named(tag: str) -> str | None:
    """Give the region whose cups and pints an English tag implies: "uk" for "en-GB". Other tags imply none."""
    code, *subtags = tag.strip().lower().replace("_", "-").split("-")
    return next(filter(None, map(_COUNTRY_REGIONS.get, subtags)), None) if code == ENGLISH else None


def expand(words: str) -> Iterator[str]:
    """The folded phrases of a list: "box(es), [tea|table]spoon" holds box, boxes, teaspoon and tablespoon."""
    for entry in fold(words).split(","):
        entry = " ".join(entry.split())
        if "(" in entry or "[" in entry:
            pieces = _CHOICE.split(_ENDING.sub(r"[|\1]", entry))
            yield from map("".join, product(*(piece.split("|") for piece in pieces)))
        elif entry:
            yield entry


def squeezed(phrase: str) -> str:
    """Without the spaces, hyphens and dots in which spellings of one phrase differ."""
    return phrase.translate(_WITHOUT_JOINTS)


def _tree(words: Iterable[str]) -> str:
    """An alternation that shares beginnings, so that a match costs little however many words there are."""
    rests: dict[str, list[str]] = {}
    for word in sorted(words):
        rests.setdefault(word[:1], []).append(word[1:])
    may_end = rests.pop("", None)
    branches = [(_JOINTS.get(first) or re.escape(first)) + _tree(rest) for first, rest in rests.items()]
    if not branches or (len(branches) == 1 and not may_end):
        return "".join(branches)
    return f"(?:{'|'.join(branches)}){'?' if may_end else ''}"


def _load(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))
