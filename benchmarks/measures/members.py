"""Whether a member's turn costs more when the engagement has many members."""

import statistics
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from functools import partial

from benchmarks.contenders import SAYSO, contender
from benchmarks.doors import Http, Reply, http_door
from benchmarks.load import Conversation, Said
from benchmarks.pacing import timed_turn
from benchmarks.results import Sample
from benchmarks.rig import Plan, Rig
from sayso.store import tokens
from sayso.store.database import open_pool

SIZES = {"small": 1, "large": 50}
TURNS, QUICK_TURNS = 200, 40


async def members(rig: Rig, plan: Plan) -> AsyncIterator[Sample]:
    for _ in range(plan.runs):
        async with (
            rig.place() as place,
            contender(SAYSO, place),
            open_pool(place.database_url) as pool,
            http_door(place) as owner,
            AsyncExitStack() as stack,
        ):
            editors = {}
            for size, count in SIZES.items():
                await owner.say(size, "show held")
                for number in range(count):
                    invite = await owner.post(f"/v1/engagements/{size}/invites", role="editor")
                    token = await tokens.create(pool, f"{size}-{number}")
                    editor = await stack.enter_async_context(http_door(place, token))
                    joined = await editor.post("/v1/invites/accept", code=invite["code"])
                # Both conversations have one seed, so they say the same.
                editors[size] = partial(_ask, editor, joined["engagement"]), Conversation("shared")
            waits: dict[str, list[float]] = {size: [] for size in SIZES}
            for _ in range(QUICK_TURNS if plan.quick else TURNS):
                for size, (ask, talk) in editors.items():
                    waits[size].append((await timed_turn(ask, talk, talk.speak())).ms)
        for size, times in waits.items():
            yield Sample(size, {"members": SIZES[size], "median ms": statistics.median(times)})


async def _ask(editor: Http, engagement: str, _: str, said: Said) -> Reply:
    return await editor.say(engagement, said.text) | {"turn_id": said.turn_id}
