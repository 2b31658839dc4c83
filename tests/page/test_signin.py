import asyncio
import os
import sys
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from sayso.store import lock, tokens
from tests.page.chat import Chat, Wire, both_sizes
from tests.page.stock import link_for
from tests.support.product import run_product

PASSPHRASE = "green gate, blue pot"


async def test_the_link_works_once_and_leaves_a_guarded_cookie(context, product):
    link = await link_for(product)
    page = await context.new_page()
    await page.goto(link)
    await Chat(page).ready()
    [cookie] = await context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"], cookie["secure"]) == (True, "Strict", False)
    assert "code" not in page.url

    await context.clear_cookies()
    page = await context.new_page()
    await page.goto(link)
    await expect(page.get_by_role("alert")).to_contain_text("used or has expired")
    await expect(page.get_by_text("sayso open", exact=True)).to_be_visible()

    await page.goto(await link_for(product))
    await Chat(page).ready()


async def test_signing_out_ends_the_sign_in_in_every_tab(chat, new_tab, context):
    other = await new_tab()
    cookies = await context.cookies()
    await chat.button("Sign out").click()
    await expect(chat.gate).to_be_visible()
    await expect(other.gate).to_be_visible()
    assert await context.cookies() == []

    await context.add_cookies(cookies)
    assert await chat.page.evaluate("fetch('/v1/me').then(answer => answer.status)") == 401


async def test_a_tab_never_acts_as_whoever_signed_in_since(chat, product, context):
    await chat.say("Oil the gate")
    await product.say("The safe code is 4471", token=product.other_token, form="note")
    # The cookie changes with no warning to the tab, whose socket and sign-in both stay alive.
    code = (await link_for(product, product.other_token)).partition("#code=")[2]
    [(name, value)] = (await product.http.post("/v1/sign-in", json={"code": code})).cookies.items()
    await context.add_cookies([{"name": name, "value": value, "url": product.url}])
    await chat.page.get_by_role("link", name="Memory").click()

    await expect(chat.gate).to_be_visible()
    await expect(chat.page.locator("body")).not_to_contain_text("4471")
    await chat.page.get_by_role("button", name="Continue as bob").click()
    await expect(chat.said).to_have_text(["The safe code is 4471"])


async def test_a_turn_left_pending_is_not_sent_as_the_next_operator(new_tab, product, context):
    wire = Wire()
    chat = await new_tab(wire.attach)
    await chat.say("Oil the gate")
    wire.to_server = False
    await chat.type("Buy twine")
    second = await context.new_page()
    await second.goto(await link_for(product, product.other_token))
    await expect(chat.gate).to_be_visible()

    wire.to_server = True
    await chat.page.get_by_role("button", name="Continue as bob").click()
    await chat.ready()
    await chat.say("Sweep the yard")
    memory = await product.memory(token=product.other_token)
    assert [item["content"] for item in memory.values()] == ["Sweep the yard"]


async def test_the_next_operator_signs_in_by_token_and_meets_nothing_of_the_last(chat, product):
    await chat.go("engagement=divorce")
    await expect(chat.page.get_by_role("heading", name="divorce")).to_be_visible()
    await chat.say("Ring the solicitor")
    await chat.box.fill("half a secret")
    await chat.button("Sign out").click()
    token = chat.page.get_by_label("Link or token")
    await token.fill(product.agent_token)
    await token.press("Enter")
    await expect(chat.page.get_by_role("alert")).to_contain_text("an agent cannot")
    await token.fill(product.other_token)
    await token.press("Enter")

    await expect(chat.page.get_by_role("heading", name="main")).to_be_visible()
    await expect(chat.page.locator("#operator")).to_contain_text("bob")
    traces = chat.page.url + await chat.storage() + await chat.page.content()
    assert "divorce" not in traces
    assert "half a secret" not in traces


async def test_a_used_link_does_not_open_whoever_is_signed_in(chat, product, context):
    link = await link_for(product, product.other_token)
    await product.http.post("/v1/sign-in", json={"code": link.partition("#code=")[2]})
    second = Chat(await context.new_page())
    await second.page.goto(link)
    await expect(second.page.get_by_role("alert")).to_contain_text("used or has expired")
    await expect(second.page.get_by_role("button", name="Continue as ann")).to_be_visible()
    await expect(second.box).to_have_count(0)


@pytest.fixture
async def neighbour():
    """Another program's page on this machine: the same site, so the cookie does go with it."""

    async def answer(reader, writer):
        await reader.readline()
        writer.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<title>Neighbour</title>")
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"


