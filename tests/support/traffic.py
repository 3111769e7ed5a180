"""Bounded background load whose every answer is compared with the embedded engine's."""

import threading
from itertools import cycle, islice

from kitchenscale_client import KitchenScaleError
from support.processes import eventually
from support.samples import assorted

_MOST_CALLS = 20_000


class Traffic:
    def __init__(self, client, engine, callers=6):
        recipes = assorted(12)
        self._cases = list(zip(recipes, engine.complete_recipes(recipes), strict=True))
        self._client, self._stop = client, threading.Event()
        self._threads = [threading.Thread(target=self._call, args=(n,)) for n in range(callers)]
        self.answered, self.faults = 0, []

    def flow(self, calls=30):
        """Wait until so many more calls have ended."""
        goal = self.answered + len(self.faults) + calls
        eventually(lambda: self.answered + len(self.faults) >= goal)

    def _call(self, start):
        for recipe, wanted in islice(cycle(self._cases), start, _MOST_CALLS):
            if self._stop.is_set():
                return
            try:
                if self._client.complete_recipe(recipe, timeout=30) == wanted:
                    self.answered += 1
                else:
                    self.faults.append("a wrong answer")
            except KitchenScaleError as error:
                self.faults.append(f"{error.code}: {error}")

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        self.flow()
        return self

    def __exit__(self, *_):
        self._stop.set()
        for thread in self._threads:
            thread.join()
