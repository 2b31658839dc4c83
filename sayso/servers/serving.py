"""Which process serves a data folder, so that another can find it and stop it."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from sayso.errors import SaysoError
from sayso.paths import contact_file
from sayso.servers.daemon import has_ended, until

STOP_SECONDS = 60


@contextmanager
def registered(data_dir: Path) -> Iterator[None]:
    """Names this process as the folder's server. Keeping the file open is the proof."""
    path = _pid_file(data_dir)
    try:
        data_dir.mkdir(0o700, parents=True, exist_ok=True)
        file = path.open("w")
    except OSError as error:
        raise unwritable(data_dir, error) from None
    with file:
        print(os.getpid(), file=file, flush=True)
        yield


def server_of(data_dir: Path) -> psutil.Process | None:
    """A recorded pid may have been reused by a process that does not have the file open."""
    path = _pid_file(data_dir)
    try:
        process = psutil.Process(int(path.read_text()))
        return process if any(file.path == str(path) for file in process.open_files()) else None
    except (OSError, ValueError, psutil.Error):
        return None


def url_in(data_dir: Path) -> str | None:
    """None while `serve` is starting: a contact file may be one that a killed server left."""
    with suppress(OSError, ValueError):
        contact = json.loads(contact_file(data_dir).read_bytes())
        if (server := server_of(data_dir)) and contact.get("pid") == server.pid:
            return str(contact["url"])
    return None


async def stop(server: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        server.terminate()
        await until(lambda: has_ended(server), STOP_SECONDS)
        if not has_ended(server):
            server.kill()
            await until(lambda: has_ended(server), STOP_SECONDS)


def unwritable(data_dir: Path, error: OSError) -> SaysoError:
    return SaysoError(
        f"cannot write to {data_dir} ({error.strerror}); name another with --data-dir"
    )


def _pid_file(data_dir: Path) -> Path:
    return data_dir.resolve() / "serve.pid"
