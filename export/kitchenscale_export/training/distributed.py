"""The processes that train together. There are several only under torch's launcher."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

import torch
import torch.distributed
from torch import nn

from kitchenscale.errors import SetupError

Item = TypeVar("Item")


class ProcessGroup(NamedTuple):
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def is_leader(self) -> bool:
        """The leader validates, reports and writes."""
        return self.rank == 0

    @property
    def hardware(self) -> str:
        name = torch.cuda.get_device_name(self.device) if self.device.type == "cuda" else "cpu"
        return name if self.size == 1 else f"{self.size} × {name}"

    def share(self, batch: Sequence[Item]) -> Sequence[Item]:
        """This process's part of a batch. None may be idle, since each step waits for all."""
        return batch[self.rank :: self.size] or batch[:1]

    def averaging(self, model: nn.Module) -> nn.Module:
        """The model, with its gradients averaged over the processes."""
        return nn.parallel.DistributedDataParallel(model) if self.size > 1 else model

    def gather(self, number: float) -> list[float]:
        """Each process's number, the leader's first."""
        numbers = torch.zeros(self.size, dtype=torch.float64, device=self.device)
        numbers[self.rank] = number
        if self.size > 1:
            torch.distributed.all_reduce(numbers)
        return numbers.tolist()


@contextmanager
def join_group(device: str) -> Iterator[ProcessGroup]:
    if device == "cuda" and not torch.cuda.is_available():
        raise SetupError("--device cuda was asked for, but torch finds no CUDA device")
    where = torch.device("cpu")
    if device != "cpu" and torch.cuda.is_available():
        torch.cuda.set_device(where := torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0))))
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield ProcessGroup(where)
        return
    torch.distributed.init_process_group("nccl" if where.type == "cuda" else "gloo")
    try:
        yield ProcessGroup(where, torch.distributed.get_rank(), torch.distributed.get_world_size())
    finally:
        torch.distributed.destroy_process_group()
