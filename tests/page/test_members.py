"""Sharing an engagement, from the invitation to the removal."""

import uuid

import pytest
from playwright.async_api import expect

from tests.page.chat import PHONE, Chat
from tests.page.stock import KEY, link_for, save, states

PASSPHRASE = "plum lantern"


@pytest.fixture
async def visit(browser):
    """Opens an address on a device that nobody has signed in on."""
    devices, faults = [], []

    async def open_device(url):
        devices.append(await browser.new_context(locale="en-GB", **PHONE))
        devices[-1].on("weberror", lambda error: faults.append(error.error.stack))
        page = await devices[-1].new_page()
        await page.goto(url)
        return Chat(page)

    yield open_device
    for device in devices:
        await device.close()
    assert faults == []


async def test_a_newcomer_joins_proposes_and_is_removed(new_tab, product, visit):
    await save(product, "Warfarin 3 mg at 6pm", f"The portal key is {KEY}")
    await product.say("where did I hide the quince?")
    owner = await new_tab(at="engagement=main&view=members")
    invite = owner.page.get_by_role("region", name="Invite")
    await expect(invite).to_contain_text("2 saved notes")
    await expect(invite).to_contain_text("1 with a credential")
    await owner.button("Make an invitation").click()
    url = await owner.page.get_by_role("dialog").locator("code").inner_text()
    await owner.button("Close").click()

    name, carer = f"carer-{uuid.uuid4().hex[:6]}", await visit(url)
    await carer.page.get_by_label("Your name").fill(name)
    for label in ("New passphrase", "The same again"):
        await carer.page.get_by_label(label).fill(PASSPHRASE)
    await carer.button("Join").tap()
    await expect(carer.page.get_by_text("You are a contributor")).to_be_visible()
    await carer.say("note: Ate a full lunch")
    await expect(carer.cards("Held 3").locator("> .actions button")).to_have_text(
        ["Change", "Discard", ""]
    )

    await owner.view("Conversation")
    await expect(owner.cards("Held 3")).to_contain_text(f"from {name}")
    await owner.button("Save 3").click()
    await expect(carer.page.locator(".overheard").last).to_contain_text("Saved 3: Ate a full lunch")
    await carer.button("3 changes since you last looked").tap()
    await expect(carer.cards("Change to 3")).to_contain_text("Added by ann")
    await carer.button("Close").tap()
    await expect(carer.page.get_by_text("since you last looked")).to_have_count(0)
    assert "quince" not in await carer.page.content()

    laptop = await visit(product.url)
    await laptop.page.get_by_label("Name, if").fill(name)
    await laptop.page.get_by_role("textbox", name="Passphrase").fill(PASSPHRASE)
    await laptop.button("Sign in").tap()
    await laptop.view("Memory")
    await laptop.page.get_by_role("radio", name="Mine").check()
    await expect(laptop.page.locator(".card .state")).to_have_text(["Saved 3"])

    for text in ("change 3 to “Ate half her lunch”", "yes"):
        await product.say(text)
    await expect(laptop.cards("Saved 3")).to_contain_text("reworded by ann")
    await expect(owner.cards("Saved 3").last).to_contain_text("reworded by you")

    await owner.view("Members")
    await owner.page.get_by_label(f"Role of {name}").select_option("reader")
    await expect(laptop.button("Change 3")).to_have_count(0)
    await owner.button(f"Remove {name}").click()
    await owner.button("Remove").click()
    for tab in (carer, laptop):
        await expect(tab.notice).to_contain_text("no longer a member")
        assert "lunch" not in await tab.page.content() + await tab.storage()


async def test_someone_who_is_signed_in_joins_decides_and_leaves(product, visit):
    await product.say("Ate a full lunch", form="note")
    made = await product.http.post("/v1/engagements/main/invites", json={"role": "editor"})
    editor = await (await visit(await link_for(product, product.other_token))).ready()
    await editor.page.goto(made.json()["url"])
    await editor.page.get_by_role("button", name="Join as bob").tap()
    await expect(editor.page.get_by_text("You are an editor")).to_be_visible()
    members = f"{editor.page.url}&view=members"

    await editor.go("view=review")
    await editor.page.get_by_role("button", name="Save 1").tap()
    await editor.page.get_by_role("button", name="More for 1").tap()
    await expect(editor.page.locator(".further button")).to_have_text(["Topic", "Last day", "Pin"])
    assert await states(product) == ["committed"]

    await editor.page.goto(members)
    await editor.button("Leave").tap()
    await editor.page.get_by_role("dialog").get_by_role("button", name="Leave").tap()
    await expect(editor.notice).to_contain_text("no longer a member")
    again = await visit(made.json()["url"])
    await expect(again.page.get_by_role("alert")).to_contain_text("used or has expired")
