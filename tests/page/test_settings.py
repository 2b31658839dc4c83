"""Tokens, notifications, files, and an engagement's name and fate."""

from playwright.async_api import expect

from tests.page.chat import Wire, both_sizes
from tests.page.stock import let_agents_propose, save
from tests.support.product import bearer


async def abort(route):
    await route.abort()


async def choose(chat, name, body):
    file = {"name": name, "mimeType": "text/plain", "buffer": body}
    await chat.page.get_by_label("Choose a file").set_input_files(file)


def engagements(chat):
    return chat.page.locator("#engagements .name")


@both_sizes
async def test_an_assistants_token_is_made_listed_and_revoked(new_tab, product):
    await save(product, "Oil the gate", engagement="garden")
    chat = await new_tab(lambda page: page.route("**/tokens?*", abort), at="view=settings")
    await expect(chat.page.get_by_role("alert")).to_contain_text("cannot be reached")
    await chat.page.unroute_all()
    await expect(chat.page.get_by_text("This browser")).to_be_visible()
    await product.http.post("/v1/tokens", json={"agent": "latecomer"})
    await expect(chat.button("Revoke latecomer")).to_be_visible()

    await chat.page.get_by_label("Assistant's name").fill("helper")
    await chat.button("Make a token").click()
    token = bearer(await chat.page.get_by_role("dialog").locator("code").first.inner_text())
    me = (await product.http.get("/v1/me", headers=token)).json()
    assert (me["agent"], me["only"]) == ("helper", "garden")
    await chat.button("Close").click()
    await chat.button("Revoke helper").click()
    await chat.button("Revoke").click()
    await expect(chat.button("Revoke helper")).to_have_count(0)
    assert (await product.http.get("/v1/me", headers=token)).status_code == 401


@both_sizes
async def test_a_new_engagement_is_imported_into_by_column_and_again_after_an_undo(chat, product):
    await save(product, "Ring the solicitor", engagement="case")
    await product.http.delete("/v1/engagements/case")
    if await chat.button("Menu").is_visible():
        await chat.button("Menu").click()
    await chat.page.get_by_role("textbox", name="New engagement").fill("garden")
    await chat.keys(["Enter"])
    await expect(chat.button("Rename, archive or erase")).to_be_visible()

    for _ in range(2):
        await chat.go("view=settings")
        await expect(chat.page.get_by_label("Import into").locator("option")).to_have_text(
            ["garden"]
        )
        await choose(chat, "jobs.csv", b"what,why\nOil the gate,It squeaks in the wind\n")
        await expect(chat.page.locator(".outcome")).to_contain_text("“Column”")
        await chat.page.get_by_label("Column").fill("what")
        await chat.keys(["Tab"])
        await expect(chat.page.locator(".preview")).to_have_text("Oil the gate")
        await chat.button("Hold 1 note").click()
        await chat.page.get_by_role("link", name="Review them").click()
        await chat.button("Undo the last action").click()
        await expect(chat.page.get_by_text("Nothing is waiting")).to_be_visible()


async def test_an_import_that_a_reload_cuts_short_says_so(new_tab):
    wire = Wire()
    wire.to_server = False
    chat = await new_tab(wire.attach, at="view=settings")
    await choose(chat, "jobs.txt", b"Oil the gate\nBuy twine\n")
    await chat.button("Hold 2 notes").click()
    chat.page.on("dialog", lambda warning: warning.accept())
    await chat.reload()
    await expect(chat.notice).to_contain_text("The import of jobs.txt stopped")


async def test_a_file_is_previewed_held_and_exported(new_tab, product):
    await save(product, "Oil the gate")
    chat = await new_tab(at="view=settings")
    await choose(chat, "notes.json", b'[{"text": ')
    await expect(chat.page.get_by_role("alert")).to_contain_text("notes.json")
    await choose(chat, "rules.md", b"## Never\n- Commit to main\n- Skip the tests\n")
    await expect(chat.page.locator(".preview li").first).to_have_text("Never: Commit to main")
    assert len(await product.memory()) == 1
    await chat.button("Hold 2 notes").click()
    await expect(chat.page.get_by_text("2 notes held")).to_be_visible()

    async with chat.page.expect_download() as downloading:
        await chat.page.get_by_role("link", name="Download").click()
    assert "Oil the gate" in (await (await downloading.value).path()).read_text()
    await chat.page.get_by_role("link", name="Review them").click()
    await expect(chat.drafts).to_contain_text(["rules.md:2", "rules.md:3"])


