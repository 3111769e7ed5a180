"""Trains the paper's three modules, one after another."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from kitchenscale.model.bundle import TASKS
from kitchenscale.model.layouts.paper import PAPER_LAYOUT, PAPER_TOKENS, PAPER_WINDOW, PaperComposer
from kitchenscale_export.data.corpus import Corpus
from kitchenscale_export.data.encoders import Encoder, load_encoder
from kitchenscale_export.data.vocabulary import familiar_foods
from kitchenscale_export.paper.instances import PAPER_TYPES, PAPER_UNITS, Instance, collate, compose, draw_instances
from kitchenscale_export.paper.network import Module, PaperModel
from kitchenscale_export.training.batches import Batches
from kitchenscale_export.training.checkpoint import Description, save_checkpoint
from kitchenscale_export.training.loop import Course, Regime, Run, fit

VALIDATION_SEED = 0  # every run is validated on the same ingredients
_SCORED_TOGETHER = 64


class Pupil(NamedTuple):
    """A module, with what it is asked and how."""

    task: str
    module: Module
    composer: PaperComposer

    def course(self, name: str, instances: Sequence[Instance], regime: Regime, run: Run) -> Course:
        batches = Batches(
            instances,
            lambda instance, _: compose(instance, self.composer, self.task),
            lambda composed: len(composed.row.tokens),
            collate,
            epochs=regime.epochs,
            size=regime.batch_size,
            seed=regime.seed,
            team=run.team,
        )
        head = self.module.head
        return Course(name, self.module, batches, lambda model, batch: head.cost(model(batch), batch[self.task]).mean())

    def answer(self, instances: Sequence[Instance]) -> tuple[Tensor, Tensor]:
        """The module's outputs and the truth, in the instances' order."""
        composed = [compose(instance, self.composer, self.task) for instance in instances]
        order = torch.tensor([len(each.row.tokens) for each in composed]).argsort(stable=True)
        device, outputs, truths = next(self.module.parameters()).device, [], []
        for indexes in order.split(_SCORED_TOGETHER):  # type: ignore[no-untyped-call]
            batch = collate([composed[index] for index in indexes])
            with torch.no_grad():
                outputs.append(self.module({name: tensor.to(device) for name, tensor in batch.items()}).cpu())
            truths.append(batch[self.task])
        return torch.cat(outputs)[order.argsort()], torch.cat(truths)[order.argsort()]

    def guesses(self, instances: Sequence[Instance]) -> list[float]:
        return self.module.head.guess(self.answer(instances)[0]).tolist()

    def score(self, instances: Sequence[Instance]) -> dict[str, float]:
        """With the true type fed forward."""
        output, truth = self.answer(instances)
        guess = self.module.head.guess(output)
        own = {"lmae": (guess / truth).log10().abs()} if self.task == "quantity" else {self.task: guess == truth}
        figures = own | {"loss": self.module.head.cost(output, truth)}
        return {name: round(values.double().mean().item(), 4) for name, values in figures.items()}


def papers_encoder(name: str, corpus: Corpus, vocabulary_size: int | None) -> Encoder:
    return load_encoder(name, corpus.train, vocabulary_size, (*PAPER_TOKENS, *PAPER_TYPES), PAPER_WINDOW)


def describe(encoder: Encoder, corpus: Corpus, depths: Sequence[int], training: dict[str, Any]) -> Description:
    encoder.check_depth(max(depths))
    return Description(
        config=encoder.config,
        depths=list(depths),
        types=PAPER_TYPES,
        units=PAPER_UNITS,
        servings_range=[],
        pieces=encoder.pieces,
        foods=familiar_foods(corpus.train),
        training={"encoder": encoder.name, "depths": list(depths), **training},
        layout=PAPER_LAYOUT,
    )


def train_paper(
    corpus: Corpus, encoder: Encoder, depths: Sequence[int] | None, dropout: float, regime: Regime, run: Run
) -> dict[str, float]:
    """Leave a checkpoint of all three, and return its figures."""
    train, valid = draw_instances(corpus.train, regime.seed), draw_instances(corpus.valid, VALIDATION_SEED)
    depths = depths or [encoder.config["num_hidden_layers"]] * len(TASKS)
    about = describe(encoder, corpus, depths, asdict(regime) | {"dropout": dropout, "recipes": len(train)})
    identity = about.training | {"corpus": corpus.checksum(), "vocabulary_size": len(about.pieces)}
    torch.manual_seed(regime.seed)
    model, composer = PaperModel(about.config, depths, dropout, "sdpa"), PaperComposer(about.words(), about.types)
    steps, seconds = [], 0.0
    for task in TASKS:
        pupil = Pupil(task, model.module(task), composer)
        encoder.fill(pupil.module.trunk.bert)
        course = replace(
            pupil.course(task, train, regime, run), identity=identity, validate=partial(pupil.score, valid)
        )
        progress = fit(course, regime, run)
        pupil.module.cpu()
        about.figures |= {name: value for name, value in progress.figures.items() if name != "loss"}
        steps.append(progress.step)
        seconds += progress.seconds
    if run.team.leads:
        about.training |= {"hardware": run.team.hardware, "steps": steps, "seconds": round(seconds)}
        save_checkpoint(run.folder, about, model)
        run.forget_progress()
    return about.figures
