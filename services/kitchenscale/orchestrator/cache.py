"""A bounded cache of results."""

import hashlib
import time
from collections import OrderedDict

from kitchenscale import metrics
from kitchenscale_client.v1.recipe_pb2 import Recipe
from kitchenscale_client.v1.result_pb2 import Result

_TRUSTED_FOR = 1.0  # seconds


class ResultCache:
    """A result is found only under the whole request and the model versions that the predictors last reported.

    Those are learnt from answers. When none has come for a second, one lookup misses, to ask again.
    """

    def __init__(self, most_bytes: int) -> None:
        self._room = most_bytes
        self._results: OrderedDict[bytes, bytes] = OrderedDict()
        self._versions: dict[str, str] = {}
        self._heard = 0.0
        self._hits, self._misses = metrics.CACHE_LOOKUPS.labels("hit"), metrics.CACHE_LOOKUPS.labels("miss")

    @staticmethod
    def key(recipe: Recipe, *rest: object) -> bytes:
        """The caller's id changes no answer, so it is left out."""
        anonymous = Recipe()
        anonymous.CopyFrom(recipe)
        anonymous.ClearField("id")
        return hashlib.sha256(repr((anonymous.SerializeToString(deterministic=True), rest)).encode()).digest()

    def get(self, key: bytes, recipe_id: str) -> Result | None:
        stored = self._results.get(key)
        result = None if stored is None else Result.FromString(stored)
        if result is None or not self._current(result):
            self._misses.inc()
            return None
        self._results.move_to_end(key)
        self._hits.inc()
        result.id = recipe_id
        return result

    def put(self, key: bytes, result: Result) -> None:
        self._versions.update((field.name, version) for field, version in result.model_versions.ListFields())
        if result.model_versions.type:
            self._heard = time.monotonic()
        if key in self._results:
            self._room += len(key) + len(self._results.pop(key))
        self._results[key] = stored = result.SerializeToString()
        self._room -= len(key) + len(stored)
        while self._room < 0:
            self._room += sum(map(len, self._results.popitem(last=False)))

    def _current(self, result: Result) -> bool:
        if (now := time.monotonic()) - self._heard > _TRUSTED_FOR:
            self._heard = now
            return False
        return all(self._versions[field.name] == version for field, version in result.model_versions.ListFields())
