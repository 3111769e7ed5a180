"""Queries and answers as a message each, in both directions. packed.py has the cheaper form for many at once."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from kitchenscale.errors import InvalidInput, Unsupported
from kitchenscale.limits import at_most
from kitchenscale.model.columns import LEAST_UNIT_PROBABILITY
from kitchenscale.model.queries import (
    LONGEST_TEXT,
    Distribution,
    QuantityAnswer,
    Query,
    QueryLine,
    Target,
    TypeAnswer,
    UnitAnswer,
)
from kitchenscale.rpc.recipe_mapping import enum_name
from kitchenscale_client.enums import TYPE, UNIT, Names
from kitchenscale_client.v1 import predictor_services_pb2 as messages

MOST_QUERIES, MOST_TARGETS = 1000, 10_000  # in a call; they keep its reply under 4 MiB
MOST_LINES = 2000
_LONGEST_CUES = 2000  # characters: more than a line can be given


def write_query(message: messages.Query, query: Query) -> None:
    message.title = query.title
    message.tags.extend(query.tags)
    if query.servings:
        message.servings = query.servings
    if query.pieces:
        message.pieces, message.yield_name = query.pieces, query.yield_name
    message.language, message.cues = query.language, "\t".join(query.cues)
    add_line, add_target = message.lines.add, message.targets.add
    for line in query.lines:
        if line.unit:
            add_line(name=line.name, unit=UNIT.number[line.unit], amount=line.amount)
        elif line.heading or line.unplaced:
            add_line(name=line.name, heading=line.heading, unplaced=line.unplaced)
        else:
            add_line(name=line.name)
    if query.cues:
        for written, line in zip(message.lines, query.lines, strict=True):
            written.cues = "\t".join(line.cues)
    for target in query.targets:
        add_target(line=target.line, type=target.type and TYPE.number[target.type], observed=target.observed)


def read_query(message: messages.Query) -> Query:
    """Raises InvalidInput, so that nothing malformed is queued."""
    at_most("lines", len(message.lines), MOST_LINES, "lines")
    lines = [
        QueryLine(
            line.name[:LONGEST_TEXT],
            enum_name("lines.unit", line.unit, UNIT),
            line.amount or None,
            line.heading,
            line.unplaced,
            split_cues(line.cues),
        )
        for line in message.lines
    ]
    targets = [
        Target(
            target.line,
            enum_name("targets.type", target.type, TYPE),
            target.observed if target.HasField("observed") else None,
        )
        for target in message.targets
    ]
    query = Query(
        title=message.title[:LONGEST_TEXT],
        tags=[tag[:LONGEST_TEXT] for tag in message.tags],
        servings=message.servings if message.HasField("servings") else None,
        lines=lines,
        targets=targets,
        pieces=message.pieces if message.HasField("pieces") else None,
        yield_name=message.yield_name[:LONGEST_TEXT],
        language=message.language[:LONGEST_TEXT],
        cues=split_cues(message.cues),
    )
    validate_query(query)
    return query


def validate_query(query: Query) -> None:
    """Raises InvalidInput."""
    lines, asked = query.lines, {target.line for target in query.targets}
    for line in lines:
        if line.unit:
            _positive("lines.amount", line.amount or 0)
        elif line.amount:
            raise InvalidInput("lines.unit is needed with lines.amount")
    if not asked or len(asked) < len(query.targets) or max(asked) >= len(lines) or any(lines[n].unit for n in asked):
        raise InvalidInput("targets must name at least one line, each once, and none that has an amount")
    for target in query.targets:
        if target.observed is not None:
            _positive("targets.observed", target.observed)
    for field, value in (("servings", query.servings), ("pieces", query.pieces)):
        if value is not None:
            _positive(field, value)


def split_cues(joined: str) -> tuple[str, ...]:
    return tuple(joined[:_LONGEST_CUES].split("\t")) if joined else ()


def _positive(field: str, value: float) -> None:
    if not 1e-30 < value < 1e30:
        raise InvalidInput(f"{field} must be a finite number above 0, not {value:g}")


class Codec(NamedTuple):
    """One predictor's RPC."""

    service: str
    method: str
    request: Any
    response: Any
    names: Names | None  # of the labels
    write: Callable[[Any, Sequence[str]], dict[str, Any]]  # an answer's fields
    read: Callable[[Any, Sequence[str]], Any]

    def read_labels(self, task: str, response: Any) -> list[str]:
        if self.names is None:
            return []
        if not set(response.labels) <= self.names.name.keys():
            raise Unsupported(f"the {task} predictor's bundle has labels unknown to this release")
        return [self.names.name[label] for label in response.labels]


