"""Scores every contender on the same lines."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from kitchenscale.errors import SetupError
from kitchenscale_client import Estimate
from kitchenscale_export.evaluation.guesses import Guess, Guesses, Written
from kitchenscale_export.evaluation.measures import TITLES, Figure, Values, errors, markdown, matches, summarise

TABLE, DIFFERENCE = "table of names", "second less first"
_FED = {"predicted_type": "With the predicted type", "true_type": "With the true type"}


class Report(NamedTuple):
    recipes: int
    lines: int
    unanswered: int  # lines that are left out, since a model refused their recipe
    figures: dict[str, dict[str, dict[str, Figure]]]  # by the type fed forward, the contender and the measure

    def plain(self) -> dict[str, Any]:
        figures = {
            fed: {name: {key: each._asdict() for key, each in own.items()} for name, own in contenders.items()}
            for fed, contenders in self.figures.items()
        }
        return {"recipes": self.recipes, "lines": self.lines, "unanswered": self.unanswered, **figures}

    def text(self) -> str:
        parts = [f"{self.lines:,} lines of {self.recipes:,} recipes. In brackets are 95% confidence intervals."]
        if self.unanswered:
            parts.append(f"{self.unanswered:,} more lines are left out, since a model refused their recipes.")
        if TABLE not in self.figures["true_type"]:
            parts.append("There are too few recipes to build the table of names.")
        for fed, contenders in self.figures.items():
            rows = [
                [TITLES[measure], *(own[measure].text(name == DIFFERENCE) for name, own in contenders.items())]
                for measure in next(iter(contenders.values()))
            ]
            parts.append(markdown([_FED[fed], *contenders], rows))
        return "\n\n".join(parts)


def compare(lines: list[Written], models: Mapping[str, Guesses[Estimate]], table: Guesses[Guess]) -> Report:
    """Two models also get their difference, line by line, whose interval is far tighter than their own."""
    common = [line for line in lines if all(line in guesses.true_type for guesses in models.values())]
    if not common:
        raise SetupError("no line was answered")
    contenders: dict[str, Guesses[Any]] = dict(models)
    if all(line in table.true_type for line in common):
        contenders[TABLE] = table
    figures, recipes = {}, [line.recipe for line in common]
    for fed in Guesses._fields:
        values = {name: _values(common, getattr(guesses, fed)) for name, guesses in contenders.items()}
        if len(models) == 2:
            first, second = (values[name] for name in models)
            values[DIFFERENCE] = {measure: second[measure] - first[measure] for measure in first}
        if fed == "true_type":
            for own in values.values():
                del own["type"]
        figures[fed] = {name: summarise(own, recipes) for name, own in values.items()}
    return Report(len(set(recipes)), len(common), len(lines) - len(common), figures)


def _values(lines: list[Written], guesses: Mapping[Written, Estimate | Guess]) -> dict[str, Values]:
    own = [guesses[line] for line in lines]
    return {
        "type": matches([line.type for line in lines], [guess.type for guess in own]),
        "unit": matches([line.unit for line in lines], [guess.unit for guess in own]),
    } | errors([line.amount for line in lines], [guess.amount for guess in own])
