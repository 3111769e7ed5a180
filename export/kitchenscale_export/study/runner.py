"""Trains the study's models one by one, and keeps each one's guesses. Run again, it goes on where it stopped."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

import safetensors.torch
import torch

from kitchenscale.errors import SetupError
from kitchenscale.model.bundle import TASKS
from kitchenscale.model.layouts.paper import PaperComposer
from kitchenscale.model.tokenizer import PieceTokenizer
from kitchenscale.storage import write_atomically
from kitchenscale_export.data.corpus import Corpus
from kitchenscale_export.data.encoders import new_bert
from kitchenscale_export.data.metadata import read_versioned, write_versioned
from kitchenscale_export.data.vocabulary import build_tokenizer
from kitchenscale_export.paper.heads import Head
from kitchenscale_export.paper.instances import PAPER_TYPES, draw_instances
from kitchenscale_export.paper.network import PaperModule, PaperNetwork, papers_head
from kitchenscale_export.paper.trainer import VALIDATION_SEED, TaskModel, describe, papers_encoder
from kitchenscale_export.study import baselines
from kitchenscale_export.study.contexts import narrowed
from kitchenscale_export.study.rows import FULL, Setup, TableRow
from kitchenscale_export.study.shortcut import OnlyFirstToken
from kitchenscale_export.study.tables import write_tables
from kitchenscale_export.study.word_vectors import input_embeddings, read_glove
from kitchenscale_export.training.checkpoint import save_checkpoint
from kitchenscale_export.training.loop import RunOptions, TrainingConfig, fit
from kitchenscale_export.training.progress import check_same

log = logging.getLogger(__name__)
FORMAT_VERSION = 1
_FRESH_RATE = 1e-3  # where no transformer layer learns
_WEIGHT_DECAY = 0.01


@dataclass(frozen=True)
class StudyConfig:
    encoder: str
    layers: int
    vocabulary_size: int
    instances: int
    epochs: int
    batch_size: int
    learning_rate: float
    seed: int


class Study:
    def __init__(self, corpus: Corpus, scale: StudyConfig, glove: Path | None, run: RunOptions) -> None:
        if run.processes.size > 1:
            raise SetupError("the study runs in one process")
        self._corpus, self._scale, self._run = corpus, scale, run
        drawn = draw_instances(corpus.train, scale.seed)
        self._instances = Random(scale.seed).sample(drawn, min(scale.instances, len(drawn)))
        self._valid = draw_instances(corpus.valid, VALIDATION_SEED)
        self._encoder = papers_encoder(scale.encoder, corpus, scale.vocabulary_size)
        self._encoder.check_depth(scale.layers)
        self._vectors = read_glove(glove, self._instances + self._valid) if glove else input_embeddings(self._encoder)
        self._about = asdict(scale) | {
            "instances": len(self._instances),
            "word_vectors": self._vectors.source,
            "corpus": corpus.checksum(),
        }
        path = run.folder / "study.json"
        if path.exists():
            check_same(path, read_versioned(path, FORMAT_VERSION), self._about)
        self._finished = run.folder / "guesses"
        self._finished.mkdir(parents=True, exist_ok=True)
        write_versioned(path, FORMAT_VERSION, **self._about)

    def run(self, rows: Sequence[TableRow]) -> str:
        """The tables, with every row that this run or an earlier one finished."""
        setups = list(dict.fromkeys(setup for row in rows for setup in row.needs))
        for number, setup in enumerate(setups, 1):
            if not self._guesses(setup.name).exists():
                log.info("model %d of %d: %s", number, len(setups), setup.name)
                self._train(setup)
            self._run.forget_progress(setup.name)
        if all(self._guesses(setup.name).exists() for setup in FULL.values()):
            self._assemble()
        done = {path.stem: read_versioned(path, FORMAT_VERSION) for path in self._finished.glob("*.json")}
        tables = write_tables(self._about, self._valid, done)
        write_atomically(self._run.folder / "tables.md", tables.encode())
        return tables

    def _guesses(self, name: str) -> Path:
        return self._finished / f"{name}.json"

    def _weights(self, setup: Setup) -> Path:
        return self._run.folder / f"{setup.name}.safetensors"

    def _train(self, setup: Setup) -> None:
        """The last weights are scored, since choosing among epochs would flatter the validation figures."""
        scale = self._scale
        torch.manual_seed(scale.seed)
        task_model = self._task_model(setup)
        rate = scale.learning_rate if setup.encoder in ("bert", "random") else _FRESH_RATE
        config = TrainingConfig(scale.epochs, scale.batch_size, rate, _WEIGHT_DECAY, scale.seed)
        train, valid = ([narrowed(each, setup.context) for each in split] for split in (self._instances, self._valid))
        progress = fit(
            replace(task_model.job(setup.name, train, config, self._run), identity=self._about), config, self._run
        )
        if full := setup in FULL.values():
            write_atomically(self._weights(setup), safetensors.torch.save(progress.best))
        if full and setup.task != "type":
            guesses = {kind: task_model.guesses([each.given(kind) for each in valid]) for kind in PAPER_TYPES}
            guesses["true"] = [guesses[each.type][number] for number, each in enumerate(valid)]
        else:
            guesses = {"true": task_model.guesses(valid)}
        facts = {"seconds": round(progress.seconds), "hardware": self._run.processes.hardware, "by_type": guesses}
        write_versioned(self._guesses(setup.name), FORMAT_VERSION, **facts)

    def _task_model(self, setup: Setup) -> TaskModel:
        trunk: Any
        if setup.encoder in ("mlp", "bigru"):
            trunk = {"mlp": baselines.Perceptron, "bigru": baselines.BiGRU}[setup.encoder](self._vectors.table)
            pieces, width = self._vectors.pieces, baselines.WIDTH
        else:
            trunk = OnlyFirstToken(new_bert(self._encoder.config, self._scale.layers, 0.0, "sdpa"))
            if setup.encoder != "random":
                self._encoder.fill(trunk.bert)
            trunk.requires_grad_(setup.encoder != "frozen")
            pieces, width = self._encoder.pieces, self._encoder.config["hidden_size"]
        other = {"l1": baselines.L1, "loglp": baselines.LogLaplace}.get(setup.head)
        head: Head = other(width) if other else papers_head(setup.task, width)
        return TaskModel(
            setup.task,
            PaperModule(trunk, head),
            PaperComposer(PieceTokenizer(build_tokenizer(pieces), None), PAPER_TYPES),
        )

    def _assemble(self) -> None:
        """The three full models make a checkpoint that `export` takes."""
        about = describe(self._encoder, self._corpus, [self._scale.layers] * len(TASKS), self._about)
        model = PaperNetwork(about.config, about.depths)
        for task, setup in FULL.items():
            model.module(task).load_state_dict(safetensors.torch.load_file(self._weights(setup)))
        save_checkpoint(self._run.folder / "checkpoint", about, model)
