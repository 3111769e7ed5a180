"""Builds what the predictors are asked."""

from collections.abc import Sequence

from kitchenscale.model.queries import LONGEST_TEXT, Query, QueryLine, Target
from kitchenscale.orchestrator.recipes import ReadRecipe
from kitchenscale.reading import Kind


def build_query(recipe: ReadRecipe, targets: Sequence[Target]) -> Query:
    """The targets' own amounts are hidden. Blank lines are left out, so the query numbers its targets anew."""
    asked = {target.line for target in targets}
    places: list[int] = []
    lines: list[QueryLine] = []
    for index, line in enumerate(recipe.lines):
        places.append(len(lines))
        reading, name = line.reading, line.reading.name[:LONGEST_TEXT]
        if reading.measure and index not in asked:
            lines.append(QueryLine(name, reading.measure.unit, reading.measure.amount))
        elif reading.kind is not Kind.BLANK:
            lines.append(QueryLine(name, heading=reading.kind is Kind.HEADING, unplaced=line.unplaced))
    placed = [Target(places[target.line], target.type, target.observed) for target in targets]
    return Query(recipe.title, recipe.tags, recipe.servings, lines, placed)


def with_types(query: Query, types: Sequence[str]) -> Query:
    """The type predictor's query, as the other two need it."""
    return query._replace(
        targets=[Target(target.line, kind) for target, kind in zip(query.targets, types, strict=True)]
    )
