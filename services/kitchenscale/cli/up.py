"""`kitchenscale up`."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from typing import Any

import click

from kitchenscale.cli.connection import foods_setting, model_settings
from kitchenscale.cli.serve import ANY_PORT, METRICS_PORT, WEB_PORT, log_setting, workers_setting
from kitchenscale.cli.settings import setting, variable
from kitchenscale.model.bundle import DEFAULT_BUNDLE, Bundle
from kitchenscale.process.logs import start_logging
from kitchenscale_client.limits import DEFAULT_PORT

_INTERRUPTED = 130  # the exit status when COMMAND never ran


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

    They listen on loopback, and one that dies is restarted. Any other setting of a service reaches it as its
    KITCHENSCALE_* variable.
    """
    from kitchenscale.process.signals import first_of, stop_event
    from kitchenscale.process.stack import running_stack

    async def run() -> int:
        stop = stop_event()
        passed = {variable(name): str(value) for name, value in settings.items() if value is not None}
        async with AsyncExitStack() as stack:
            starting = stack.enter_async_context(
                running_stack(port, metrics_port, None if no_web else web_port, passed)
            )
            services = await first_of(stop.wait(), starting)
            if stop.is_set():
                return _INTERRUPTED if command else 0
            found = {name: service.child.about for name, service in services.items()}
            for name, about in found.items():
                metrics = f"http://127.0.0.1:{about['metrics_port']}/metrics"
                click.echo(f"{name:<13}{about['address']:<24}pid {about['pid']:<8}{metrics}", err=bool(command))

            async def supervise() -> None:
                await first_of(stop.wait(), *(service.keep_running() for service in services.values()))

            if command:
                return await _run_beside(command, found["orchestrator"]["address"], supervise)
            page = "" if no_web else f" The page is at http://{found['web']['address']}/ ."
            click.echo(f"Ready.{page} Ctrl-C stops them all.")
            await supervise()
        return 0

    Bundle(settings["bundle"] or DEFAULT_BUNDLE)  # so that a bad one is named once, not by each service
    start_logging("up", settings["log_level"])
    return asyncio.run(run())


async def _run_beside(command: tuple[str, ...], target: str, supervise: Callable[[], Awaitable[None]]) -> int:
    """The command's status. It is stopped if the services' supervision ends first."""
    from kitchenscale.process.children import wait_or_kill
    from kitchenscale.process.signals import first_of

    process = await asyncio.create_subprocess_exec(*command, env=os.environ | {"KITCHENSCALE_TARGET": target})
    try:
        await first_of(process.wait(), supervise())
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        await wait_or_kill(process)
    return abs(await process.wait())
