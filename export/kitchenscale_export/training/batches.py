"""Every step of a run, in batches of like length."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Generic, TypeVar

from torch import Tensor
from torch.utils.data import Dataset

from kitchenscale_export.training.distributed import ProcessGroup

Batch = dict[str, Tensor]
Source = TypeVar("Source")
Drawn = TypeVar("Drawn")
_SORTED_TOGETHER = 40  # batches


class Batches(Dataset[Batch], Generic[Source, Drawn]):
    """A batch depends only on the seed and its step, whichever worker builds it and wherever a run resumes."""

    def __init__(
        self,
        sources: Sequence[Source],
        draw: Callable[[Source, Random], Drawn],
        length: Callable[[Drawn], int],
        collate: Callable[[Sequence[Drawn]], Batch],
        *,
        epochs: int,
        size: int,
        seed: int,
        processes: ProcessGroup,
    ) -> None:
        self._sources, self._draw, self._length, self._collate = sources, draw, length, collate
        self._size, self._seed, self._processes = size, seed, processes
        chance = Random(seed)
        self._orders = [chance.sample(range(len(sources)), len(sources)) for _ in range(epochs)]
        self._drawn: dict[tuple[int, int], list[list[Drawn]]] = {}
        self.steps_an_epoch = -(-len(sources) // size)

    def __len__(self) -> int:
        return len(self._orders) * self.steps_an_epoch

    def __getitem__(self, step: int) -> Batch:
        epoch, within = divmod(step, self.steps_an_epoch)
        group, place = divmod(within, _SORTED_TOGETHER)
        if (epoch, group) not in self._drawn:
            self._drawn = {(epoch, group): self._group(epoch, group)}
        return self._collate(self._processes.share(self._drawn[epoch, group][place]))

    def _group(self, epoch: int, group: int) -> list[list[Drawn]]:
        """They are sorted once drawn, since drawing may drop tags and lines."""
        chance, span = Random(f"{self._seed} {epoch} {group}"), self._size * _SORTED_TOGETHER
        chosen = self._orders[epoch][group * span : (group + 1) * span]
        drawn = sorted((self._draw(self._sources[n], chance) for n in chosen), key=self._length)
        batches = [drawn[at : at + self._size] for at in range(0, len(drawn), self._size)]
        chance.shuffle(batches)
        return batches
