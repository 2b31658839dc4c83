import asyncio
from contextlib import aclosing
from dataclasses import replace
from datetime import timedelta

import asyncpg
import pytest

from sayso.audit import entries, recording, rounds
from sayso.audit import replay as replaying
from sayso.audit.reclassify import reclassifying
from sayso.audit.selection import Selection
from sayso.audit.snapshot import query, read_only
from sayso.audit.verify import verify
from sayso.handlers.state import say
from sayso.handlers.verbs import ENTRIES
from sayso.language import redirects
from sayso.outbox import streams
from sayso.outbox.streams import Message, Streams, message
from sayso.replies import frame, pieces
from sayso.schemas.results import Refused
from sayso.schemas.turns import Ready, Submission
from sayso.settings import Settings
from sayso.store import appending
from sayso.workers.shell import dispatch_message, unclassified
from tests.audit.conftest import CONVERSATION, ERASED
from tests.audit.forgery import rehash
from tests.support.product import run_product

MAIN = {"operator": "ann", "engagement": "main"}


async def everything(db):
    tables = await db.fetch("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    return {name: await db.fetch(f"SELECT t::text FROM {name} t ORDER BY 1") for (name,) in tables}


async def memory_at(record, moment):
    items = []
    assert (await record.replay(as_of=moment, on_memory=items.append)).ok
    return {(i.operator, i.engagement, i.display_number): (i.state, i.content) for i in items}


async def decided_at(record, turn_id):
    statement = "SELECT max(decided_at) FROM steps WHERE engagement_id = $1 AND seq = $2"
    return await record.db.fetchval(statement, *(await record.turn(turn_id))[:2])


async def test_a_rich_record_replays_from_the_streams_and_is_left_as_it_was(record):
    before = await everything(record.db)
    found = await record.replay()
    assert found.differences == ()
    assert (found.turns.redis, found.turns.postgresql) == (len(CONVERSATION) - ERASED, ERASED)
    steps = len(before["steps"])
    assert (found.intents.redis, found.intents.postgresql) == (steps - ERASED - 1, ERASED + 1)
    assert (found.steps.older_rules, found.steps.decided_again + found.steps.erased) == (0, steps)
    assert 0 < found.steps.erased <= ERASED + 1
    assert await everything(record.db) == before


async def test_scratch_cannot_write_a_live_table(record):
    async with read_only(record.url, temporary=query("create_scratch")) as scratch:
        assert await scratch.fetchval("SELECT count(*) FROM items") == 0
        with pytest.raises(asyncpg.ReadOnlySQLTransactionError):
            await scratch.execute("DELETE FROM public.items")


async def test_pages_and_groups_change_nothing(record, monkeypatch):
    whole = await record.replay()
    monkeypatch.setattr(recording, "BUFFERED", 2)
    monkeypatch.setattr(replaying, "GROUP", 2)
    assert await record.replay() == whole


@pytest.mark.parametrize("engagement", ["main", "shop"])
async def test_an_engagement_replays_without_those_that_it_shares_grants_with(record, engagement):
    found = await record.replay(Selection("ann", engagement))
    assert found.differences == ()
    assert found.turns.redis == sum(t[1] == engagement and t[2] != "bob" for t in CONVERSATION)


async def test_postgresql_serves_what_was_trimmed_and_stray_entries_do_no_harm(record):
    redis = record.redis
    await redis.redis.xtrim(redis.key(streams.TURNS), maxlen=10, approximate=False)
    await redis.redis.delete(redis.key(streams.intents("import_notes")))
    own, seq = (await record.turn("import"))[:2]
    conflict = message(streams.TURNS, Submission(turn_id="hold", text="Other words", **MAIN))
    loser = dispatch_message(unclassified(Ready(engagement_id=own, seq=seq)))
    await redis.publish([conflict, conflict, loser, Message(streams.TURNS, "{not json")])
    await redis.redis.xadd(redis.key(streams.TURNS), {"other": b"\xff"})
    found = await record.replay()
    assert found.differences == ()
    assert (found.turns.redis, found.turns.postgresql) == (10, len(CONVERSATION) - 10)
    assert found.intents.postgresql == ERASED + 2


async def test_postgresql_serves_when_redis_is_down(record, tmp_path):
    async with aclosing(Streams(f"unix://{tmp_path}/none", "sayso")) as absent:
        found = await replaying.replay(record.url, absent, Selection())
    assert found.ok
    assert found.redis_error
    assert found.turns.postgresql == len(CONVERSATION)


async def test_the_stream_contradicts_a_rewritten_turn(record, monkeypatch):
    monkeypatch.setattr(entries, "TRIM_MARGIN", timedelta(0))  # the erasure looks like a trim
    seq = await record.tamper("UPDATE turns SET text = 'Other words' WHERE HERE", "second")
    await rehash(record.db)
    assert [(d.kind, d.seq) for d in (await record.replay()).differences] == [("stream", seq)]


async def test_a_rehashed_row_is_not_what_the_handlers_write(record):
    seq = await record.tamper("UPDATE versions SET content = 'Forged' WHERE HERE", "change")
    await rehash(record.db)
    [found] = (await record.replay()).differences
    assert (found.kind, found.seq, found.problem) == ("rows", seq, "versions[0].content differs")
    assert (found.recorded, found.replayed) == ("Forged", "The kiln was fired on March 4")


@pytest.mark.parametrize("handler", [lambda *_: say(Refused(reason="missing")), lambda *_: 1 / 0])
async def test_a_changed_handler_shows_in_the_rows(record, monkeypatch, handler):
    changed = replace(ENTRIES["change_assertion"], decide=handler)
    monkeypatch.setitem(ENTRIES, "change_assertion", changed)
    [found] = (await record.replay()).differences
    assert (found.kind, found.seq) == ("rows", (await record.turn("change"))["seq"])

    monkeypatch.setattr(appending, "RULES", appending.RULES + 1)
    later = await record.replay()
    assert (later.differences, later.steps.decided_again) == ((), 0)
    assert later.steps.older_rules == await record.db.fetchval("SELECT count(*) FROM steps")
    seq = await record.tamper("UPDATE versions SET content = 'Forged' WHERE HERE", "change")
    assert [(d.kind, d.seq) for d in (await record.replay()).differences] == [("rows", seq)]


async def test_changed_wording_is_told_apart_and_a_range_limits_the_report(record, monkeypatch):
    worded = pieces.message
    monkeypatch.setattr(pieces, "message", lambda said: worded(said).replace("Before:", "Was:"))
    change, yes = await record.turn("change"), await record.turn("yes")
    whole = await record.replay()
    assert whole.difference_counts == {"wording": 2}
    assert whole.turns.redis == len(CONVERSATION) - ERASED
    for selection, seq, turns in (
        (Selection(**MAIN, from_seq=change["seq"] + 1, to_seq=yes["seq"]), yes["seq"], 3),
        (Selection(since=change["received_at"], until=change["received_at"]), change["seq"], 1),
    ):
        found = await record.replay(selection)
        assert [difference.seq for difference in found.differences] == [seq]
        assert found.turns.redis == turns

    monkeypatch.setattr(rounds, "WORDING", frame.WORDING + 1)
    assert (await record.replay()).ok


async def test_memory_as_of_a_moment(record):
    assert await memory_at(record, await decided_at(record, "change")) == {
        ("cy", "vault", 1): ("erased", ""),
        ("ann", "main", 1): ("held", "The kiln was fired on March 4"),
        ("ann", "main", 2): ("held", "Glaze is on the top shelf"),
    }
    for turn, state in (("far-recall", "committed"), ("revoke", "retracted")):
        memory = await memory_at(record, await decided_at(record, turn))
        assert memory["ann", "main", 3][0] == state


async def test_reclassifying_lists_the_turns_that_a_change_reroutes(record, monkeypatch):
    rerouted = []
    # No key is usable here, so a call to Claude would show as a fallback.
    settings = Settings(local_model=False, anthropic_api_key="key", anthropic_base_url="none:")
    async with reclassifying(settings, rerouted.append) as reclassifier:
        await record.replay(reclassifier=reclassifier)
        assert rerouted == []
        monkeypatch.setattr(redirects, "route", lambda commands, text: commands)
        assert (await record.replay(reclassifier=reclassifier)).ok
    turn = next(turn for turn in rerouted if turn.turn_id == "render")
    assert turn.recorded.routed == ("remember_about_me",) != turn.today.routed
    assert turn.today.fallback is None


async def test_reclassifying_knows_which_numbers_exist(fresh_settings):
    rerouted = []
    async with fresh_settings(local_model=False) as settings, run_product(settings) as product:
        await product.say("pin 4821")
        async with (
            aclosing(Streams(settings.redis_url, settings.stream_prefix)) as redis,
            reclassifying(settings, rerouted.append) as reclassifier,
        ):
            found = await replaying.replay(
                settings.database_url, redis, Selection(), reclassifier=reclassifier
            )
    assert found.steps.decided_again
    assert rerouted == []


async def test_a_live_system_with_contested_grants_is_clean_throughout(product):
    async def talk(engagement):
        for round_ in range(4):
            held = await product.say("You can take notes everywhere", engagement)
            await product.say("commit it", engagement)
            await product.say(f"note: Batch {round_} is out", engagement, product.agent_token)
            await product.say("what can you do without asking?", engagement)
            await product.say("stop taking notes", engagement)
            assert held["outcome"] != "failed"

    url = product.settings.database_url
    talking = asyncio.gather(*(talk(f"room-{n}") for n in range(6)))
    last = False
    while not last:
        last = talking.done()
        assert (await verify(url)).faults == ()
        assert (await replaying.replay(url, product.streams, Selection())).differences == ()
    await talking
    assert await product.pool.fetchval(
        "SELECT count(*) FROM versions WHERE cause_id <> engagement_id"
    )