async def test_a_page_of_another_origin_cannot_use_the_sign_in(neighbour, chat, context, product):
    await chat.say("Oil the gate")
    page = await context.new_page()
    await page.goto(neighbour)
    engagement = f"{product.url}/v1/engagements/main"

    async with page.expect_response(f"{engagement}/turns") as answering:
        await page.evaluate(
            """url => fetch(url, { method: "POST", mode: "no-cors", credentials: "include",
                body: JSON.stringify({ turn_id: "t", text: "commit 1" }) }).catch(() => {})""",
            f"{engagement}/turns",
        )
    assert (await answering.value).status == 403
    opened = await page.evaluate(
        """url => new Promise(done => Object.assign(new WebSocket(url),
            { onopen: () => done(true), onclose: () => done(false) }))""",
        f"{engagement}/ws".replace("http", "ws", 1),
    )
    assert not opened
    assert (await product.memory())[1]["state"] == "held"


async def test_the_page_is_not_served_under_another_host_name(product):
    answer = await product.http.get("/", headers={"Host": "elsewhere.example"})
    assert answer.is_client_error


async def test_the_page_and_its_files_carry_a_strict_policy(product):
    for path in ("/", "/page/scripts/main.js"):
        answer = await product.http.get(path)
        policy = answer.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        again = await product.http.get(path, headers={"If-None-Match": answer.headers["ETag"]})
        assert again.status_code == 304
    assert (await product.http.get("/page/%2E%2E/pages.py")).status_code == 404


async def test_only_a_live_code_signs_in_and_only_the_operator_makes_one(product):
    as_agent = {"Authorization": f"Bearer {product.agent_token}"}
    assert (await product.http.post("/v1/sign-in-links", headers=as_agent)).status_code == 403
    async with product.pool.acquire() as db:
        expired = await tokens.create(db, "ann", purpose="code", lifetime=timedelta(seconds=-1))
    for code in (expired, product.token, product.agent_token):
        assert (await product.http.post("/v1/sign-in", json={"code": code})).status_code == 401
    assert (await product.http.post("/v1/sign-out")).status_code == 400
    assert (await product.http.get("/v1/me")).status_code == 200


async def test_sayso_open_prints_a_link_and_hands_it_to_the_browser(product):
    async def sayso_open(*flags):
        environment = {"SAYSO_URL": product.url, "SAYSO_TOKEN": product.token, "BROWSER": "echo"}
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "sayso", "open", *flags),
            env=os.environ | environment,
            stdout=asyncio.subprocess.PIPE,
        )
        return (await process.communicate())[0].decode().split()

    printed, opened = await sayso_open()
    assert printed == opened
    [link] = await sayso_open("--no-browser")
    code = urlsplit(link).fragment.removeprefix("code=")
    assert (await product.http.post("/v1/sign-in", json={"code": code})).status_code == 204


@both_sizes
async def test_the_gate_says_why_a_sign_in_ended_and_takes_a_pasted_link(chat, product):
    listed = (await product.http.get("/v1/tokens")).json()["tokens"]
    [browser] = [token for token in listed if token["purpose"] == "browser"]
    await product.http.delete(f"/v1/tokens/{browser['id']}")
    await expect(chat.gate).to_be_visible()
    await chat.page.reload()
    await expect(chat.page.get_by_role("alert")).to_contain_text("was revoked")
    await expect(chat.page.get_by_text(f"--operator {browser['operator']}")).to_be_visible()

    await chat.page.get_by_label("Link or token").fill(f" {await link_for(product)} ")
    await chat.button("Continue").click()
    await chat.ready()


async def test_the_owner_chooses_a_passphrase_signs_in_by_it_and_is_told_of_a_reset(
    context, settings
):
    async with run_product(settings) as product:
        chat = Chat(await context.new_page())
        await chat.page.goto(f"{await link_for(product)}&view=settings")
        await chat.page.get_by_label("Assistant's name").fill("helper")
        await chat.button("Make a token").click()
        await chat.button("Close").click()
        await chat.button("Choose one").click()
        for again, outcome in (("green gate", "not the same"), (PASSPHRASE, "is set")):
            await chat.page.get_by_label("New passphrase").fill(PASSPHRASE)
            await chat.page.get_by_label("The same again").fill(again)
            await chat.button("Set the passphrase").click()
            await expect(chat.page.get_by_text(outcome)).to_be_visible()
        await expect(chat.page.locator("#banner")).to_have_text("")

        await chat.button("Sign out").click()
        field = chat.page.get_by_role("textbox", name="Passphrase")
        await field.fill("the wrong one")
        await field.press("Enter")
        await expect(chat.page.get_by_role("alert")).to_contain_text("passphrase")
        await field.fill(PASSPHRASE)
        await field.press("Enter")
        await expect(chat.button("Set a new passphrase")).to_be_visible()

        async with product.pool.acquire() as db:
            await lock.reset(db)
        await expect(chat.page.locator("#gate")).to_contain_text("removed by hand")
        await chat.page.goto(await link_for(product, await tokens.create(product.pool, "ann")))
        await expect(chat.page.locator("#banner")).to_contain_text("removed by hand")
