"""An action is about a card that was in view, whether it comes by key, click or tap."""

from playwright.async_api import expect

from tests.page.chat import both_sizes
from tests.page.stock import (
    bring_in,
    crates,
    let_agents_propose,
    order,
    save,
    states,
    until_marked,
)

pytestmark = both_sizes


async def test_a_card_saves_its_own_words_and_not_an_edit_left_elsewhere(chat, product):
    await chat.say("Order more printer paper")
    await chat.button("Change 1").click()
    await chat.page.get_by_role("textbox", name="New text for 1").fill("Order more prin")
    await chat.say("show held items")
    await chat.cards("Tray").get_by_role("button", name="Save 1").click()
    await expect(chat.replies.last).to_contain_text("Saved 1")
    assert (await product.memory())[1]["content"] == "Order more printer paper"


async def test_an_arrival_takes_no_key_that_was_meant_for_another(new_tab, product):
    await bring_in(product, ["Run the linter before every commit", "Buy twine"])
    chat = await (await new_tab(at="view=review")).is_on("Held 1 in main")
    await product.say("Always run the linter before every commit", form="note")
    await chat.shows("Held 1", "Held 2", "Held 3")
    await chat.read()
    await chat.keys("sss")
    await chat.shows("Saved 1", "Saved 2", "Held 3")

    await chat.keys("j")
    await chat.read()
    await chat.keys("d")
    await chat.shows("Saved 1", "Saved 2", "Discarded 3")
    await chat.reload()
    await expect(chat.page.get_by_text("Nothing is waiting")).to_be_visible()
    await product.say("Oil the gate", form="note")
    await chat.shows("Held 4")
    await chat.keys("s")
    await expect(chat.notice).to_contain_text("Press j")
    assert (await states(product))[3] == "held"


async def test_select_all_asks_about_what_is_below_the_fold(new_tab, product):
    await bring_in(product, crates(12))
    chat = await (await new_tab(at="view=review")).is_on("Held 1 in main")
    await product.say("Fell the pear tree", form="note")
    await expect(chat.drafts).to_have_count(13)
    await chat.keys("a")
    await expect(chat.cards("Selection")).to_contain_text("13 selected")
    await chat.keys("ss")
    await expect(chat.cards("Selection")).to_contain_text("not yet read")
    await expect(chat.cards("Saved 1 in main")).to_be_attached()
    await chat.keys("n")
    assert (await states(product))[-2:] == ["held", "held"]


async def test_a_key_brings_back_a_card_that_is_out_of_view_and_does_no_more(new_tab, product):
    await bring_in(product, crates(20))
    chat = await (await new_tab(at="view=review")).is_on("Held 1 in main")
    await chat.page.locator(".review").evaluate("list => list.scrollTop = 1000")
    await chat.keys("dd")
    await expect(chat.notice).to_contain_text("nothing was done")
    await expect(chat.cursor).to_be_in_viewport()
    await chat.read()
    await chat.keys("s")
    await expect(chat.cards("Saved 1 in main")).to_be_attached()
    assert (await states(product))[:2] == ["committed", "held"]


async def test_words_that_have_only_just_changed_are_not_saved(new_tab, product):
    await bring_in(product, ["Oil the gate"])
    chat = await (await new_tab(at="view=review")).is_on("Held 1 in main")
    await chat.cursor.evaluate(
        """card => new MutationObserver((_, watching) => {
            if (!card.textContent.includes("Sell")) return;
            watching.disconnect();
            card.dispatchEvent(new KeyboardEvent("keydown", { key: "s", bubbles: true }));
        }).observe(card, { childList: true })"""
    )
    await order(product, "change_assertion", 1, text="Sell the gate")
    await expect(chat.notice).to_contain_text("only just appeared")
    assert await states(product) == ["held"]


async def test_what_is_typed_at_a_card_with_no_editor_does_not_run_as_keys(new_tab, product):
    await let_agents_propose(product)
    await save(product, "Deploys go out on Tuesday")
    await order(product, "propose_revision", 1, token=product.agent_token)
    await bring_in(product, crates(2))
    chat = await (await new_tab(at="view=review")).is_on("Held 2 in main")
    await expect(chat.button("Accept 2 in main")).to_be_visible()
    await chat.keys("edds and odds")
    await expect(chat.page.get_by_role("alert")).to_contain_text("keys are paused")

    await order(product, "retract_assertion", 1)
    await product.say("yes")
    await expect(chat.cursor).to_contain_text("no longer saved")
    await expect(chat.button("Accept 2 in main")).to_have_count(0)
    await chat.keys(["Escape", "d"])
    await chat.shows("Discarded 2", "Held 3", "Held 4")


async def test_only_an_answer_gets_past_a_question(new_tab, product, embedder):
    await save(product, "The staging database listens on port 5433")
    await bring_in(product, ["The staging database listens on port 6432", "Buy twine"])
    await until_marked(product, 2)
    chat = await (await new_tab(at="view=review")).is_on("Held 2 in main")
    await expect(chat.button("Replace 1 with 2")).to_be_visible()
    await chat.keys("r")
    await expect(chat.question).to_be_focused()
    await chat.keys("s")
    await expect(chat.notice).to_contain_text("Press y")
    await chat.keys("jk")
    await chat.read()
    await chat.keys("y")
    await chat.is_on("Held 3 in main")
    await expect(chat.cursor).to_be_in_viewport()
    assert (await product.memory())[1]["content"].endswith("6432")
    assert await states(product) == ["committed", "discarded", "held"]


async def test_undo_does_not_reach_past_an_erasure(new_tab, product):
    await bring_in(product, ["Oil the gate"], engagement="garden")
    await bring_in(product, ["The safe code is 4471"])
    chat = await (await new_tab(at="view=review")).is_on("Held 1 in garden")
    await chat.keys("s")
    await expect(chat.cards("Saved 1 in garden")).to_be_visible()
    if not await chat.button("Erase 1 in main").count():
        await chat.button("More for 1 in main").click()
    await chat.button("Erase 1 in main").click()
    await chat.question.get_by_role("button", name="Erase").click()
    await expect(chat.notice).to_contain_text("Erased 1")
    await chat.keys("u")
    await expect(chat.notice).to_contain_text("nothing to undo")
    assert await states(product, "garden") == ["committed"]
