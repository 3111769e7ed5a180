"""Do the estimates make a dish? Each of ratio_dishes.toml is filled from one known amount, at two sizes.

python -m benchmarks.ratios [--bundle FOLDER]
"""

import argparse
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from kitchenscale import Engine
from kitchenscale.model.bundle import DEFAULT_BUNDLE
from kitchenscale_client import Estimate, Measure, Recipe

_DISHES = Path(__file__).with_name("ratio_dishes.toml")
SIZES = ("household", "catering")


class Outcome(NamedTuple):
    title: str
    size: str
    faults: list[str]  # empty if the dish is workable


def cook(engine: Engine) -> Iterator[Outcome]:
    """Every dish, at each size."""
    book = tomllib.loads(_DISHES.read_text(encoding="utf-8"))
    for title, dish in book["dishes"].items():
        ((main, amounts),) = dish["known"].items()
        for size, amount in zip(SIZES, amounts, strict=True):
            lines = [f"{amount} {name}" if name == main else name for name in dish["ingredients"]]
            answered = engine.complete_recipe(Recipe(lines, title=title)).ingredients
            written = {name: x.estimate or x.measure for name, x in zip(dish["ingredients"], answered, strict=True)}
            faults = []
            for name, (least, most) in dish["workable"].items():
                share = _grams(name, written[name], book) / _grams(main, written[main], book)
                if not least <= share <= most:
                    faults.append(f"{name} is {share:.3g} times the {amount} {main}, not {least:g} to {most:g}")
            yield Outcome(title, size, faults)


def _grams(name: str, written: Estimate | Measure | None, book: dict[str, Any]) -> float:
    """A count of something with no piece weight, such as "1 water", makes no dish."""
    assert written is not None
    each = {"weight": 1, "volume": book["grams_a_ml"].get(name, 1), "count": book["grams_a_piece"].get(name, 0)}
    return float(written.amount * each[written.type])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bundle", type=Path, default=DEFAULT_BUNDLE)
    with Engine(parser.parse_args().bundle) as engine:
        outcomes = list(cook(engine))
    for title, size, faults in outcomes:
        if faults:
            print(f"{title}, {size}: {'; '.join(faults)}")
    for size in SIZES:
        own = [outcome for outcome in outcomes if outcome.size == size]
        print(f"{size}: {sum(not outcome.faults for outcome in own)} of {len(own)} are workable")


if __name__ == "__main__":
    main()
