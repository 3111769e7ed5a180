"""Lists the commonest words of a language's ingredient lines, for its common.txt.

python -m benchmarks.common_words LANGUAGE COUNT RECIPES.jsonl.gz...
"""

import sys
import textwrap
from collections import Counter
from pathlib import Path

from benchmarks.reading import recipes_by_language
from kitchenscale.reading import plain_text
from kitchenscale.reading.vocabulary import WORD

_FEWEST_RECIPES = 4


def main() -> None:
    language, count, *corpora = sys.argv[1:]
    recipes_with: Counter[str] = Counter()
    for corpus in corpora:
        for recipe in recipes_by_language(Path(corpus)).get(language, []):
            recipes_with.update(sorted(set(WORD.findall(plain_text(" ".join(recipe["ingredients"])).lower()))))
    words = [word for word, recipes in recipes_with.most_common(int(count)) if recipes >= _FEWEST_RECIPES]
    print(textwrap.fill(" ".join(words), 120))


if __name__ == "__main__":
    main()
