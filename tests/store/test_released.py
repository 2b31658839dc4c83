"""What a release stored opens whole in this one.

`released/VERSION.dump` is a `sayso backup` made by that release, and `VERSION.json` what its
routes then gave. Add a pair for each release that changes what is stored, and never remake one.
"""

import json
from contextlib import asynccontextmanager
from pathlib import Path

from sayso.audit.replay import replay
from sayso.audit.selection import Selection
from sayso.audit.verify import verify
from sayso.servers.archive import restore
from sayso.settings import Settings
from sayso.store import tokens
from tests.erasing.traces import audited, erase, places
from tests.support.product import bearer, run_product
from tests.support.servers import own_servers

RELEASED = Path(__file__).parent / "released"
ROUTES = "/v1/engagements"


def holds(now, then):
    """Later releases may add fields, and withdraw an `everywhere` that Sayso guessed."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items() if key != "everywhere")
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@asynccontextmanager
async def opened(release, data_dir):
    """Gives the product, and the heads of its chains."""
    dump = RELEASED / f"{release}.dump"
    settings = Settings(data_dir=data_dir, local_model=False, turns_per_minute=0)
    await restore(settings, dump)
    async with own_servers(settings) as urls:
        named = {"database_url": urls.database, "redis_url": urls.redis}
        async with run_product(settings.model_copy(update=named)) as product:
            operator = await product.pool.fetchval("SELECT operator FROM engagements")
            product.token = await tokens.create(product.pool, operator)
            product.http.headers.update(bearer(product.token))
            for route, then in json.loads(dump.with_suffix(".json").read_text()).items():
                assert holds((await product.http.get(route)).json(), then), route
            heads = []
            assert (await verify(urls.database, on_head=heads.append)).ok
            yield product, heads


async def test_format_2_opens_whole_and_gives_assistants_only_what_was_meant(data_dir):
    async with opened("0.2.0", data_dir) as (product, heads):
        memory = await product.memory()
        scopes = [(memory[number]["about_me"], memory[number]["everywhere"]) for number in (2, 3)]
        assert scopes == [(True, False), (True, True)]
        assert "walnuts" in str(await product.say("what am I allergic to?", "work"))

        # That release did not flag the password.
        agent, given = await tokens.create(product.pool, "me", "scribe"), ""
        for route in ("main/assertions", "main/history", "main/briefs/1", "main/context"):
            given += (await product.http.get(f"{ROUTES}/{route}", headers=bearer(agent))).text
        assert ("blue pot" in given, "plover41x" in given) == (True, False)
        context = (await product.http.get(f"{ROUTES}/work/context")).text
        assert ("be brief" in context, "walnuts" in context) == (True, False)

        await product.say("make 2 apply everywhere")
        await erase(product, 4)
        assert await places(product, "plover41x") == []
        assert (await audited(product, kept=heads)).steps.older_rules >= 18


async def test_format_1_opens_whole_goes_on_and_can_be_erased(data_dir):
    async with opened("0.1.0", data_dir) as (product, heads):
        url = product.settings.database_url
        old_steps = await product.pool.fetchval("SELECT count(*) FROM steps")

        for said, answer in {
            "where is the spare key?": "under the blue pot",
            "note: the SPARE key is under the blue pot": "already saved",
            "commit all": "Saved",
        }.items():
            assert answer in (await product.say(said))["companion_message"]
        steps = (await audited(product, kept=heads)).steps
        assert (steps.older_rules, steps.erased) == (old_steps, 0)
        assert steps.decided_again >= 3

        # One turn saved the first three, and the import and the tray's listing quote the last.
        for number, words in ((2, ["Fenwick", "June 2"]), (4, ["花生"]), (8, ["runs the caf"])):
            assert await places(product, words[0])
            await erase(product, number)
            for word in words:
                assert await places(product, word) == [], word
        brief = (await product.http.get("/v1/engagements/main/briefs/2")).json()["content"]
        assert "- [erased] (note 2" in brief
        assert "under the blue pot (note 1" in brief
        await audited(product, kept=heads)

        async with product.pool.acquire() as db, db.transaction():
            await db.execute("SET LOCAL session_replication_role = replica")
            await db.execute("UPDATE versions SET content = '' WHERE (number, version) = (3, 2)")
        assert ("chain", 4) in [(f.check, f.seq) for f in (await verify(url)).faults]
        replayed = await replay(url, product.streams, Selection())
        assert [(d.kind, d.seq) for d in replayed.differences] == [("rows", 4)]

        for engagement in ("main", "work"):
            (await product.http.delete(f"/v1/engagements/{engagement}")).raise_for_status()
        for word in ("blue pot", "peanuts", "Milk is", "gate is", "notes everywhere"):
            assert await places(product, word) == [], word
