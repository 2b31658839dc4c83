"""Lasting facts in what is typed to an assistant become drafts, and nothing else is kept."""

import re
from pathlib import Path

from sayso.language.lasting import lasting_sentences
from tests.erasing.traces import places
from tests.support.product import bearer

RULE = "We always run the migrations before a deploy."


async def capture(product, text, token=None):
    body = {"text": text, "source": "typed to codex"}
    headers = bearer(token or product.agent_token)
    return await product.http.post("/v1/engagements/main/capture", json=body, headers=headers)


async def test_only_a_new_lasting_sentence_is_kept_and_only_under_the_grant(product):
    assert (await capture(product, RULE)).status_code == 403
    assert await places(product, "migrations before") == []
    for turn in ("You can take notes", "commit 1"):
        await product.say(turn)
    assert (await capture(product, RULE, product.token)).status_code == 403
    assert (await capture(product, f"Fix the zqwidget test. {RULE} Why?")).json() == {"held": [2]}
    draft = (await product.memory())[2]
    assert (draft["content"], draft["state"], draft["source"]) == (RULE, "held", "typed to codex")
    assert draft["proposed_by"] and await places(product, "zqwidget") == []

    for turn in ("show held items", "discard 2"):
        seq = (await product.say(turn))["seq"]
        for text in (
            RULE.lower(),
            "",
            "We never deploy\0 on Fridays",
            "You can take notes whenever",
        ):
            assert (await capture(product, text)).json() == {"held": []}
        assert await product.pool.fetchval("SELECT max(seq) FROM turns") == seq
    assert (await capture(product, "x" * 20_001)).status_code == 422


async def test_a_narrow_token_cannot_confirm_a_guess_at_the_owners_discarded_draft(product):
    for turn in ("You can take notes", "commit 1", f"note: {RULE}", "discard 2"):
        await product.say(turn)
    made = await product.http.post("/v1/tokens", json={"agent": "codex", "only": "main"})
    assert (await capture(product, RULE, made.json()["token"])).json() == {"held": [3]}
    await product.say("discard 3")
    assert (await capture(product, RULE, made.json()["token"])).json() == {"held": []}


def test_credentials_and_what_was_pasted_are_passed_over(embedder):
    for text in (
        "Our staging database password is tulip-cedar-41",
        f"What does this do?\n```\n{RULE}\n```",
        f"She wrote this:\n> {RULE}",
        f"<task-notification>\n{RULE}\n</task-notification>",
        f"12:00:01 starting\n{RULE}\n12:00:02 done",
        f"    # {RULE}\n    deploy()",
        "ValueError: timestamps must always be in UTC",
    ):
        assert lasting_sentences(text, embedder) == [], text
    assert lasting_sentences(f"{RULE}\n```\nmake deploy\n```", embedder) == [RULE]
    said = "we never use floats for money, so change that column"
    assert lasting_sentences(said, embedder) == ["we never use floats for money"]


def test_most_lasting_facts_are_picked_and_little_else(embedder):
    lines = Path(__file__).with_name("typed.txt").read_text(encoding="utf-8").splitlines()
    messages = [line for line in lines if not line.startswith("# ")]
    wanted = found = needless = 0
    for message in messages:
        facts = re.findall("«(.*?)»", message)
        picked = lasting_sentences(re.sub("[«»]", "", message), embedder)
        wanted += len(facts)
        found += sum(any(fact in one for one in picked) for fact in facts)
        needless += sum(not any(fact in one for fact in facts) for one in picked)
    assert found >= 0.85 * wanted and needless <= 0.05 * len(messages)
