import asyncio
import os
import pwd
import shutil
import signal
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

import asyncpg
import psutil
import pytest

from sayso.errors import SaysoError
from sayso.servers.folder import Folder
from sayso.servers.programs import installed_programs
from sayso.servers.servers import reach_servers, running_urls
from tests.servers.probes import ping, processes_in, query, refusal, sayso
from tests.support.servers import ServerPids, own_servers, server_pids

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="about running as root")


async def test_data_outlives_the_servers(private):
    async with own_servers(private) as urls:
        assert running_urls(private) == urls
        assert await ping(urls.redis)
        await query(urls.database, "CREATE TABLE kept AS SELECT 7 AS n")
    assert running_urls(private) is None
    assert processes_in(private.data_dir) == []
    async with own_servers(private) as urls:
        assert await query(urls.database, "SELECT n FROM kept") == 7


async def test_database_is_durable_and_reads_any_script(private):
    async with own_servers(private) as urls:
        for extension in ("vector", "pg_trgm"):
            await query(urls.database, f"CREATE EXTENSION {extension}")
        for claim in (
            "current_setting('fsync') = 'on' AND current_setting('synchronous_commit') = 'on'",
            "lower('ÉCOLE МОСКВА ΑΘΉΝΑ') = 'école москва αθήνα'",
            "'Zürich' ILIKE 'ZÜR%'",
            "similarity('Москва', 'москве') > 0.5",
            "to_tsvector('simple', 'МОСКВА, 東京') @@ to_tsquery('simple', 'москва & 東京')",
            "'[0,3]'::vector <-> '[4,0]' = 5",
        ):
            assert await query(urls.database, f"SELECT {claim}"), claim


async def test_servers_are_closed_to_others(private):
    private.data_dir.chmod(0o755)
    (private.data_dir / "servers").chmod(0o755)
    async with own_servers(private):
        pids = server_pids(private)
        for pid in (pids.database, pids.redis):
            server = psutil.Process(pid)
            assert server.net_connections("inet") == []
            assert server.uids().real != 0
        assert (private.data_dir / "servers").stat().st_mode & 0o077 == 0


async def test_peoples_words_stay_out_of_the_log(private):
    async with own_servers(private) as urls:
        await query(urls.database, "CREATE TABLE said (words text CHECK (words = ''))")
        for statement in ("INSERT INTO said VALUES ($1)", "SELECT $1::text::int -- marzipan"):
            with pytest.raises(asyncpg.PostgresError):
                await query(urls.database, statement, "marzipan")
    log = (private.data_dir / "servers/postgres.log").read_text()
    assert "ready to accept connections" in log
    assert "marzipan" not in log


async def test_a_long_odd_path_gets_short_urls(new_folder):
    settings = new_folder("my notes, 100% 'mine' & дом?/" + "x" * 120, with_database=False)
    async with own_servers(settings) as urls:
        assert await ping(urls.redis)
        printed = (await sayso(settings, "db", "url")).out.strip()
        psql = await asyncio.create_subprocess_exec(
            await installed_programs(settings) / "psql", printed, "-qc", "CREATE TABLE seen ()"
        )
        assert await psql.wait() == 0
        assert await query(urls.database, "SELECT count(*) FROM seen") == 0
    assert not Folder(settings.data_dir).short_path.is_symlink()


async def test_db_url_names_either_server_or_says_that_none_runs(private):
    assert "start `sayso serve`" in refusal(await sayso(private, "db", "url"))
    async with own_servers(private) as urls:
        assert (await sayso(private, "db", "url", "--redis")).out == f"{urls.redis}\n"


async def test_configured_urls_are_used_together_or_alone(private, new_folder):
    other = new_folder("other", with_database=False)
    async with own_servers(private) as given:
        both = other.model_copy(update={"database_url": given.database, "redis_url": given.redis})
        async with own_servers(both) as urls, reach_servers(both) as reached:
            assert urls == reached == running_urls(both) == given
        assert not other.data_dir.exists()

        async with own_servers(both.model_copy(update={"redis_url": None})) as urls:
            assert urls.database == given.database
            assert urls.redis != given.redis
            assert await ping(urls.redis)
            assert server_pids(other).database is None

    async with own_servers(private.model_copy(update={"redis_url": given.redis})) as urls:
        assert await query(urls.database, "SELECT 1") == 1
        assert server_pids(private).redis is None


