import re
from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from sayso.schemas import limits
from tests.page.stock import bring_in, crates, history, states


async def test_hold_change_and_save_by_typing(chat, product):
    await expect(await chat.say("Fenwick watered June 28")).to_contain_text("Held 1")
    await expect(await chat.say("change 1 to June 27")).to_contain_text("Updated 1")
    await expect(chat.cards("Held 1").first).to_contain_text("Fenwick watered June 27")
    await expect(await chat.say("commit 1")).to_contain_text("Saved 1")

    await expect(chat.cards("Held 1")).to_have_count(0)
    await expect(chat.cards("Saved 1").first).to_contain_text("Fenwick watered June 27")
    assert (await product.memory())[1]["state"] == "committed"


async def test_the_tray_and_its_buttons_send_commands_shown_in_plain_words(chat, product):
    for note in ("Oil the gate", "Bins go out on Monday", "The loft ladder sticks", "Buy twine"):
        await chat.say(note)
    await chat.page.get_by_role("button", name="What's held for me?").click()
    tray = chat.cards("Tray")
    await expect(tray).to_contain_text("Buy twine")
    await expect(chat.replies.last.get_by_text("Buy twine")).to_have_count(1)
    await tray.get_by_role("button", name="Save 1").dblclick()
    await tray.get_by_role("button", name="Discard 2").click()
    await tray.get_by_role("button", name="Change 3").click()
    await tray.get_by_role("textbox").fill('The "new" ladder is fine, save it')
    await tray.get_by_role("textbox").press("Enter")
    await expect(tray.get_by_role("group", name="Held 3")).to_contain_text('"new" ladder')
    await chat.button("Save all").click()

    await expect(tray.locator(".state")).to_have_text(
        ["Saved 1", "Discarded 2", "Saved 3", "Saved 4"]
    )
    plain = ["Save 1", "Discard 2", 'Change 3 to “The "new" ladder is fine, save it”', "Save 3, 4"]
    assert (await chat.said.all_inner_texts())[5:] == plain
    await chat.reload()
    assert (await chat.said.all_inner_texts())[5:] == plain
    assert (await product.memory())[3]["content"] == 'The "new" ladder is fine, save it'
    assert [turn["form"] for turn in await history(product)][5:] == ["command"] * 4


async def test_save_all_takes_only_its_own_tray(chat, product):
    await chat.say("Oil the gate")
    await chat.say("show held items")
    await product.say("Buy twine")
    await expect(chat.cards("Held 2")).to_be_attached()
    await chat.button("Save all").click()
    await expect(chat.cards("Saved 1").last).to_be_attached()
    assert await states(product) == ["committed", "held"]


async def test_save_all_asks_about_the_cards_that_were_never_on_screen(chat, product):
    await bring_in(product, crates(limits.TRAY_SHOWN + 5))
    await expect(chat.said).to_have_text(["Import of 105 notes"])
    await chat.say("show held items")
    tray = chat.page.locator(".tray").last
    await expect(tray).to_contain_text("And 5 more")
    await tray.get_by_text("Save all", exact=True).click()
    await expect(tray).to_contain_text("not yet read")
    await expect(tray.locator("[data-state=committed]").first).to_be_attached()
    assert (await product.memory())[50]["state"] == "held"

    await tray.get_by_text("Save unread").click()
    await expect(tray.locator("[data-state=committed]")).to_have_count(limits.TRAY_SHOWN)
    assert (await states(product))[limits.TRAY_SHOWN :] == ["held"] * 5


async def test_supersession_asks_and_leaves_a_trajectory(chat, product):
    await chat.say("Fenwick watered June 28")
    await chat.say("commit 1")
    await chat.say("change 1 to June 27")
    await expect(chat.question.locator("del")).to_have_text(["28"])
    await expect(chat.question.locator("ins")).to_have_text(["27"])
    await expect(chat.cards("Saved 1")).to_contain_text("June 28")

    await chat.reload()
    await chat.button("Apply").click()
    await expect(chat.cards("Saved 1")).to_contain_text("June 27")
    await expect(chat.button("Apply")).to_have_count(0)
    await expect(chat.question.locator(".verdict")).to_have_text("Applied")

    await chat.view("Memory")
    await chat.button("History of 1").click()
    versions = chat.page.get_by_role("dialog").locator(".trajectory li")
    await expect(versions.locator(".state")).to_have_text(["Held", "Saved", "Updated"])
    await expect(versions.locator(".words")).to_contain_text(["June 28", "June 28", "June 27"])
    await expect(versions.locator(".cause q")).to_have_text(
        ["Fenwick watered June 28", "commit 1", "Yes"]
    )
    await expect(versions.last).to_contain_text("You ·")

    await chat.page.go_back()
    await expect(chat.page.get_by_role("dialog")).to_have_count(0)
    await expect(chat.page.get_by_role("searchbox")).to_be_visible()
    await chat.button("History of 1").click()
    await chat.button("Close").click()
    await chat.page.wait_for_url(lambda url: "history" not in url)
    await chat.page.go_back()
    await expect(chat.box).to_be_visible()


