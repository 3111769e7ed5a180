"""The quantity service's work, less its transport and batcher: compose, run the module, decode."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np

from kitchenscale.model.bundle import Bundle
from kitchenscale.model.layouts import layout_of
from kitchenscale.model.queries import Query, QueryLine, Target
from kitchenscale.predictors.backends.hardware import Hardware
from kitchenscale.predictors.backends.loading import load_backend

PORT, WORKERS, THREADS, BATCH = (int(os.environ[f"PEER_{name}"]) for name in ("PORT", "WORKERS", "THREADS", "BATCH"))


class Work:
    def __init__(self) -> None:
        bundle = Bundle()
        self._layout, self._interval_tail = layout_of(bundle), bundle.manifest.interval_tail
        self._composer = self._layout.open_composer(bundle)
        self._module = load_backend(bundle, "quantity", Hardware("cpu", THREADS))
        self._pool = ThreadPoolExecutor(THREADS)

    def __call__(self, bodies: Sequence[bytes | str]) -> list[bytes]:
        """Each body is a JSON list of queries. Each reply holds their columns in hex, which is cheap to write."""
        calls = [[_query(*fields) for fields in json.loads(body)] for body in bodies]
        queries = list(chain.from_iterable(calls))
        rows = [row for query in queries for row in self._composer.compose(query)]
        shares = min(THREADS, len(rows))
        parts = [rows[len(rows) * n // shares : len(rows) * (n + 1) // shares] for n in range(shares)]
        outputs = chain.from_iterable((self._pool.map if shares > 1 else map)(self._module.run, parts))
        scales = np.repeat([self._composer.scale(query) for query in queries], [len(q.targets) for q in queries])
        probabilities = np.exp(np.concatenate(list(outputs), dtype=np.float64))
        unobserved = np.zeros((len(scales), 1))
        columns = self._layout.decode_quantities(probabilities, unobserved, scales[:, None], self._interval_tail)
        ends = accumulate((sum(len(query.targets) for query in call) for call in calls), initial=0)
        return [
            json.dumps({name: column[start:end].tobytes().hex() for name, column in columns.items()}).encode()
            for start, end in pairwise(ends)
        ]


def _query(title: str, tags: list[str], servings: float | None, lines: Any, targets: Any, *rest: Any) -> Query:
    pieces, yield_name, language, cues = rest
    read = [QueryLine._make((*line[:-1], tuple(line[-1]))) for line in lines]
    return Query(
        title, tags, servings, read, list(map(Target._make, targets)), pieces, yield_name, language, tuple(cues)
    )
