"""The tables of a weighed recipe: each line's grams and calories, then its nutrition and how sure that is."""

from kitchenscale.files.writers.base import printable, remarks
from kitchenscale.files.writers.nutrition import CAVEAT, NUTRIENTS, figure, span, with_span
from kitchenscale.files.writers.terminal import Part, new_table
from kitchenscale_client import Interval, Line, LineWeight, RecipeWeight, Result

_RULES = {
    "trimmed": "",
    "all": "",
    "juice_or_zest": "only juice or zest is eaten",
    "frying_oil": "most stays in the pan",
    "marinade": "most is left behind",
    "cooking_water": "not eaten",
    "coating": "only some sticks",
    "discarded": "not eaten",
}


def weighed(result: Result, weight: RecipeWeight) -> list[Part]:
    return [_lines(result, weight), ("", ""), _nutrition(weight), ("", ""), *_doubts(result, weight), (CAVEAT, "dim")]


def _figures(interval: Interval | None) -> tuple[str, str]:
    return figure(interval.value) if interval else "?", span(interval)


def _lines(result: Result, weight: RecipeWeight) -> Part:
    titles = ("Amount", "Ingredient", "Grams", "80% range", "kcal", "80% range", "Note")
    table = new_table(*titles, right=("Amount", "Grams", "kcal"))
    for line in result.ingredients:
        if line.source == "heading":
            table.add_row("", printable(line.name), style="bold")
        elif line.weight:
            given = line.measure.text if line.measure else ""
            amount = f"~ {line.estimate.text}" if line.estimate else given
            energy = line.weight.nutrition.kcal if line.weight.nutrition else None
            notes = printable("; ".join(_notes(line, line.weight)))
            cells = (amount, printable(line.name), *_figures(line.weight.grams), *_figures(energy), notes)
            table.add_row(*cells, style="cyan" if line.estimate else None)
    table.add_row("", "Total", *_figures(weight.grams), *_figures(weight.total.kcal), style="bold")
    return table


def _notes(line: Line, weight: LineWeight) -> list[str]:
    food = weight.food
    matched = {"unknown": "unknown food", "pinned": "", "name": ""}.get(food.match, f"taken for {food.name}")
    rule = _RULES.get(weight.rule, weight.rule.replace("_", " "))
    return [note for note in ("estimated" if line.estimate else "", matched, rule, *remarks(line)) if note]


def _nutrition(weight: RecipeWeight) -> Part:
    columns = {"Per serving": weight.per_serving, "Per 100 g": weight.per_100g, "Whole recipe": weight.total}
    known = {title: nutrition for title, nutrition in columns.items() if nutrition}
    table = new_table("Nutrition (80% range)", *known, right=())
    for field, (name, unit) in NUTRIENTS.items():
        table.add_row(name, *(with_span(getattr(nutrition, field), unit) for nutrition in known.values()))
    return table


def _doubts(result: Result, weight: RecipeWeight) -> list[Part]:
    def names(indexes: list[int]) -> str:
        return "; ".join(result.ingredients[index].name for index in indexes)

    shares = {"estimated amounts": weight.estimated_share, "weak matches of food": weight.weak_share}
    doubts = [f"{share:.0%} of the energy rests on {what}." for what, share in shares.items() if share >= 0.005]
    doubts += [f"Least certain: {names(weight.uncertain_lines)}."] if weight.uncertain_lines else []
    doubts += [f"Not known: {names(weight.unknown_lines)}."] if weight.unknown_lines else []
    return [(doubt, "") for doubt in doubts]
