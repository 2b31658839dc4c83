"""The page by touch, on a small screen."""

import pytest
from playwright.async_api import expect

from tests.page.stock import bring_in, crates, states


@pytest.fixture
def device():
    return {"viewport": {"width": 340, "height": 560}, "is_mobile": True, "has_touch": True}


async def test_the_greeting_is_whole_and_a_failed_sign_out_is_seen(chat):
    await expect(chat.page.get_by_role("heading", name="What shall I")).to_be_in_viewport(ratio=1)

    await chat.page.route("**/sign-out*", lambda route: route.abort())
    await chat.button("Menu").tap()
    await chat.button("Sign out").tap()
    await expect(chat.notice).to_contain_text("still signed in")
    await chat.notice.locator(".toast").tap()
    await expect(chat.notice).to_be_empty()


async def test_review_by_touch_with_an_edit_of_several_lines(chat, product):
    await bring_in(product, ["Pack for the trip", "Oil the gate", "Buy twine"])
    await chat.button("Menu").tap()
    await chat.page.get_by_role("link", name="Review").tap()
    await chat.button("Change 1 in main").tap()
    for key in ("End", "Enter", "m", "a", "p"):
        await chat.page.keyboard.press(key)
    await chat.button("Update").tap()
    # Save appears where Update was, so tapping it next would be taken for a double tap.
    for number in (2, 3):
        await chat.page.get_by_role("checkbox", name=f"Select {number}").tap()
    await chat.button("Discard selected").tap()
    await expect(chat.cards("Discarded 3 in main")).to_be_visible()
    await expect(chat.cards("Held 1 in main").locator(".words")).to_contain_text("map")
    await chat.button("Save 1 in main").tap()

    await expect(chat.cards("Saved 1 in main")).to_be_visible()
    await expect(chat.page.get_by_text("Nothing is waiting")).to_be_attached()
    assert (await product.memory())[1]["content"] == "Pack for the trip\nmap"
    assert await states(product) == ["committed", "discarded", "discarded"]


async def test_a_tap_on_the_notice_presses_nothing_and_undo_outlasts_it(new_tab, product):
    await bring_in(product, crates(8))
    chat = await new_tab(at="view=review")
    await chat.button("Save 1 in main").tap()
    toast = chat.notice.locator(".toast")
    await expect(toast).to_contain_text("Saved 1")
    place = await toast.bounding_box()
    x, y = place["x"] + 60, place["y"] + place["height"] / 2
    beneath = await chat.button("Save 4 in main").bounding_box()
    scroll = "(list, by) => list.scrollTop += by"
    await chat.page.locator(".review").evaluate(scroll, beneath["y"] + beneath["height"] / 2 - y)
    await chat.page.touchscreen.tap(x, y)
    await expect(toast).to_have_count(0)

    await chat.button("Undo the last action").tap()
    await expect(chat.cards("Held 1 in main")).to_be_attached()
    assert await states(product) == ["held"] * 8


async def test_a_tap_aimed_at_one_card_does_not_land_on_an_arrival(chat, product):
    await product.say("Oil the gate", form="note")
    await chat.view("Memory")
    place = await chat.button("Save 1").bounding_box()
    # The finger comes down in the frame after the list has moved.
    await chat.page.evaluate(
        """({ x, y }) => new MutationObserver((_, watching) => {
            watching.disconnect();
            const tap = { bubbles: true, detail: 1, pointerType: "touch", clientX: x, clientY: y };
            document.elementFromPoint(x, y).dispatchEvent(new PointerEvent("click", tap));
        }).observe(document.querySelector(".cards"), { childList: true })""",
        {"x": place["x"] + 9, "y": place["y"] + 9},
    )
    await product.say("Buy twine", form="note")
    await expect(chat.notice).to_contain_text("nothing was done")
    assert await states(product) == ["held", "held"]


async def test_an_editor_stays_above_the_keyboard(chat):
    for note in crates(3):
        await chat.say(note)
    await chat.button("Change 2").tap()
    await chat.page.set_viewport_size({"width": 340, "height": 360})
    await expect(chat.page.get_by_role("textbox", name="New text")).to_be_in_viewport(ratio=1)
    await expect(chat.button("Update")).to_be_in_viewport()
