"""The model-written, model-labelled lines and yields of the `lines` and `languages` suites."""

import json
from pathlib import Path
from random import Random

import pytest

from kitchenscale.reading import Kind, detect_language, read_line, read_servings

CASES = [
    {"language": "en"} | json.loads(row)
    for path in sorted(Path(__file__).with_name("cases").glob("*.jsonl"))
    for row in path.read_text(encoding="utf-8").splitlines()
]
LINES = [case for case in CASES if "line" in case]


@pytest.mark.parametrize("case", LINES, ids=lambda case: case["line"])
def test_a_line_among_four_others_of_its_language(case):
    others = [other["line"] for other in LINES if other["language"] == case["language"]]
    language = detect_language([case["line"], *Random(case["line"]).sample(others, 4)])
    reading = read_line(case["line"], language)
    assert language == case["language"]
    if case["name_has"] is None:
        assert reading.kind is Kind.HEADING
    elif case["amount"] is None:
        assert reading.kind is Kind.MISSING
    else:
        assert (reading.measure.type, reading.measure.amount) == (case["type"], pytest.approx(case["amount"], rel=0.01))
        assert case["name_has"].lower() in reading.name.lower()


@pytest.mark.parametrize("case", [case for case in CASES if "yield" in case], ids=lambda case: case["yield"])
def test_a_yield(case):
    assert read_servings(case["yield"], case["language"]) == case["servings"]
