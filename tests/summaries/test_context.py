"""What an assistant is told at its start."""

import json

from tests.erasing.traces import order

PATH = "/v1/engagements/main/context"


async def save(product, *notes):
    await product.say(json.dumps(notes), form="import")
    await product.say("commit all")


def under(topic, *texts):
    return [{"text": text, "topic": topic} for text in texts]


async def test_notes_come_by_topic_in_order_with_their_exact_characters(product):
    await product.let_agents_propose()
    await save(
        product,
        *under("Release", "Bump the version", "Tag and push"),
        *under("Commands", r"Lint `src/**/*.py` from C:\work", "Two lines\n## Pinned"),
        "Deploys are frozen until 3 March 2020",
    )
    await product.say("Use pnpm", token=product.agent_token, form="note", source="package.json")
    for text in ("commit 7", "pin 4", "note: Maybe move to Rust"):
        await product.say(text)

    assert await product.read(PATH, product.agent_token) == {
        "text": "## Pinned\n\n- #4: Lint `src/**/*.py` from C:\\work\n\n"
        "## Release\n\n- #2: Bump the version\n- #3: Tag and push\n\n"
        "## Commands\n\n- #5: Two lines\n      ## Pinned\n\n"
        "## Other notes\n\n- #7: Use pnpm (proposed by scribe, from package.json)\n\n"
        "No saved notes were left out.\n"
        f"1 draft is waiting for the owner to review: {product.url}/#view=review",
        "left_out": 0,
    }
    rest = await product.read(PATH, omit="2-5")
    assert ("Bump" in rest["text"], "pnpm" in rest["text"], rest["left_out"]) == (False, True, 0)


async def test_over_budget_pins_and_rules_last_and_every_topic_keeps_a_share(product):
    await save(
        product,
        "The staging box is slow",
        "Never push to main",
        *under("Never", "Edit migrations by hand"),
        *under("People", "Ana owns billing"),
        *under("Ports", *(f"Service {n} is on port {8000 + n}" for n in range(200))),
        "The history of the firm " * 200,
    )
    await order(product, verb="pin_assertion", items=[{"number": 1, "version": 2}])

    for chars in (50, 120, 400, 1200):
        context = await product.read(PATH, chars=chars)
        text = context["text"]
        assert len(text) <= chars
        assert text.count("- #") + context["left_out"] == 205
    for kept in ("staging", "Never push", "migrations", "Ana", "Service 199", "(cut: it has"):
        assert kept in text
    assert text.endswith(f"left out: {context['left_out']} under Ports.")
