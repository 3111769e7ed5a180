"""Reading costs work in proportion to a line's length. These tests count steps and calls, never time."""

import re
import sys
from contextlib import contextmanager
from random import Random

import pytest

from kitchenscale import reading
from kitchenscale.reading import LANGUAGES, editing, mentions, parts, yields
from kitchenscale.reading.grammar import grammar_of
from support.pattern_work import Matcher

# One or more characters of each class that some pattern tells apart.
CHARACTERS = [*"a1 0-=~_*#.,/:;()[]<>&$%'\"x+°é½•\t", "A"]
RUN_LENGTH = 560
MOST_STEPS = 20_000  # of one try at one place
WORDS = ["1 ", "1/2 ", "2-", "cup ", "g/", "a ", "of ", "or ", "plus ", "can ", "(1 g) ", "large ", "chopped, ", "de "]


def patterns_of(language):
    """Every compiled pattern that a module of the reader or an object of its grammar holds."""
    grammar = grammar_of(language)
    waiting = [module for name, module in sys.modules.items() if name.startswith("kitchenscale.reading.")]
    waiting += [grammar, mentions.finder_of(grammar), editing.editor_of(grammar), parts.PartsReader(grammar)]
    waiting.append(yields.yields_of(language, None))
    seen, found = set(), {}
    while waiting:
        owner = waiting.pop()
        for name, value in vars(owner).items():
            if isinstance(value, re.Pattern):
                found[value] = name
            elif type(value).__module__.startswith("kitchenscale.reading") and hasattr(value, "__dict__"):
                waiting += [] if id(value) in seen else [value]
                seen.add(id(value))
    return found


def scans_without_bound(matcher, run, opening):
    """Whether a try reads to the end of a run that it does not consume, or backtracks heavily within its bounds.

    A search tries at every place, so the first is quadratic. No bound in the reader reaches the run's length.
    """
    text = opening + run * (RUN_LENGTH // len(run)) + "!"
    end, expected = matcher.match(text, 0), matcher.pattern.match(text)
    assert end == (expected and expected.end()), "the step counter disagrees with re"
    return matcher.steps > MOST_STEPS or matcher.furthest - (end or 0) > RUN_LENGTH - 2 * len(run) - 8


def test_the_counter_catches_a_pattern_that_is_quadratic_on_dashes():
    assert scans_without_bound(Matcher(re.compile(r"[-=~_]{2,}.*[-=~_]{2}$")), "-", "")
    assert not scans_without_bound(Matcher(re.compile(r"-{2,40}$")), "-", "")


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_pattern_scans_a_run_without_bound(language):
    """English meets a run of every character class; the others, which differ only in words, a seeded sample."""
    chance = Random(language)
    matchers = {Matcher(pattern): name for pattern, name in patterns_of(language).items()}
    assert len(matchers) > 100
    runs = CHARACTERS + WORDS if language == "en" else []
    runs = runs + ["".join(chance.choices(CHARACTERS + WORDS, k=2)) for _ in range(3)]
    cases = [(run, opening) for run in runs for opening in ("", chance.choice(["1", " ", "(", "1 "]))]
    unbounded = [
        (name, run) for matcher, name in matchers.items() for run, opening in cases
        if scans_without_bound(matcher, run, opening)
    ]  # fmt: skip
    assert not unbounded


@contextmanager
def counting_calls():
    calls = [0]

    def count(frame, event, argument):
        calls[0] += 1

    sys.setprofile(count)
    try:
        yield calls
    finally:
        sys.setprofile(None)


def calls_to_read(text, language):
    with counting_calls() as calls:
        reading.read_parts(text, language), reading.read_yield(text, language), reading.detect_language([text])
        reading.rescale_line(text, 2, language, system="metric"), reading.rescale_yield(text, 2, language)
    return calls[0]


@pytest.mark.parametrize("seed", range(30))
def test_calls_grow_linearly_with_length(seed):
    """Patterns are bounded, so linear calls mean linear work. Four times the length would make 16 times the calls."""
    chance = Random(seed)
    language = chance.choice(["en", *LANGUAGES])
    opening = chance.choice(["", "1 cup oats ", "2 eggs ", "oats "])
    run = "".join(chance.choices(CHARACTERS + WORDS * 3, k=chance.randint(1, 3)))
    calls_to_read("1 egg (50 g)", language)  # builds the grammar
    short, long = (calls_to_read(opening + run * (n // len(run)) + "!z", language) for n in (500, 2000))
    assert long < 5 * short, (opening, run)
