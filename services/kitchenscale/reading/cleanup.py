"""Reduces a line to plain text with single spaces, so that the grammar meets one spelling of everything.

Every pattern here and in the grammar is anchored or bounded, which keeps reading linear in the line's length.
"""

import html
import re
import unicodedata

_MOJIBAKE = re.compile("[ÂÃ]|â[€…\x80-\x9f]")
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,200}>")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)")
_THIN_THOUSANDS = re.compile(r"(?<=\d)[\u2009\u202f](?=\d{3}(?!\d))")
_SMALL_FRACTION = re.compile("([¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]{1,2}[⁄/][₀-₉]{1,2})")
_PUNCTUATION = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("⁄∕", "/")
    | dict.fromkeys("‘’′", "'")
    | dict.fromkeys("“”″", '"')
    | dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\u00ad\ufe0f®™†‡", "")
    | {"×": "x"}
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_PRICE = r"[$£€] ?\d{1,4}(?:[.,]\d\d)?|\d{1,4}[.,]\d\d ?[$£€]"
_NOISE = re.compile(rf"\((?:{_PRICE})\**\)|{_PRICE}|\[\^?\d{{1,2}}\]|[*`]|(?<![^\W_])_|_(?![^\W_])|~~")
_BULLET = re.compile(r"(?:\[[ xX]?\]|[^\w(\[\"'.~≈#$£€]|\.(?!\d)|o (?=\d))+")


def plain_text(text: str) -> str:
    """Undo entities, mojibake, tags and typographic characters."""
    if not text.isascii() and _MOJIBAKE.search(text):
        import ftfy  # slow to import, and seldom needed

        text = ftfy.fix_encoding(text)
    if "&" in text:
        text = html.unescape(html.unescape(text))  # scraped pages are often escaped twice
    if "<" in text:
        text = _TAG.sub(" ", text)
    if not text.isascii():
        text = _SMALL_FRACTION.sub(r" \1", _THIN_THOUSANDS.sub("", text))
        text = text.translate(_PUNCTUATION)
        normal = unicodedata.normalize("NFKC", text)
        if len(normal) <= 2 * len(text) + 16:  # one ligature can stand for 18 letters, which would defeat the limits
            text = normal.translate(_PUNCTUATION)
    return " ".join(_CONTROL.sub(" ", text).split())


def strip_decoration(text: str) -> str:
    """Drop bullets, emphasis, links, prices and footnote marks from plain text."""
    text = " ".join(_NOISE.sub("", _LINK.sub(r"\1", text)).split())
    bullet = _BULLET.match(text)
    return text[bullet.end() :] if bullet else text
