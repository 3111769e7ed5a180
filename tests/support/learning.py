"""A tiny encoder and its corpus. Commands run in this process, since torch is slow to import."""

import gzip
import string

from click.testing import CliRunner

from kitchenscale.cli.main import kitchenscale
from support.samples import PANTRY, assorted, json_lines

TINY = "--depths", 1, 1, 2, "--batch-size=16", "--learning-rate=0.004"


def command(*arguments):
    """Its result, with `stdout` and `stderr`. A failure is raised."""
    return CliRunner().invoke(kitchenscale, list(map(str, arguments)), catch_exceptions=False, standalone_mode=False)


def write_corpus(folder):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizerFast

    words = sorted({word for name in PANTRY for word in name.split()})
    letters = [f"{mark}{letter}" for mark in ("", "##") for letter in string.ascii_lowercase + string.digits]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "volume", "weight", *words, *letters]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder / "encoder")
    torch.manual_seed(0)
    shape = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(pieces), **shape)).save_pretrained(folder / "encoder")
    (folder / "train.jsonl.gz").write_bytes(gzip.compress(json_lines(assorted(1800, given=1)).encode()))
    (folder / "valid.jsonl").write_text(json_lines(assorted(40, given=1)))
    command("prepare", folder, "--encoder", folder / "encoder", "--out", folder / "prepared")
    return folder
