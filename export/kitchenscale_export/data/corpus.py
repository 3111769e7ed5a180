"""A corpus: recipes to train on, and recipes with other titles to validate on."""

import hashlib
import json
import logging
import lzma
import re
import unicodedata
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from kitchenscale.errors import SetupError
from kitchenscale.storage import write_atomically
from kitchenscale_export.data.examples import Content, Example, ExampleLine, content, read_examples
from kitchenscale_export.data.metadata import PREPARED, PREPARED_VERSION, read_versioned

log = logging.getLogger(__name__)
_FIRST_FIELDS = 4  # of an example: all that prepared data held before format 3, but for one that format 1 did not use
VALID_SHARE = 0.1
_SEQUEL = re.compile(r"\W+(?:[ivx]{1,4}|\d{1,2})\W*$")  # "Banana Bread II"


class Corpus(NamedTuple):
    train: list[Example]
    valid: list[Example]

    def checksum(self) -> str:
        """Of what every format holds, so that a run which an earlier release began can be resumed."""
        splits = [[example[:_FIRST_FIELDS] for example in examples] for examples in self]
        return hashlib.sha256(json.dumps(splits).encode()).hexdigest()[:12]


def is_prepared(path: Path) -> bool:
    return (path / PREPARED).is_file()


def read_corpus(path: Path, valid_share: float = VALID_SHARE, input_format: str = "auto") -> Corpus:
    """From a file, a folder with files named train and valid, or prepared data."""
    if is_prepared(path):
        return _load(path)
    train, valid = (_named(path, "train"), _named(path, "valid")) if path.is_dir() else (path, None)
    if train is None:
        raise SetupError(f"{path} has no file named train, such as train.jsonl or train.csv")
    seen: set[Content] = set()
    if valid is None:
        corpus = split_by_title(read_examples(train, seen, input_format), valid_share)
    else:
        held_out = read_examples(valid, seen, input_format)
        corpus = Corpus(read_examples(train, seen, input_format), held_out)
    log.info("%d recipes are for training, and %d for validation", *map(len, corpus))
    return corpus


def title_hash(example: Example) -> int:
    """A number that looks random, and is the same for all recipes of one title."""
    title = _SEQUEL.sub("", unicodedata.normalize("NFKD", example.title.casefold()))
    key = "".join(filter(str.isalnum, title)) or repr(sorted(map(repr, content(example))))
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:8])


def split_by_title(examples: list[Example], share: float) -> Corpus:
    """No seed enters, so that every run and every evaluation holds out the same recipes."""
    hashes = [title_hash(example) for example in examples]
    sizes = [(each, len(list(group))) for each, group in groupby(sorted(hashes))]
    if len(sizes) < 2:
        raise SetupError("the recipes have only one title between them, so none can be held out for validation")
    held, count = set(), 0
    for each, size in sizes[:-1]:
        if count and count + size / 2 > share * len(examples):
            break
        held.add(each)
        count += size
    pairs = list(zip(examples, hashes, strict=True))
    return Corpus([e for e, own in pairs if own not in held], [e for e, own in pairs if own in held])


def save_corpus(corpus: Corpus, folder: Path) -> None:
    for split, examples in corpus._asdict().items():
        write_atomically(folder / f"{split}.json.xz", lzma.compress(json.dumps(examples).encode(), preset=1))


def _load(folder: Path) -> Corpus:
    fields = None if read_versioned(folder / PREPARED, PREPARED_VERSION)["format_version"] >= 3 else _FIRST_FIELDS
    try:
        stored = [json.loads(lzma.decompress((folder / f"{split}.json.xz").read_bytes())) for split in Corpus._fields]
    except (OSError, ValueError, lzma.LZMAError) as error:
        raise SetupError(f"the prepared data in {folder} is damaged: {error}") from error
    return Corpus(*([_example(*values[:fields]) for values in each] for each in stored))


def _example(title: str, tags: list[str], servings: float | None, lines: list[list[Any]], *rest: Any) -> Example:
    return Example(title, tags, servings, [ExampleLine(*line) for line in lines], *rest)


def _named(folder: Path, split: str) -> Path | None:
    found = sorted(path for path in folder.glob(f"{split}.*") if path.is_file())
    usual = [folder / name for name in (f"{split}.jsonl.gz", f"{split}.jsonl") if folder / name in found]
    if len(found) > 1 and not usual:
        raise SetupError(f"{folder} has several files named {split}: {', '.join(path.name for path in found)}")
    return next(iter(usual or found), None)
