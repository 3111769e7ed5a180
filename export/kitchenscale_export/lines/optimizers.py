"""Muon for the encoder's matrices, a sparse rule for the feature table, and AdamW for the rest."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from kitchenscale_export.lines.network import LineNetwork
from kitchenscale_export.training.loop import TrainingConfig, has_bf16

_MUON_RATE, _TABLE_RATE = 3, 40  # as multiples of AdamW's

_NEWTON_SCHULZ, _NEWTON_SCHULZ_STEPS = (3.4445, -4.775, 2.0315), 5  # Keller Jordan's coefficients


class Muon(Optimizer):
    """Nesterov momentum, whose step for each matrix is made nearly orthogonal.

    It has the rule and the state of torch's Muon, which multiplies in bf16 even on a CPU that must emulate it.
    """

    def __init__(self, matrices: list[nn.Parameter], lr: float, weight_decay: float, momentum: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay, "momentum": momentum})
        self._dtype = torch.bfloat16 if has_bf16(matrices[0].device) else torch.float32

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for matrix in group["params"]:
            if matrix.grad is None:
                continue
            velocity = self.state[matrix].setdefault("momentum_buffer", torch.zeros_like(matrix))
            velocity.lerp_(matrix.grad, 1 - group["momentum"])
            direction = _orthogonalized(matrix.grad.lerp(velocity, group["momentum"]).to(self._dtype))
            rows, columns = matrix.shape
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            matrix.sub_(direction, alpha=group["lr"] * math.sqrt(max(1, rows / columns)))


def _orthogonalized(matrix: Tensor) -> Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonalized(matrix.T).T
    linear, cubic, quintic = _NEWTON_SCHULZ
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(gram.addmm(gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix


class RowAdagrad(Optimizer):
    """Adagrad with one fading sum of squares for each row of a table. A step moves the rows that its batch used.

    `floor` keeps a feature that is rare, and whose gradient is small, from taking a full step. `decay` shrinks every
    row at each step, used or not, so a rare feature keeps only what many recipes agree on.
    """

    def __init__(self, table: Tensor, lr: float, decay: float, floor: float = 1e-4, memory: float = 0.99) -> None:
        super().__init__([table], {"lr": lr, "decay": decay, "floor": floor, "memory": memory})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        (table,) = group["params"]
        gradient = table.grad.to_sparse(1).coalesce()
        rows, values = gradient.indices()[0], gradient.values()
        squares = self.state[table].setdefault("squares", table.new_zeros(len(table)))
        squares[rows] = own = squares[rows] * group["memory"] + values.square().mean(1)
        if group["decay"]:
            table.mul_(1 - group["lr"] * group["decay"])
        table.index_add_(0, rows, values * (-group["lr"] * (own + group["floor"] ** 2).rsqrt())[:, None])


def line_optimizers(network: LineNetwork, config: TrainingConfig, feature_decay: float) -> list[Optimizer]:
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
        Muon(matrices, rate * _MUON_RATE, weight_decay=config.weight_decay, momentum=0.92),
        RowAdagrad(table, rate * _TABLE_RATE, feature_decay / _TABLE_RATE),
    ]
