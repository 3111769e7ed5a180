"""The vectors of the line layout's features. A bundle stores them once, for all three modules."""

import io
import threading
import weakref
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from kitchenscale.model.bundle import Bundle
from kitchenscale.model.features import FeatureVocabulary, name_features, title_features

FEATURES, VECTORS, SCALES = "features.txt", "feature_vectors.npy", "feature_scales.npy"
VECTOR_WIDTH = 128  # whatever the width of the encoder
Vector = NDArray[np.float32]


class FeatureTable:
    """Turns bags of features into vectors, and remembers those of recent names. A vector is its row times its scale."""

    def __init__(self, vocabulary: FeatureVocabulary, rows: NDArray[np.generic], scales: Vector) -> None:
        self.vocabulary, self.rows, self.scales = vocabulary, rows, scales
        self.name = lru_cache(20_000)(lambda name: self.pool(name_features(name, vocabulary)))
        self.title = lru_cache(1024)(lambda title: self.pool(title_features(title, vocabulary)))
        self.bag = lru_cache(8192)(self.pool)

    def pool(self, features: Iterable[str]) -> Vector:
        """The sum of the known features' vectors, over the root of their number."""
        ids = self.vocabulary.ids(features)
        if not ids:
            return np.zeros(VECTOR_WIDTH, np.float32)
        pooled: Vector = (self.scales.take(ids) * len(ids) ** -0.5) @ self.rows.take(ids, 0).astype(np.float32)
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
