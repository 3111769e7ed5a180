"""Muon for the encoder's matrices, a sparse rule for the feature table, and AdamW for the rest."""

from typing import Any

import torch
from torch import Tensor
from torch.optim import Optimizer

from kitchenscale_export.lines.network import LineNetwork
from kitchenscale_export.training.loop import TrainingConfig

_MUON_RATE, _TABLE_RATE = 3, 40  # as multiples of AdamW's


class RowAdagrad(Optimizer):
    """Adagrad with one fading sum of squares for each row of a table. A step costs only the rows that its batch used.

    `floor` keeps a feature that is rare, and whose gradient is small, from taking a full step.
    """

    def __init__(self, table: Tensor, lr: float, floor: float = 1e-4, memory: float = 0.99) -> None:
        super().__init__([table], {"lr": lr, "floor": floor, "memory": memory})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        (table,) = group["params"]
        gradient = table.grad.to_sparse(1).coalesce()
        rows, values = gradient.indices()[0], gradient.values()
        squares = self.state[table].setdefault("squares", table.new_zeros(len(table)))
        squares[rows] = own = squares[rows] * group["memory"] + values.square().mean(1)
        table.index_add_(0, rows, values * (-group["lr"] * (own + group["floor"] ** 2).rsqrt())[:, None])


def line_optimizers(network: LineNetwork, config: TrainingConfig) -> list[Optimizer]:
    """Call it once the network is on its device."""
    table, rate = network.features.weight, config.learning_rate
    network.features.sparse = table.device.type == "cpu"  # NCCL cannot average sparse gradients
    matrices, rest = [], []
    for name, parameter in network.named_parameters():
        if parameter.ndim == 2 and (".bert." in name or ".mix." in name):
            matrices.append(parameter)
        elif parameter is not table:
            rest.append(parameter)
    return [
        torch.optim.AdamW(rest, rate, betas=(0.9, 0.98), weight_decay=config.weight_decay / 5, fused=True),
        torch.optim.Muon(matrices, rate * _MUON_RATE, weight_decay=config.weight_decay, momentum=0.92),
        RowAdagrad(table, rate * _TABLE_RATE),
    ]
