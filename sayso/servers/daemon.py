"""One server process on a data folder: find it, start it, stop it.

Nothing here depends on being the server's parent, so any Sayso process can take a server over
from one that was killed. Callers of `start` and `stop` hold the folder's change lock.
"""

import asyncio
import os
import signal
import subprocess
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from sayso.errors import SaysoError
from sayso.servers import locks
from sayso.servers.folder import Folder, hand_over, unprivileged_user
from sayso.servers.programs import installed_programs
from sayso.settings import Settings

START_SECONDS = 300  # Recovery after a crash replays the log, which takes time on a slow disk.
STOP_SECONDS = 20
LOG_BYTES = 1_000_000


class Daemon(ABC):
    name: str
    title: str

    def __init__(self, folder: Folder, settings: Settings) -> None:
        self.folder = folder
        self.settings = settings
        self.home = folder.path / self.name
        self.log = folder.path / f"{self.name}.log"
        self._pid_file = folder.path / f"{self.name}.pid"
        # The server and all its children inherit this lock: it is free only when all are gone.
        self._alive_lock = folder.path / f"{self.name}.lock"

    @property
    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    async def answers(self) -> bool: ...

    @abstractmethod
    async def prepare(self, programs: Path, lock: int) -> list[str]:
        """Makes `home` ready, while no process is using it, and returns the command to run."""

    def process(self) -> psutil.Process | None:
        """The live server. A recorded pid may have been reused since, so it is checked."""
        try:
            process = psutil.Process(int(self._pid_file.read_text()))
        except (FileNotFoundError, ValueError, psutil.Error):
            return None
        return process if self._is_ours(process) else None

    async def start(self) -> None:
        """Returns once the server answers, be it one that was running or a new one."""
        deadline = time.monotonic() + START_SECONDS
        launched: subprocess.Popen[bytes] | None = None
        while time.monotonic() < deadline:
            if launched is not None and launched.returncode is not None:
                if launched.returncode != -signal.SIGKILL:
                    raise self.failure("stopped as it started")
                launched = None
            if launched is None and self.process() is None:
                launched = await self._launch()
            if await self.answers():
                return
            await asyncio.sleep(locks.POLL_SECONDS)
        raise self.failure(f"did not answer within {START_SECONDS} s")

    async def stop(self) -> None:
        if process := self.process():
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGINT)  # To both servers: shut down cleanly, now.
                process.resume()
            await until(lambda: has_ended(process), STOP_SECONDS)
        if not await locks.is_free(self._alive_lock):
            await self._kill_remains()
        self._pid_file.unlink(missing_ok=True)

    def spawn(
        self, command: Sequence[str], home: Path, lock: int, stdin: int = subprocess.DEVNULL
    ) -> subprocess.Popen[bytes]:
        user = unprivileged_user()
        try:
            with self.log.open("ab") as log:
                child = subprocess.Popen(
                    command,
                    cwd=home,
                    # The servers need no API key, and a stray PGPORT would move the socket.
                    env={"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"},
                    stdin=stdin,
                    stdout=log,
                    stderr=log,
                    pass_fds=[lock],
                    # Out of the terminal's reach: on Ctrl-C the workers must stop first.
                    start_new_session=True,
                    umask=0o077,
                    user=user.pw_uid if user else None,
                    group=user.pw_gid if user else None,
                    extra_groups=[] if user else None,
                )
        except PermissionError:
            raise SaysoError(
                f"{f'the user {user.pw_name}' if user else 'you'} may not run {command[0]}; set "
                "SAYSO_CACHE_DIR to a folder that every user can enter and run programs from"
            ) from None
        except FileNotFoundError:
            raise SaysoError(
                f"{command[0]} is missing; remove {Path(command[0]).parents[1]} and try again"
            ) from None
        # Reaps the child whenever it ends, even if by then it is another process's to stop.
        threading.Thread(target=child.wait, daemon=True).start()
        return child

    def failure(self, what: str) -> SaysoError:
        lines = self.log.read_text(errors="replace").strip().splitlines() or ["no output"]
        grave = [line for line in lines[-5:] if "FATAL" in line or "PANIC" in line]
        return SaysoError(f"{self.title} {what} ({(grave or lines)[-1].strip()}); see {self.log}")

    async def _launch(self) -> subprocess.Popen[bytes]:
        programs = await installed_programs(self.settings)
        await self._kill_remains()
        with locks.opened(self._alive_lock) as lock:
            if not await locks.acquire(lock, patience=STOP_SECONDS):
                raise SaysoError(
                    f"a {self.title} that was started under another path or in another container "
                    f"is using {self.folder.data_dir}; stop it first"
                )
            rotate(self.log)
            command = await self.prepare(programs, lock)
            hand_over(self.home)
            child = self.spawn(command, self.home, lock)
        self._pid_file.write_text(str(child.pid))
        return child

    async def _kill_remains(self) -> None:
        """A busy PostgreSQL backend outlives its killed parent, and would block a new one."""
        psutil.process_iter.cache_clear()  # or a reused pid would keep its former identity
        remains = await asyncio.to_thread(list, filter(self._is_ours, psutil.process_iter()))
        for process in remains:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        await until(lambda: all(map(has_ended, remains)), STOP_SECONDS)

    def _is_ours(self, process: psutil.Process) -> bool:
        try:
            return (
                process.name() == self.name
                and self.folder.mark in " ".join(process.cmdline())
                and os.geteuid() in (0, process.uids().real)
                and not has_ended(process)
            )
        except psutil.Error:
            return False


def rotate(log: Path) -> None:
    if log.exists() and log.stat().st_size > LOG_BYTES:
        log.replace(log.with_suffix(".log.old"))


def has_ended(process: psutil.Process) -> bool:
    """A zombie has ended: in a container there may be no init that will ever reap it."""
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def until(condition: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:  # noqa: ASYNC110 (not our children)
        await asyncio.sleep(locks.POLL_SECONDS)
