"""`kitchenscale serve`."""

import asyncio
import sys
from dataclasses import replace
from typing import Any

import click

from kitchenscale.cli.connection import (
    client_tls,
    foods_setting,
    model_settings,
    read_token,
    token_setting,
    trust_settings,
)
from kitchenscale.cli.settings import FILE, POSITIVE, Decorator, setting, together
from kitchenscale.limits import Limits
from kitchenscale.model.bundle import DEFAULT_BUNDLE, TASKS, Bundle
from kitchenscale.orchestrator.scheduling.admission import Capacity
from kitchenscale.predictors.backends.hardware import Hardware
from kitchenscale.predictors.interface import PredictorOptions
from kitchenscale.process.logs import start_logging
from kitchenscale.rpc.options import ServerOptions
from kitchenscale.rpc.security import ServerTLS
from kitchenscale.rpc.tracing import start_tracing
from kitchenscale_client.limits import DEFAULT_PORT

METRICS_PORT = 9151  # the orchestrator's; the predictors' ports follow its own in order
WEB_PORT = 8080
ANY_PORT = click.IntRange(0, 65535)
_SECONDS = click.FloatRange(0, 86_400)
_SOME_SECONDS = click.FloatRange(0, 86_400, min_open=True)


def log_setting(default: str) -> Decorator:
    levels = click.Choice(["debug", "info", "warning", "error"], case_sensitive=False)
    return setting("--log-level", type=levels, default=default, help="debug logs every call.")


def process_settings(port: int, metrics_port: int) -> Decorator:
    return together(
        setting("--host", default=ServerOptions.host, help="The address to listen on; :: for all, IPv4 too."),
        setting("--port", type=ANY_PORT, default=port, help="For calls; 0 takes any free port."),
        setting("--metrics-port", type=ANY_PORT, default=metrics_port, help="For Prometheus, in plain HTTP."),
        setting("--health-port", type=ANY_PORT, help="Also serve gRPC health here, with no TLS, for probes."),
        setting("--tls-cert", type=FILE, help="Serve TLS with this certificate. It is also shown to services called."),
        setting("--tls-key", type=FILE, help="Its key."),
        setting("--tls-client-ca", type=FILE, help="Require callers' certificates, signed by this CA."),
        token_setting,
        setting(
            "--default-timeout",
            type=_SOME_SECONDS,
            default=ServerOptions.default_timeout,
            help="Seconds for a call with no deadline.",
        ),
        setting("--drain-delay", type=_SECONDS, default=0.0, help="Seconds to go on taking calls after SIGTERM."),
        setting(
            "--drain-timeout",
            type=_SECONDS,
            default=ServerOptions.drain_timeout,
            help="Seconds that calls in flight then get.",
        ),
        setting("--otlp-endpoint", metavar="URL", help="Send OpenTelemetry traces here; needs the tracing extra."),
        log_setting("info"),
        click.option("--stop-with-stdin", is_flag=True, hidden=True),
    )


_age_setting = setting(
    "--max-connection-age",
    type=_SOME_SECONDS,
    default=ServerOptions.max_connection_age,
    help="Seconds; shorter lets callers find new replicas sooner.",
)


def server_options(component: str, settings: dict[str, Any]) -> ServerOptions:
    start_logging(component, settings["log_level"])
    if settings["otlp_endpoint"]:
        start_tracing(component, settings["otlp_endpoint"])
    plain = {name: value for name, value in settings.items() if name in ServerOptions.__dataclass_fields__}
    tls = ServerTLS(settings["tls_cert"], settings["tls_key"], settings["tls_client_ca"])
    return ServerOptions(**plain, tls=tls, token=read_token(settings["token_file"]))


@click.group()
def serve() -> None:
    """Run one service."""


def _add_predictor(task: str, offset: int) -> None:
    @serve.command(task, help=f"Run the {task} predictor.")
    @process_settings(DEFAULT_PORT + offset, METRICS_PORT + offset)
    @_age_setting
    @model_settings
    @setting(
        "--gpu-memory-mb",
        type=POSITIVE,
        default=Hardware.gpu_memory_mb,
        help="Caps the GPU's arena, so that services share a card.",
    )
    @setting("--no-cuda-graphs", is_flag=True, help="Launch a GPU's kernels one by one, in place of replaying them.")
    @setting("--shared-cores", is_flag=True, help="The other services run on the same cores, as under up.")
    @setting(
        "--batch-tokens", type=POSITIVE, help="Padded positions a batch: 1,024 on a CPU and 8,192 on a GPU if unset."
    )
    @setting(
        "--batch-wait-ms", type=click.FloatRange(0, 1000), default=0.0, help="Fills batches; a lone call waits too."
    )
    @setting(
        "--queue-rows",
        type=POSITIVE,
        default=PredictorOptions.queue_rows,
        help="Rows that may wait; more absorbs bursts, and adds delay.",
    )
    @setting(
        "--stuck-after",
        type=_SOME_SECONDS,
        default=PredictorOptions.stuck_after,
        help="Seconds on one batch before health turns red.",
    )
    def command(**settings: Any) -> None:
        from kitchenscale.predictors.predictor import LocalPredictor
        from kitchenscale.process.predictor import run_predictor, yield_to_orchestrator

        if settings["shared_cores"]:
            yield_to_orchestrator()
        listening = server_options(task, settings)
        listening.free_port(listening.port)
        options = PredictorOptions(
            Hardware(
                settings["device"],
                settings["threads"],
                settings["gpu_memory_mb"],
                settings["shared_cores"],
                not settings["no_cuda_graphs"],
            ),
            settings["batch_tokens"],
            settings["queue_rows"],
            settings["batch_wait_ms"] / 1000,
            settings["stuck_after"],
        )
        predictor = LocalPredictor.load(Bundle(settings["bundle"] or DEFAULT_BUNDLE), task, options)
        asyncio.run(run_predictor(predictor, listening))


