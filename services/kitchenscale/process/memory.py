"""Tunes the garbage collector for a process that answers recipes."""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # a batch in flight holds thousands, which its end frees


def collect_seldom() -> None:
    """Call it once start-up is over. What that made lives on, and a full collection that walks it stalls every call."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
