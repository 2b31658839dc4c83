"""sayso serve: every role and the bridge, in one process."""

import argparse
import json
import os
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from sayso.bridge.server import listen, own_url
from sayso.bridge.signin import new_link
from sayso.cli.detach import detach
from sayso.cli.options import add_address, add_data_dir, settings_from
from sayso.cli.service import run_service, until_stopped
from sayso.cli.stoppable import run_stoppable
from sayso.paths import contact_file
from sayso.runtime import running
from sayso.servers.servers import keep_servers, own_folder
from sayso.servers.serving import registered, unwritable
from sayso.settings import Settings
from sayso.store import tokens
from sayso.store.database import Pool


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
    return 0


async def _serve(settings: Settings) -> None:
    # The folder comes before the port, so that a second `serve` hears what it really met.
    # Both come before the servers, which may have to be downloaded first.
    async with own_folder(settings):
        with listen(settings.host, settings.port) as listener, registered(settings.data_dir):
            url = own_url(listener)
            async with (
                keep_servers(settings) as urls,
                running(settings, urls) as process,
                _contactable(settings, process.pool, url),
                process.serve(listener, bridge=True),
            ):
                link = await new_link(process.pool, settings.operator, settings.public_url or url)
                # One write: whoever started a detached server reads a line, and leaves.
                sys.stdout.write(
                    f"Sayso is running. Open {link}\n"
                    f"or talk in a terminal with `{_command()} chat`. Ctrl-C stops.\n"
                )
                sys.stdout.flush()
                await until_stopped(process)


def _command() -> str:
    """After `make run`, `sayso` is not on PATH."""
    return sys.argv[0] if sys.argv[0].endswith("sayso") and not shutil.which("sayso") else "sayso"


@asynccontextmanager
async def _contactable(settings: Settings, pool: Pool, url: str) -> AsyncIterator[None]:
    """Tells this machine's terminal commands where the server is, and as whom to speak."""
    path = contact_file(settings.data_dir)
    kept = settings.data_dir / "local-token"
    token = ""
    with suppress(OSError, UnicodeDecodeError):
        token = kept.read_text(encoding="utf-8")
    # The same token from start to start, so that an open chat, and its question, outlive one.
    identity = await tokens.identify(pool, token)
    if identity is None or identity.operator != settings.operator:
        token = await tokens.create(pool, settings.operator)
        _write_private(kept, token)
    _write_private(path, json.dumps({"url": url, "token": token, "pid": os.getpid()}))
    try:
        yield
    finally:
        path.unlink(missing_ok=True)


def _write_private(path: Path, text: str) -> None:
    draft = path.with_suffix(f".{os.getpid()}")
    try:
        draft.touch(mode=0o600)
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise unwritable(path.parent, error) from None
