"""Takes a line apart: its food, and what it says of the food's preparation, size and container."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from kitchenscale.measures.measure import Measure
from kitchenscale.measures.units import COUNT, UNITS, WEIGHT
from kitchenscale.reading.cleanup import fold
from kitchenscale.reading.grammar import Grammar, grammar_of
from kitchenscale.reading.lines import Analysis, Kind, analyse
from kitchenscale.reading.mentions import Mention, Role, finder_of
from kitchenscale.reading.splits import Split, name_text
from kitchenscale.reading.vocabulary import ENGLISH, squeezed

_CACHED_NAMES, _CACHED_OPENINGS, _LONGEST_CACHED = 20_000, 8000, 80
_BRACKETS = re.compile(r" ?[(\[](?P<inside>(?:[^()\[\]]|\([^()]{0,60}\)){0,200}+)(?:[)\]]|$)")
_CLAUSE_BREAK = re.compile(r" ?(?:;|,(?!\d)| -{1,2} |: )")
_LETTER = re.compile(r"[^\W\d]")
_LATER_NUMBER = re.compile(r"[^\d/ .-][ /.-]{0,3}\d")
_EDGES = " ,.;:-/()"
_MOST_STEPS = 12  # words taken off either end of a food
_LOOK_BACK = 60  # characters


class Parts(NamedTuple):
    """Texts are as the author wrote them, and empty where the line has none. Keys are English in every language."""

    food: str = ""  # keeps the words that tell foods apart: dried, ground, smoked, red
    preparation: str = ""
    size: str = ""  # of one piece or pack: "large", "2-inch", "14 oz"
    container: str = ""  # or the portion that is counted: "cloves", "bunch"
    note: str = ""
    second: Measure | None = None  # the author's other figure for the whole line; a weight, if there are several
    optional: bool = False
    ratio: bool = False  # "2 parts gin": the count has no size but relative to other lines
    size_key: str = ""  # a row of the vocabulary's sizes
    container_key: str = ""  # of its packs or portions
    preparation_keys: tuple[str, ...] = ()  # of its preparations
    packs: float | None = None  # the 2 of "2 (14 oz) cans"


class _Pieces(NamedTuple):
    preparation: list[str]
    size: list[str]
    container: list[str]
    note: list[str]


class _Beside(NamedTuple):
    """What a line says beside its name."""

    preparation: tuple[str, ...] = ()
    container: tuple[str, ...] = ()
    size: tuple[str, ...] = ()  # of a pack
    second: Measure | None = None
    packs: float | None = None
    optional: bool = False


_NOTHING_BESIDE = _Beside()


class PartsReader:
    def __init__(self, grammar: Grammar) -> None:
        vocabulary, pattern = grammar.vocabulary, grammar.vocabulary.pattern
        self._grammar = grammar
        # Names and openings repeat far more than lines do.
        self._of_name = lru_cache(_CACHED_NAMES)(self._parts)
        self._of_opening = lru_cache(_CACHED_OPENINGS)(self._beside_opening)
        self._keys = {table: vocabulary.lookup(table) for table in ("sizes", "preparations")}
        self._container_keys = vocabulary.lookup("portions", "packs")
        prepared = r"(?:{adverbs}[ -]){0,2}{preparations}"
        prepared = rf"{prepared}(?:(?:,? {{and}}|,| &| {{or}}) {prepared}){{0,3}}"
        marks = r"(?:\({plural_marks}\)|/{plural_marks})?\.?"
        length = r"\d[\d/., x-]{0,12}(?:{lengths}|\")(?:/\d[\d/. ]{0,6}(?:{lengths}|\"))?(?:-[^\W\d]{1,12})?"
        self._opening = pattern(
            rf"(?:(?!{{not_portions}})(?P<container>(?:{{packs}}|{{portions}}){marks})(?: {{sizes}})?(?: {{links}})?"
            rf"|(?P<size>{{sizes}}\.?|{length})|(?P<preparation>{prepared})|{{optional}}:?|(?P<note>{{discretionary}}\.?)|(?P<kept>{{descriptors}}))"
            r"(?:,? |(?<='))(?!(?:{or}|{and}|{to}) )(?=[^\W_])"
        )
        self._closing = pattern(
            rf" (?:(?P<preparation>{prepared})|(?P<size>{{sizes}})|(?P<container>{{last_portions}}))$"
        )
        self._remark = pattern(r" (?:{discretionary}|{optional}|{remarks} |\+ )")
        self._only_adjectives = pattern(
            r"(?:(?:{descriptors}|{sizes}|{preparations}|{adverbs}|{and}|{or})[ ,-]{0,2}){1,6}"
        )
        self._preparation, self._size = pattern(r"\b{preparations}"), pattern(r"\b{sizes}")
        self._opens_note = pattern(r"[\d+]|(?!{preparations})(?:{remarks}|{or}|{from}|{discretionary}|{roughly})")
        self._size_clause = pattern(rf"{{sizes}}|{length}(?: {{descriptors}})?")
        self._container = pattern(r"(?:{packs}|{portions})")
        self._pack = pattern(r"(?<![^\W\d]){packs}")
        self._optional = pattern(r"\b{optional}")
        self._plural_mark = pattern(r"(?<=[^\W\d])\({plural_marks}\)")
        self._only_amounts = pattern(r"(?:[\d\W]|{roughly}|{each}|{in_all}|{or}|{size_links}|{optional}){0,60}+")

    def read(self, analysis: Analysis) -> Parts:
        text, split = analysis.text, analysis.split
        if split is None:
            name, beside, counted = analysis.reading.name if analysis.reading.vague else text, _NOTHING_BESIDE, True
        else:
            name, counted = name_text(text, split.name), split.packs is not None or split.measure.type == COUNT
            beside = self._of_opening(text[: split.opening]) if split.opening else self._beside(text, split)
        read = self._of_name if len(name) <= _LONGEST_CACHED else self._parts
        parts = read(name, counted, beside.preparation, beside.container)
        if beside is not _NOTHING_BESIDE:
            size, optional = ", ".join(filter(None, (parts.size, *beside.size))), parts.optional or beside.optional
            size_key = parts.size_key or (self._size_key(size) if beside.size else "")
            return parts._replace(
                size=size, second=beside.second, optional=optional, size_key=size_key, packs=beside.packs
            )
        return parts._replace(ratio=False) if parts.ratio and not split else parts

    def _beside_opening(self, opening: str) -> _Beside:
        text = opening + self._grammar.amounts.openings.any_food
        split = self._grammar.amounts.split(fold(text))
        return self._beside(text, split) if split else _NOTHING_BESIDE

    def _beside(self, text: str, split: Split) -> _Beside:
        """What the name leaves out: the "packed" of "1 packed cup", the "cans" and "14 oz" of "2 (14 oz) cans"."""
        folded, units, after = fold(text), self._grammar.measures.units, 0
        preparation: list[str] = []
        container: list[str] = []
        for start, stop, _ in (stretch.indices(len(text)) for stretch in (*split.name, slice(len(text), None))):
            written, gap, after = text[after:start], folded[after:start], max(after, stop)
            words = (word for word in self._preparation.finditer(gap) if not units.is_unit(word[0]))  # "tasse"
            preparation += [written[slice(*word.span())] for word in words]
            if split.packs is not None and (pack := self._pack.search(gap)):
                container.append(written[slice(*pack.span())])
        several_numbers = split.size or _LATER_NUMBER.search(folded)
        if not (several_numbers or preparation or split.packs is not None):
            return _NOTHING_BESIDE
        mentions = finder_of(self._grammar).find(folded, split).all if several_numbers else []
        sizes = [text[each.found.start : each.found.end] for each in mentions if each.role is Role.EACH][:1]
        second, optional = _second(split, mentions), self._optional.search(folded) is not None
        return _Beside(tuple(preparation), tuple(container), tuple(sizes), second, split.packs, optional)

    def _parts(self, name: str, counted: bool, prepared: tuple[str, ...], packed_in: tuple[str, ...]) -> Parts:
        """The parts of a name, with the preparation and the container that stood beside its amount."""
        pieces = _Pieces(list(prepared), [], list(packed_in), [])
        food = self._food(name, counted and not packed_in, pieces)
        container, container_key = "", ""
        if pieces.container and (word := self._container.match(fold(container := pieces.container[0]))):
            container_key = self._container_keys[squeezed(word[0])]
        preparation, size, note = ", ".join(pieces.preparation), ", ".join(pieces.size), ", ".join(pieces.note)
        optional, ratio = self._optional.search(fold(name)) is not None, container_key == "part"
        size_key = size and self._size_key(size)
        keys = self._keys_in(self._preparation, "preparations", preparation) if preparation else ()
        return Parts(food, preparation, size, container, note, None, optional, ratio, size_key, container_key, keys)

    def _size_key(self, size: str) -> str:
        return next(iter(self._keys_in(self._size, "sizes", size)), "")

    def _food(self, name: str, counted: bool, pieces: _Pieces) -> str:
        """Takes brackets and later clauses off the name, then known words off both ends of what is left."""
        if "(" in name:
            for mark in reversed(list(self._plural_mark.finditer(fold(name)))):
                name = name[: mark.start()] + name[mark.end() :]
        asides = _BRACKETS.findall(name) if "(" in name or "[" in name else []
        clauses = list(
            map(str.strip, _CLAUSE_BREAK.split(" ".join(_BRACKETS.sub(" ", name).split()) if asides else name))
        )
        food = clauses.pop(0)
        while clauses and (
            not food or self._only_adjectives.fullmatch(fold(food)) or self._optional.fullmatch(fold(food))
        ):
            food = f"{food}, {clauses.pop(0)}".lstrip(", ")  # "boneless, skinless thighs"
        folded = fold(food)
        if remark := self._remark.search(folded):
            food, folded, clauses = (
                food[: remark.start()],
                folded[: remark.start()],
                [food[remark.start() + 1 :], *clauses],
            )
        food = self._trimmed(food, folded, counted, pieces)
        for aside in asides:
            clauses += _CLAUSE_BREAK.split(aside)
        for clause in clauses:
            self._sort(clause.strip(" ,;"), pieces)
        return food.strip(_EDGES) or name

    def _trimmed(self, food: str, folded: str, counted: bool, pieces: _Pieces) -> str:
        kept, at = "", 0
        for _ in range(_MOST_STEPS):
            word = self._opening.match(folded, at)
            if word is None or (word["container"] and (not counted or pieces.container)):
                break
            if word.lastgroup == "kept":
                kept += food[at : word.end()]
            elif word.lastgroup:
                getattr(pieces, word.lastgroup).append(food[slice(*word.span(word.lastgroup))])
            at = word.end()
        food, folded = food[at:], folded[at:]
        for _ in range(_MOST_STEPS):
            word = self._closing.search(folded, max(0, len(folded) - _LOOK_BACK))
            if word is None or not word.lastgroup or (word["container"] and (not counted or pieces.container)):
                break
            getattr(pieces, word.lastgroup).append(food[word.start() + 1 :])
            food, folded = food[: word.start()], folded[: word.start()]
        return kept + food

    def _sort(self, clause: str, pieces: _Pieces) -> None:
        """Files a clause as a size, a preparation or a note. One that only states an amount is `second`."""
        folded = fold(clause)
        if self._size_clause.fullmatch(folded):
            pieces.size.append(clause)
        elif self._preparation.search(folded) and not self._opens_note.match(folded):
            pieces.preparation.append(clause)
        elif _LETTER.search(folded) and not self._is_amount(folded):
            pieces.note.append(clause)

    def _is_amount(self, folded: str) -> bool:
        """Whether a clause says no more than "about 2 cups", "250 g each" or "optional"."""
        found = self._grammar.measures.sized(folded, 0)
        end = self._grammar.scanner.skip_restatements(folded, found.end) if found else 0
        return self._only_amounts.fullmatch(folded, end) is not None

    def _keys_in(self, pattern: re.Pattern[str], table: str, text: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys([self._keys[table][squeezed(word)] for word in pattern.findall(fold(text))]))


def _second(split: Split, mentions: list[Mention]) -> Measure | None:
    own = next((mention for mention in mentions if mention.role is Role.OWN), None)
    if own is None:
        return None
    figures = [each.found.measure for each in mentions if each.role is Role.RESTATED and each.head == own.head]
    if own.found.measure.type == COUNT:
        sizes = [each.found.measure.times(own.found.measure) for each in mentions if each.role is Role.EACH]
        figures += [size for size in sizes if size != split.measure]
    elif own.found.measure != split.measure:
        return None  # the figure is for one term of a sum
    return max(
        figures,
        key=lambda figure: (figure.type == WEIGHT, figure.type != COUNT, UNITS[figure.unit].metric),
        default=None,
    )


def read_parts(line: str, language: str = ENGLISH, region: str | None = None) -> Parts:
    """The parts of an ingredient line, with or without an amount. A heading or a blank has none."""
    grammar = grammar_of(language, region)
    return parts_of(analyse(line, grammar), grammar)


def parts_of(analysis: Analysis, grammar: Grammar) -> Parts:
    """As `read_parts`, for a line that has been read."""
    return Parts() if analysis.reading.kind in (Kind.HEADING, Kind.BLANK) else _reader_of(grammar).read(analysis)


_reader_of = cache(PartsReader)
