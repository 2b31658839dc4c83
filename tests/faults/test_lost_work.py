import asyncio
import json

import pytest

from sayso.bridge.intake import Intake
from sayso.outbox import streams
from sayso.outbox.streams import FIELD
from sayso.runtime import WORKER_ROLES, running
from sayso.schemas.turns import Turn
from sayso.store.tokens import Identity
from tests.support.product import eventually, frames, run_product, urls_of


def all_but(role):
    return [other for other in WORKER_ROLES if other != role]


@pytest.mark.parametrize("late", ["classifier", "handler", "reply"])
async def test_flushall_loses_nothing_that_was_acknowledged(settings, late):
    texts = "note: The kiln fires at noon", 'change 1 to "The kiln fires at dusk"', "commit 1"
    async with run_product(settings, roles=all_but(late)) as product, product.socket() as socket:
        for text in texts:
            await socket.send(json.dumps({"turn_id": text, "text": text}))
        await frames(socket, "accepted", 3)

        await product.streams.redis.flushall()
        async with running(settings, urls_of(settings), roles=[late]):
            replies = await frames(socket, "reply", 3)

        assert [reply["outcome"] for reply in replies] == ["held", "revised", "committed"]
        note = (await product.memory())[1]
        assert (note["content"], note["version"]) == ("The kiln fires at dusk", 3)


@pytest.mark.parametrize("absent", ["classifier", "handler"])
async def test_a_turn_whose_worker_never_runs_fails_and_stays_failed(settings, absent):
    hasty = settings.model_copy(update={"stuck_seconds": 0.1, "max_sweeps": 2})
    async with run_product(hasty, roles=all_but(absent)) as product:
        reply = await product.say("note: The kiln fires at noon")

        assert reply["outcome"] == "failed"
        assert "Held" not in reply["companion_message"]
        letter = await eventually(lambda: product.pool.fetchrow("SELECT * FROM dead_letters"))
        assert (letter["seq"], letter["reason"]) == (1, "no result after 2 sweeps")

    # The missing worker comes at last, and finds the failed turn's entries on its stream.
    async with run_product(settings) as product:
        assert (await product.say("note: The glaze is dry"))["seq"] == 2
        assert [note["content"] for note in (await product.memory()).values()] == [
            "The glaze is dry"
        ]


async def test_the_turns_of_a_closed_socket_are_not_sent_out_of_line(redis):
    intake, caller = Intake(redis, patience=60), Identity("id", "ann", None)
    first = intake.submit(caller, "main", Turn(turn_id="first", text="change 1 to June 27"))
    second = intake.submit(caller, "main", Turn(turn_id="second", text="commit 1"), first)
    intake.submit(caller, "other", Turn(turn_id="bystander", text="show held"))
    first.receipt.cancel()
    second.receipt.cancel()

    sending = asyncio.create_task(intake.run())
    entries = await eventually(lambda: redis.redis.xrange(redis.key(streams.TURNS)))
    sending.cancel()
    await asyncio.wait([sending])

    assert [json.loads(fields[FIELD])["turn_id"] for _, fields in entries] == ["bystander"]
