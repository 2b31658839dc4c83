"""Backs the database up to a file and restores it, through pg_dump and pg_restore."""

import asyncio
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

from sayso.errors import SaysoError
from sayso.servers.postgres import sync
from sayso.servers.programs import installed_programs
from sayso.servers.servers import own_folder, reach_database, reach_servers
from sayso.settings import Settings
from sayso.store.database import connect


async def back_up(settings: Settings, file: Path, *, replace: bool = False) -> None:
    """Writes one consistent snapshot. `file` appears only once it is whole and on the disk."""
    if file.is_dir():
        raise SaysoError(f"{file} is a folder; name a file inside it")
    if file.exists() and not file.is_file():
        raise SaysoError(f"{file} is not a regular file; choose another name")
    if os.path.lexists(file) and not replace:
        raise _already_there(file)
    async with reach_database(settings) as url:
        if not (settings.database_url or await _has_tables(url)):
            raise SaysoError(f"{settings.data_dir} has no data to back up; check --data-dir")
        pg_dump = await installed_programs(settings) / "pg_dump"
        url, environment = _password_apart(url)
        try:
            descriptor, draft = tempfile.mkstemp(".partial", ".sayso-", file.parent)
            os.close(descriptor)
            try:
                options = ["--format=custom", "--no-password", f"--file={draft}", f"--dbname={url}"]
                await _run(pg_dump, options, "no backup was written", environment)
                _publish(Path(draft), file, replace)
            finally:
                Path(draft).unlink(missing_ok=True)
        except OSError as error:
            raise SaysoError(f"cannot write {file}: {error.strerror}") from None


async def restore(settings: Settings, file: Path) -> None:
    """Fills an empty data folder in one transaction, so a failure leaves it empty."""
    if settings.database_url:
        raise SaysoError(
            "restore fills a data folder, but SAYSO_DATABASE_URL is set; "
            "unset it, or use pg_restore on that server"
        )
    if not file.is_file():
        raise SaysoError(f"there is no backup file at {file}")
    pg_restore = await installed_programs(settings) / "pg_restore"
    source = str(file.absolute())
    contents = await _run(pg_restore, ["--list", source], f"{file} is not a Sayso backup")
    if not all(f" TABLE DATA public {table} " in contents for table in ("engagements", "steps")):
        raise SaysoError(f"{file} is not a Sayso backup: it holds some other database")
    async with reach_servers(settings, create=True) as urls:
        if await _has_tables(urls.database):
            raise SaysoError(
                f"{settings.data_dir} already has data; restore into a new folder with --data-dir"
            )
        # Owned, so that no `serve` creates tables meanwhile.
        async with own_folder(settings):
            options = ["--single-transaction", "--no-owner", "--no-privileges"]
            target = f"--dbname={urls.database}"
            await _run(pg_restore, [*options, target, source], "nothing was restored")


async def _has_tables(url: str) -> bool:
    connection = await connect(url)
    try:
        return bool(await connection.fetchval("SELECT EXISTS (SELECT FROM pg_stat_user_tables)"))
    finally:
        await connection.close()


def _password_apart(url: str) -> tuple[str, dict[str, str]]:
    """Moves a URL's password to the environment: every user can read a command line."""
    password = urlsplit(url).password
    if password is None:
        return url, {}
    return url.replace(f":{password}@", "@", 1), {"PGPASSWORD": unquote(password)}


def _publish(draft: Path, file: Path, replace: bool) -> None:
    sync(draft)
    try:
        os.link(draft, file)  # Unlike a rename, it fails if the name was taken meanwhile.
    except OSError:  # The name is taken, or this disk has no hard links.
        if os.path.lexists(file) and not replace:
            raise _already_there(file) from None
        draft.replace(file)
    sync(file.parent)


def _already_there(file: Path) -> SaysoError:
    return SaysoError(f"{file} already exists; choose another name, or pass --force to replace it")


async def _run(
    program: Path,
    options: Sequence[str],
    on_failure: str,
    environment: Mapping[str, str] | None = None,
) -> str:
    child = await asyncio.create_subprocess_exec(
        program,
        *options,
        env={**os.environ, **(environment or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    try:
        printed, complaints = await child.communicate()
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    if child.returncode != 0:
        # One line alone: those after it can quote a row.
        lines = complaints.decode(errors="replace").splitlines()
        errors = [line for line in lines if "error:" in line]
        reason = (errors or lines or [f"{program.name} was stopped"])[0]
        raise SaysoError(f"{on_failure} ({reason})")
    return printed.decode(errors="replace")
