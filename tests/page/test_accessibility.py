import pytest
from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect

from tests.page.stock import KEY, order


async def assert_accessible(page):
    # Preloading would fetch the style sheets again, which has no bearing on these rules.
    results = await Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
    assert results.violations_count == 0, results.generate_report()
    too_wide = "[...document.querySelectorAll('html, .scroller, dialog')]"
    assert not await page.evaluate(f"{too_wide}.some(e => e.scrollWidth > e.clientWidth)")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 340)])
async def test_axe_finds_nothing_in_any_view(chat, product, scheme, width):
    page = chat.page
    await page.emulate_media(color_scheme=scheme)
    await page.set_viewport_size({"width": width, "height": 1400})
    await assert_accessible(page)

    await product.say("Fenwick watered June 28", source="garden.md:4")
    await product.say("note: " + "unbroken" * 30)
    await product.say("you can take notes")
    for turn in (
        "commit 1 and 3",
        "discard 2",
        "make a brief",
        "Buy twine tomorrow",
        "show held items",
    ):
        await product.say(turn)
    await expect(chat.replies).to_have_count(8)
    await chat.say("change 1 to June 27")
    await assert_accessible(page)

    for view, content in (
        ("Members", ".tokens li"),
        ("Grants", ".card"),
        ("Briefs", ".brief"),
        ("Memory", ".card"),
    ):
        await chat.view(view)
        await expect(page.locator(content).first).to_be_visible()
        await assert_accessible(page)
    await chat.button("History of 1").click()
    await expect(page.get_by_role("dialog")).to_be_visible()
    await assert_accessible(page)
    await page.go_back()
    await chat.button("Rename, archive or erase").click()
    await assert_accessible(page)

    await product.say(f"The deploy key is {KEY}", form="note")
    await order(product, "propose_revision", 1, text="Fenwick repotted", token=product.agent_token)
    await chat.go("view=review")
    await expect(chat.drafts).to_have_count(3)
    for key in "xjj":
        await page.keyboard.press(key)
    await chat.button("Accept 6 in main").click()
    await expect(chat.question).to_be_visible()
    await assert_accessible(page)
    await chat.go("view=settings")
    await expect(chat.button("Revoke scribe")).to_be_visible()
    await assert_accessible(page)

    if await chat.button("Menu").is_visible():
        await chat.button("Menu").click()
        await assert_accessible(page)
    await chat.button("Sign out").click()
    await expect(chat.gate).to_be_visible()
    await assert_accessible(page)


async def test_the_keyboard_keeps_its_place_and_replies_are_announced(chat):
    await expect(chat.box).to_be_focused()
    await chat.say("Oil the gate")
    for _ in range(7):  # two chips, Undo, then More, Discard, Change and Save
        await chat.page.keyboard.press("Shift+Tab")
    await expect(chat.button("Save 1")).to_be_focused()
    await chat.page.keyboard.press("Enter")

    await expect(chat.cards("Saved 1")).to_be_focused()
    await expect(chat.notice).to_contain_text("Saved 1")
