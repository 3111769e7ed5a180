"""Reduces a line to plain text with single spaces, so that the grammar meets one spelling of everything.

Every pattern here and in the grammar is anchored or bounded, which keeps reading linear in the line's length.
"""

import html
import re
import unicodedata

_MOJIBAKE = re.compile("[ÂÃ]|â[€…\x80-\x9f]")
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,200}>")
_LINK = re.compile(r"\[(?P<kept>[^\[\]]{1,200})\]\([^()\s]{1,500}\)")
_THIN_THOUSANDS = re.compile(r"(?<=\d)[\u2009\u202f](?=\d{3}(?!\d))")
_SMALL_FRACTION = re.compile("([¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]{1,2}[⁄/][₀-₉]{1,2})")
_COMMON_FRACTION = re.compile("[¼-¾⅐-⅞]")
_PUNCTUATION = (
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("⁄∕", "/")
    | dict.fromkeys("‘’′", "'")
    | dict.fromkeys("“”″", '"')
    | dict.fromkeys("\u200b\u200c\u200d\u2060\u2063\ufeff\u00ad\ufe0f®™†‡", "")
    | {"×": "x"}
)
_TYPOGRAPHIC = re.compile(f"[{''.join(_PUNCTUATION)}]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_PRICE = r"[$£€] ?\d{1,4}(?:[.,]\d\d)?|\d{1,4}[.,]\d\d ?[$£€]"
_NOISE = re.compile(rf"\((?:{_PRICE})\**\)|{_PRICE}|\[\^?\d{{1,2}}\]|[*`]|(?<![^\W_])_|_(?![^\W_])|~~")
_BULLET = re.compile(r"(?:\[[ xX]?\]|[^\w(\[\"'.~≈±#$£€]|\.(?!\d)|o (?=\d))+")
_MAY_BE_DECORATED = re.compile(r"[$£€\[*`_~]")
_SPARE_SPACE = re.compile(r"(?<![^ ]) | $")
_LONE_T = re.compile(r"(?<![^\W\d])T(?![^\W\d])")
_UNACCENTED = {code: unicodedata.normalize("NFD", chr(code))[0].lower() for code in range(0x41, 0x250)}


def plain_text(text: str) -> str:
    """Undo entities, mojibake, tags and typographic characters."""
    if not text.isascii() and (spelt := _COMMON_FRACTION.sub(_spelt_fraction, text)).isascii():
        text = spelt  # most such lines have nothing else to undo
    if not text.isascii() and _MOJIBAKE.search(text):
        import ftfy  # slow to import, and seldom needed

        text = ftfy.fix_encoding(text)
    if "&" in text:
        text = html.unescape(html.unescape(text))  # scraped pages are often escaped twice
    if "<" in text:
        text = _TAG.sub(" ", text)
    if not text.isascii():
        text = _SMALL_FRACTION.sub(r" \1", _THIN_THOUSANDS.sub("", text))
        text = _TYPOGRAPHIC.sub(_plain_mark, text)
        normal = unicodedata.normalize("NFKC", text)
        if len(normal) <= 2 * len(text) + 16:  # one ligature can stand for 18 letters, which would defeat the limits
            text = _TYPOGRAPHIC.sub(_plain_mark, normal)
    if not text.isprintable():
        text = _CONTROL.sub(" ", text)
    return " ".join(text.split())


def _plain_mark(mark: re.Match[str]) -> str:
    return _PUNCTUATION[mark[0]]


def _spelt_fraction(fraction: re.Match[str]) -> str:
    return " " + unicodedata.normalize("NFKC", fraction[0]).replace("⁄", "/")


def strip_decoration(text: str) -> str:
    """Drop bullets, emphasis, links, prices and footnote marks from plain text."""
    if _MAY_BE_DECORATED.search(text):
        text = " ".join(_NOISE.sub("", _LINK.sub(r"\1", text)).split())
    bullet = _BULLET.match(text)
    return text[bullet.end() :] if bullet else text


def kept_places(text: str) -> list[int]:
    """For each character that `strip_decoration` keeps, its index in `text`."""
    places = list(range(len(text)))
    for pattern in (_LINK, _NOISE, _SPARE_SPACE, _SPARE_SPACE):
        dropped: set[int] = set()
        for match in pattern.finditer("".join(text[place] for place in places)):
            kept = range(*match.span("kept")) if match.lastgroup else ()
            dropped.update(index for index in range(*match.span()) if index not in kept)
        places = [place for index, place in enumerate(places) if index not in dropped]
    return places[len(places) - len(strip_decoration(text)) :]


def fold(text: str) -> str:
    """Lower case without accents, character for character, so that an index means the same in both.

    A T on its own stays a capital, since it is a tablespoon and t is a teaspoon.
    """
    folded = text.lower() if text.isascii() else text.translate(_UNACCENTED)
    if "T" not in text or not _LONE_T.search(text):
        return folded
    letters = list(folded)
    for lone in _LONE_T.finditer(text):
        letters[lone.start()] = "T"
    return "".join(letters)
