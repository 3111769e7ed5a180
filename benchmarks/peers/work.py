"""The quantity service's work, less its transport and batcher: tokenize, run the module, decode."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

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
            probabilities = np.exp(np.concatenate([next(outputs) for _ in rows]), dtype=np.float64)
            scale = self._composer.scale(query)
            decoded = self._layout.decode_quantities(probabilities, query.targets, scale, self._interval_tail)
            answers.append(json.dumps(decoded).encode())
        return answers
