"""Fetches conda packages through rattler, with a progress bar on standard error."""

import re
from collections.abc import Sequence
from pathlib import Path

from rattler import Client, Gateway, VirtualPackage, install, solve
from rattler.install import InstallerReporter
from rattler.networking.middleware import RetryMiddleware
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress

from sayso.errors import SaysoError

REQUEST_SECONDS = 600  # Enough for the largest file on a slow line; a dead line ends in an error.


class _Reporter(InstallerReporter):
    """Adds the bytes of all downloads into one bar. Rattler calls it from its own threads."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.bar = progress.add_task("", total=None)
        self.received: dict[int, int] = {}

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self.progress.advance(self.bar, progress - self.received.get(download_idx, 0))
        self.received[download_idx] = progress


async def download(channel: str, packages: Sequence[str], prefix: Path, downloads: Path) -> None:
    console = Console(stderr=True)
    console.print("Installing PostgreSQL and Redis. This happens once.", highlight=False)
    columns = (BarColumn(), DownloadColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        reporter = _Reporter(bar)  # type: ignore[abstract]  # Rattler's defaults are empty.
        try:
            client = Client([RetryMiddleware(3)], timeout=REQUEST_SECONDS)
            records = await solve(
                [channel],
                packages,
                gateway=Gateway(cache_dir=downloads / "index", client=client),
                virtual_packages=VirtualPackage.detect(),
            )
            bar.update(reporter.bar, total=sum(record.size or 0 for record in records))
            await install(
                records, prefix, cache_dir=downloads / "packages", client=client, reporter=reporter
            )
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