async def test_a_question_is_declined_or_expires_whatever_the_browsers_clock_says(new_tab, product):
    fast = datetime.now(UTC) + timedelta(minutes=11)
    chat = await new_tab(lambda page: page.clock.install(time=fast))
    await chat.say("Fenwick watered June 28")
    await chat.say("commit 1")
    await chat.button("Retract 1").click()
    await chat.button("Keep").click()
    await expect(chat.said.last).to_have_text("No")
    await chat.say("change 1 to June 26")
    await chat.button("Keep").click()
    await expect(chat.question.locator(".verdict")).to_have_text("Declined")

    await chat.say('change 1 to "Old Fenwick watered well on June 27"')
    await expect(chat.question.locator("ins")).to_have_text(["Old", "well on", "27"])
    await expect(chat.question.locator("del")).to_have_text(["28"])
    await chat.page.clock.fast_forward("11:00")
    await expect(chat.question).to_contain_text("Expired")
    await expect(chat.question.get_by_role("button")).to_have_count(0)
    assert (await product.memory())[1]["version"] == 2


async def test_a_which_question_is_answered_by_its_options(chat, product):
    await chat.say("Oil the gate")
    await chat.say("Buy twine")
    await chat.say("thanks")
    await chat.say("save that")
    await chat.question.get_by_role("button", name="2: Buy twine").click()
    await expect(chat.cards("Saved 2")).to_be_visible()
    assert (await product.memory())[1]["state"] == "held"


async def test_history_is_paged_and_a_draft_outlasts_a_reload(chat, product):
    for n in range(35):
        await product.say(f"crate {n} is in the shed", form="note")
    await chat.box.fill("half a thought")
    await chat.reload()
    await expect(chat.said).to_have_count(30)
    await expect(chat.said.last).to_be_in_viewport()
    await expect(chat.box).to_have_value("half a thought")

    await chat.button("Earlier messages").click()
    await expect(chat.said).to_have_text([f"crate {n} is in the shed" for n in range(35)])
    await expect(chat.said.nth(5)).to_be_in_viewport()
    await expect(chat.button("Earlier messages")).to_have_count(0)


async def test_a_new_engagement_suggests_what_to_try(chat, product):
    await chat.say("Oil the gate")
    name = chat.page.get_by_role("textbox", name="New engagement")
    await name.fill("a/b")
    assert "slash" in await name.evaluate("field => field.validationMessage")
    await name.fill("Küche #2 & 50%?")
    await name.press("Enter")
    await chat.page.get_by_role("button", name="Hold a note").click()
    await chat.button("Send").click()

    await expect(chat.cards("Held 1")).to_contain_text("spare key")
    engagements = chat.page.get_by_role("navigation", name="Engagements").get_by_role("link")
    await expect(engagements).to_contain_text(["Küche #2 & 50%?", "main"])
    await engagements.last.click()
    await expect(chat.said).to_have_text(["Oil the gate"])


async def test_a_refused_turn_says_why_and_gives_its_words_back(chat):
    for text, cause in (("x" * (limits.TEXT_CHARS + 1), str(limits.TEXT_CHARS)), ("a\0b", "NUL")):
        await chat.box.evaluate("(field, text) => field.value = text", text)
        await chat.box.press("Enter")
        await expect(chat.pending).to_contain_text(re.compile(f"Not sent: .*{cause}"))
        await chat.button("Edit").click()
        await expect(chat.box).to_have_value(text)
    await expect(await chat.say("note: " + "x" * (limits.TEXT_CHARS - 6))).to_contain_text("Held 1")


async def test_the_browsers_own_recogniser_is_refused_the_microphone_and_says_so(chat, context):
    await context.grant_permissions([])
    await chat.button("Speak a note").click()
    await chat.button("Use the microphone").click()
    await expect(chat.notice).to_contain_text("microphone")
    await expect(chat.button("Speak a note")).to_have_attribute("aria-pressed", "false")


async def test_speech_fills_the_box_and_sends_nothing(new_tab):
    # A headless browser has no microphone, so this stands in for the browser's recogniser.
    recogniser = """window.SpeechRecognition = class {
        start() { this.onresult({ results: [[{ transcript: "oil the gate" }]] }); }
        stop() { this.onend(); }
        abort() {}
    }"""
    chat = await new_tab(lambda page: page.add_init_script(recogniser))
    await chat.box.fill("note:")
    await chat.button("Speak a note").click()
    await expect(chat.page.get_by_role("dialog")).to_contain_text("to its maker")
    await expect(chat.box).to_have_value("note:")
    await chat.button("Use the microphone").click()
    await expect(chat.button("Speak a note")).to_have_attribute("aria-pressed", "true")
    await chat.button("Speak a note").click()
    await expect(chat.box).to_have_value("note: oil the gate")
    await expect(chat.box).to_be_focused()
    await expect(chat.page.locator(".exchange")).to_have_count(0)

    deaf = "window.SpeechRecognition = window.webkitSpeechRecognition = undefined"
    chat = await new_tab(lambda page: page.add_init_script(deaf))
    await expect(chat.button("Speak a note")).to_have_count(0)
