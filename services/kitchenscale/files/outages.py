"""Lets a file job ride out an outage."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from kitchenscale_client import KitchenScaleError

Asked = TypeVar("Asked")
Answer = TypeVar("Answer")

_PASSING = ("UNAVAILABLE", "CANCELLED", "DEADLINE_EXCEEDED", "RESOURCE_EXHAUSTED")
_PAUSE = 0.5  # seconds between tries


class OutageRetry:
    """Repeats a call while the service is away or overloaded, for up to `seconds`.

    A service that has never answered may be a wrong address, and gets only `at_first`.
    """

    def __init__(self, seconds: float, at_first: float, tell: Callable[[str], None]) -> None:
        self._seconds, self._at_first, self._tell = seconds, at_first, tell
        self._answered = self._told = False
        self._stopped = threading.Event()

    def close(self) -> None:
        """Calls that are waiting give up."""
        self._stopped.set()

    def __call__(self, call: Callable[[Asked], Answer]) -> Callable[[Asked], Answer]:
        def patient(asked: Asked) -> Answer:
            first_failure = None
            while True:
                try:
                    answer = call(asked)
                except KitchenScaleError as error:
                    first_failure = first_failure or time.monotonic()
                    if not self._wait(error, time.monotonic() - first_failure):
                        raise
                else:
                    self._answered, self._told = True, self._told and first_failure is None
                    return answer

        return patient

    def _wait(self, error: KitchenScaleError, waited: float) -> bool:
        """Whether to try again."""
        limit = self._seconds if self._answered else self._at_first
        if error.code not in _PASSING or waited >= limit or self._stopped.is_set():
            return False
        if limit == self._seconds and not self._told:
            self._told = True
            self._tell(f"the service is not answering ({error.code}): trying again for up to {limit:g} s")
        return not self._stopped.wait(_PAUSE)
