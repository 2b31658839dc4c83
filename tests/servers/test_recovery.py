import asyncio
import os
import shutil
import signal
from contextlib import AsyncExitStack, suppress

import asyncpg
import pytest

from sayso.errors import SaysoError
from sayso.servers import daemon
from sayso.servers.servers import reach_servers
from tests.servers.probes import eventually, ping, processes_in, query, sayso
from tests.support.servers import own_servers, server_pids


async def kill_everything_in(folder):
    async def none_left():
        left = processes_in(folder)
        for process in left:
            with suppress(ProcessLookupError):
                os.kill(process.pid, signal.SIGKILL)
        return not left

    await eventually(none_left)


async def test_a_killed_redis_comes_back(private):
    async with own_servers(private) as urls:
        killed = server_pids(private).redis
        os.kill(killed, signal.SIGKILL)

        async def replaced():
            return server_pids(private).redis not in (None, killed)

        await eventually(replaced)
        async with reach_servers(private):
            assert await ping(urls.redis)


async def test_a_killed_postgres_comes_back_though_a_backend_is_stuck(private):
    async with own_servers(private) as urls:
        await query(urls.database, "CREATE TABLE kept AS SELECT 7 AS n")
        stuck = await asyncpg.connect(urls.database)
        os.kill(stuck.get_server_pid(), signal.SIGSTOP)
        os.kill(server_pids(private).database, signal.SIGKILL)
        assert await eventually(lambda: query(urls.database, "SELECT n FROM kept")) == 7
        stuck.terminate()


async def test_servers_of_a_killed_owner_are_taken_over(private, owner):
    async with owner(private.data_dir):
        left = server_pids(private)
    async with own_servers(private) as urls:
        assert server_pids(private) == left
        os.kill(left.database, signal.SIGKILL)
        assert await eventually(lambda: query(urls.database, "SELECT 1")) == 1
        assert server_pids(private).database != left.database


async def test_stop_clears_away_the_servers_of_a_killed_owner(private, owner):
    async with owner(private.data_dir):
        pass
    assert (await sayso(private, "stop")).out == "Sayso has stopped.\n"
    assert processes_in(private.data_dir) == []


async def test_a_stranger_with_an_old_pid_is_left_alone(private, new_folder, owner):
    async with owner(private.data_dir) as (_, url):
        await query(url, "CREATE TABLE kept AS SELECT 7 AS n")
    await kill_everything_in(private.data_dir)

    neighbour = new_folder("neighbour")
    async with own_servers(neighbour):
        strangers = server_pids(neighbour)
        servers = private.data_dir / "servers"
        (servers / "redis-server.pid").write_text(str(strangers.redis))
        for name in ("postgres.pid", "postgres/postmaster.pid", "postgres/.s.PGSQL.5432.lock"):
            (servers / name).write_text(f"{strangers.database}\n")
        async with own_servers(private) as urls:
            assert await query(urls.database, "SELECT n FROM kept") == 7
        assert server_pids(neighbour) == strangers


async def test_servers_of_a_deleted_folder_are_cleared_away(private, owner):
    async with owner(private.data_dir) as (_, url):
        await query(url, "CREATE TABLE gone ()")
    shutil.rmtree(private.data_dir)
    async with own_servers(private) as urls:
        assert await query(urls.database, "SELECT to_regclass('gone')") is None
    assert processes_in(private.data_dir.parent) == []


async def test_one_folder_never_gets_two_postgres(private, owner, monkeypatch):
    moved = private.model_copy(update={"data_dir": private.data_dir.with_name("moved")})
    async with owner(private.data_dir):
        private.data_dir.rename(moved.data_dir)
    with monkeypatch.context() as patch:
        patch.setattr(daemon, "STOP_SECONDS", 0.1)
        with pytest.raises(SaysoError, match="started under another path"):
            await AsyncExitStack().enter_async_context(own_servers(moved))
    moved.data_dir.rename(private.data_dir)
    async with reach_servers(private) as urls:
        assert await query(urls.database, "SELECT 1") == 1


async def test_an_interrupted_first_start_is_begun_again(new_folder):
    settings = new_folder(with_database=False)
    first = asyncio.create_task(AsyncExitStack().enter_async_context(own_servers(settings)))

    async def under_way():
        return (settings.data_dir / "servers/postgres.new/PG_VERSION").exists()

    await eventually(under_way)
    first.cancel()
    await asyncio.wait([first])
    assert processes_in(settings.data_dir) == []
    async with own_servers(settings) as urls:
        assert await query(urls.database, "SELECT 1") == 1
