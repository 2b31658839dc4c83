"""Starts this machine's server when none is up, so that nobody has to keep a terminal open."""

import asyncio
import os
import subprocess
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path
from urllib.parse import urlsplit

from sayso.client.contact import Locator
from sayso.client.errors import Unreachable

# All that a server takes from an assistant's environment: how to run, and how to download.
_INHERITED = (
    *("PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_*", "TZ", "TMPDIR", "XDG_*"),
    *("PYTHONPATH", "LD_LIBRARY_PATH", "*_PROXY", "SSL_CERT_*", "HF_ENDPOINT", "HF_HUB_*"),
    *("SAYSO_PORT", "SAYSO_OPERATOR", "SAYSO_CACHE_DIR", "SAYSO_CONDA_CHANNEL", "SAYSO_MODEL_DIR"),
    "SAYSO_LOCAL_MODEL",
)
_OWN_SERVERS = ("SAYSO_DATABASE_URL", "SAYSO_REDIS_URL", "SAYSO_STREAM_PREFIX", "PG*")


async def ensure_running(locator: Locator, *, as_owner: bool = False) -> None:
    """Only the owner's settings pass on whole. Cancelling leaves the server to finish starting."""
    if locator.url or await _is_listening(locator):
        return
    folder = locator.data_dir
    # An assistant starts this without the shell's settings. A new, empty database in place of
    # the owner's own would look like lost memory.
    had_own_database = (folder / "local-token").exists() and not _has_a_private_database(folder)
    if had_own_database and "SAYSO_DATABASE_URL" not in os.environ:
        raise locator.unreachable()
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        # Not asyncio's subprocess, which is killed along with the loop.
        starter = subprocess.Popen(  # noqa: ASYNC220
            [sys.executable, "-P", "-m", "sayso", "serve", "--detach", f"--data-dir={folder}"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # It has a sign-in link, which no model may see.
            stderr=errors,
            start_new_session=True,
            env=None if as_owner else _without_assistants_settings(folder),
        )
        while starter.poll() is None:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        if starter.returncode:
            errors.seek(0)
            cause = errors.read().strip().rpartition("\n")[2].removeprefix("sayso: ")
            raise Unreachable(f"no server is running, and one could not be started: {cause}")


def _has_a_private_database(folder: Path) -> bool:
    return (folder / "servers" / "postgres").exists()


def _without_assistants_settings(folder: Path) -> dict[str, str]:
    allowed = _INHERITED if _has_a_private_database(folder) else _INHERITED + _OWN_SERVERS
    return {
        name: value
        for name, value in os.environ.items()
        if any(fnmatch(name.upper(), pattern) for pattern in allowed)
    }


async def _is_listening(locator: Locator) -> bool:
    """A server that was killed leaves its contact file."""
    try:
        address = urlsplit(locator.address())
        _, writer = await asyncio.open_connection(address.hostname, address.port)
    except (Unreachable, OSError):
        return False
    writer.close()
    return True
