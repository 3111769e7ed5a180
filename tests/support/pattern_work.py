"""Counts the steps that a backtracking matcher takes, so that a test of a pattern's cost needs no clock.

It walks the tree that `re` itself parses, in the order that `re` tries things, without `re`'s shortcuts.
"""

import re
import sys
from re import _constants as op
from re import _parser

_CATEGORIES = {
    op.CATEGORY_DIGIT: r"\d", op.CATEGORY_NOT_DIGIT: r"\D", op.CATEGORY_SPACE: r"\s",
    op.CATEGORY_NOT_SPACE: r"\S", op.CATEGORY_WORD: r"\w", op.CATEGORY_NOT_WORD: r"\W",
}  # fmt: skip
_ANCHORS = {
    op.AT_BEGINNING: "^", op.AT_BEGINNING_STRING: r"\A", op.AT_END: "$", op.AT_END_STRING: r"\Z",
    op.AT_BOUNDARY: r"\b", op.AT_NON_BOUNDARY: r"\B",
}  # fmt: skip
_COMPILED = {name: re.compile(text) for name, text in _CATEGORIES.items()}
_AT = {name: re.compile(text) for name, text in _ANCHORS.items()}


class Matcher:
    def __init__(self, pattern):
        self.pattern = pattern
        self.tree, self.ignore_case = _parser.parse(pattern.pattern, pattern.flags), bool(pattern.flags & re.I)
        self.text, self.steps, self.furthest = "", 0, 0

    def match(self, text, at):
        """Where a match that starts at `at` ends, or None. Sets `steps`, and the `furthest` place looked at."""
        self.text, self.steps, self.furthest = text, 0, at
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + 20 * len(text))
        try:
            return self._sequence(self.tree.data, 0, at, lambda end: end)
        finally:
            sys.setrecursionlimit(limit)

    def _sequence(self, nodes, index, at, then):
        while index < len(nodes):
            self.steps += 1
            self.furthest = max(self.furthest, at)
            kind, value = nodes[index]
            index += 1
            if kind in (op.LITERAL, op.NOT_LITERAL, op.ANY, op.IN):
                if at >= len(self.text) or not self._accepts(kind, value, self.text[at]):
                    return None
                at += 1
            elif kind is op.AT:
                if not _AT[value].match(self.text, at):
                    return None
            else:
                return self._choice(kind, value, at, lambda end, rest=index: self._sequence(nodes, rest, end, then))
        return then(at)

    def _choice(self, kind, value, at, then):
        if kind is op.SUBPATTERN:
            return self._sequence(value[3].data, 0, at, then)
        if kind is op.BRANCH:
            for branch in value[1]:
                if (end := self._sequence(branch.data, 0, at, then)) is not None:
                    return end
            return None
        if kind in (op.ASSERT, op.ASSERT_NOT):
            direction, inner = value
            start = at if direction > 0 else at - inner.getwidth()[0]
            holds = start >= 0 and self._sequence(inner.data, 0, start, lambda end: end) is not None
            return then(at) if holds == (kind is op.ASSERT) else None
        if kind is op.POSSESSIVE_REPEAT:
            end = self._repeat(value, True, 0, at, lambda end: end)
            return None if end is None else then(end)
        if kind is op.FAILURE:
            return None
        assert kind in (op.MAX_REPEAT, op.MIN_REPEAT), kind
        return self._repeat(value, kind is op.MAX_REPEAT, 0, at, then)

    def _repeat(self, value, greedy, done, at, then):
        least, most, inner = value

        def again(end):
            return then(end) if end == at and done >= least else self._repeat(value, greedy, done + 1, end, then)

        if not greedy and done >= least and (end := then(at)) is not None:
            return end
        if done < most and (end := self._sequence(inner.data, 0, at, again)) is not None:
            return end
        return then(at) if greedy and done >= least else None

    def _accepts(self, kind, value, character):
        if self.ignore_case:
            return any(_accepts(kind, value, case) for case in (character, character.swapcase()[0]))
        return _accepts(kind, value, character)


def _accepts(kind, value, character):
    if kind is op.LITERAL:
        return ord(character) == value
    if kind is op.NOT_LITERAL:
        return ord(character) != value
    if kind is op.RANGE:
        return value[0] <= ord(character) <= value[1]
    if kind is op.CATEGORY:
        return _COMPILED[value].match(character) is not None
    if kind is op.IN:
        negated = value[0][0] is op.NEGATE
        return any(_accepts(*member, character) for member in value[negated:]) != negated
    return character != "\n"
