"""Three modules that share nothing: each is a BERT read at [CLS], and a head."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import torch
from torch import Tensor, nn

from kitchenscale.model.bundle import TASKS
from kitchenscale_export.data.encoders import new_bert
from kitchenscale_export.paper.heads import Classifier, DExp, Head, OfTheType
from kitchenscale_export.paper.instances import PAPER_TYPES, PAPER_UNITS


class FirstToken(nn.Module):
    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.bert = bert

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        tokens = inputs["input_ids"]
        states: Tensor = self.bert(tokens, inputs["attention_mask"], torch.zeros_like(tokens), return_dict=True)[0]
        return states[:, :1]


class Module(nn.Module):
    def __init__(self, trunk: nn.Module, head: Head) -> None:
        super().__init__()
        self.trunk, self.head = trunk, head

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        """[rows, outputs]."""
        output: Tensor = self.head(self.trunk(inputs), inputs["type_ids"])
        return output[:, 0]


def papers_head(task: str, width: int) -> Head:
    return DExp(width) if task == "quantity" else Classifier(width, len(PAPER_TYPES if task == "type" else PAPER_UNITS))


class PaperModel(nn.Module):
    def __init__(
        self, config: Mapping[str, Any], depths: Sequence[int], dropout: float = 0.0, attention: str = "eager"
    ) -> None:
        super().__init__()
        self.parts = nn.ModuleList(
            Module(FirstToken(new_bert(config, depth, dropout, attention)), papers_head(task, config["hidden_size"]))
            for task, depth in zip(TASKS, depths, strict=True)
        )

    def module(self, task: str) -> Module:
        return cast(Module, self.parts[TASKS.index(task)])

    def served(self, task: str) -> tuple[nn.Module, nn.Module]:
        """The trunk and the head that one service runs."""
        module = self.module(task)
        return module.trunk, OfTheType(module.head, PAPER_TYPES, PAPER_UNITS) if task == "unit" else module.head
