"""The recipe as text that can be read again, in its own language. Estimates say "about"."""

from kitchenscale.files.pastes.furniture import patterns
from kitchenscale.files.records import Record
from kitchenscale.files.writers.base import Writer, directions, printable, remarks, yield_text
from kitchenscale.files.writers.nutrition import CAVEAT, NUTRIENTS, headline, with_span
from kitchenscale.measures.numerals import write_number
from kitchenscale.reading import fold, language_named, vocabulary_of
from kitchenscale_client import Line, RecipeWeight, Result


def _word(kind: str, result: Result) -> str:
    """The first that the answer's language has of this kind."""
    return vocabulary_of(language_named(result.language)).page[kind][0]


def _shown(line: Line, result: Result) -> str:
    is_approximate = line.estimate and not line.estimate.discretionary
    return f"{_word('about', result)} {line.display}" if is_approximate else line.display


class TextWriter(Writer):
    between = "\n---\n\n"

    def entry(self, number: int, record: Record, result: Result | None) -> str:
        if result is None:
            return ""
        size = f"{_word('servings', result).capitalize()} {write_number(result.servings)}" if result.servings else ""
        tags = f"Tags: {', '.join(record.recipe.tags)}" if record.recipe and record.recipe.tags else ""
        lines = [text for text in (result.title, size, _makes(record, result), tags) if text]
        lines += [*[""] * bool(lines), _word("ingredients", result).capitalize()]
        for line in result.ingredients:
            lines.append(_shown(line, result) + "".join(f" [{remark}]" for remark in remarks(line) if line.check))
        if steps := directions(record):
            lines += ["", _word("method", result).capitalize(), *steps]
        if result.weight:
            lines += ["", *_nutrition(result.weight)]
        return "".join(f"{printable(line)}\n" for line in lines)


def _makes(record: Record, result: Result) -> str:
    text = yield_text(record, result)
    is_labelled = bool(patterns().label.match(fold(text)))
    return f"{_word('yields', result).capitalize()}: {text}" if text and not is_labelled else text


def _nutrition(weight: RecipeWeight) -> list[str]:
    what, nutrition = headline(weight)
    figures = [f"{name}: {with_span(getattr(nutrition, field), unit)}" for field, (name, unit) in NUTRIENTS.items()]
    return [f"Nutrition ({what.lower()}, with 80% ranges)", "; ".join(figures) + ".", CAVEAT]
