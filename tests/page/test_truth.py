"""The page shows what is true now: answers, fates, topics, ends and the handover."""

import json
import re

from playwright.async_api import expect

from tests.page.chat import both_sizes
from tests.page.stock import bring_in, order, save, until_marked
from tests.support.product import eventually


@both_sizes
async def test_a_saved_answer_and_a_draft_stand_under_their_own_headings(chat, product, embedder):
    await save(product, "Fenwick gets 200 ml of water")
    await product.say("Fenwick gets rain water in summer", form="note")
    await expect(chat.replies).to_have_count(3)
    reply = await chat.say("how much water does Fenwick get?")
    await expect(reply).to_contain_text(re.compile("saved.*200 ml.*Only held.*rain water", re.S))
    await expect(reply.get_by_text("200 ml")).to_have_count(1)


@both_sizes
async def test_a_draft_that_was_used_or_split_does_not_read_as_discarded(chat, product):
    await save(product, "Mum takes 5 mg of amlodipine every morning")
    await bring_in(
        product, ["Amlodipine upped to 10 mg", " ".join(f"Shelf {n} is full." for n in range(23))]
    )
    await expect(chat.replies).to_have_count(3)
    await chat.say("replace 1 with 2")
    await chat.button("Edit the result").click()
    result = "Mum takes 10 mg of amlodipine every morning"
    await chat.page.get_by_role("textbox", name="What 1 should say").fill(result)
    await chat.button("Use this").click()
    await expect(chat.question.locator("ins")).to_have_text(["10"])
    await chat.button("Apply").click()
    await expect(chat.replies.last).to_contain_text("Updated 1")
    assert (await product.memory())[1]["content"] == result

    await expect(await chat.say("split 3")).to_contain_text(
        re.compile("23 drafts.*And 3 more", re.S)
    )
    await chat.view("Memory")
    await expect(chat.cards("Applied 2")).to_contain_text("Applied to note 1")
    await expect(chat.cards("Split 3")).to_contain_text("Now drafts 4 to 26")
    await expect(chat.page.locator(".log, .cards")).not_to_contain_text("Discarded")


async def test_notes_are_filed_renamed_and_grouped_in_order(chat, product):
    await save(product, "Oil the gate", "Buy twine", "Bins go out on Monday")
    await order(product, "file_assertion", 2, topic="Garden")
    await chat.view("Memory")
    await chat.further("Topic", 1)
    await chat.page.get_by_role("combobox", name="Topic").fill("Garden")
    await chat.button("Set").click()
    rows = chat.page.locator(".topic h3, .card > .words")
    await expect(rows).to_have_text(
        ["Garden", "Buy twine", "Oil the gate", "No topic", "Bins go out on Monday"]
    )

    await chat.button("Rename Garden").click()
    await chat.page.get_by_label("New name for Garden").fill("Yard / shed")
    await chat.button("Rename").click()
    await expect(rows.first).to_have_text("Yard / shed")
    assert (await product.memory())[1]["topic"] == "Yard / shed"


async def test_a_last_day_lapses_a_secret_is_cleared_and_reach_is_labelled(chat, product):
    await save(product, "Deploys are frozen", "The wifi password is zqromeo77")
    for turn in ("I'm allergic to shellfish", "commit 1"):
        await product.say(turn, engagement="home")
    await chat.view("Memory")
    await expect(chat.cards("Saved 1 in home")).to_contain_text("About me")
    await chat.further("Last day", 1)
    await chat.page.get_by_label("Last day that 1 holds").fill("2020-03-03")
    await chat.button("Set").click()
    await expect(chat.cards("Saved 1")).to_contain_text(re.compile("Lapsed.*3 March 2020"))
    await chat.button("Not a secret 2").click()
    await expect(chat.cards("Saved 2")).not_to_contain_text("credential")
    assert not (await product.memory())[2]["secret"]

    await chat.view("Conversation")
    await expect(await chat.say("note: Buy twine\U000e0041\U000e0042")).to_contain_text(
        "hidden characters"
    )
    await product.say(json.dumps({"verb": "show_changes"}), form="command")
    await expect(chat.cards("Change to 2")).to_contain_text("Added")


async def test_unsettled_pairs_wait_in_review(new_tab, product, embedder):
    for name in ("work", "home", "main"):
        await save(product, "The staging database listens on port 5433", engagement=name)
        await bring_in(product, ["The staging database now listens on port 6432"], engagement=name)
        await until_marked(product, 2, name)
    chat = await new_tab(at="view=review")
    for name in ("work", "home", "main"):
        await chat.cards(f"Held 2 in {name}").scroll_into_view_if_needed()
        await expect(chat.cards(f"Held 2 in {name}")).to_contain_text("May outdate")
        await chat.button(f"Save 2 in {name}").click()
    await expect(chat.cards("Saved 1 in main")).to_be_attached()
    await expect(chat.page).to_have_title("(3) Review · Sayso")

    await chat.cards("Saved 1 in work").get_by_role("button", name="Keep both").click()
    await expect(chat.page).to_have_title("(2) Review · Sayso")
    await expect(chat.cards("Saved 1 in work")).not_to_contain_text("May be outdated")
    await chat.cards("Saved 1 in home").get_by_role("button", name="End 1").click()
    await chat.question.get_by_role("button", name="Retract").click()
    await expect(chat.cards("Retracted 1 in home")).to_contain_text("Outdated by note")
    await chat.cards("Saved 1 in main").get_by_role("button", name="Replace 1").click()
    await chat.button("Apply").click()
    await expect(chat.page).to_have_title("Review · Sayso")
    assert (await product.memory())[1]["content"].endswith("6432")


async def test_review_offers_a_group_of_notes_with_no_topic(new_tab, product, embedder):
    drugs = ("amlodipine 5 mg", "metformin 500 mg", "ramipril 10 mg", "warfarin 3 mg")
    await save(product, *(f"Mum takes {drug} every morning" for drug in drugs))

    async def is_grouped():
        return (await product.http.get("/v1/engagements/main/unfiled")).json()["groups"]

    await eventually(is_grouped)
    chat = await new_tab(at="view=review")
    await chat.page.get_by_role("checkbox", name="warfarin").uncheck()
    await chat.page.get_by_label("Topic", exact=True).fill("Medicines")
    await chat.button("File them").click()
    await expect(chat.notice).to_contain_text("under Medicines")
    assert [note["topic"] for note in (await product.memory()).values()] == ["Medicines"] * 3 + [
        None
    ]


async def test_a_full_handover_prints_on_one_page(chat, product):
    notes = [
        {
            "text": f"Crate {n} of the winter apples stands by the north wall",
            "topic": f"Row {n % 12}",
        }
        for n in range(90)
    ]
    notes += [{"text": f"The press is booked for {day} June 2099"} for day in range(1, 9)]
    await product.say(json.dumps(notes), form="import")
    await product.say("commit all")
    await chat.view("Briefs")
    await chat.button("Make a brief").click()
    await expect(chat.page.get_by_role("article")).to_contain_text("Left out to fit the page")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", await chat.page.pdf(format=paper))) == 1

    await chat.page.get_by_label("Every note").check()
    await expect(chat.page.get_by_role("article")).not_to_contain_text("Left out")
