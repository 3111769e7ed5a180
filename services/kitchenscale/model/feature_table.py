"""The vectors of the line layout's features. A bundle stores them once, for all three modules."""

import io
import threading
import weakref
from collections.abc import Iterable
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kitchenscale.model.bundle import Bundle
from kitchenscale.model.features import FeatureVocabulary, name_features_of, title_features_of

FEATURES, VECTORS, SCALES = "features.txt", "feature_vectors.npy", "feature_scales.npy"
VECTOR_WIDTH = 128  # whatever the width of the encoder
_CACHED_NAMES = 50_000
_BAGS_AT_ONCE = 128  # their vectors then stay in the processor's cache
Vector = NDArray[np.float32]


class FeatureTable:
    """Turns bags of features into vectors, and remembers those of recent names. A vector is its row times its scale."""

    def __init__(self, vocabulary: FeatureVocabulary, rows: NDArray[Any], scales: Vector) -> None:
        self.vocabulary, self.rows, self.scales = vocabulary, rows, scales
        self._names = np.empty((_CACHED_NAMES, VECTOR_WIDTH), np.float32)
        self._places: dict[str, int] = {}  # in `_names`, by a name's words
        self._lock = threading.Lock()

    def vectors(self, names: list[str], titles: list[str], bags: list[str]) -> Vector:
        """A vector for each name's words, then for each title's, and then for each bag."""
        vocabulary = self.vocabulary
        with self._lock:
            places = self._places
            if len(places) + len(names) > len(self._names):
                places.clear()
            if len(names) > len(self._names):
                self._names = np.empty((len(names), VECTOR_WIDTH), np.float32)
            new = [name for name in dict.fromkeys(names) if name not in places]
            pooled = self.pool(
                [name_features_of(name, vocabulary) for name in new]
                + [title_features_of(title, vocabulary) for title in titles]
                + [bag.split("\t") for bag in bags]
            )
            self._names[len(places) : len(places) + len(new)] = pooled[: len(new)]
            places.update(zip(new, count(len(places))))
            return np.concatenate((self._names.take(list(map(places.__getitem__, names)), 0), pooled[len(new) :]))

    def pool(self, bags: list[list[str]]) -> Vector:
        """For each bag, the sum of its known features' vectors over the root of their number."""
        known = list(map(self.vocabulary.ids, bags))
        order = sorted(range(len(known)), key=list(map(len, known)).__getitem__)
        pooled = np.empty((len(known), VECTOR_WIDTH), np.float32)
        for first in range(0, len(order), _BAGS_AT_ONCE):
            alike = order[first : first + _BAGS_AT_ONCE]
            pooled[alike] = self._pool_padded([known[each] for each in alike])
        return pooled

    def _pool_padded(self, bags: list[list[int]]) -> Vector:
        """The largest bag comes last. Padding adds zeros to the end of a sum, so no sum depends on the other bags."""
        sizes = np.fromiter(map(len, bags), np.float32, len(bags))[:, None]
        real = np.arange(len(bags[-1])) < sizes
        ids = np.zeros(real.shape, np.intp)
        ids[real] = np.fromiter(chain.from_iterable(bags), np.intp)
        weights = self.scales.take(ids) * real / np.sqrt(np.maximum(sizes, 1))
        pooled: Vector = np.einsum("bf,bfw->bw", weights, self.rows.take(ids, 0))
        return pooled


_open: weakref.WeakValueDictionary[str, FeatureTable] = weakref.WeakValueDictionary()
_opening = threading.Lock()


def open_table(bundle: Bundle) -> FeatureTable:
    """Predictors in one process share the table, and so what it remembers."""
    with _opening:
        key = f"{bundle.folder} {bundle.version}"
        if (table := _open.get(key)) is None:
            rows, scales = (np.load(io.BytesIO(bundle.read(name))) for name in (VECTORS, SCALES))
            _open[key] = table = FeatureTable(
                FeatureVocabulary(bundle.read(FEATURES).decode().splitlines()), rows, scales
            )
        return table


def table_files(features: Iterable[str], vectors: Vector, precision: str) -> dict[str, bytes]:
    """What `open_table` reads."""
    scales = np.ones(len(vectors), np.float32)
    if precision == "int8":
        scales = np.maximum(np.abs(vectors).max(1), 1e-6) / 127
        vectors = np.rint(vectors / scales[:, None])
    rows = vectors.astype({"int8": np.int8, "fp16": np.float16, "fp32": np.float32}[precision])
    files = {FEATURES: "".join(f"{feature}\n" for feature in features).encode()}
    for name, array in ((VECTORS, rows), (SCALES, scales)):
        np.save(stream := io.BytesIO(), array)
        files[name] = stream.getvalue()
    return files
