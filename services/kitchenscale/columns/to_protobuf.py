"""Writes columns in protobuf's wire format.

A message is its fields' bytes in any order, so each column is encoded for all rows at once and the pieces are joined.
That is several times as fast as setting each field of each message.
"""

from functools import cache
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from kitchenscale.columns import Column, Repeated, Sparse, runs
from kitchenscale_client.enums import names_of
from kitchenscale_client.records import is_mapping

_VARINT, _EIGHT_BYTES, _WITH_LENGTH = 0, 1, 2  # the wire types
_CACHED_BELOW = 8192
_MOSTLY = 0.6  # if fewer of a column's records are distinct, each is encoded only once


class _Fixed(NamedTuple):
    """Bytes that are the same for every row, but for numbers at known places."""

    template: bytes
    numbers: list[tuple[int, str, Any]]  # each one's offset, type and column

    def rows(self, count: int) -> list[bytes]:
        buffer, width = bytearray(self.template * count), len(self.template)
        for offset, dtype, column in self.numbers:
            np.ndarray(count, dtype, buffer, offset, (width,))[:] = column
        rows: list[bytes] = np.frombuffer(buffer, f"V{width}").tolist()
        return rows


class _Tagged(dict[int, bytes]):
    """By a number or a length: a field's tag, and then that number."""

    def __init__(self, tag: int) -> None:
        self.tag = _varint(tag)

    def __missing__(self, number: int) -> bytes:
        encoded = self.tag + _varint(number)
        if number < _CACHED_BELOW:
            self[number] = encoded
        return encoded


class _Field:
    """What writing needs of a field's descriptor, whose own attributes are slow to read."""

    def __init__(self, field: Any) -> None:
        self.has_presence, self.is_repeated, self.message = field.has_presence, field.is_repeated, field.message_type
        self.pair = [each.name for each in field.message_type.fields] if is_mapping(field) else None
        self.is_text = field.type == field.TYPE_STRING
        self.dtype = {field.TYPE_DOUBLE: "<f8", field.TYPE_BOOL: "?"}.get(field.type)
        wire_type = _WITH_LENGTH if self.message or self.is_text else _EIGHT_BYTES if self.dtype == "<f8" else _VARINT
        self.heads = _Tagged(field.number << 3 | wire_type)
        self.template = self.heads.tag + bytes(np.dtype(self.dtype).itemsize) if self.dtype else b""
        self.enum: dict[str | None, bytes] = {}
        if field.enum_type:
            self.enum = {name: self.heads[number] for name, number in names_of(field.enum_type).number.items()}
            self.enum |= {None: b"", "": b""}


def to_protobuf(descriptor: Any, column: Column, count: int) -> list[bytes]:
    """The bytes of each of the `count` messages in the column. A list may hold messages that are bytes already."""
    return _as_rows(_messages(descriptor, column, count), count) if count else []


def as_field(field: Any, message: bytes) -> bytes:
    """The bytes that put an encoded message into a field."""
    return _fields_of(field.containing_type)[field.name].heads[len(message)] + message


@cache
def _fields_of(descriptor: Any) -> dict[str, _Field]:
    return {field.name: _Field(field) for field in descriptor.fields}


def _messages(descriptor: Any, column: Column, count: int) -> list[bytes] | _Fixed:
    fields = _fields_of(descriptor)
    if isinstance(column, np.ndarray):
        column = dict(zip(fields, column.T, strict=True))
    elif isinstance(column, list):
        if isinstance(column[0], bytes):
            return column
        if len(distinct := dict(zip(map(id, column), column, strict=True))) < _MOSTLY * count:
            encoded = dict(zip(distinct, to_protobuf(descriptor, list(distinct.values()), len(distinct)), strict=True))
            return list(map(encoded.__getitem__, map(id, column)))
        if isinstance(column[0], dict):
            column = {name: [each[name] for each in column] for name in column[0]}
        else:
            column = {name: list(map(attrgetter(name), column)) for name in fields}
    template, numbers, parts = b"", [], []
    for name, own in column.items():
        written = _field(fields[name], own, count)
        if isinstance(written, _Fixed):
            for offset, dtype, values in written.numbers:
                numbers.append((len(template) + offset, dtype, values))
            template += written.template
        elif written:
            parts.append(written)
    if template and not parts:
        return _Fixed(template, numbers)
    if template:
        parts.append(_Fixed(template, numbers).rows(count))
    return list(map(b"".join, zip(*parts, strict=True))) if parts else [b""] * count


def _field(field: _Field, column: Column, count: int) -> list[bytes] | _Fixed | None:
    """None if no row has anything to write."""
    if isinstance(column, list):
        if not field.has_presence:
            if not any(column):
                return None
            if field.is_repeated:
                column = _flattened(field, column)
        elif len(rows := [row for row, value in enumerate(column) if value is not None]) < count:
            if not rows:
                return None
            column = Sparse(rows, [column[row] for row in rows])
    if isinstance(column, Sparse):
        written = _field(field, column.values, len(column.rows)) if len(column.rows) else None
        return column.spread(_as_rows(written, len(column.rows)), [b""] * count) if written else None
    if isinstance(column, Repeated):
        total = sum(column.counts)
        items = _as_rows(_values(field, column.values, total), total) if total else []
        return list(map(b"".join, runs(items, column.counts)))
    return _values(field, column, count)


def _values(field: _Field, column: Column, count: int) -> list[bytes] | _Fixed:
    heads = field.heads
    if field.dtype:
        return _Fixed(field.template, [(len(heads.tag), field.dtype, column)])
    if field.enum:
        return list(map(field.enum.__getitem__, column))
    if field.is_text:
        return [heads[len(body)] + body for body in map(str.encode, column)]
    if not field.message:
        return list(map(heads.__getitem__, map(int, column)))
    bodies = _messages(field.message, column, count)
    if isinstance(bodies, _Fixed):
        head = heads[len(bodies.template)]
        return _Fixed(head + bodies.template, [(len(head) + at, dtype, own) for at, dtype, own in bodies.numbers])
    return [heads[len(body)] + body for body in bodies]


def _flattened(field: _Field, column: list[Any]) -> Repeated:
    """From a list or a dict for each row."""
    counts, items = list(map(len, column)), list(chain.from_iterable(column))
    if not field.pair:
        return Repeated(counts, items)
    key, value = field.pair
    return Repeated(counts, {key: items, value: [each for row in column for each in row.values()]})


def _as_rows(encoded: list[bytes] | _Fixed, count: int) -> list[bytes]:
    return encoded.rows(count) if isinstance(encoded, _Fixed) else encoded


def _varint(number: int) -> bytes:
    """Seven bits a byte, the lowest first. No field of the contract holds a negative integer."""
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
