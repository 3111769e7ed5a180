"""`kitchenscale info`."""

import json
from dataclasses import asdict
from typing import Any

import click

from kitchenscale.cli.connection import connect, source_settings


@click.command()
@source_settings
def info(**settings: Any) -> int:
    """Print the model versions, devices and limits. The status is 1 if a predictor is missing."""
    with connect(settings) as source:
        about = source.get_info()
    click.echo(json.dumps(asdict(about), indent=2, default=str))
    return int(any(predictor.error for predictor in about.predictors))
