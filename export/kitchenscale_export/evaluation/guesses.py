"""Hides every amount of some recipes, and collects what a model or the table of names guesses."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

from kitchenscale.files.jobs import answer_records
from kitchenscale.files.records import Record
from kitchenscale.measures.numerals import write_number
from kitchenscale.measures.units import UNITS
from kitchenscale_client import Estimate, Ingredient, Options, Recipe
from kitchenscale_client.methods import BATCH_TIMEOUT, Methods
from kitchenscale_export.data.corpus import title_hash
from kitchenscale_export.data.examples import Example
from kitchenscale_export.evaluation.name_table import Table, build_table, look_up

_FOLDS = 5


class Written(NamedTuple):
    """A line whose amount is hidden."""

    recipe: int
    line: int
    type: str
    unit: str
    amount: float


class Guess(NamedTuple):
    type: str
    unit: str
    amount: float


Guessed = TypeVar("Guessed", Estimate, Guess)


class Guesses(NamedTuple, Generic[Guessed]):
    """A line that was not answered is in neither."""

    predicted_type: dict[Written, Guessed]
    true_type: dict[Written, Guessed]


def written_lines(examples: Sequence[Example], types: Sequence[str]) -> list[Written]:
    """A pack's size is left out, since it says how a food is sold."""
    return [
        Written(recipe, index, UNITS[line.unit].type, line.unit, line.amount)
        for recipe, example in enumerate(examples)
        for index, line in enumerate(example.lines)
        if line.unit and line.amount and not line.packed and UNITS[line.unit].type in types
    ]


def ask_model(
    source: Methods, examples: Sequence[Example], lines: list[Written], options: Options
) -> Guesses[Estimate]:
    """A line whose type was wrong is asked again, in a call that allows only the right one."""
    predicted = _ask(source, examples, lines, options)
    told = {line: estimate for line, estimate in predicted.items() if estimate.type == line.type}
    for kind in options.types:
        wrong = [line for line in predicted if line.type == kind and line not in told]
        told |= _ask(source, examples, wrong, replace(options, types=[kind]))
    return Guesses(predicted, told)


def ask_table(
    known: Sequence[Example], examples: Sequence[Example], lines: list[Written], types: Sequence[str]
) -> Guesses[Guess]:
    """The table learns from `known`. With none, it learns from four fifths of the titles to answer for the fifth."""
    if known:
        tables = [build_table(known)] * len(examples)
    else:
        folds = [title_hash(example) % _FOLDS for example in examples]
        others = [build_table(e for e, own in zip(examples, folds, strict=True) if own != n) for n in range(_FOLDS)]
        tables = [others[fold] for fold in folds]
    names = {line: examples[line.recipe].lines[line.line].name for line in lines}
    return Guesses(
        {line: guess for line in lines if (guess := _look_up(tables[line.recipe], names[line], types))},
        {line: guess for line in lines if (guess := _look_up(tables[line.recipe], names[line], [line.type]))},
    )


def _look_up(table: Table, name: str, types: Sequence[str]) -> Guess | None:
    if (entry := look_up(table, name, types)) is None:
        return None
    shown = entry.shown()
    return Guess(entry.type, shown.unit, shown.amount)


def _ask(
    source: Methods, examples: Sequence[Example], lines: list[Written], options: Options
) -> dict[Written, Estimate]:
    wanted = sorted({line.recipe for line in lines})
    answered = answer_records(
        (Record("", number, _blank(examples[number])) for number in wanted),
        lambda recipe: source.complete_recipe(recipe, options, timeout=BATCH_TIMEOUT),
        lambda recipes: source.complete_recipes(recipes, options),
    )
    results = {row.id: result for row, result in answered if result}
    return {
        line: estimate
        for line in lines
        if line.recipe in results and (estimate := results[line.recipe].ingredients[line.line].estimate)
    }


def _blank(example: Example) -> Recipe:
    """Names go as structured ingredients, so that no number in one is read as its amount."""
    lines = [f"## {line.name}" if line.heading else Ingredient(line.name) for line in example.lines]
    return Recipe(
        lines,
        title=example.title,
        tags=example.tags,
        servings=example.servings,
        yield_text=f"Makes {write_number(example.pieces)} {example.yield_name}" if example.pieces else "",
        directions=example.directions,
        language=example.language,
    )
