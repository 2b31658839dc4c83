"""A locked data folder, with its real private servers, as its owner and an assistant meet it."""

import asyncio
import json
import re

import asyncpg
import httpx
import psutil
import pytest
from redis import AuthenticationError
from redis.asyncio import Redis

from sayso.client.contact import Locator
from sayso.client.lock import lock_folder
from sayso.paths import contact_file
from sayso.settings import Settings
from sayso.store.tokens import id_of
from tests.support.process import Serve, sayso
from tests.support.product import bearer, eventually
from tests.support.servers import server_pids
from tests.support.terminal import Terminal, at_keyboard

PASSPHRASE = "café by the weir"
GIVE = [("passphrase: ", PASSPHRASE)]
CHOOSE = [("New passphrase: ", PASSPHRASE), ("Again: ", PASSPHRASE)]
LIGHT = {"SAYSO_LOCAL_MODEL": "false"}
CLIENT = """
import asyncio, sayso
async def main():
    for text in ("note: The skip comes on Friday", "commit all"):
        async with sayso.Client(engagement="yard") as client:
            print((await client.say(text)).outcome)
asyncio.run(main())
"""


def browser(server):
    return httpx.AsyncClient(base_url=server.url, trust_env=False, verify=False, timeout=60)


@pytest.fixture(scope="module")
async def locked(scratch):
    async with Serve(scratch / "locked", LIGHT) as server, browser(server) as http:
        server.open_urls = [
            (await sayso("db", "url", *flags, env=server.env)).out.strip()
            for flags in ((), ("--redis",))
        ]
        server.tokens = {
            name: (await sayso("token", "create", *name.split(), env=server.env)).out.strip()
            for name in ("me", "bob", "me --agent scribe")
        }
        body = {"passphrase": PASSPHRASE}
        (
            await http.put("/v1/passphrase", json=body, headers=bearer(server.token))
        ).raise_for_status()
        yield server


async def test_what_rested_in_the_folder_or_was_printed_no_longer_works(locked):
    async with browser(locked) as http:
        assert (await http.get("/v1/me", headers=bearer(locked.token))).status_code == 401
        code = locked.link.partition("#code=")[2]
        assert (await http.post("/v1/sign-in", json={"code": code})).status_code == 401
    files = [path for path in locked.data_dir.iterdir() if path.is_file()]
    assert not [path for path in files if re.search(rb"sayso_\w+_", path.read_bytes())]


async def test_the_sockets_demand_a_password_which_the_owner_is_given(locked):
    database, redis = locked.open_urls
    with pytest.raises(asyncpg.InvalidPasswordError):
        await asyncpg.connect(database, password="guess")
    with pytest.raises(AuthenticationError):
        await Redis.from_url(redis).ping()
    given = await sayso("db", "url", env=locked.env | {"SAYSO_TOKEN": locked.tokens["me"]})
    await (await asyncpg.connect(given.out.strip())).close()
    password = re.search(r":(\w+)@", given.out)[1].encode()
    files = [path for path in locked.data_dir.rglob("*") if path.is_file()]
    assert not [path for path in files if password in path.read_bytes()]


@pytest.mark.parametrize(
    "words", ["say commit all", "token create me", "audit trace 1", "erase engagement main --yes"]
)
async def test_with_no_terminal_a_command_is_refused_with_the_address(locked, words):
    done = await sayso(*words.split(), env=locked.env, stdin=PASSPHRASE + "\n")
    assert (done.code, done.out) == (1, "")
    assert "passphrase" in done.err
    assert locked.url in done.err


@pytest.mark.parametrize("holder", ["bob", "me --agent scribe"])
async def test_only_the_owners_token_stands_in_for_the_passphrase(locked, holder):
    done = await sayso("db", "url", env=locked.env | {"SAYSO_TOKEN": locked.tokens[holder]})
    assert (done.code, done.out) == (1, "")


async def test_a_program_asks_once_and_its_token_ends_with_it(locked):
    done = await at_keyboard(env=locked.env, answers=GIVE, program=("-c", CLIENT))
    assert done.out.split() == ["Sayso", "passphrase:", "held", "committed"]
    async with browser(locked) as http:
        listed = await http.get("/v1/tokens", headers=bearer(locked.tokens["me"]))
    assert "terminal" not in [token["purpose"] for token in listed.json()["tokens"]]


