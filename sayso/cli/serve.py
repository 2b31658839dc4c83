"""sayso serve: every role and the bridge, in one process."""

import argparse
import os
import shutil
import sys

from sayso.bridge.server import listen, own_url
from sayso.bridge.signin import new_link
from sayso.cli.detach import detach
from sayso.cli.options import add_address, add_data_dir, settings_from
from sayso.cli.service import run_service, until_stopped
from sayso.cli.stoppable import run_stoppable
from sayso.runtime import running
from sayso.servers.servers import keep_servers, own_folder
from sayso.servers.serving import registered
from sayso.servers.terminal import contactable
from sayso.settings import Settings
from sayso.store import lock


def configure(parser: argparse.ArgumentParser) -> None:
    add_data_dir(parser)
    add_address(parser)
    parser.add_argument(
        "--detach", action="store_true", help="run in the background, until `sayso stop`"
    )


def run(args: argparse.Namespace) -> int:
    settings = settings_from(args)
    if not args.detach:
        return run_service(settings, _serve(settings))
    print(run_stoppable(detach(settings)))
    print(f"or talk in a terminal with `{_command()} chat`. `{_command()} stop` stops.")
    print(_about_claude(settings), end="")
    return 0


async def _serve(settings: Settings) -> None:
    # The folder comes before the port, so that a second `serve` is told of the first.
    # Both come before the servers, which may have to be downloaded first.
    async with own_folder(settings):
        with listen(settings.host, settings.port) as listener, registered(settings.data_dir):
            url = own_url(listener)
            async with (
                keep_servers(settings) as urls,
                running(settings, urls) as process,
                contactable(settings, process.pool, url),
                process.serve(listener, bridge=True),
            ):
                link = settings.public_url or url
                # Anyone can start a server and read what it prints, an assistant too.
                if not (await lock.state(process.pool)).locked:
                    link = await new_link(process.pool, settings.operator, link)
                # One write: whoever started a detached server reads a line, and leaves.
                sys.stdout.write(
                    f"Sayso is running. Open {link}\n"
                    f"or talk in a terminal with `{_command()} chat`. Ctrl-C stops.\n"
                    + _about_claude(settings)
                )
                sys.stdout.flush()
                await until_stopped(process)


def _command() -> str:
    """After `make run`, `sayso` is not on PATH."""
    return sys.argv[0] if sys.argv[0].endswith("sayso") and not shutil.which("sayso") else "sayso"


def _about_claude(settings: Settings) -> str:
    if settings.claude and not settings.anthropic_api_key:
        return "Claude is off: SAYSO_CLAUDE=on needs ANTHROPIC_API_KEY too.\n"
    if os.environ.get("ANTHROPIC_API_KEY") and "claude" not in settings.model_fields_set:
        return "Nothing goes to Anthropic. To use ANTHROPIC_API_KEY, set SAYSO_CLAUDE=on.\n"
    return ""
