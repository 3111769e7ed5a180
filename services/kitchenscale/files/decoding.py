"""Turns a stream of bytes into lines of text."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from kitchenscale.errors import InvalidInput
from kitchenscale.files.limits import BLANK_CHARACTERS, LINE_CHARACTERS, at_most

GZIP = b"\x1f\x8b"
PADDING = " \t\n\xa0\x1a"  # the last ends a DOS file
_FENCE = re.compile(r"```\w{0,12}\s{0,4}")  # around text that was copied from a chat or a README
_NOT_TEXT = {
    b"PK\x03\x04": "a zip, Excel or Word file",
    b"\xd0\xcf\x11\xe0": "an old Excel or Word file",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 are taken for Windows-1252, wherever in a long stream they first appear."""
    if not isinstance(error, UnicodeDecodeError) or error.encoding != "utf-8":
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("kitchenscale.cp1252", _as_windows_1252)


@contextmanager
def damage_named() -> Iterator[None]:
    """A stream that fails while it is read is bad input."""
    try:
        yield
    except UnicodeError as error:
        raise InvalidInput(f"the text is damaged: {error}") from error
    except (OSError, EOFError, zlib.error) as error:
        raise InvalidInput(f"it cannot be read: {error}") from error


def unzipped(stream: io.BufferedReader) -> io.BufferedReader:
    return io.BufferedReader(gzip.GzipFile(fileobj=stream)) if stream.peek(2).startswith(GZIP) else stream


def read_pieces(stream: io.BufferedReader) -> Iterator[str]:
    """Lines with their ends. One of LINE_CHARACTERS or more comes in several pieces, so that memory stays flat."""
    with damage_named():
        buffered = unzipped(stream)
        start = buffered.peek(8)
        for magic, kind in _NOT_TEXT.items():
            if start.startswith(magic):
                raise InvalidInput(f"this is {kind}: save it as CSV, JSON or plain text")
        text = io.TextIOWrapper(buffered, json.detect_encoding(start[:4]), "kitchenscale.cp1252")
        blank = 0
        try:
            while piece := text.readline(LINE_CHARACTERS):
                blank = blank + len(piece) if piece.isspace() else 0
                at_most("the file", blank, BLANK_CHARACTERS, "blank characters in a row")
                yield "\n" if _FENCE.fullmatch(piece) else piece.removeprefix("\ufeff")  # cat keeps each mark
        finally:
            if not text.closed:
                text.detach()  # the stream is the caller's to close


def whole_lines(pieces: Iterable[str]) -> Iterator[str]:
    """For a format that has no use for a line in several pieces."""
    for number, piece in enumerate(pieces, 1):
        if len(piece) >= LINE_CHARACTERS - 1 and not piece.endswith("\n"):
            raise InvalidInput(f"line {number} is longer than {LINE_CHARACTERS:,} characters, which is the limit")
        yield piece
