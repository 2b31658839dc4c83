import asyncio
import os
import shutil
from contextlib import asynccontextmanager

import asyncpg
import httpx
import psutil
import pytest

from sayso.errors import SaysoError
from sayso.servers.archive import back_up, restore
from sayso.servers.servers import reach_servers
from sayso.store.migrate import migrate
from tests.servers.probes import eventually, query, refusal, sayso
from tests.support.process import SAYSO, Serve
from tests.support.servers import own_servers

NAMES = "SELECT array_agg(name) FROM engagements"
ADD = "INSERT INTO engagements (operator, name) VALUES ('me', $1)"


@pytest.fixture
async def live(private):
    async with own_servers(private) as urls:
        await migrate(urls.database)
        await query(urls.database, ADD, "сад")
        yield urls.database


@pytest.fixture
def shelf(tmp_path):
    (tmp_path / "shelf").mkdir()
    return tmp_path / "shelf"


@asynccontextmanager
async def stalled_backup(settings, url, file, **environment):
    """A `sayso backup` whose pg_dump waits for a table until the block ends."""
    blocker = await asyncpg.connect(url)
    await blocker.execute("BEGIN; LOCK engagements")
    process = await asyncio.create_subprocess_exec(
        *SAYSO, "backup", file, "--data-dir", settings.data_dir, env=os.environ | environment
    )
    try:
        waiting = "SELECT pid FROM pg_locks WHERE NOT granted"
        yield process, await eventually(lambda: query(url, waiting))
    finally:
        await blocker.close()
        await process.communicate()


async def test_round_trip_through_the_product(private, new_folder, shelf):
    async def say(serve, token, turn_id, text):
        async with httpx.AsyncClient(headers={"Authorization": f"Bearer {token}"}) as http:
            turn = {"turn_id": turn_id, "text": text}
            answer = await http.post(
                f"{serve.url}/v1/engagements/main/turns", json=turn, timeout=30
            )
            return answer.raise_for_status().json()

    without_model = {"SAYSO_LOCAL_MODEL": "false"}
    async with Serve(private.data_dir, without_model) as first:
        await say(first, first.token, "a", "note: the ferry leaves at nine")
        await say(first, first.token, "b", "note: der Schlüssel liegt im Schuppen")
        saved = await say(first, first.token, "c", "commit 1")
        assert "Saved 1" in saved["companion_message"]
        assert (await sayso(private, "backup", shelf / "a")).code == 0

    copy = new_folder("copy", with_database=False)
    assert (await sayso(copy, "restore", shelf / "a")).code == 0
    async with Serve(copy.data_dir, without_model) as second:
        assert await say(second, first.token, "c", "commit 1") == saved
        message = (await say(second, first.token, "d", "commit 2"))["companion_message"]
        assert "Saved 2" in message
        assert "der Schlüssel liegt im Schuppen" in message


async def test_a_live_backup_holds_what_was_committed(private, live, new_folder, shelf):
    writer = await asyncpg.connect(live)
    await writer.execute("BEGIN")
    await writer.execute(ADD, "unfinished")
    await back_up(private, shelf / "a")
    await writer.close()
    assert [(file.name, file.stat().st_mode & 0o777) for file in shelf.iterdir()] == [("a", 0o600)]

    copy = new_folder("copy")
    await restore(copy, shelf / "a")
    async with reach_servers(copy) as urls:
        assert await query(urls.database, NAMES) == ["сад"]
        with pytest.raises(asyncpg.PostgresError):
            await query(urls.database, "TRUNCATE steps CASCADE")


async def test_only_force_replaces_a_file(private, live, shelf):
    (shelf / "a").write_text("earlier")
    assert "--force" in refusal(await sayso(private, "backup", shelf / "a"))
    assert (shelf / "a").read_text() == "earlier"
    assert (await sayso(private, "backup", shelf / "a", "--force")).code == 0
    assert (shelf / "a").read_bytes().startswith(b"PGDMP")


async def test_a_file_that_appears_meanwhile_is_kept(private, live, shelf):
    async with stalled_backup(private, live, shelf / "a") as (process, _):
        (shelf / "a").write_text("theirs")
    assert process.returncode == 1
    assert [file.read_text() for file in shelf.iterdir()] == ["theirs"]


async def test_a_stopped_or_failed_backup_leaves_no_file(private, live, shelf):
    async with stalled_backup(private, live, shelf / "a") as (failed, backend):
        await query(live, "SELECT pg_terminate_backend($1)", backend)
    async with stalled_backup(private, live, shelf / "a") as (stopped, _):
        stopped.terminate()
        await stopped.wait()
    assert (failed.returncode, stopped.returncode) == (1, 130)
    assert list(shelf.iterdir()) == []


async def test_a_configured_password_stays_off_the_command_line(live, new_folder, shelf):
    unused = new_folder("unused", with_database=False)
    url = live.replace("sayso@", "sayso:open%20sesame@")
    async with stalled_backup(unused, live, shelf / "a", SAYSO_DATABASE_URL=url) as (process, _):
        (pg_dump,) = psutil.Process(process.pid).children()
        assert "sesame" not in " ".join(pg_dump.cmdline())
        assert pg_dump.environ()["PGPASSWORD"] == "open sesame"
    assert process.returncode == 0
    assert not unused.data_dir.exists()


async def test_backup_names_what_is_wrong(private, live, new_folder, shelf):
    for settings, file, complaint in (
        (private, shelf, "is a folder"),
        (private, shelf / "absent/a", "cannot write .*No such file"),
        (new_folder("blank"), shelf / "a", "no data to back up"),
        (new_folder("absent", with_database=False), shelf / "a", "has no database"),
    ):
        with pytest.raises(SaysoError, match=complaint):
            await back_up(settings, file)
    assert list(shelf.iterdir()) == []


async def test_restore_refuses_a_folder_with_data(private, live, shelf):
    await back_up(private, shelf / "a")
    await query(live, ADD, "later")
    assert "already has data" in refusal(await sayso(private, "restore", shelf / "a"))
    assert await query(live, NAMES) == ["сад", "later"]


async def test_a_cut_off_backup_leaves_the_folder_fit_for_another_try(
    private, live, new_folder, shelf
):
    await back_up(private, shelf / "whole")
    (shelf / "cut").write_bytes((shelf / "whole").read_bytes()[:-20])
    copy = new_folder("copy")
    with pytest.raises(SaysoError, match="nothing was restored"):
        await restore(copy, shelf / "cut")
    await restore(copy, shelf / "whole")
    async with reach_servers(copy) as urls:
        assert await query(urls.database, NAMES) == ["сад"]


async def test_restore_takes_only_a_sayso_backup(private, new_folder, shelf):
    async with reach_servers(private) as urls:
        await query(urls.database, "CREATE TABLE recipes ()")
        await back_up(private, shelf / "other")
    shutil.copy(__file__, shelf / "text")
    copy = new_folder("copy", with_database=False)
    for name, complaint in (
        ("other", "some other database"),
        ("text", "not a Sayso backup"),
        ("absent", "no backup file"),
    ):
        with pytest.raises(SaysoError, match=complaint):
            await restore(copy, shelf / name)
    with pytest.raises(SaysoError, match="SAYSO_DATABASE_URL is set"):
        await restore(copy.model_copy(update={"database_url": urls.database}), shelf / "other")
    assert not copy.data_dir.exists()
