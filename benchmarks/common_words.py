"""Lists the commonest words of a language's ingredient lines, for its common.txt.

python -m benchmarks.common_words LANGUAGE COUNT RECIPES.jsonl.gz...
"""

import gzip
import json
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kitchenscale.reading import plain_text
from kitchenscale.reading.vocabulary import ENGLISH, WORD

_FEWEST_RECIPES = 4


def read_recipes(paths: list[Path]) -> Iterator[dict[str, object]]:
    """Each recipe of some gzipped JSON Lines files. One that names no `language` is English."""
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8") as rows:
            yield from ({"language": ENGLISH} | json.loads(row) for row in rows)


def main() -> None:
    language, count, *paths = sys.argv[1:]
    recipes_with: Counter[str] = Counter()
    for recipe in read_recipes([Path(path) for path in paths]):
        if recipe["language"] == language and isinstance(lines := recipe["ingredients"], list):
            recipes_with.update(sorted(set(WORD.findall(plain_text(" ".join(lines)).lower()))))
    words = [word for word, recipes in recipes_with.most_common(int(count)) if recipes >= _FEWEST_RECIPES]
    print(textwrap.fill(" ".join(words), 120))


if __name__ == "__main__":
    main()
