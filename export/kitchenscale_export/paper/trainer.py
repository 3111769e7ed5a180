"""Trains the paper's three modules, one after another."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from kitchenscale.model.bundle import TASKS
from kitchenscale.model.layouts.paper import PAPER, PAPER_TOKENS, PAPER_WINDOW, PaperComposer
from kitchenscale_export.data.corpus import Corpus
from kitchenscale_export.data.encoders import Encoder, load_encoder
from kitchenscale_export.data.vocabulary import familiar_foods
from kitchenscale_export.paper.instances import PAPER_TYPES, PAPER_UNITS, Instance, collate, compose, draw_instances
from kitchenscale_export.paper.network import PaperModule, PaperNetwork
from kitchenscale_export.training.batches import Batches
from kitchenscale_export.training.checkpoint import run_identity, save_checkpoint
from kitchenscale_export.training.loop import RunOptions, TrainingConfig, TrainingJob, fit
from kitchenscale_export.training.network import Metadata

VALIDATION_SEED = 0  # every run is validated on the same ingredients
_SCORED_TOGETHER = 64


class TaskModel(NamedTuple):
    """One task's module, with the composer that builds its input."""

    task: str
    module: PaperModule
    composer: PaperComposer

    def job(self, name: str, instances: Sequence[Instance], config: TrainingConfig, run: RunOptions) -> TrainingJob:
        batches = Batches(
            instances,
            lambda instance, _: compose(instance, self.composer, self.task),
            lambda composed: len(composed.row.tokens),
            collate,
            epochs=config.epochs,
            size=config.batch_size,
            seed=config.seed,
            processes=run.processes,
        )
        head = self.module.head
        return TrainingJob(
            name, self.module, batches, lambda model, batch: head.loss(model(batch), batch[self.task]).mean()
        )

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
        figures = own | {"loss": self.module.head.loss(output, truth)}
        return {name: round(values.double().mean().item(), 4) for name, values in figures.items()}


def papers_encoder(name: str, corpus: Corpus, vocabulary_size: int | None) -> Encoder:
    return load_encoder(name, corpus.train, vocabulary_size, (*PAPER_TOKENS, *PAPER_TYPES), PAPER_WINDOW)


def describe(encoder: Encoder, corpus: Corpus, depths: Sequence[int], training: dict[str, Any]) -> Metadata:
    encoder.check_depth(max(depths))
    return Metadata(
        config=encoder.config,
        depths=list(depths),
        types=PAPER_TYPES,
        units=PAPER_UNITS,
        servings_range=[],
        pieces=encoder.pieces,
        foods=familiar_foods(corpus.train),
        training={"encoder": encoder.name, "depths": list(depths), **training},
        layout=PAPER.name,
    )


def train_paper(
    corpus: Corpus, options: Mapping[str, Any], config: TrainingConfig, run: RunOptions
) -> dict[str, float]:
    """Leave a checkpoint of all three, and return its figures. `options` are those of `kitchenscale train`."""
    encoder, dropout = papers_encoder(options["encoder"], corpus, options["vocabulary_size"]), options["dropout"]
    train, valid = draw_instances(corpus.train, config.seed), draw_instances(corpus.valid, VALIDATION_SEED)
    depths = options["depths"] or [encoder.config["num_hidden_layers"]] * len(TASKS)
    metadata = describe(encoder, corpus, depths, asdict(config) | {"dropout": dropout, "recipes": len(train)})
    identity = run_identity(metadata, corpus)
    torch.manual_seed(config.seed)
    model, composer = (
        PaperNetwork(metadata.config, depths, dropout, "sdpa"),
        PaperComposer(metadata.tokenizer(), metadata.types),
    )
    steps, seconds = [], 0.0
    for task in TASKS:
        task_model = TaskModel(task, model.module(task), composer)
        encoder.fill(task_model.module.trunk.bert)
        job = replace(
            task_model.job(task, train, config, run), identity=identity, validate=partial(task_model.score, valid)
        )
        progress = fit(job, config, run)
        task_model.module.cpu()
        metadata.figures |= {name: value for name, value in progress.figures.items() if name != "loss"}
        steps.append(progress.step)
        seconds += progress.seconds
    if run.processes.is_leader:
        metadata.training |= {"hardware": run.processes.hardware, "steps": steps, "seconds": round(seconds)}
        save_checkpoint(run.folder, metadata, model)
        run.forget_progress()
    return metadata.figures
