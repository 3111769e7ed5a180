"""Turns a stream of bytes into lines of text."""

import codecs
import gzip
import io
import json
import zlib
from collections.abc import Iterator

from kitchenscale.errors import InvalidInput

LONGEST_PIECE = 1 << 20  # characters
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


def read_pieces(stream: io.BufferedReader) -> Iterator[str]:
    """Lines with their ends. One longer than LONGEST_PIECE comes in several pieces, so that memory stays flat."""
    try:
        buffered = stream
        if buffered.peek(2).startswith(b"\x1f\x8b"):
            buffered = io.BufferedReader(gzip.GzipFile(fileobj=buffered))
        start = buffered.peek(8)
        for magic, kind in _NOT_TEXT.items():
            if start.startswith(magic):
                raise InvalidInput(f"this is {kind}: save it as CSV, JSON or plain text")
        text = io.TextIOWrapper(buffered, json.detect_encoding(start[:4]), "kitchenscale.cp1252")
        try:
            while piece := text.readline(LONGEST_PIECE):
                yield piece.removeprefix("\ufeff")  # files joined with cat keep each one's mark
        finally:
            if not text.closed:
                text.detach()  # the stream is the caller's to close
    except UnicodeError as error:
        raise InvalidInput(f"the text is damaged: {error}") from error
    except (OSError, EOFError, zlib.error) as error:
        raise InvalidInput(f"it cannot be read: {error}") from error
