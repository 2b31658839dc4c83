"""sayso stop: stops the folder's `serve`, and any private server that a killed one left."""

import argparse

from sayso.cli.options import add_data_dir, settings_from
from sayso.cli.stoppable import run_stoppable
from sayso.paths import contact_file
from sayso.servers import serving
from sayso.servers.servers import stop_unused_servers
from sayso.settings import Settings


def configure(parser: argparse.ArgumentParser) -> None:
    add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    settings = settings_from(args)
    stopped = run_stoppable(_stop(settings))
    print("Sayso has stopped." if stopped else f"Sayso is not running on {settings.data_dir}.")
    return 0


async def _stop(settings: Settings) -> bool:
    if server := serving.server_of(settings.data_dir):
        await serving.stop(server)
    if left := await stop_unused_servers(settings):
        contact_file(settings.data_dir).unlink(missing_ok=True)
    return server is not None or left
