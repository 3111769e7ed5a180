"""A batch of queries, and its answers, as a few arrays on the wire."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, TypeVar

import numpy as np

from kitchenscale.errors import Failure, InvalidInput, failure_for, without_frames
from kitchenscale.limits import at_most
from kitchenscale.model.columns import Columns
from kitchenscale.model.queries import LONGEST_TEXT, Query, QueryLine, Target
from kitchenscale.predictors.calls import Call
from kitchenscale.rpc.predictor_mapping import MOST_LINES, split_cues, validate_query
from kitchenscale.rpc.recipe_mapping import error_message
from kitchenscale_client.enums import TYPE, UNIT
from kitchenscale_client.v1.predictor_services_pb2 import PackedAnswers, PackedQueries

Item = TypeVar("Item")
_UNIT_NUMBERS: dict[str | None, Any] = {None: 0, **{name: number for number, name in UNIT.name.items()}}
_TYPE_NUMBERS: dict[str | None, Any] = {None: 0, **{name: number for number, name in TYPE.name.items()}}
_UNIT_NAMES, _TYPE_NAMES = {0: None, **UNIT.name}, {0: None, **TYPE.name}
_FLOAT64 = np.dtype("<f8")


def pack_queries(message: PackedQueries, queries: Sequence[Query], calls: Sequence[Call]) -> None:
    """`calls` has the one that each query came with."""
    lines = [line for query in queries for line in query.lines]
    targets = [target for query in queries for target in query.targets]
    message.titles.extend([query.title for query in queries])
    message.servings.extend([query.servings or 0 for query in queries])
    message.pieces.extend([query.pieces or 0 for query in queries])
    message.yield_names.extend([query.yield_name for query in queries])
    message.languages.extend([query.language for query in queries])
    message.cues.extend(["\t".join(query.cues) for query in queries])
    message.request_ids.extend([call.request_id for call in calls])
    message.traceparents.extend([call.traceparent for call in calls])
    message.tag_counts.extend([len(query.tags) for query in queries])
    message.line_counts.extend([len(query.lines) for query in queries])
    message.target_counts.extend([len(query.targets) for query in queries])
    message.tags.extend([tag for query in queries for tag in query.tags])
    message.names.extend([line.name for line in lines])
    message.units.extend([_UNIT_NUMBERS[line.unit] for line in lines])
    message.amounts.extend([line.amount or 0.0 for line in lines])
    message.headings.extend([line.heading for line in lines])
    message.unplaced.extend([line.unplaced for line in lines])
    message.line_cues.extend(["\t".join(line.cues) for line in lines])
    message.target_lines.extend([target.line for target in targets])
    message.target_types.extend([_TYPE_NUMBERS[target.type] for target in targets])
    message.observed.extend([target.observed or 0.0 for target in targets])


def unpack_queries(message: PackedQueries) -> list[Query | Failure]:
    """A malformed query is its own failure. Arrays that do not fit together raise InvalidInput."""
    try:
        lines = zip(
            _cut(message.names),
            [_UNIT_NAMES[unit] for unit in message.units[:]],
            _unless_zero(message.amounts),
            message.headings[:],
            message.unplaced[:],
            map(split_cues, message.line_cues[:]),
            strict=True,
        )
        types = [_TYPE_NAMES[kind] for kind in message.target_types[:]]
        targets = zip(message.target_lines[:], types, _unless_zero(message.observed), strict=True)
        queries = zip(
            _cut(message.titles),
            _runs(_cut(message.tags), message.tag_counts),
            _unless_zero(message.servings),
            _runs(list(map(QueryLine._make, lines)), message.line_counts),
            _runs(list(map(Target._make, targets)), message.target_counts),
            _unless_zero(message.pieces),
            _cut(message.yield_names),
            _cut(message.languages),
            map(split_cues, message.cues[:]),
            strict=True,
        )
        return [_validated(Query._make(fields)) for fields in queries]
    except (KeyError, ValueError):
        raise InvalidInput("packed has arrays of unequal lengths, or an unknown unit or type") from None


def pack_answers(message: PackedAnswers, columns: Columns, failures: dict[int, Failure]) -> None:
    for name, array in columns.items():
        if array.dtype == np.uint8:
            message.columns.add(name=name, width=array.shape[1], uint8s=array.tobytes())
        else:
            message.columns.add(name=name, width=array.shape[1], float64s=array.astype(_FLOAT64, copy=False).tobytes())
    for index, failure in failures.items():
        message.errors[index].CopyFrom(error_message(failure))


def unpack_answers(message: PackedAnswers) -> tuple[Columns, dict[int, Failure]]:
    """Raises ValueError for a column that is cut short."""
    columns: Columns = {}
    for column in message.columns:
        small = column.HasField("uint8s")
        numbers = np.frombuffer(column.uint8s, np.uint8) if small else np.frombuffer(column.float64s, _FLOAT64)
        columns[column.name] = numbers.reshape(-1, column.width)
    return columns, {index: failure_for(error.code, error.message) for index, error in message.errors.items()}


def _validated(query: Query) -> Query | Failure:
    try:
        at_most("lines", len(query.lines), MOST_LINES, "lines")
        validate_query(query)
    except InvalidInput as failure:
        return without_frames(failure)
    return query


def _runs(items: list[Item], counts: Sequence[int]) -> list[list[Item]]:
    ends = list(accumulate(counts[:], initial=0))
    if ends[-1] != len(items):
        raise ValueError("the counts do not add up")
    return [items[start:end] for start, end in pairwise(ends)]


def _cut(texts: Sequence[str]) -> list[str]:
    return [text[:LONGEST_TEXT] for text in texts[:]]


def _unless_zero(numbers: Sequence[float]) -> list[float | None]:
    return [number or None for number in numbers[:]]
