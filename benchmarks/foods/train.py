"""Trains the models that pick a name's food and a line's reading, and the one that doubts a line.

Their examples are the model-labelled files in labels/. Each is first fitted to four fifths of its examples and scored
on the rest, and then fitted to all of them.
"""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import click
import numpy as np

from benchmarks.foods.linear import Choice, fit, picks_right, score, store
from kitchenscale.foods import FoodLine, FoodTable, load_table
from kitchenscale.foods.doubts import FIGURES, USUAL_THRESHOLD
from kitchenscale.foods.identifying import in_its_form, readings

LABELS = Path(__file__).parent / "labels"
_FOLDS = 5
_PENALTY, _DOUBT_PENALTY = 0.15, 60
# Far-off lines are too few to teach every weight from nothing, so the doubt model starts from these guesses.
_PRIOR = {"line": -6, "hard": 1.5, "basis category": 1.5, "basis pack": 1, "foreign": 0.5, "rare": 0.7, "shared": 1,
          "match category": 1, "match similar": 0.7, "match spelling": 2, "fallback": 1.5, "choice": 0.7, "close": 1,
          "rival": 2, "rough size": 2.5,
          "rough count": 2.5, "rival cooked": 3.5, "leftover changes": 3.5, "leftover flavour": 1.2,
          "leftover aside": 1, "leftover food": 3.5, "leftover food last": 4, "leftover unknown": 3,
          "leftover unknown last": 4.5, "leftover part": 1.5, "leftover of a count": 1, "stake": 1.2, "energy": 0.3,
          "interval": 0.3, "too much": 1.2, "too little": 0.6}  # fmt: skip
_HEAVIEST, _HARD = 6.0, "hard"
_SURPRISES = re.compile("leftover (?:food|unknown|part)|rival|rough (?:size|count)")
_UNMENDED = 0.35  # added to the log odds, as many of the faults that the labels showed have been mended since
_SHIFTS = np.linspace(-3, 3, 121).tolist()
_BANDS = (0, 0.5, 0.8, 0.95, 0.98, 0.995, 1)  # of the probability


def labelled(name: str) -> list[dict[str, str]]:
    """Read one file of labels."""
    with (LABELS / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def name_choices(table: FoodTable) -> Iterator[Choice]:
    """Give the candidates of each labelled name. One is right if the name's words lead from it to the label."""
    for row in labelled("names.csv"):
        matcher = table.matcher(row["language"])
        words = matcher.words_of(row["name"])
        clauses = matcher.clauses(words)
        found = matcher.candidates(clauses)
        mentions = [matcher.mention_of(words, clauses, [each]) for each in found]
        foods = [in_its_form(table, each.entry, None, each, set())[0].id for each in mentions if each.entry]
        options = [dict.fromkeys(features, 1.0) for features in matcher.features(found, clauses)]
        yield Choice(options, [food == row["food"] for food in foods])


def reading_choices(table: FoodTable) -> Iterator[Choice]:
    """Give the readings of each labelled amount of a name. The food itself has no features, and so scores zero."""
    for row in labelled("readings.csv"):
        line = FoodLine(row["name"], row["name"], row["unit"], float(row["amount"]))
        mention, lead = table.mention(line.name, row["language"]), set(row["container"].split())
        entry = in_its_form(table, mention.entry or table.unknown, line.type, mention, lead)[0]
        others = list(readings(entry, line, mention, lead))
        options = [{}, *(dict.fromkeys(features, 1.0) for _, features in others)]
        yield Choice(options, [food == row["food"] for food in (entry.id, *(food for food, _ in others))])


def train(model: str, examples: Sequence[Choice]) -> None:
    """Score a model on held-out examples, and store it as fitted to all."""
    usable = [[each for each in part if any(each.right) and not all(each.right)] for part in
              (examples, [each for index, each in enumerate(examples) if index % _FOLDS])]  # fmt: skip
    weights, held_out = fit(usable[1], _PENALTY), examples[::_FOLDS]
    right = sum(any(each.right) and picks_right(weights, each) for each in held_out)
    click.echo(f"{model}: {len(examples)} examples; right on {right / len(held_out):.1%} of {len(held_out)} held out")
    store(model, fit(usable[0], _PENALTY))


def fit_doubt(examples: Sequence[Choice]) -> dict[str, float]:
    """Fit with each example's weight capped, so that no single label decides. Then set the base rate by the corpus.

    The lines that were written to mislead have a base rate of their own, unless they show a surprise such as an unknown
    word. The word lists were made from the corpus, so its own few surprises are milder than those of other sites.
    """
    capped = [each._replace(weight=min(each.weight, _HEAVIEST)) for each in examples]
    weights = fit(capped, _DOUBT_PENALTY, _PRIOR)
    weights.pop(_HARD, None)
    real = [
        each for each in examples if _HARD not in each.options[0] and not _SURPRISES.search(";".join(each.options[0]))
    ]
    odds, counts = np.exp([score(weights, each.options[0]) for each in real]), [each.weight for each in real]
    far_off = np.average([each.right[0] for each in real], weights=counts)
    shift = min(_SHIFTS, key=lambda shift: abs(np.average(odds / (odds + np.exp(-shift)), weights=counts) - far_off))
    return weights | {"line": round(weights["line"] + shift + _UNMENDED, 2)}


def train_doubt() -> None:
    """Fit the odds that a line is far off, and report how well the probabilities hold on lines that were held out."""
    rows, examples = labelled("doubts.csv"), []
    for row in rows:
        features = dict.fromkeys(row["features"].split(";"), 1.0) | {name: float(row[name]) for name in FIGURES}
        features |= {_HARD: 1.0} if row["source"] == _HARD and not _SURPRISES.search(row["features"]) else {}
        far_off = row["far_off"] == "1"
        examples.append(Choice([features, {}], [far_off, not far_off], float(row["stands_for"])))
    log_odds = np.zeros(len(rows))
    for fold in range(_FOLDS):
        weights = fit_doubt([each for index, each in enumerate(examples) if index % _FOLDS != fold])
        log_odds[fold::_FOLDS] = [score(weights, each.options[0]) for each in examples[fold::_FOLDS]]
    said, right = 1 / (1 + np.exp(log_odds)), np.array([each.right[1] for each in examples])
    counts, sources = np.array([each.weight for each in examples]), np.array([row["source"] for row in rows])
    for low, high in pairwise(_BANDS):
        band = (low < said) & (said <= high) & (sources != _HARD)
        mean, found = (np.average(each[band], weights=counts[band]) for each in (said, right))
        click.echo(f"doubt: {band.sum():4} lines up to {high:5}: said {mean:.3f}, right {found:.3f}")
    for source in np.unique(sources):
        own, sure = counts * (sources == source), said >= USUAL_THRESHOLD
        shares = np.average(~right, weights=own), np.average(sure, weights=own), np.average(~right, weights=own * sure)
        click.echo("{}: {:.2%} far off; {:.1%} sure, of which {:.2%} far off".format(source, *shares))
    store("doubt", fit_doubt(examples))


@click.command(help=__doc__)
def main() -> None:
    table = load_table()
    train("name", list(name_choices(table)))
    train("reading", list(reading_choices(table)))
    train_doubt()


if __name__ == "__main__":
    main()
