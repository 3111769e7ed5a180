"""What a stream must remember to go on after an outage. The sync and the async stream share it."""

import math
import random
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from kitchenscale_client.errors import KitchenScaleError, Overloaded, Unavailable
from kitchenscale_client.limits import MESSAGE_BYTES
from kitchenscale_client.v1.recipe_service_pb2 import StreamRecipesRequest, StreamRecipesResponse

MOST_UNANSWERED = 2048  # recipes
MOST_UNANSWERED_BYTES = 4 * MESSAGE_BYTES
# gRPC reports a connection that broke under a write as INTERNAL or UNKNOWN.
_TEMPORARY = ("UNAVAILABLE", "CANCELLED", "RESOURCE_EXHAUSTED", "INTERNAL", "UNKNOWN")
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 2.0  # seconds


class Backlog:
    """The requests that were taken from the caller and are not yet answered. Answers come in their order.

    `new_queue` makes a queue of `queue` or of `asyncio`. Each call is fed from one, which ends with None.
    """

    def __init__(self, new_queue: Callable[[], Any]) -> None:
        self._new_queue, self._queue = new_queue, new_queue()
        self._requests: deque[StreamRecipesRequest] = deque()
        self._bytes = 0
        self._ended = False
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._requests)

    @property
    def full(self) -> bool:
        return len(self._requests) >= MOST_UNANSWERED or self._bytes >= MOST_UNANSWERED_BYTES

    def add(self, request: StreamRecipesRequest) -> None:
        with self._lock:
            self._requests.append(request)
            self._bytes += request.ByteSize()
            self._queue.put_nowait(request)

    def end(self) -> None:
        """No more will be added."""
        with self._lock:
            self._ended = True
            self._queue.put_nowait(None)

    def drop_oldest(self) -> None:
        with self._lock:
            self._bytes -= self._requests.popleft().ByteSize()

    def requeue(self) -> Any:
        """End the last call's queue, and give the next call's: all that is unanswered, and whatever is added later."""
        with self._lock:
            self._queue.put_nowait(None)
            self._queue = self._new_queue()
            for request in self._requests:
                self._queue.put_nowait(request)
            if self._ended:
                self._queue.put_nowait(None)
            return self._queue


class Patience:
    """Decides whether a stream tries again, and when. Each outage gets `resume_for` seconds, within the `timeout`."""

    def __init__(self, resume_for: float, timeout: float | None, client_closed: Callable[[], bool]) -> None:
        self._resume_for, self._client_closed = resume_for, client_closed
        self._deadline = math.inf if timeout is None else time.monotonic() + timeout
        self._reached = False  # whether the service ever replied: a wrong address should fail at once
        self._waits_for_predictors = True
        self._outage_began: float | None = None
        self._pause = _FIRST_PAUSE

    @property
    def time_left(self) -> float | None:
        """Of the whole stream's timeout."""
        return None if self._deadline == math.inf else max(0.0, self._deadline - time.monotonic())

    def accepts(self, reply: StreamRecipesResponse) -> bool:
        """False if a predictor was down, and the recipe should be sent again. Once that has lasted too long, such
        replies are the caller's for the rest of the stream."""
        self._reached = True
        if reply.result.error.code == Unavailable.code and self._waits_for_predictors:
            if self._can_wait():
                return False
            self._waits_for_predictors = False
        self._outage_began, self._pause = None, _FIRST_PAUSE
        return True

    def check(self, error: KitchenScaleError, unanswered: int) -> None:
        """Raise the error that broke a call, unless the stream should go on."""
        if error.code not in _TEMPORARY or not (self._reached and self._resume_for) or self._client_closed():
            raise error
        if isinstance(error, Overloaded) and error.retry_after:
            self._pause = max(self._pause, error.retry_after)
        if unanswered and not self._can_wait():  # an outage counts only while a recipe waits
            raise error

    def next_pause(self) -> float:
        """Seconds to wait before the next call. Chance keeps many clients from coming back together."""
        pause, self._pause = self._pause, min(self._pause * 2, _LONGEST_PAUSE)
        return pause * random.uniform(0.8, 1.0)

    def _can_wait(self) -> bool:
        now = time.monotonic()
        if self._outage_began is None:
            self._outage_began = now
        return now < self._outage_began + self._resume_for and now + self._pause < self._deadline
