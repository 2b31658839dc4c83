"""What is typed into a card's editor is never lost or passed over."""

from playwright.async_api import expect

from tests.page.chat import Wire
from tests.page.stock import bring_in, states


async def test_an_editor_outlasts_a_reload_and_save_all_leaves_its_draft(chat, product):
    await bring_in(product, ["Oil the gate", "Buy twine"])
    await expect(chat.replies).to_have_count(1)
    await chat.say("show held items")
    await chat.button("Change 2").click()
    editor = chat.page.get_by_role("textbox", name="New text for 2")
    await editor.fill("Buy green twine")
    await chat.reload()
    await expect(editor).to_have_value("Buy green twine")

    await expect(chat.cards("Held 1")).to_be_in_viewport()
    await chat.button("Save all").click()
    await expect(chat.notice).to_contain_text("an unfinished edit")
    await expect(editor).to_have_value("Buy green twine")
    assert await states(product) == ["committed", "held"]


async def test_changes_made_while_disconnected_build_on_each_other(new_tab, product):
    wire = Wire()
    chat = await new_tab(wire.attach)
    await chat.say("Buy twine")
    wire.to_server = False
    for words in (" and nails", " and glue"):
        await chat.button("Change 1").click()
        await chat.page.keyboard.press("End")
        await chat.page.keyboard.insert_text(words)
        await chat.page.keyboard.press("Enter")
    await chat.button("Save 1").click()
    await expect(chat.pending).to_have_count(3)

    wire.to_server = True
    await wire.socket.close()
    await expect(chat.cards("Saved 1").first).to_be_visible()
    assert (await product.memory())[1]["content"] == "Buy twine and nails and glue"
