"""sayso worker: one role alone."""

import argparse
from contextlib import AsyncExitStack

from sayso.bridge.server import listen
from sayso.cli.options import add_address, add_data_dir, settings_from
from sayso.cli.service import run_service, until_stopped
from sayso.errors import SaysoError
from sayso.runtime import WORKER_ROLES, running
from sayso.schemas.base import VERBS
from sayso.servers.servers import running_urls
from sayso.settings import Settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("role", choices=(*WORKER_ROLES, "bridge"))
    parser.add_argument(
        "--verb",
        action="append",
        choices=VERBS,
        metavar="V",
        help=f"for the handler role; may be repeated (default: all of {', '.join(VERBS)})",
    )
    add_data_dir(parser)
    add_address(parser, port_help="the bridge's port; for other roles, of /healthz and /metrics")


def run(args: argparse.Namespace) -> int:
    if args.verb and args.role != "handler":
        raise SaysoError("--verb goes with the handler role")
    settings = settings_from(args)
    return run_service(settings, _work(settings, args))


async def _work(settings: Settings, args: argparse.Namespace) -> None:
    urls = running_urls(settings)
    if urls is None:
        raise SaysoError(
            "no servers to work with: set SAYSO_DATABASE_URL and SAYSO_REDIS_URL,"
            " or start `sayso serve` on this data folder"
        )
    bridge = args.role == "bridge"
    async with AsyncExitStack() as stack:
        process = await stack.enter_async_context(
            running(settings, urls, roles=() if bridge else (args.role,), verbs=args.verb or VERBS)
        )
        if bridge or args.port is not None:
            listener = stack.enter_context(listen(settings.host, settings.port))
            await stack.enter_async_context(process.serve(listener, bridge=bridge))
        await until_stopped(process)
