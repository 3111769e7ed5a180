import json
import subprocess
from contextlib import contextmanager

import psutil
import pytest

from support.processes import KITCHENSCALE, eventually, run

# Given lines need no model, and so a thousand recipes take little time.
LINES = [[f"{n} g flour", "milk" if n % 50 == 0 else "2 eggs"] * (n % 99 != 7) for n in range(1, 1601)]
RECIPES = [json.dumps({"id": n, "ingredients": lines}) + "\n" for n, lines in enumerate(LINES)]


def is_waiting(worker):
    """It has loaded its engine, and stopped computing."""
    return worker.memory_info().rss > 80e6 and worker.cpu_percent(0.5) == 0


@contextmanager
def with_workers(out):
    command = [*KITCHENSCALE, "weigh", "--processes=2", "--output", out]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as job:
        try:
            job.stdin.writelines(RECIPES[:900])
            job.stdin.flush()
            eventually(lambda: len(psutil.Process(job.pid).children()) == 2)
            yield job, psutil.Process(job.pid).children()
        finally:
            job.kill()


def test_workers_write_what_one_process_does_even_if_one_dies(tmp_path):
    with with_workers(tmp_path / "out.csv") as (job, workers):
        eventually(lambda: all(map(is_waiting, workers)))
        workers[0].kill()
        written = workers[1].io_counters().write_chars
        job.stdin.writelines(RECIPES[900:])
        job.stdin.flush()
        eventually(lambda: workers[1].io_counters().write_chars > written + 10_000)
        job.stdin.close()
        assert job.wait(100) == 3
    alone = run("weigh", "--processes=1", "--format=csv", stdin="".join(RECIPES))
    assert (tmp_path / "out.csv").read_text() == alone.stdout


@pytest.mark.parametrize(("stop", "status"), [("terminate", 130), ("kill", -9)])
def test_workers_end_with_their_job(tmp_path, stop, status):
    with with_workers(tmp_path / "out.jsonl") as (job, workers):
        getattr(job, stop)()
        assert job.wait(30) == status
    eventually(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in workers))
