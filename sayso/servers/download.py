"""Fetches conda packages through rattler, which shows its progress on a terminal."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from rattler import Client, Gateway, VirtualPackage, install, solve
from rattler.networking.middleware import RetryMiddleware

from sayso.errors import SaysoError

REQUEST_SECONDS = 600  # Enough for the largest file on a slow line; a dead line ends in an error.


async def download(channel: str, packages: Sequence[str], prefix: Path, downloads: Path) -> None:
    print("Installing PostgreSQL and Redis. This happens once.", file=sys.stderr, flush=True)
    try:
        client = Client([RetryMiddleware(3)], timeout=REQUEST_SECONDS)
        records = await solve(
            [channel],
            packages,
            gateway=Gateway(cache_dir=downloads / "index", client=client),
            virtual_packages=VirtualPackage.detect(),
        )
        await install(records, prefix, cache_dir=downloads / "packages", client=client)
    except Exception as error:  # Rattler's errors share no narrower base.
        raise SaysoError(
            f"could not install PostgreSQL and Redis ({_in_brief(error)}); check the network "
            "and free disk space and try again, or set SAYSO_CONDA_CHANNEL to a mirror, or "
            "SAYSO_DATABASE_URL and SAYSO_REDIS_URL to servers of your own"
        ) from None


def _in_brief(error: Exception) -> str:
    """The last of rattler's chain of causes, without a mirror's password."""
    cause = str(error).rpartition("Caused by:")[2]
    return " ".join(re.sub(r"(?<=://)[^/@\s]+@", "", cause).split())[:200]