async def test_a_new_proposal_is_notified_without_its_words(new_tab, product, context):
    # The notification is the browser's own. Only focus is faked, which a headless one never loses.
    desktop = """document.hasFocus = () => false;
        window.Notification = new Proxy(Notification, {
            construct: (real, given) => (window.shown = new real(...given)),
        })"""
    await context.grant_permissions(["notifications"])
    await let_agents_propose(product)
    chat = await new_tab(lambda page: page.add_init_script(desktop), at="view=settings")
    await chat.page.get_by_label("Notify me").check()
    await product.say("Buy twine", token=product.agent_token, form="note")
    await expect(chat.page).to_have_title("(1) Settings · Sayso")

    shown = await chat.page.evaluate("shown.title + shown.body")
    assert "scribe" in shown
    assert "twine" not in shown
    await chat.page.evaluate("shown.dispatchEvent(new Event('click'))")
    await expect(chat.cursor).to_contain_text("Buy twine")


async def test_names_that_look_alike_are_one_engagement_and_joiners_are_allowed(chat, product):
    await product.say("Oil the gate", engagement="café plans", form="note")
    await expect(engagements(chat)).to_have_count(2)
    field = chat.page.get_by_role("textbox", name="New engagement")
    await field.fill("cafe\u0301  plans")
    await field.press("Enter")
    await expect(chat.said).to_have_text(["Oil the gate"])
    await expect(engagements(chat)).to_have_text(["café plans"])

    for name in ("👨\u200d👩\u200d👧", "می\u200cخواهم"):
        await field.fill(name)
        await field.press("Enter")
        await expect(chat.page.locator(".welcome")).to_be_visible()
        await chat.say("Buy twine")
        assert len(await product.memory(name)) == 1


async def test_twins_from_an_earlier_release_stay_reachable(new_tab, product):
    await product.say("Oil the gate", engagement="my plans", form="note")
    await product.say("Buy twine", engagement="twin to be", form="note")
    await product.pool.execute(
        "UPDATE engagements SET name = 'my  plans', twin = true WHERE name = 'twin to be'"
    )
    chat = await new_tab()
    found = set()
    for link in await chat.page.locator("#engagements a").all():
        await link.click()
        await expect(link).to_have_attribute("aria-current", "true")
        found.add(await chat.said.inner_text())
    assert found == {"Oil the gate", "Buy twine"}


async def test_an_engagement_is_renamed_archived_and_erased(new_tab, product):
    await save(product, "Oil the gate")
    await save(product, "Ring the solicitor", engagement="case")
    chat = await new_tab(at="engagement=case")
    manage = chat.button("Rename, archive or erase")
    await manage.click()
    await chat.page.get_by_role("textbox", name="Name", exact=True).fill("Old case")
    await chat.button("Rename").click()
    await expect(engagements(chat)).to_have_text(["main", "Old case"])
    await product.say("Buy stamps", engagement="Old case", form="note")
    await expect(chat.cards("Held 2")).to_be_visible()
    await manage.click()
    await chat.button("Archive").click()
    await expect(engagements(chat)).to_have_text(["main"])
    await expect(chat.page.locator("#archive .name")).to_have_text(["Old case"])

    await chat.box.fill("the solicitor said")
    await manage.click()
    await expect(chat.button("Erase for good")).to_be_disabled()
    await chat.page.get_by_role("textbox", name="to confirm").fill("erase")
    await chat.button("Erase for good").click()
    await expect(chat.notice).to_contain_text("erased for good")
    await expect(chat.page.locator("body")).not_to_contain_text("solicitor")
    assert "solicitor" not in await chat.storage() + await chat.page.content()
    assert "solicitor" not in str(await product.memory("case"))
    assert (await product.memory())[1]["content"] == "Oil the gate"
