import base64
import json

from prometheus_client.parser import text_string_to_metric_families

from sayso.operating import backlog
from sayso.outbox import streams
from sayso.outbox.streams import GROUP, Message
from sayso.store import dead_letters
from tests.support.process import environment, sayso
from tests.support.product import eventually, frames, run_product


async def scrape(product):
    families = text_string_to_metric_families((await product.http.get("/metrics")).text)
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }


async def test_status_and_metrics_show_where_turns_are_waiting(settings):
    async with run_product(settings, roles=["admit"]) as product, product.socket() as socket:
        for turn_id in "ab":
            await socket.send(json.dumps({"turn_id": turn_id, "text": "show held"}))
        await frames(socket, "accepted", 2)

        async def released():
            found = await scrape(product)
            waiting = found["sayso_stream_lag", "ready"], found["sayso_outbox_depth",]
            return waiting == (1, 0) and found

        gauges = await eventually(released)
        status = json.loads((await sayso("status", "--json", env=environment(settings))).out)
        table = await sayso("status", env=environment(settings))

    assert gauges["sayso_open_turns",] == status["record"]["open_turns"] == 2
    assert 0 < gauges["sayso_oldest_open_turn_seconds",] < status["record"]["oldest_open_seconds"]
    assert gauges["sayso_stream_workers", "turns"] == 1
    assert {"stream": "ready", "lag": 1, "pending": 0, "workers": 0} in status["streams"]
    assert table.code == 0
    assert ["ready", "1", "0", "0"] in [line.split() for line in table.out.splitlines()]


async def test_metrics_count_outcomes_and_time_each_stage(product):
    before = await scrape(product)
    await product.say("note: The loom needs oil")

    async def counted():
        after = await scrape(product)
        stages = "turns", "intents.add_knowledge", "results"
        keys = [("sayso_stage_seconds_count", stage) for stage in stages]
        return all(after[key] > before[key] for key in keys) and after

    held = "sayso_replies_total", "held"
    assert (await eventually(counted))[held] == before.get(held, 0) + 1


async def test_lag_is_counted_when_redis_has_lost_count(settings):
    async with run_product(settings, roles=()) as product:
        redis, key = product.streams.redis, product.streams.key(streams.READY)
        await redis.xgroup_create(key, GROUP, id="0", mkstream=True)
        await product.streams.publish([Message(streams.READY, "{}")] * 5)
        await redis.xreadgroup(GROUP, "worker", {key: ">"}, count=1)
        await redis.xdel(key, (await redis.xrange(key))[2][0])

        ready = next(s for s in await backlog.of_streams(product.streams) if s.stream == "ready")

    assert (ready.lag, ready.pending) == (3, 1)


async def test_status_starts_nothing(data_dir):
    done = await sayso("status", "--data-dir", data_dir)

    assert done.code == 1
    assert "not running" in done.err
    assert not data_dir.exists()


async def test_dead_letters_are_inert_in_a_terminal_and_whole_in_json(settings, pool):
    bodies = b"oldest", b"\xff\x00", "\x1b[2J\n9      forged \u202e".encode() + b"x" * 500
    for body in bodies:
        await dead_letters.add(pool, streams.TURNS, "malformed", body)
    env = environment(settings)

    table = (await sayso("dead-letters", "--limit", 2, env=env)).out
    older = json.loads((await sayso("dead-letters", "--before", 3, "--json", env=env)).out)

    assert all(line.isprintable() and len(line) < 250 for line in table.splitlines())
    assert r"\x1b[2J\n9      forged \u202e" in table
    assert table.endswith("add --before 2.\n")
    assert base64.b64decode(older[0]["body_base64"]) == bodies[1]
    assert [letter["body"] for letter in older] == [None, "oldest"]