async def test_a_second_owner_is_refused_and_disturbs_nothing(private):
    async with own_servers(private):
        before = server_pids(private)
        with pytest.raises(SaysoError, match=r"already serving .* --data-dir"):
            await AsyncExitStack().enter_async_context(own_servers(private))
        assert server_pids(private) == before


async def test_a_command_makes_no_database_unasked(new_folder):
    settings = new_folder(with_database=False)
    with pytest.raises(SaysoError, match="has no database"):
        await AsyncExitStack().enter_async_context(reach_servers(settings))
    assert not settings.data_dir.exists()


async def test_commands_and_an_owner_may_all_start_at_once(new_folder):
    settings = new_folder(with_database=False)
    everyone = asyncio.Barrier(3)

    async def use(servers):
        async with servers as urls:
            await everyone.wait()
            return await query(urls.database, "SELECT pg_postmaster_start_time()")

    started = await asyncio.gather(
        use(reach_servers(settings, create=True)),
        use(own_servers(settings)),
        use(reach_servers(settings)),
    )
    assert len(set(started)) == 1


async def test_the_last_to_leave_stops_the_servers(private):
    async with AsyncExitStack() as command:
        async with own_servers(private):
            urls = await command.enter_async_context(reach_servers(private))
        assert await query(urls.database, "SELECT 1") == 1
    assert server_pids(private) == ServerPids(None, None)


async def test_ctrl_c_reaches_the_owner_alone(private, owner):
    async with owner(private.data_dir) as (process, url):
        before = server_pids(private)
        os.killpg(process.pid, signal.SIGINT)
        assert await process.stdout.readline() == b"interrupted\n"
        assert await query(url, "SELECT 1") == 1
        assert server_pids(private) == before
        await process.communicate(b"\n")
    assert processes_in(private.data_dir) == []


@pytest.mark.parametrize(
    ("file", "content", "complaint"),
    [
        ("PG_VERSION", "17\n", "made by PostgreSQL 17"),
        ("postgresql.conf", "nonsense\n", "stopped as it started .*contains errors.*postgres.log"),
    ],
)
async def test_a_database_that_cannot_start_says_why(private, file, content, complaint):
    (private.data_dir / "servers/postgres" / file).write_text(content)
    with pytest.raises(SaysoError, match=complaint):
        await AsyncExitStack().enter_async_context(own_servers(private))


async def test_a_file_is_no_data_folder(new_folder):
    settings = new_folder(with_database=False)
    settings.data_dir.touch()
    with pytest.raises(SaysoError, match="Not a directory; choose another"):
        await AsyncExitStack().enter_async_context(own_servers(settings))


@needs_root
async def test_root_leaves_closed_folders_closed(private):
    for folder in (private.data_dir, private.data_dir.parent):
        folder.chmod(0o700)
    async with own_servers(private) as urls:
        assert await query(urls.database, "SELECT 1") == 1
    for folder in (private.data_dir, private.data_dir.parent):
        assert (folder.stat().st_mode & 0o777, folder.stat().st_uid) == (0o700, 0)


@needs_root
async def test_root_is_told_when_the_cache_is_out_of_reach(private, tmp_path):
    prefix = (await installed_programs(private)).parent
    closed = tmp_path / "cache"
    closed.mkdir(0o700)
    (closed / prefix.name).symlink_to(prefix)
    settings = private.model_copy(update={"cache_dir": closed})
    with pytest.raises(SaysoError, match=r"may not run .* SAYSO_CACHE_DIR"):
        await AsyncExitStack().enter_async_context(own_servers(settings))


@needs_root
async def test_an_ordinary_user_runs_the_servers_as_themselves(private, owner):
    uid = pwd.getpwnam("daemon").pw_uid
    home = Path(tempfile.mkdtemp(dir="/tmp"))
    os.chown(home, uid, uid)
    try:
        async with owner(home / "data", uid) as (process, url):
            try:
                assert await query(url, "SELECT 1") == 1
                assert {server.uids().real for server in processes_in(home)} == {uid}
                with pytest.raises(SaysoError, match="belongs to another user"):
                    running_urls(private.model_copy(update={"data_dir": home / "data"}))
            finally:
                process.send_signal(signal.SIGINT)
                await process.communicate(b"\n")
        assert processes_in(home) == []
    finally:
        shutil.rmtree(home)