for _offset, _task in enumerate(TASKS, 1):
    _add_predictor(_task, _offset)

workers_setting = setting("--workers", type=POSITIVE, default=1, help="Orchestrator processes; each needs a core.")
_target_settings = together(
    *(
        setting(f"--{task}-target", default=f"127.0.0.1:{DEFAULT_PORT + offset}", help="NAME:PORT, or IP:PORT,IP:PORT.")
        for offset, task in enumerate(TASKS, 1)
    )
)
_limit_settings = together(
    setting("--max-lines-per-recipe", type=click.IntRange(1, 1000), default=Limits.lines_per_recipe, help="A limit."),
    setting(
        "--max-characters-per-line", type=click.IntRange(1, 1000), default=Limits.characters_per_line, help="A limit."
    ),
    setting("--max-tags-per-recipe", type=click.IntRange(1, 1000), default=Limits.tags_per_recipe, help="A limit."),
    setting("--max-recipes-per-call", type=click.IntRange(1, 5000), default=Limits.recipes_per_call, help="A limit."),
    setting("--max-lines-per-call", type=click.IntRange(1, 10**6), default=Limits.lines_per_call, help="A limit."),
    setting("--max-servings", type=click.IntRange(1, 10**6), default=Limits.servings, help="A limit."),
)


@serve.command()
@process_settings(DEFAULT_PORT, METRICS_PORT)
@_age_setting
@_target_settings
@trust_settings
@workers_setting
@foods_setting
@_limit_settings
@setting(
    "--max-single-calls",
    type=POSITIVE,
    default=Capacity.single_calls,
    help="In flight; fewer if they would miss their deadlines.",
)
@setting("--max-bulk-calls", type=POSITIVE, default=Capacity.bulk_calls, help="Batches and streams at once.")
@setting(
    "--max-bulk-recipes",
    type=POSITIVE,
    default=Capacity.bulk_recipes,
    help="Of theirs in flight; more keeps a GPU fuller.",
)
@setting("--cache-mb", type=click.IntRange(0), default=0, help="Memory for repeated requests' results; 0 is off.")
@click.option("--as-worker", "shared", is_flag=True, hidden=True)
def orchestrator(**settings: Any) -> None:
    """Run the orchestrator, which serves the public API."""
    from kitchenscale.foods import load_table
    from kitchenscale.process.orchestrator import OrchestratorOptions, run_orchestrator
    from kitchenscale.process.workers import run_workers

    listening = server_options("orchestrator", settings)
    if settings["workers"] > 1 and not listening.shared:
        asyncio.run(run_workers(settings["workers"], sys.argv[sys.argv.index("orchestrator") + 1 :], listening))
        return
    maxima = {name.removeprefix("max_"): value for name, value in settings.items() if name.startswith("max_")}
    chosen = OrchestratorOptions(
        {task: settings[f"{task}_target"] for task in TASKS},
        client_tls(settings) if settings["tls_ca"] else None,
        Limits(**{name: maxima[name] for name in Limits.__dataclass_fields__ if name in maxima}),
        Capacity(**{name: maxima[name] for name in Capacity.__dataclass_fields__}),
        settings["cache_mb"],
        load_table(settings["foods"]),
    )
    asyncio.run(run_orchestrator(chosen, replace(listening, metrics_port=None) if listening.shared else listening))


@serve.command()
@process_settings(WEB_PORT, METRICS_PORT + len(TASKS) + 1)
@setting("--target", default=f"127.0.0.1:{DEFAULT_PORT}", help="The orchestrator: NAME:PORT, or IP:PORT,IP:PORT.")
@trust_settings
def web(**settings: Any) -> None:
    """Run the web page and the JSON API, in front of an orchestrator."""
    from kitchenscale.web.server import run_web

    listening = server_options("web", settings)
    asyncio.run(run_web(settings["target"], client_tls(settings) if settings["tls_ca"] else None, listening))
