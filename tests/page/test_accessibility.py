import pytest
from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect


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

    await product.say("Fenwick watered June 28")
    await product.say("note: " + "unbroken" * 30)
    await product.say("you can take notes")
    for turn in ("commit 1 and 3", "discard 2", "make a brief", "Buy twine", "show held items"):
        await product.say(turn)
    await expect(chat.replies).to_have_count(8)
    await chat.say("change 1 to June 27")
    await assert_accessible(page)

    for view, content in (("Grants", ".card"), ("Briefs", ".brief"), ("Memory", ".card")):
        await chat.view(view)
        await expect(page.locator(content).first).to_be_visible()
        await assert_accessible(page)
    await chat.button("History of 1").click()
    await expect(page.get_by_role("dialog")).to_be_visible()
    await assert_accessible(page)
    await page.keyboard.press("Escape")

    if await chat.button("Engagements").is_visible():
        await chat.button("Engagements").click()
        await assert_accessible(page)
    await chat.button("Sign out").click()
    await expect(page.get_by_text("sayso open")).to_be_visible()
    await assert_accessible(page)


async def test_the_keyboard_keeps_its_place_and_replies_are_announced(chat):
    await expect(chat.box).to_be_focused()
    await chat.say("Oil the gate")
    for _ in range(5):  # two chips, then Discard, Change and Save
        await chat.page.keyboard.press("Shift+Tab")
    await expect(chat.button("Save 1")).to_be_focused()
    await chat.page.keyboard.press("Enter")

    await expect(chat.cards("Saved 1")).to_be_focused()
    await expect(chat.page.get_by_role("status").last).to_contain_text("Saved 1")
