"""The batcher's waiting room: it decides which rows go to the device together."""

from collections import deque
from collections.abc import Callable
from itertools import islice
from typing import Generic, Protocol, TypeVar

_LOOK_AHEAD = 512  # rows considered for a batch, so that choosing stays cheap in a long queue
_BULK_TURN = 4  # while both kinds wait, every fourth batch is bulk


class Waiting(Protocol):
    @property
    def length(self) -> int: ...


Item = TypeVar("Item", bound=Waiting)


class RowQueue(Generic[Item]):
    """Two first-come lanes, single and bulk. The oldest row always leads a batch, so no length is starved.

    `length_step` is the multiple to which the device pads. With none, it pads nothing and rows go in their order.
    """

    def __init__(self, token_budget: int, length_step: int | None) -> None:
        self._lanes: tuple[deque[Item], deque[Item]] = deque(), deque()
        self._budget, self._step = token_budget, length_step
        self._bulk_passed_over = 0

    def __len__(self) -> int:
        return len(self._lanes[0]) + len(self._lanes[1])

    def waiting(self, bulk: bool) -> int:
        return len(self._lanes[bulk])

    def put(self, item: Item, bulk: bool) -> None:
        self._lanes[bulk].append(item)

    def fills_a_batch(self) -> bool:
        return any(sum(item.length for item in islice(lane, _LOOK_AHEAD)) >= self._budget for lane in self._lanes)

    def take(self, wanted: Callable[[Item], bool], sharers: int = 1) -> list[Item]:
        """The oldest row, and those nearest it in length, within the budget and one sharer's part of the lane.

        Unwanted rows are discarded.
        """
        lane = self._next_lane()
        front = [item for _ in range(min(len(lane), _LOOK_AHEAD)) if wanted(item := lane.popleft())]
        step = self._step or 1
        padded = [-(-item.length // step) * step for item in front]
        order = sorted(range(len(front)), key=lambda index: abs(padded[index] - padded[0]) if self._step else 0)
        chosen: set[int] = set()
        longest = 0
        for index in order[: -(-len(front) // sharers)]:
            longest = max(longest, padded[index])
            if chosen and (len(chosen) + 1) * longest > self._budget:
                break
            chosen.add(index)
        lane.extendleft(front[index] for index in reversed(range(len(front))) if index not in chosen)
        return [front[index] for index in sorted(chosen)]

    def _next_lane(self) -> deque[Item]:
        single, bulk = self._lanes
        if single and (not bulk or self._bulk_passed_over < _BULK_TURN - 1):
            self._bulk_passed_over += bool(bulk)
            return single
        self._bulk_passed_over = 0
        return bulk