def _write_type(answer: TypeAnswer, labels: Sequence[str]) -> dict[str, Any]:
    return {"probabilities": [answer.probabilities[label] for label in labels], "unfamiliar": answer.unfamiliar}


def _read_type(message: messages.TypePrediction, labels: Sequence[str]) -> TypeAnswer:
    return TypeAnswer(_by_label(message.probabilities[:], labels), message.unfamiliar)


def _write_unit(answer: UnitAnswer, labels: Sequence[str]) -> dict[str, Any]:
    return {"probabilities": [answer.probabilities.get(label, 0.0) for label in labels]}


def _read_unit(message: messages.UnitPrediction, labels: Sequence[str]) -> UnitAnswer:
    return UnitAnswer(_by_label(message.probabilities[:], labels, LEAST_UNIT_PROBABILITY))


def _by_label(chances: list[float], labels: Sequence[str], least: float = 0) -> dict[str, float]:
    if not math.isclose(sum(chances), 1, abs_tol=0.01):
        raise ValueError("the probabilities do not add up")
    ranked = sorted(zip(labels, chances, strict=True), key=lambda pair: -pair[1])
    return {label: chance for label, chance in ranked if chance >= least}


def _write_quantity(answer: QuantityAnswer, _: Sequence[str]) -> dict[str, Any]:
    amounts, chances = zip(*answer.likeliest, strict=True)
    first_amount, surprises = answer.distribution or (None, None)
    return {
        "median": answer.median,
        "low": answer.low,
        "high": answer.high,
        "likeliest_amounts": amounts,
        "likeliest_probabilities": chances,
        "tail_probability": answer.tail,
        "extrapolated": answer.extrapolated,
        "size_conflict": answer.size_conflict,
        "surprises": surprises,
        "first_amount": first_amount,
    }


def _read_quantity(message: messages.QuantityPrediction, _: Sequence[str]) -> QuantityAnswer:
    median, low, high = message.median, message.low, message.high
    if not 0 < low <= median <= high < math.inf:
        raise ValueError("the quantiles are not ordered numbers")
    likeliest = list(zip(message.likeliest_amounts[:], message.likeliest_probabilities[:], strict=True))
    tail = message.tail_probability if message.HasField("tail_probability") else None
    distribution = Distribution(message.first_amount, message.surprises) if message.first_amount > 0 else None
    return QuantityAnswer(median, low, high, likeliest, tail, message.extrapolated, message.size_conflict, distribution)


CODECS = {
    "type": Codec(
        "TypeService",
        "PredictTypes",
        messages.PredictTypesRequest,
        messages.PredictTypesResponse,
        TYPE,
        _write_type,
        _read_type,
    ),
    "unit": Codec(
        "UnitService",
        "PredictUnits",
        messages.PredictUnitsRequest,
        messages.PredictUnitsResponse,
        UNIT,
        _write_unit,
        _read_unit,
    ),
    "quantity": Codec(
        "QuantityService",
        "PredictQuantities",
        messages.PredictQuantitiesRequest,
        messages.PredictQuantitiesResponse,
        None,
        _write_quantity,
        _read_quantity,
    ),
}
