"""Putting things in memory, and reading them back, without the page."""

import json

from tests.support.product import bearer, eventually

KEY = "ghp_" + "a1B2c3D4e5F6" * 3


def crates(count):
    return [f"Crate {n} is in the shed" for n in range(1, count + 1)]


async def link_for(product, token=None):
    answer = await product.http.post("/v1/sign-in-links", headers=bearer(token or product.token))
    return answer.json()["url"]


async def bring_in(product, notes, **where):
    await product.say(json.dumps(notes), form="import", **where)


async def save(product, *notes, **where):
    await bring_in(product, notes, **where)
    await product.say("commit all", **where)


async def let_agents_propose(product):
    for turn in ("you can take notes everywhere", "commit 1"):
        await product.say(turn, engagement="setup")


async def order(product, verb, *numbers, token=None, **fields):
    memory = await product.memory()
    items = [{"number": number, "version": memory[number]["version"]} for number in numbers]
    command = json.dumps({"verb": verb, "items": items, **fields})
    return await product.say(command, form="command", token=token)


async def until_marked(product, number, engagement="main"):
    """Waits until search says that this draft may outdate a saved note."""

    async def is_marked():
        answer = await product.http.get(f"/v1/engagements/{engagement}/assertions/{number}/related")
        return any(note["may_be_outdated"] for note in answer.json()["related"])

    await eventually(is_marked)


async def history(product):
    return (await product.http.get("/v1/engagements/main/history")).json()["history"]


async def states(product, engagement="main"):
    return [item["state"] for item in (await product.memory(engagement)).values()]
