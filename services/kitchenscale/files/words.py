"""The words around a recipe: headings, labels, buttons. Each language has them in its vocabulary's `page` table."""

import re
from functools import cache

from kitchenscale.reading import LANGUAGES, fold, vocabulary_of


@cache
def phrases(kind: str, language: str | None = None) -> frozenset[str]:
    """Folded, of one language or of all."""
    codes = LANGUAGES if language is None else [language]
    return frozenset(fold(phrase) for code in codes for phrase in vocabulary_of(code).page.get(kind, ()))


def words(*kinds: str) -> str:
    """A pattern for any phrase of these kinds, in any language, that prefers the longest."""
    found = sorted({phrase for kind in kinds for phrase in phrases(kind)}, key=lambda phrase: (-len(phrase), phrase))
    return f"(?:{'|'.join(map(re.escape, found))})"
