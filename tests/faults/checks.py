"""What must hold once the faults are over."""

import asyncio
import re
import sys

from websockets.asyncio.client import connect

from sayso.outbox import streams
from tests.faults.model import DOOMED, PRIVATE_WORD
from tests.faults.noise import NOISY
from tests.support.process import sayso
from tests.support.product import frames

_DOOMED_WORD = rf"{DOOMED}e\d+n\d+x"
_FIND_IN_STREAMS = """#!lua flags=no-writes
for _, key in ipairs(KEYS) do
    for _, entry in ipairs(redis.call('XRANGE', key, '-', '+')) do
        for _, word in ipairs(ARGV) do
            if string.find(entry[2][2], word, 1, true) then return {key, entry[2][2]} end
        end
    end
end
"""


async def memory_matches_the_model(fleet, client):
    found, after = {}, 0
    while after is not None:
        response = await fleet.http.get(
            f"{fleet.roles['bridge'][0].url}{client.path}/assertions",
            params={"after": after, "limit": 500},
            headers=client.headers,
        )
        page = response.raise_for_status().json()
        for item in page["assertions"]:
            found[item["display_number"]] = [(v["state"], v["content"]) for v in item["versions"]]
        after = page["next"]
    wanted = client.model.history
    for number in sorted(found.keys() | wanted.keys()):
        assert found.get(number) == wanted.get(number), (
            f"{client.model.name}, note {number}: {found.get(number)}, not {wanted.get(number)}"
        )


async def stored_replies_are_those_received(fleet, client):
    url = f"ws://127.0.0.1:{fleet.roles['bridge'][1].port}{client.path}/ws"
    url += f"?after_seq={client.joined_at}"
    async with connect(url, additional_headers=client.headers, proxy=None) as socket:
        for seq, received in enumerate(client.replies, client.joined_at + 1):
            [stored] = await frames(socket, "reply")
            assert received.matches(stored), f"{client.model.name}, reply {seq} has changed"


async def no_turn_is_extra_or_open(db, clients):
    counts = await db.fetch(
        """SELECT name, count(*) FROM turns JOIN engagements ON id = engagement_id
           WHERE operator <> $1 GROUP BY name""",
        NOISY,
    )
    assert dict(map(tuple, counts)) == {client.model.name: client.model.seq for client in clients}
    assert await db.fetchval("SELECT count(*) FROM open_turns") == 0


async def no_stream_holds(fleet, words):
    if not words:
        return
    keys = [fleet.streams.key(name) for name in (*streams.WORKED, *streams.BROADCAST)]
    found = await fleet.streams.redis.eval(_FIND_IN_STREAMS, len(keys), *keys, *words)
    assert not found, f"erased, yet in a stream: {found}"


async def no_table_holds(db, words):
    """Also proves that the search can find a word: those not erased must turn up."""
    found = set()
    for (table,) in await db.fetch("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"):
        rows = await db.fetch(
            f"SELECT t::text FROM {table} t WHERE t::text ILIKE $1", f"%{DOOMED}%"
        )
        held = {word for (row,) in rows for word in re.findall(_DOOMED_WORD, row.lower())}
        assert not held & set(words), f"erased, yet in {table}: {held & set(words)}"
        found |= held
    for (body,) in await db.fetch("SELECT body FROM dead_letters"):
        assert not [word for word in words if word.encode() in body], "erased, yet in a dead letter"
    assert found


async def missing_dead_letters(db, marks):
    query = "SELECT EXISTS (SELECT FROM dead_letters WHERE position($1::bytea IN body) > 0)"
    return [mark for mark in marks if not await db.fetchval(query, mark)]


def logs_hold_no_words(fleet):
    for replica in fleet.replicas:
        for line in replica.log.read_text().splitlines():
            assert PRIVATE_WORD not in line, f"{replica.log.name} quotes a note: {line}"
            assert line.startswith("{"), f"{replica.log.name} has a line that is not JSON: {line}"


async def health_checks_pass(fleet):
    """The very command that compose.yaml gives."""
    for replicas in fleet.roles.values():
        done = await sayso(*replicas[0].health_check[1:], command=[sys.executable])
        assert done.code == 0, f"{replicas[0].log.stem} is not healthy: {done.err}"


async def audits_pass(fleet):
    env = fleet.replicas[0].environment
    actions = "verify", "replay"
    audits = await asyncio.gather(*(sayso("audit", action, env=env) for action in actions))
    for action, done in zip(actions, audits, strict=True):
        assert done.code == 0, f"audit {action}: {done.out[-1000:]}{done.err[-1000:]}"
