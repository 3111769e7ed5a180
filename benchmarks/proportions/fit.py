"""Builds the index of recipes, and fits the two models that blend its ratios with the network's estimates.

    python -m benchmarks.proportions.fit CORPUS [--index-only]

CORPUS is as for `kitchenscale train`. Rebuild the index when the food table has changed, and fit again when the
default bundle has. Both models learn from training recipes, each hidden from the index in turn. The network has met
those, so the gate's trust in it and the intervals' width are then set on the validation recipes.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from benchmarks.proportions.corpus import pack, weigh_dishes, weigh_line
from kitchenscale import Engine
from kitchenscale.measures.units import UNITS
from kitchenscale.model.bundle import DEFAULT_BUNDLE, MANIFEST, NEIGHBOURS, Bundle
from kitchenscale.proportions.index import CANDIDATES, INDEX_FILE, Floats, RecipeIndex
from kitchenscale.proportions.neighbours import (
    MOST_KNOWN,
    MOST_LINES,
    WEIGHTS_FILE,
    Consensus,
    Gate,
    Layers,
    Opinions,
    consensus_of,
    opinions_of,
)
from kitchenscale_client import Ingredient, Recipe
from kitchenscale_export.data.corpus import read_corpus
from kitchenscale_export.data.examples import Example

_TRAINING_QUESTIONS = 14_000
_FACTORS = (0.5, 1, 1, 1, 1, 1, 1, 2, 3, 4, 6, 10, 20)  # by which a question's recipe is multiplied
_SAME = 0.04  # in log10: a recipe whose amounts are all this near is a copy
_HIDDEN = 16
_DECISIVE = 2.0
_ALLOWED_NEAR, _ALLOWED_FAR = 0.005, 0.02  # of LMAE over the network's own, near the usual size and far from it


class Question(NamedTuple):
    """A recipe with a few amounts known."""

    recipe: Recipe
    known: Floats  # grams
    truths: Floats  # log10 grams of the other lines, or NaN
    opinions: Opinions


def questions(examples: Sequence[Example], index: RecipeIndex, chance: np.random.Generator) -> Iterator[Question]:
    """Ask about short recipes, in a random order and at random sizes. Heavy lines are the likeliest to be known."""
    for example in (examples[n] for n in chance.permutation(len(examples))):
        lines = [line for line in example.lines if not line.heading]
        if not 2 <= len(lines) <= MOST_LINES or chance.random() > (6 / len(lines)) ** 2:
            continue
        weighed = [weigh_line(line.name, line.unit, line.amount, example.language) for line in lines]
        foods, grams = [each.food for each in weighed], np.array([each.grams * bool(each.food.id) for each in weighed])
        if len({food.id for food in foods}) < len(foods) or np.count_nonzero(grams) < 2:
            continue
        count = min(chance.choice((1, 1, 1, 1, 1, 2, MOST_KNOWN)), np.count_nonzero(grams) - 1)
        given = np.isin(np.arange(len(lines)), chance.choice(len(lines), count, False, grams / grams.sum()))
        factor = float(chance.choice(_FACTORS))
        known = (grams * given * factor).astype(np.float32)
        similar = index.search(example.title, foods, int(known.argmax()))
        if similar is None:
            continue
        opinions, truths = opinions_of(similar, known), np.log10(np.where(grams, grams * factor, np.nan))[~given]
        copies = ~(np.abs(opinions.grams - truths[:, None]) > _SAME).any(0, where=opinions.usable)
        copies &= np.abs(opinions.sizes - np.log10(factor)) < _SAME
        ingredients = [
            Ingredient(line.name, line.amount * factor / UNITS[line.unit].size, line.unit)
            if shown and line.unit and line.amount
            else Ingredient(line.name)
            for line, shown in zip(lines, given, strict=True)
        ]
        servings = example.servings * factor if example.servings and chance.random() < 0.2 else None
        recipe = Recipe(ingredients, title=example.title, language=example.language, servings=servings)
        yield Question(recipe, known, truths.astype(np.float32), opinions._replace(usable=opinions.usable & ~copies))


def fit_likeness(asked: Sequence[Question]) -> Layers:
    """Weigh the similar recipes so that their amounts, as a distribution, have the least ranked probability score."""
    rows = [
        (features[order := grams.argsort()], grams[order] - truth, usable[order])
        for question in asked
        for grams, usable, features, truth in zip(*question.opinions[:3], question.truths, strict=True)
        if len(grams) == CANDIDATES and usable.any() and np.isfinite(truth)
    ]
    features, errors, usable = (torch.from_numpy(np.array(column)) for column in zip(*rows, strict=True))
    torch.manual_seed(0)
    network = nn.Sequential(nn.Linear(features.shape[-1], _HIDDEN), nn.Tanh(), nn.Linear(_HIDDEN, 1))

    def loss(chosen: Tensor) -> Tensor:
        weights = network(features[chosen])[:, :, 0].masked_fill(~usable[chosen], -1e4).softmax(1)
        spread = errors[chosen] * (2 * weights.cumsum(1) - weights - 1)
        scores: Tensor = (weights * (errors[chosen].abs() - spread)).sum(1)
        return scores.mean()

    _descend(list(network.parameters()), loss, len(rows), batch=128)
    return Layers(*(parameter.detach().numpy() for parameter in network.parameters()))


class Compared(NamedTuple):
    """The lines of some questions, with the true amount taken off each quantile."""

    consensus: Consensus
    estimates: Floats  # the network's
    weights: Floats  # so that each recipe counts alike


def compare(asked: Sequence[Question], likeness: Layers, engine: Engine) -> Compared:
    """Put each question to the network, and set its answers beside those of the similar recipes."""
    parts = []
    for question, result in zip(asked, engine.stream_recipes(each.recipe for each in asked), strict=True):
        estimates = [
            np.array([estimate.low, estimate.amount, estimate.high])
            * weigh_line(line.name, estimate.unit, estimate.amount, question.recipe.language).grams
            / estimate.amount
            for line in getattr(result, "ingredients", ())
            if (estimate := line.estimate)
        ]
        if len(estimates) == len(question.truths):
            quantiles, features, found = consensus_of(question.opinions, likeness)
            truths, scored = question.truths[:, None], np.isfinite(question.truths)
            weights = np.full(len(scored), 1 / scored.sum())
            columns = quantiles - truths, features, found, np.log10(estimates) - truths, weights
            parts.append([each[scored & found] for each in columns])
    quantiles, features, found, logs, weights = (np.concatenate(column) for column in zip(*parts, strict=True))
    return Compared(Consensus(quantiles, features, found), logs, weights)


def fit_gate(train: Compared, valid: Compared) -> Gate:
    """Learn where the similar recipes help. Then trust them as far as the validation recipes allow.

    A stew is hardly worse for a little more of something, and a dough is ruined. So the gate is made decisive, and
    its offsets are raised until the error is just over the network's own.
    """
    columns = [
        (x.consensus.features, x.consensus.quantiles[:, 1], x.estimates[:, 1], x.weights) for x in (train, valid)
    ]
    features, theirs, own, weights = (torch.from_numpy(np.concatenate(x)).float() for x in zip(*columns, strict=True))
    mean, spread = features.mean(0), features.std(0)
    memorised = torch.arange(len(own)) < len(train.weights)
    inputs = torch.column_stack(((features - mean) / spread, memorised))
    model = nn.Linear(inputs.shape[1], 1)
    nn.init.zeros_(model.weight)
    nn.init.constant_(model.bias, -1)

    def loss(chosen: Tensor) -> Tensor:
        trust = model(inputs[chosen])[:, 0].sigmoid()
        return (own[chosen].lerp(theirs[chosen], trust).abs() * weights[chosen]).mean()

    _descend(list(model.parameters()), loss, len(own), batch=4096)
    slopes = model.weight.detach()[0, :-1] / spread
    gate = Gate(_DECISIVE * np.append(slopes, model.bias.item() - slopes @ mean), np.ones(1, np.float32))
    far = valid.consensus.features[:, 0]
    for weight, rows, allowed in ((-1, far == 0, _ALLOWED_NEAR), (0, far > 0, _ALLOWED_FAR)):
        most = np.abs(valid.estimates[rows, 1]).mean() + allowed
        while np.abs(gate.blend(valid.consensus, valid.estimates)[rows, 1]).mean() < most and gate.weights[weight] < 20:
            gate.weights[weight] += 0.05
    trusted, gate.stretch[0] = gate.trust(valid.consensus) > 0.3, 0.5
    while _covered(gate.blend(valid.consensus, valid.estimates)[trusted]) < 0.8:
        gate.stretch[0] += 0.02
    blended = gate.blend(valid.consensus, valid.estimates)
    for name, rows in (("near the usual size", far == 0), ("far from it", far > 0)):
        errors = (np.abs(each[rows, 1]).mean() for each in (valid.estimates, valid.consensus.quantiles, blended))
        print("{}: LMAE of the network {:.3f}, of similar recipes {:.3f}, of the blend {:.3f}".format(name, *errors))
    print(f"{len(blended):,} lines; {trusted.mean():.2f} lean on similar recipes; {_covered(blended):.2f} are covered")
    return gate


def _covered(errors: Floats) -> float:
    return float(((errors[:, 0] <= 1e-3) & (errors[:, 2] >= -1e-3)).mean())


def _descend(parameters: list[nn.Parameter], loss: Callable[[Tensor], Tensor], rows: int, batch: int) -> None:
    optimizer, steps = torch.optim.AdamW(parameters, weight_decay=0.05), 1500
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = 0.02 * min(step / 50, 1 - step / steps)
        loss(torch.randint(rows, (batch,))).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        optimizer.zero_grad()


def _network_alone(folder: Path) -> Path:
    """Copy the default bundle, without its request to be blended."""
    manifest = Bundle(shutil.copytree(DEFAULT_BUNDLE, folder / "bundle")).manifest
    alone = replace(manifest, capabilities=[each for each in manifest.capabilities if each != NEIGHBOURS])
    (folder / "bundle" / MANIFEST).write_text(alone.to_json())
    return folder / "bundle"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--index-only", action="store_true")
    arguments = parser.parse_args()
    corpus = read_corpus(arguments.corpus)
    stored = pack(weigh_dishes(corpus.train))
    np.savez_compressed(INDEX_FILE, **stored._asdict())
    print(f"{len(stored.foods):,} recipes are indexed, in {INDEX_FILE.stat().st_size / 1e6:.1f} MB")
    if arguments.index_only:
        return
    index, chance = RecipeIndex(stored), np.random.default_rng(0)
    train = list(islice(questions(corpus.train, index, chance), _TRAINING_QUESTIONS))
    valid = list(questions(corpus.valid * 2, index, chance))
    likeness = fit_likeness(train)
    with tempfile.TemporaryDirectory() as folder, Engine(_network_alone(Path(folder))) as engine:
        gate = fit_gate(compare(train, likeness, engine), compare(valid, likeness, engine))
    np.savez(WEIGHTS_FILE, **likeness._asdict(), **gate._asdict())


if __name__ == "__main__":
    main()
