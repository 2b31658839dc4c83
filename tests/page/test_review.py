"""Review, by keyboard."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.page.stock import (
    KEY,
    bring_in,
    crates,
    let_agents_propose,
    order,
    save,
    states,
    until_marked,
)
from tests.support.product import eventually


async def open_review(new_tab, first, at="view=review"):
    return await (await new_tab(at=at)).is_on(first)


async def test_drafts_of_every_engagement_are_decided_and_undone_by_key(new_tab, product):
    await bring_in(product, ["Oil the gate", "Buy twine"], engagement="garden")
    await bring_in(product, ["Bins go out on Monday", "The loft ladder sticks"])
    chat = await open_review(new_tab, "Held 1 in garden")
    await expect(chat.page).to_have_title("(4) Review · Sayso")

    await chat.keys("jjk")
    await chat.is_on("Held 2 in garden")
    await chat.keys("ksdd")
    await chat.shows("Saved 1", "Discarded 2", "Discarded 1", "Held 2")
    await chat.keys("uu")
    await chat.shows("Saved 1", "Held 2", "Held 1", "Held 2")
    await chat.is_on("Held 2 in garden")

    await chat.keys("e")
    await chat.keys(["End", *" and dusk", "Enter", "s"])
    await expect(chat.cards("Saved 2 in garden")).to_contain_text("Buy twine and dusk")
    assert await states(product, "garden") == ["committed", "committed"]
    assert await states(product) == ["held", "held"]

    await chat.keys("?s")
    await expect(chat.page.get_by_role("dialog")).to_contain_text("Replace the marked note")
    await chat.keys(["Escape"])
    await expect(chat.page.get_by_role("dialog")).to_have_count(0)
    await chat.keys("dd")
    await expect(chat.page.get_by_text("Nothing is waiting")).to_be_visible()
    assert await states(product) == ["discarded", "discarded"]


async def test_undo_follows_the_order_of_keys_when_replies_come_in_another(new_tab, product):
    await bring_in(product, ["Oil the gate"], engagement="garden")
    await bring_in(product, ["Bins go out on Monday"])
    chat = await open_review(new_tab, "Held 1 in garden")
    gardens_turn = asyncio.Event()

    def delay(socket):
        async def forward(frame):
            await gardens_turn.wait()
            server.send(frame)

        server = socket.connect_to_server()
        socket.on_message(forward)

    await chat.page.route_web_socket("**/engagements/garden/ws?*", delay)
    await chat.reload()
    await chat.is_on("Held 1 in garden")
    await chat.keys("sd")
    await expect(chat.cards("Discarded 1 in main")).to_be_visible()
    gardens_turn.set()
    await chat.shows("Saved 1", "Discarded 1")
    await expect(chat.notice).to_contain_text("In garden")
    await expect(chat.notice.get_by_role("button", name="Undo")).to_have_count(0)

    await chat.keys("u")
    await chat.shows("Saved 1", "Held 1")


async def test_many_are_decided_at_once_but_not_those_that_need_a_look(new_tab, product):
    await bring_in(product, ["Oil the gate", f"The deploy key is {KEY}", "Buy twine"])
    await product.say("you can take notes", engagement="garden")
    await product.say("Sow the beans", engagement="garden", form="note")
    chat = await open_review(new_tab, "Held 1 in main")
    await expect(chat.cards("Held 2 in main")).to_contain_text("looks like a credential")

    await chat.keys("xjxjjxjx")
    await expect(chat.cards("Selection")).to_contain_text("4 selected")
    await chat.keys("s")
    await chat.shows("Saved 1", "Held 2", "Held 3", "Held 1", "Saved 2")
    await expect(chat.notice).to_contain_text("2 drafts left waiting")
    await chat.notice.get_by_role("button", name="Undo").click()
    await chat.shows("Held 1", "Held 2", "Held 3", "Held 1", "Held 2")


async def test_a_long_queue_is_walked_without_gaps_and_decided_whole(new_tab, product):
    await bring_in(product, crates(260))
    chat = await open_review(new_tab, "Held 1 in main")
    cards = chat.page.locator(".draft > .card")
    await expect(cards).to_have_count(50)
    await chat.keys("ddd")
    await expect(cards.nth(2)).to_have_attribute("data-state", "discarded")
    for last in (100, 150, 200):
        while not await chat.page.locator(f"[aria-label='Held {last} in main']").count():
            await chat.page.get_by_text("Show more").dispatch_event("click")
    numbers = [int(text.split()[1]) for text in await cards.locator(".state").all_inner_texts()]
    assert numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    assert 200 in numbers

    await chat.keys("a")
    await expect(chat.page.locator(".selection")).to_contain_text("257 selected")
    await chat.keys("s")
    await expect(chat.page.locator(".selection")).to_contain_text("not yet read")
    await chat.keys("y")
    await expect(chat.page.get_by_text("Nothing is waiting")).to_be_visible()
    assert await states(product) == ["discarded"] * 3 + ["committed"] * 257


async def test_filters_repeats_and_what_happens_elsewhere(new_tab, product):
    await let_agents_propose(product)
    as_agent = {"token": product.agent_token, "form": "note"}
    await product.say("Run the linter before every commit", source="CLAUDE.md:8", **as_agent)
    await product.say("The plumber comes tomorrow", engagement="home", form="note")
    await product.say("Always run the linter before every commit", **as_agent)
    chat = await open_review(new_tab, "Held 1 in main")
    await expect(chat.drafts).to_contain_text(["Run the linter", "Always run", "plumber"])
    await expect(chat.drafts.first).to_contain_text(re.compile("from scribe.*CLAUDE.md:8"))
    await expect(chat.drafts.last).to_contain_text(re.compile(r"tomorrow is .*\d{4}"))

    await product.say("discard 1", engagement="home")
    await product.say("Buy twine", engagement="home", form="note")
    await chat.shows("Held 1", "Held 2", "Discarded 1", "Held 2")

    for label, value, found in (
        ("Engagement", "home", ["Buy twine"]),
        ("Proposer", "scribe", ["Run the linter", "Always run"]),
        ("Source", "CLAUDE.md", ["Run the linter"]),
    ):
        choice = chat.page.get_by_role("combobox", name=label)
        await choice.select_option(value)
        await expect(chat.drafts.locator("> .words")).to_have_count(len(found))
        await chat.reload()
        await expect(chat.drafts).to_contain_text(found)
        await chat.keys("a")
        await expect(chat.cards("Selection")).to_contain_text(f"{len(found)} selected")
        await choice.select_option("")


async def test_a_proposal_is_accepted_in_place(new_tab, product):
    await let_agents_propose(product)
    await save(product, "Deploys go out on Tuesday")
    proposed = "Deploys go out on Thursday"
    await order(product, "propose_revision", 1, text=proposed, token=product.agent_token)
    await product.say("Buy twine", form="note")
    chat = await open_review(new_tab, "Held 2 in main")
    await expect(chat.cursor.locator("del, ins")).to_have_text(["Tuesday", "Thursday"])

    await chat.keys("s")
    await expect(chat.question).to_be_focused()
    await chat.keys("n")
    await expect(chat.notice).to_contain_text("Nothing was changed")
    await chat.keys("s")
    await expect(chat.question).to_be_focused()
    await chat.keys("y")
    await chat.is_on("Held 3 in main")
    assert (await product.memory())[1]["content"] == proposed


async def test_r_replaces_the_note_that_a_draft_outdates(new_tab, product, embedder):
    await save(product, "The staging database listens on port 5433", "Buy twine")
    await product.say("The staging database listens on port 6432", form="note")
    await until_marked(product, 3)
    chat = await open_review(new_tab, "Held 3 in main")
    await expect(chat.cursor.locator("[data-outdated] :is(del, ins)")).to_have_text(
        ["5433", "6432"]
    )
    await chat.keys("r")
    await expect(chat.question).to_be_focused()
    await chat.keys(["Enter"])
    await expect(chat.notice).to_contain_text("Updated 1")
    assert (await product.memory())[1]["content"].endswith("6432")
    assert await states(product) == ["committed", "committed", "discarded"]


async def test_a_link_opens_one_card(new_tab, product):
    await bring_in(product, crates(70), engagement="Küche & co")
    await product.say("commit 2", engagement="Küche & co")
    there = "engagement=K%C3%BCche+%26+co"
    chat = await open_review(new_tab, "Held 66 in Küche & co", at=f"{there}&card=66")
    await chat.keys("s")
    await expect(chat.notice).to_contain_text("Saved 66")

    await chat.go(f"{there}&card=2")
    await expect(chat.page.get_by_role("dialog", name="History of note 2")).to_be_visible()
    await chat.go(f"{there}&card=99")
    await expect(chat.notice).to_contain_text("no item 99")


HOLD_FRAMES = """() => {
  const [request, waiting] = [requestAnimationFrame, []];
  window.requestAnimationFrame = (draw) => waiting.push(draw);
  window.releaseFrames = () => {
    window.requestAnimationFrame = request;
    for (const draw of waiting) request(draw);
  };
}"""


@pytest.mark.parametrize(
    ("keys", "state", "words"),
    [
        ("s", "committed", "Buy twine today"),
        ("d", "discarded", "Buy twine today"),
        ("xs", "committed", "Buy twine today"),
        (["e", "!", "Enter"], "held", "Buy twine today!"),
    ],
    ids=["save", "discard", "select", "edit"],
)
async def test_a_key_between_ones_own_change_and_the_next_frame_is_about_the_new_words(
    new_tab, product, keys, state, words
):
    await bring_in(product, ["Buy twine"])
    chat = await open_review(new_tab, "Held 1 in main")

    async def has_its_replies():
        return '\\"verb' not in await chat.storage()

    await chat.keys(["e", *" today"])
    await chat.page.evaluate(HOLD_FRAMES)
    await chat.keys(["Enter"])
    await eventually(has_its_replies)
    await chat.keys(keys)
    await eventually(has_its_replies)
    await chat.page.evaluate("releaseFrames()")
    [note] = (await product.memory()).values()
    assert (note["state"], note["content"]) == (state, words)
