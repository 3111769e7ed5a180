"""The quantity service's work, less its transport and batcher: tokenize, run the module, decode."""

import json
import os
from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from kitchenscale.bundle import TOKENIZER, Bundle
from kitchenscale.composer import Composer
from kitchenscale.predicting.heads import QuantityHead
from kitchenscale.predicting.module import Hardware, load_module
from kitchenscale.queries import Query, QueryLine, Target

PORT, WORKERS, THREADS, BATCH = (int(os.environ[f"PEER_{name}"]) for name in ("PORT", "WORKERS", "THREADS", "BATCH"))


class Work:
    def __init__(self) -> None:
        bundle = Bundle()
        about = bundle.manifest
        self._composer = Composer(
            Tokenizer.from_buffer(bundle.read(TOKENIZER)), about.types, about.units, about.servings_range
        )
        self._module, self._head = load_module(bundle, "quantity", Hardware("cpu", THREADS)), QuantityHead(bundle)

    def __call__(self, bodies: Sequence[bytes | str]) -> list[bytes]:
        """Queries as JSON in, answers as JSON out."""
        queries = [
            Query(title, tags, servings, [QueryLine(*line) for line in lines], [Target(*target) for target in targets])
            for title, tags, servings, lines, targets in map(json.loads, bodies)
        ]
        composed = [self._composer.compose(query) for query in queries]
        outputs = iter(self._module.run([row for rows in composed for row in rows]))
        answers = []
        for query, rows in zip(queries, composed, strict=True):
            probabilities = np.exp(np.concatenate([next(outputs) for _ in rows])).astype(np.float64)
            answers.append(json.dumps(self._head.decode(query, probabilities, self._composer.scale(query))).encode())
        return answers
