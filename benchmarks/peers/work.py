"""The quantity service's work, less its transport and batcher: tokenize, run the module, decode."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from kitchenscale.model.bundle import Bundle
from kitchenscale.model.layouts import open_composer
from kitchenscale.model.queries import Query, QueryLine, Target
from kitchenscale.predictors.backends.backend import Hardware, load_module
from kitchenscale.predictors.quantity import QuantityHead

PORT, WORKERS, THREADS, BATCH = (int(os.environ[f"PEER_{name}"]) for name in ("PORT", "WORKERS", "THREADS", "BATCH"))


class Work:
    def __init__(self) -> None:
        bundle = Bundle()
        self._composer = open_composer(bundle)
        self._module, self._head = load_module(bundle, "quantity", Hardware("cpu", THREADS)), QuantityHead(bundle)
        self._pool = ThreadPoolExecutor(THREADS)

    def __call__(self, bodies: Sequence[bytes | str]) -> list[bytes]:
        """Queries as JSON in, answers as JSON out."""
        queries = [
            Query(title, tags, servings, [QueryLine(*line) for line in lines], [Target(*target) for target in targets])
            for title, tags, servings, lines, targets in map(json.loads, bodies)
        ]
        composed = [self._composer.compose(query) for query in queries]
        every = [row for rows in composed for row in rows]
        shares = min(THREADS, len(every))
        parts = [every[len(every) * n // shares : len(every) * (n + 1) // shares] for n in range(shares)]
        outputs = chain.from_iterable((self._pool.map if shares > 1 else map)(self._module.run, parts))
        answers = []
        for query, rows in zip(queries, composed, strict=True):
            own = [next(outputs) for _ in rows]
            answers.append(json.dumps(self._head.answer(query, rows, own, self._composer.scale(query))).encode())
        return answers
