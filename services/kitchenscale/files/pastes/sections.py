"""Sorts one recipe's lines into its title, facts, ingredients and method, and sets the rest aside."""

import re
from enum import Enum, auto

from kitchenscale.files.ingredients import heading, split_list
from kitchenscale.files.pastes.furniture import Facts, closing_yield, is_nutrient
from kitchenscale.files.pastes.lines import ITEMS, PastedLine, PasteRole, ends_sentence
from kitchenscale.files.pastes.opening import list_start
from kitchenscale.files.pastes.splitting import run_from
from kitchenscale.files.pastes.titles import title_among
from kitchenscale.files.records import Record, to_record
from kitchenscale.reading import is_discretionary, read_servings

_SENTENCES = (PasteRole.STEP, PasteRole.PROSE)


class _Part(Enum):
    LIST = auto()
    METHOD = auto()
    NOTES = auto()


def read_recipe(lines: list[PastedLine], language: str) -> Record:
    start = list_start(lines)
    recipe = _Recipe(lines, language)
    recipe.read_head(lines[:start])
    for at in range(start, len(lines)):
        recipe.read(at)
    return recipe.finish()


class _Recipe:
    def __init__(self, lines: list[PastedLine], language: str) -> None:
        self._lines, self._language, self._part = lines, language, _Part.LIST
        self._title = ""
        self._facts: list[Facts] = []
        self._ingredients: list[str] = []
        self._directions: list[str] = []
        self._aside: list[str] = []
        self._last_method = max((at for at, line in enumerate(lines) if line.role is PasteRole.METHOD), default=-1)
        items = [line for line in lines if line.role is PasteRole.AMOUNT and not is_nutrient(line.bare)]
        self._bulleted = len(items) > 1 and all(line.bulleted for line in items[:8])

    def read_head(self, head: list[PastedLine]) -> None:
        """A method may come first, under its heading."""
        method = next((at for at, line in enumerate(head) if line.role is PasteRole.METHOD), len(head))
        named = any(line.facts.title for line in head)
        title = None if named else title_among(head[:method])
        for at, line in enumerate(head):
            if line is title:
                self._title, size = closing_yield(line.text.strip("#*_=: "), self._language)
                self._facts += [size] if size else []
            elif at > method and line.role in (PasteRole.STEP, PasteRole.PROSE):
                self._directions.append(line.text)
            elif at != method:
                self._note(line)

    def read(self, at: int) -> None:
        line = self._lines[at]
        if line.role in (PasteRole.INGREDIENTS, PasteRole.METHOD, PasteRole.NOTES):
            self._enter(line)
        elif (
            self._part is _Part.METHOD
            and line.role is PasteRole.FACT
            and line.facts == Facts()
            and ":" not in line.bare
        ):
            self._directions.append(line.text)  # "Cook 20 minutes"
        elif self._part is _Part.LIST and line.role is PasteRole.NUMBER and line.bare[-1].isalpha():
            self._ingredients.append(line.text)  # the answer will say that it names no ingredient
        elif self._part is _Part.LIST and line.role is PasteRole.FACT and self._is_named_like_a_label(at):
            self._ingredients.append(line.text)
        elif line.role in (PasteRole.BLANK, PasteRole.RULE, PasteRole.FACT, PasteRole.CLUTTER, PasteRole.NUMBER):
            self._note(line)
        elif self._part is _Part.LIST:
            self._read_listed(at)
        elif self._resumes_list(at):
            self._part = _Part.LIST
            self._ingredients.append(heading(line.bare) if self._heads_a_part(at) else line.text)
        elif self._part is _Part.METHOD or (line.role is PasteRole.STEP and not self._directions):
            self._step(line)
        else:
            self._note(line)

    def _is_named_like_a_label(self, at: int) -> bool:
        """Among ingredients, "Diet Coke" is one more."""
        line, beside = self._lines[at], self._lines[max(0, at - 1) : at + 2]
        has_no_value = not line.facts.yields and not re.search(r"[:#\d]", line.text)
        return has_no_value and any(each.role in ITEMS for each in beside)

    def _enter(self, line: PastedLine) -> None:
        self._facts.append(line.facts)
        if line.role is PasteRole.INGREDIENTS:
            self._part = _Part.LIST
            parts = split_list(line.rest) or re.split(r",(?!\d)(?![^()]{0,80}\))", line.rest)
            self._ingredients += [str(part).strip() for part in parts if str(part).strip()]
        elif line.role is PasteRole.METHOD:
            self._part = _Part.METHOD
            self._directions += [line.rest] if line.rest else []
        else:
            self._aside.append(line.text)
            is_one_remark = len(line.rest.split()) > 2 or (bool(line.rest) and self._part is _Part.LIST)
            self._part = self._part if is_one_remark else _Part.NOTES

    def _note(self, line: PastedLine) -> None:
        self._facts.append(line.facts)
        is_step_number = line.role is PasteRole.NUMBER and self._part is _Part.METHOD
        if line.role not in (PasteRole.BLANK, PasteRole.RULE) and line.facts == Facts() and not is_step_number:
            self._aside.append(line.text)

    def _step(self, line: PastedLine) -> None:
        self._directions.append(line.text)
        if size := closing_yield(line.text, self._language)[1]:
            self._facts.append(size)

    def _read_listed(self, at: int) -> None:
        line = self._lines[at]
        following = next((each for each in self._lines[at + 1 : at + 6] if each.role is not PasteRole.BLANK), None)
        if line.role in _SENTENCES:
            self._read_sentence(at, following)
        elif at > self._last_method and self._ingredients and self._opens_method(at, following):
            self._part = _Part.METHOD
            self._step(line)
        elif line.role is PasteRole.PLAIN and self._bulleted and not line.bulleted:
            if following and following.bulleted and following.role in ITEMS:
                self._ingredients.append(heading(line.bare))
            else:
                self._aside.append(line.text)
        else:
            self._ingredients.append(heading(line.bare) if self._is_set_off(at) else line.text)

    def _read_sentence(self, at: int, following: PastedLine | None) -> None:
        """In a list it is a wordy ingredient, a remark, or the first step of a method that has no heading."""
        line, has_heading = self._lines[at], at < self._last_method
        in_the_list = has_heading or bool(
            following and following.role is PasteRole.AMOUNT and not ends_sentence(following.bare)
        )
        is_phrase = line.text[-1].isalnum() and (line.role is PasteRole.PROSE or len(line.bare.split()) < 4)
        is_like_the_rest = line.bulleted if self._bulleted else is_phrase
        if in_the_list and is_like_the_rest and self._ingredients:
            self._ingredients.append(line.text)
        elif line.role is PasteRole.PROSE and (in_the_list or not self._ingredients):
            self._aside.append(line.text)
        else:
            self._part = _Part.METHOD if self._ingredients and not in_the_list else _Part.LIST
            self._step(line)

    def _opens_method(self, at: int, following: PastedLine | None) -> bool:
        """A short step with an unknown verb: unlike the ingredients, it has a number, a full stop or a gap above."""
        line = self._lines[at]
        before_steps = following is not None and following.role in _SENTENCES
        if line.role is PasteRole.SUBHEADING:
            return before_steps
        if re.match(r"1[.)] ", line.text) and not re.match(r"\d+[.)] ", self._ingredients[-1]):
            return line.role is PasteRole.PLAIN and self._lines[at - 1].role is not PasteRole.SUBHEADING
        if ends_sentence(line.bare) and not any(map(ends_sentence, self._ingredients[-3:])):
            is_worded = line.bare[0].isupper() and len(line.bare.split()) > 2 and "," not in line.bare
            return (
                is_worded and not is_discretionary(line.bare, self._language) and (before_steps or self._is_apart(at))
            )
        return line.role is PasteRole.PLAIN and before_steps and self._is_apart(at) and len(line.bare.split()) > 2

    def _is_apart(self, at: int) -> bool:
        """Below a blank line, in a list that is not double-spaced."""
        return at > 2 and [line.role is PasteRole.BLANK for line in self._lines[at - 3 : at]] == [False, False, True]

    def _is_set_off(self, at: int) -> bool:
        """A subheading with no colon: capitals, a blank line above, and an amount right below."""
        line, below = self._lines[at], self._lines[at + 1 : at + 2]
        if (
            line.role is not PasteRole.PLAIN
            or not below
            or below[0].role is not PasteRole.AMOUNT
            or below[0].text.isupper()
        ):
            return False
        is_capitalised = line.bare.isupper() or (line.bare.istitle() and " " in line.bare)
        is_first = self._lines[at - 1].role in (PasteRole.BLANK, PasteRole.INGREDIENTS) and at > 0
        return is_capitalised and is_first and not below[0].bare.split()[-1].istitle() and not line.bulleted

    def _resumes_list(self, at: int) -> bool:
        """Ingredients after a method or a note: two amounts in a row, or one under a subheading."""
        run = [
            line for line in run_from(self._lines, at)[:4] if self._part is _Part.METHOD or not is_nutrient(line.bare)
        ]
        if not run or run[0] is not self._lines[at] or run[0].bare.endswith("."):
            return False
        amounts = [line for line in run if line.role is PasteRole.AMOUNT and not line.bare.endswith(".")]
        if run[0].role is PasteRole.SUBHEADING:
            return bool(amounts) and run[1].role in ITEMS
        if self._part is _Part.NOTES and (self._lines[at - 1].role is not PasteRole.BLANK or self._directions):
            return False
        return len(amounts) > 1 and amounts[0] in run[:2]

    def _heads_a_part(self, at: int) -> bool:
        return self._lines[at].role is PasteRole.PLAIN and self._lines[at].bare[0].isupper()

    def finish(self) -> Record:
        yields = [text for facts in self._facts for text in facts.yields]
        servings = next((facts.servings for facts in self._facts if facts.servings), None)
        of_diners = [text for text in yields if read_servings(text, self._language)]
        of_pieces = [text for facts in self._facts if not facts.servings for text in facts.yields]
        preferred = [text for text in of_pieces if text not in of_diners] if servings else of_diners
        record = to_record(
            f"line {next(line.number for line in self._lines if line.text)}",
            {
                "title": next((facts.title for facts in self._facts if facts.title), self._title),
                "tags": [tag for facts in self._facts for tag in facts.tags],
                "servings": servings,
                "yield": next(iter(preferred or yields), None),
                "ingredients": self._ingredients or None,
                "directions": self._directions,
            },
        )
        unused = [facts.yields[0] for facts in self._facts if facts.servings not in (None, servings)]
        return record._replace(set_aside=(*self._aside, *unused))
