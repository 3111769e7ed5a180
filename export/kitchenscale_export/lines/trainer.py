"""Trains the line layout, and asks it the validation questions."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from kitchenscale.errors import SetupError
from kitchenscale.measures.units import COUNT
from kitchenscale.model.features import FeatureVocabulary
from kitchenscale.model.layouts.lines import LINES, PIECES
from kitchenscale.model.method_features import Cues
from kitchenscale_export.data.encoders import Encoder
from kitchenscale_export.lines.arrays import EMPTY_BAG, Arrays, Flags, encode
from kitchenscale_export.lines.batches import blank_questions, collate
from kitchenscale_export.lines.foods import number_foods
from kitchenscale_export.lines.loss import labels, loss
from kitchenscale_export.lines.network import LineNetwork, Outputs, bert_shape
from kitchenscale_export.lines.optimizers import line_optimizers
from kitchenscale_export.lines.restore import open_network, with_features
from kitchenscale_export.lines.sampling import LineBatches, Shares
from kitchenscale_export.lines.vocabulary import choose_features, example_cues, starting_vectors
from kitchenscale_export.training.batches import Batch
from kitchenscale_export.training.loop import TrainingJob
from kitchenscale_export.training.network import Metadata
from kitchenscale_export.training.scoring import FOREIGN_TAIL, Answered, calibrated, score, summarize
from kitchenscale_export.training.trainer import Trainer, new_metadata

log = logging.getLogger(__name__)
WIDTH, DEPTHS = 128, (3, 4, 4)
_SCORED_TOGETHER = 128  # recipes
_GAP_EVERY = 6  # lines


class LineTrainer(Trainer[LineNetwork]):
    """The line layout's part of a run."""

    @cached_property
    def _cues(self) -> list[Cues]:
        return example_cues(self.corpus.train)

    def create(self, encoder: Encoder) -> tuple[Metadata, LineNetwork]:
        depths, features = list(self.settings.depths or DEPTHS), choose_features(self.corpus.train, self._cues)
        metadata = new_metadata(LINES.name, bert_shape(self.options["width"] or WIDTH, max(depths)), depths, features)
        network = LineNetwork(metadata, self.settings.dropout)
        network.features.weight.data = starting_vectors(features, encoder)
        return metadata, network

    def open(self, folder: Path) -> tuple[Metadata, LineNetwork]:
        return open_network(folder)

    def fine_tunable(self, folder: Path, metadata: Metadata, network: LineNetwork) -> tuple[Metadata, LineNetwork]:
        """The model keeps every feature that it knows, and gains those that are common in the new recipes."""
        if self.options["width"] not in (None, width := metadata.config["hidden_size"]):
            raise SetupError(f"the model in {folder} is {width} wide, and fine-tuning cannot change that")
        features = list(dict.fromkeys((*metadata.pieces, *choose_features(self.corpus.train, self._cues))))
        return replace(metadata, pieces=features), with_features(metadata, network, features, self.settings.dropout)

    def as_teacher(self, folder: Path, metadata: Metadata, network: LineNetwork, student: Metadata) -> LineNetwork:
        return with_features(metadata, network, student.pieces)

    def job(self, metadata: Metadata, network: LineNetwork, teachers: list[LineNetwork]) -> TrainingJob:
        metadata.training["width"] = metadata.config["hidden_size"]
        metadata.training |= {name: self.options[name] for name in ("food_weight", "feature_decay")}
        vocabulary, valid, settings = FeatureVocabulary(metadata.pieces), self.corpus.valid, self.settings
        arrays = encode(self.corpus.train, self._cues, vocabulary, metadata.units)
        del self._cues
        if food_weight := self.options["food_weight"]:
            arrays.lines["food"] = number_foods(self.corpus.train)
        log.info("%d lines have %d different features", len(arrays.lines), len(metadata.pieces))
        held_out = encode(valid, example_cues(valid), vocabulary, metadata.units)
        shares = Shares(feature_dropout=settings.token_dropout, rescaled=settings.rescale_share)

        def batch_loss(model: nn.Module, batch: Batch) -> Tensor:
            with torch.no_grad():
                taught = [teacher(batch) for teacher in teachers]
            outputs: Outputs = model(batch)
            return loss(outputs, batch, settings.distance_weight, taught) + outputs.food_loss * float(food_weight)

        return TrainingJob(
            "model",
            network,
            LineBatches(arrays, shares, self.config, self.run.processes),
            batch_loss,
            validate=validation(network, held_out, metadata.types.index(COUNT), settings.distance_weight),
            optimizers=lambda: line_optimizers(network, self.config, self.options["feature_decay"]),
        )


def validation(
    network: LineNetwork, arrays: Arrays, count: int, distance_weight: float
) -> Callable[[], dict[str, float]]:
    """Make the function that scores the network with the method, with nothing, and with most amounts known."""
    foreign = arrays.recipes["language"] != EMPTY_BAG
    apart = foreign.any() and not foreign.all()  # English then gives the figures, and the rest their own tail
    tasks = _questions(arrays, ~foreign if apart else np.ones_like(foreign))
    abroad = _questions(arrays, foreign)[1] if apart else []

    def answer(batch: Batch) -> Answered:
        outputs = network(batch)
        cost = loss(outputs, batch, distance_weight).expand(len(outputs.conflicts))
        return Answered(cost, (outputs.types, outputs.units, outputs.bins), labels(outputs, batch), batch["packed"])

    def validate() -> dict[str, float]:
        told, blank, gap = (score(network, batches, answer, count) for batches in tasks)
        others = [score(network, abroad, answer, count)] if abroad else []
        losses = torch.cat([each.loss for each in (blank, told, *others)])
        figures = summarize(blank._replace(loss=losses), told=told, gap=gap)
        return figures | (calibrated(FOREIGN_TAIL, others[0]) if others else {})

    return validate


def _questions(arrays: Arrays, chosen: Flags) -> tuple[list[Batch], list[Batch], list[Batch]]:
    told, blank, gap = [], [], []
    order = np.argsort(arrays.recipes["lines"], kind="stable")
    order = order[chosen[order]]
    for at in range(0, len(order), _SCORED_TOGETHER):
        recipes = order[at : at + _SCORED_TOGETHER]
        questions = blank_questions(arrays, recipes)
        told.append(collate(arrays, questions))
        questions.hide_method(np.ones(len(recipes), np.bool_))
        questions.hide_size(questions.recipes["size_state"] == PIECES)
        blank.append(collate(arrays, questions))
        questions.asked &= (questions.asked.cumsum(1) + recipes[:, None]) % _GAP_EVERY == 0
        questions.known = questions.labelled & ~questions.asked
        gap.append(collate(arrays, questions))
    return told, blank, gap
