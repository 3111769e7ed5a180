"""On a GPU: throughput, one caller's latency, and what batching is worth against batches of one."""

import json
import subprocess
from pathlib import Path

import click

from benchmarks.rig import KITCHENSCALE, four_services


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--workers", default=6, help="Orchestrator processes.")
@click.option("--device", default="cuda", help="cpu rehearses it.")
@click.option("--seconds", default=10.0)
def main(file: Path, workers: int, device: str, seconds: float) -> None:
    many = f"--processes={workers}", f"--callers={4 * workers}", "--batch=64"
    for name, flags, loads in (
        ("batching", (), (("--callers=1",), many)),
        ("batches of one", ("--batch-tokens=1",), (many,)),
    ):
        with four_services(device, workers, *flags) as services:
            command = (
                *KITCHENSCALE,
                "bench",
                str(file),
                f"--target={services['orchestrator'].address}",
                f"--seconds={seconds}",
            )
            for load in loads:
                click.echo(json.dumps({name: json.loads(subprocess.check_output([*command, "--json", *load]))}))


if __name__ == "__main__":
    main()