async def test_a_wrong_passphrase_does_nothing(locked):
    done = await at_keyboard("token", "list", env=locked.env, answers=[("phrase: ", "not this")])
    assert done.code == 1
    assert "not the passphrase" in done.out


async def test_servers_that_die_come_back_with_their_password(locked):
    settings = Settings(data_dir=locked.data_dir)
    before = server_pids(settings)
    for pid in (before.database, before.redis):
        psutil.Process(pid).kill()

    async def back():
        async with browser(locked) as http:
            now = server_pids(settings)
            renewed = now.database not in (None, before.database)
            return renewed and (await http.get("/healthz")).is_success

    async def refuses():
        try:
            async with Redis.from_url(locked.open_urls[1]) as redis:
                await redis.ping()
        except AuthenticationError:
            return True

    await eventually(back)
    await eventually(refuses)
    with pytest.raises(asyncpg.InvalidPasswordError):
        await asyncpg.connect(locked.open_urls[0], password="guess")


async def test_an_upgraded_folder_from_the_first_passphrase_to_the_last_resort(data_dir, tmp_path):
    async with Serve(data_dir, LIGHT) as server, browser(server) as http:
        old, env = server.token, server.env
        await http.post("/v1/sign-in", json={"code": server.link.partition("#code=")[2]})
        await server.stop()
        (data_dir / "agent-tokens").mkdir()
        (data_dir / "agent-tokens" / "kept").write_text("an assistant's")

        await server.start()
        assert server.link == server.url
        assert json.loads(contact_file(data_dir).read_text())["token"] is None
        assert (await http.get("/v1/me", headers=bearer(old))).status_code == 401
        stranger = await http.post("/v1/unlock", json={"passphrase": PASSPHRASE, "proof": "x"})
        assert stranger.status_code == 409
        assert "Held 1" in (await at_keyboard("say", "note: Oil", env=env, answers=CHOOSE)).out

        # The killed server took the password with it, so the next command starts them anew.
        await server.kill()
        assert (await sayso("backup", tmp_path / "copy", env=env)).code == 1
        assert (await at_keyboard("backup", tmp_path / "copy", env=env, answers=GIVE)).code == 0
        restored = "--data-dir", data_dir.with_suffix(".restored")
        assert (await sayso("restore", tmp_path / "copy", *restored)).code == 0
        assert "passphrase" in (await sayso("token", "create", "me", *restored)).err

        (data_dir / "reset-passphrase").touch()
        await server.start()
        state = (await http.get("/v1/sign-in")).json()
        assert (state["locked"], state["has_passphrase"], state["ended"]) == (True, False, "reset")
        assert state["reset_at"]
        assert "Oil" in (await at_keyboard("say", "show held", env=env, answers=CHOOSE)).out


async def test_a_chat_asks_once(locked):
    typed = [*GIVE, ("Ctrl-D", "note: Sweep up"), ("Held 1", "commit 1"), ("Saved 1", "exit")]
    done = await at_keyboard("chat", "--engagement", "porch", env=locked.env, answers=typed)
    assert (done.code, done.out.count("passphrase")) == (0, 1)


async def test_the_terminal_gets_a_new_token_until_the_folder_is_locked(data_dir):
    async with Serve(data_dir, LIGHT) as server, browser(server) as http:
        await http.delete(f"/v1/tokens/{id_of(server.token)}", headers=bearer(server.token))
        assert (await http.get("/v1/me", headers=bearer(server.token))).status_code == 401
        assert "Held 1" in (await sayso("say", "note: Oil", env=server.env)).out

        chat = await Terminal(data_dir).start("chat")
        chat.stdin.write(b"note: Grease\n")
        await chat.stdout.readuntil(b"Held 2")
        await asyncio.to_thread(lock_folder, Locator(None, None, data_dir))
        assert b"was locked" in await chat.stderr.readline()
        assert b"did nothing" in (await chat.communicate(b"commit all\n"))[1]
