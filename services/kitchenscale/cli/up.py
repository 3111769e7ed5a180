"""`kitchenscale up`."""

import asyncio
import os
from typing import Any

import click

from kitchenscale.cli.connection import foods_setting, model_settings
from kitchenscale.cli.serve import ANY_PORT, METRICS_PORT, WEB_PORT, log_setting, workers_setting
from kitchenscale.cli.settings import setting, variable
from kitchenscale.errors import SetupError
from kitchenscale.model.bundle import DEFAULT_BUNDLE, Bundle
from kitchenscale_client.limits import DEFAULT_PORT


@click.command(context_settings={"allow_interspersed_args": False})
@setting(
    "--port", type=click.IntRange(0, 65532), default=DEFAULT_PORT, help="The orchestrator's; the predictors' follow it."
)
@setting("--metrics-port", type=click.IntRange(0, 65531), default=METRICS_PORT, help="Likewise; 0 takes any free ones.")
@setting("--web-port", type=ANY_PORT, default=WEB_PORT, help="For the page and the JSON API.")
@setting("--no-web", is_flag=True, help="Start the four services without the web gateway.")
@model_settings
@foods_setting
@workers_setting
@log_setting("warning")
@click.argument("command", nargs=-1, type=click.UNPROCESSED)
def up(port: int, metrics_port: int, web_port: int, no_web: bool, command: tuple[str, ...], **settings: Any) -> int:
    """Run the four services and the web gateway until Ctrl-C, or while COMMAND runs with KITCHENSCALE_TARGET set.

    They listen on loopback. Any other setting of a service reaches it as its KITCHENSCALE_* variable.
    """
    from kitchenscale.process.children import first_to_end
    from kitchenscale.process.lifecycle import stop_event
    from kitchenscale.process.stack import running_stack

    async def run() -> int:
        stop = stop_event()
        passed = {variable(name): str(value) for name, value in settings.items() if value is not None}
        async with running_stack(port, metrics_port, None if no_web else web_port, passed) as (children, found):
            for name, about in found.items():
                metrics = f"http://127.0.0.1:{about['metrics_port']}/metrics"
                click.echo(f"{name:<13}{about['address']:<24}pid {about['pid']:<8}{metrics}", err=bool(command))
            if command:
                return await _run_beside(command, found["orchestrator"]["address"], stop)
            page = "" if no_web else f" The page is at http://{found['web']['address']}/ ."
            click.echo(f"Ready.{page} Ctrl-C stops them all.")
            if dead := await first_to_end(children, stop):
                raise SetupError(f"the {dead.component} service ended with status {dead.process.returncode}")
        return 0

    Bundle(settings["bundle"] or DEFAULT_BUNDLE)  # so that a bad one is named once, not by each service
    return asyncio.run(run())


async def _run_beside(command: tuple[str, ...], target: str, stop: asyncio.Event) -> int:
    from kitchenscale.process.children import Child, first_to_end

    child = Child(
        "command", await asyncio.create_subprocess_exec(*command, env=os.environ | {"KITCHENSCALE_TARGET": target})
    )
    await first_to_end([child], stop)
    await child.stop()
    return abs(await child.process.wait())
