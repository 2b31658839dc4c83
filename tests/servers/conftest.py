import asyncio
import os
import shutil
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest

from sayso.servers.servers import reach_servers
from sayso.settings import Settings
from tests.servers.probes import processes_in
from tests.support.servers import own_servers

# Given a uid, it loads what it needs and then becomes that user, who may be unable to read Python.
OWNER = """
import asyncio, concurrent.futures.thread, os, sys
from sayso.servers.servers import keep_servers, own_folder
from sayso.settings import Settings

async def main(settings):
    async with own_folder(settings), keep_servers(settings) as urls:
        try:
            print(urls.database, flush=True)
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            print("interrupted", flush=True)
            await asyncio.to_thread(sys.stdin.readline)

settings = Settings(data_dir=sys.argv[1])
for uid in map(int, sys.argv[2:]):
    os.setgroups([])
    os.setgid(uid)
    os.setuid(uid)
asyncio.run(main(settings))
"""


@pytest.fixture(scope="session")
async def blank_folder(tmp_path_factory):
    """Copying a data folder is quicker than making one."""
    settings = Settings(data_dir=tmp_path_factory.mktemp("blank") / "data")
    async with own_servers(settings):
        return settings.data_dir


@pytest.fixture
async def new_folder(blank_folder, tmp_path):
    """Makes settings for a folder, and fails the test that leaves a process running in one."""

    def make(name="data", *, with_database=True):
        if with_database:
            shutil.copytree(blank_folder, tmp_path / name)
        made.append(Settings(data_dir=tmp_path / name))
        return made[-1]

    made = []
    yield make
    left = processes_in(tmp_path)
    for settings in made if left else []:
        async with reach_servers(settings, create=True):
            pass
    shutil.rmtree(tmp_path)
    assert not left


@pytest.fixture
def private(new_folder):
    return new_folder()


@pytest.fixture
def owner():
    """Another process that owns a folder's servers, as `sayso serve` does."""

    @asynccontextmanager
    async def start(data_dir, *uid):
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", OWNER, str(data_dir), *map(str, uid)),
            env=os.environ | ({"HOME": str(data_dir.parent)} if uid else {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        try:
            url = (await process.stdout.readline()).decode().strip()
            assert url, "the owner did not start"
            yield process, url
        finally:
            if process.returncode is None:
                process.kill()
            await process.communicate(b"")

    return start
