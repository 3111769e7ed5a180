"""Where a job's answers go: a stream, or a file that appears only when whole and whose job can be resumed."""

import gzip
import hashlib
import json
import os
import pickle
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

from kitchenscale.errors import SetupError
from kitchenscale.files.records import Record
from kitchenscale.storage import atomic_file, write_atomically

FORMAT_VERSION = 1  # of job.json
_SAVE_EVERY = 1.0  # seconds


class JobProgress(NamedTuple):
    done: int = 0  # records
    refused: int = 0
    size: int = 0  # bytes of their answers
    digest: str = ""  # of those records, in order


class StreamOutput:
    def __init__(self, stream: IO[bytes], encoding: str = "utf-8") -> None:
        self._stream, self._encoding, self._is_watched = stream, encoding, stream.isatty()
        self.progress = JobProgress()

    def remaining(self, records: Iterator[Record]) -> Iterator[Record]:
        """The records that are still to be answered."""
        return records

    def write(self, text: str) -> int:
        size = self._stream.write(text.encode(self._encoding, "replace"))
        if self._is_watched:
            self._stream.flush()
        return size

    def add(self, record: Record, text: str, refused: bool) -> None:
        done, refusals, size, _ = self.progress
        self.progress = JobProgress(done + 1, refusals + refused, size + self.write(text), self._digest(record))

    def _digest(self, record: Record) -> str:
        return ""


class FileOutput(StreamOutput):
    """Works in a hidden folder beside the file: `answers` so far, and `job.json`, which says how many are sound.

    `job` stands for the command and its flags. A later run of the same job, on input that begins with the same
    records, goes on from there.
    """

    def __init__(self, folder: Path, answers: IO[bytes], passed: IO[bytes], job: str) -> None:
        super().__init__(answers)
        self._passed = passed  # the records passed over, since a pipe cannot be read again
        self._saved, self._job, self._saved_at = folder / "job.json", job, time.monotonic()
        self.progress = self._load()

    def remaining(self, records: Iterator[Record]) -> Iterator[Record]:
        """Passes over the records that were answered. If they are other ones, the job starts anew."""
        digest, count = "", 0
        for record in islice(records, self.progress.done):
            digest, count = _chained(digest, record), count + 1
            pickle.dump(record, self._passed)
        if digest == self.progress.digest:
            count = 0
        else:
            self.progress = JobProgress()
            self.save()
        self._stream.truncate(self.progress.size)
        self._stream.seek(self.progress.size)
        self._passed.seek(0)
        return chain((pickle.load(self._passed) for _ in range(count)), records)

    def add(self, record: Record, text: str, refused: bool) -> None:
        super().add(record, text, refused)
        if time.monotonic() - self._saved_at > _SAVE_EVERY:
            self.save()

    def save(self) -> None:
        progress = self.progress
        self._stream.flush()
        os.fsync(self._stream.fileno())
        state = {"format_version": FORMAT_VERSION, "job": self._job, **progress._asdict()}
        write_atomically(self._saved, json.dumps(state).encode())
        self._saved_at = time.monotonic()

    def _digest(self, record: Record) -> str:
        return _chained(self.progress.digest, record)

    def _load(self) -> JobProgress:
        try:
            state = json.loads(self._saved.read_bytes())
            if state["format_version"] > FORMAT_VERSION:
                raise SetupError(f"{self._saved} is from a later release: use that, or delete its folder")
            progress = JobProgress(int(state["done"]), int(state["refused"]), int(state["size"]), state["digest"])
            is_sound = min(progress[:3]) >= 0 and progress.size <= os.fstat(self._stream.fileno()).st_size
            return progress if is_sound and state["job"] == self._job else JobProgress()
        except (OSError, ValueError, LookupError, TypeError):  # with no account of them, the answers are made anew
            return JobProgress()


def _chained(digest: str, record: Record) -> str:
    return hashlib.sha256(ascii((digest, record.id, record.recipe)).encode()).hexdigest()


def is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


@contextmanager
def open_output(path: Path, job: str) -> Iterator[StreamOutput]:
    """If the block fails, the old file stays, and so does what was answered, for the next run."""
    if path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as device:
            yield StreamOutput(device)
        return
    final = path.resolve()
    folder = final.with_name(f".{final.name[:200]}.partial")
    with _claimed(folder, path) as answers, tempfile.TemporaryFile(dir=folder) as passed:
        output = FileOutput(folder, answers, passed, job)
        try:
            yield output
            _publish(answers, folder / "answers", final, is_gzip(path))
        except BaseException:
            if output.progress.done:
                with suppress(OSError, SetupError, ValueError):  # a full disk: the last account still holds
                    output.save()
            else:
                shutil.rmtree(folder, ignore_errors=True)
            raise
    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _claimed(folder: Path, path: Path) -> Iterator[IO[bytes]]:
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        (folder / "answers").touch()
        answers = (folder / "answers").open("r+b")
    except OSError as error:
        raise SetupError(f"cannot write {path}: {error.strerror}") from error
    with answers:
        try:
            import fcntl

            fcntl.flock(answers, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SetupError(f"another job is writing {path}") from None
        except (ImportError, OSError):  # Windows, and some network drives, have no such lock
            pass
        yield answers


def _publish(answers: IO[bytes], partial: Path, final: Path, zipped: bool) -> None:
    answers.flush()
    if zipped:
        answers.seek(0)
        with atomic_file(final, binary=True) as out, gzip.GzipFile("", "wb", 6, out, mtime=0) as packed:
            shutil.copyfileobj(answers, packed)
        return
    os.fsync(answers.fileno())
    answers.close()
    if final.exists():
        shutil.copymode(final, partial)
    partial.replace(final)
