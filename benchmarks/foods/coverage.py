"""How the lines of a corpus are matched, by language, and the commonest names that are not.

CORPUS is JSON Lines: recipes with `ingredients`, and a `language` unless English.
"""

from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import click

from benchmarks.foods.cases import food_lines, records
from kitchenscale.foods import MATCHES, load_table
from kitchenscale.foods.identifying import identify


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--every", default=1, help="Take one recipe in so many.")
@click.option("--misses", default=0, help="List so many unknown names for each language.")
def main(corpus: Path, every: int, misses: int) -> None:
    table = load_table()
    matches: dict[str, Counter[str]] = defaultdict(Counter)
    names: dict[str, Counter[str]] = defaultdict(Counter)
    unknown: dict[str, set[str]] = defaultdict(set)
    for recipe in islice(records(corpus), 0, None, every):
        language = recipe.get("language", "en")[:2]
        for line in filter(None, food_lines(recipe["ingredients"], language)):
            match, name = identify(table, line, language).match, line.name.lower()
            matches[language][match] += 1
            names[language][name] += 1
            if match == "unknown":
                unknown[language].add(name)
    click.echo(" ".join(f"{column:>9}" for column in ("language", "lines", *MATCHES[1:], "top 300")))
    for language, counts in sorted(matches.items()):
        shares = " ".join(f"{counts[match] / counts.total():9.3f}" for match in MATCHES[1:])
        known = sum(name not in unknown[language] for name, _ in names[language].most_common(300))
        click.echo(f"{language:>9} {counts.total():9} {shares} {known:9}")
        missed = [f"{name} ({count})" for name, count in names[language].most_common() if name in unknown[language]]
        if misses:
            click.echo("; ".join(missed[:misses]))


if __name__ == "__main__":
    main()
