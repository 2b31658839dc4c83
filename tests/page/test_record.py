"""Grants, memory and briefs, as the page shows them."""

from playwright.async_api import expect

from tests.page.stock import bring_in, crates, order, save

MARKUP = '<img src=x onerror="document.title=1"> <b>bold</b> [link](/x) **stars** &amp;'


async def test_an_agents_request_is_a_grant_card_until_revoked(chat, product):
    await product.say("you can take notes without asking", token=product.agent_token)
    agent = (await product.memory())[1]["proposed_by"]
    card = chat.cards("Held 1")
    await expect(card.get_by_role("definition")).to_have_text(
        ["Take notes", "This engagement", "Without asking", agent]
    )
    await expect(chat.page.locator(".byline")).to_contain_text(f"{agent} (agent)")
    await chat.button("Grant 1").click()
    await expect(chat.cards("Granted 1").first).to_be_visible()

    await chat.view("Grants")
    await chat.button("Revoke 1").click()
    await expect(chat.page.get_by_text("No grant stands")).to_be_visible()
    assert (await product.memory())[1]["state"] == "retracted"
    await chat.view("Memory")
    await expect(chat.cards("Revoked 1").locator(".terms > p")).to_have_text("It permits nothing.")


async def test_a_grant_from_elsewhere_is_revoked_in_its_own_engagement(chat, product):
    await product.say("you can take notes everywhere", engagement="garden")
    await product.say("commit 1", engagement="garden")
    await chat.say("you can render reports")
    await chat.say("commit 1")

    await chat.view("Grants")
    await chat.button("Revoke 1 in garden").click()
    await expect(chat.cards("Granted 1 in garden")).to_have_count(0)
    assert (await product.memory("garden"))[1]["state"] == "retracted"
    assert (await product.memory())[1]["state"] == "committed"


async def test_counts_and_grants_follow_other_engagements(chat, product):
    await chat.view("Grants")
    await product.say("you can take notes everywhere", engagement="garden")
    await expect(chat.page).to_have_title("(1) main · Sayso")
    await expect(chat.page.get_by_role("link", name="Review 1 waiting")).to_be_visible()
    await expect(chat.page.get_by_role("link", name="garden 1 held")).to_be_visible()

    await product.say("commit 1", engagement="garden")
    await expect(chat.cards("Granted 1 in garden")).to_be_visible()
    await expect(chat.page).to_have_title("main · Sayso")
    await product.say("revoke 1", engagement="garden")
    await expect(chat.page.get_by_text("No grant stands")).to_be_visible()


async def test_memory_is_filtered_searched_and_paged(chat, product):
    await bring_in(product, crates(60))
    for turn in ("commit 1 and 2", "discard 3", "retract 2", "yes"):
        await product.say(turn)
    await chat.view("Memory")
    labels = chat.page.locator(".card .state")
    await expect(labels).to_have_count(50)
    await chat.button("Show more").click()
    await expect(labels).to_have_count(60)
    await expect(chat.button("Show more")).to_be_hidden()

    for state, number in (("Saved", 1), ("Retracted", 2), ("Discarded", 3)):
        await chat.page.get_by_role("radio", name=state).check()
        await expect(labels).to_have_text([f"{state} {number}"])
    await chat.page.get_by_role("radio", name="Held").check()
    await chat.page.get_by_role("searchbox").fill("crate 17")
    await expect(labels).to_have_text(["Held 17"])
    await product.say("note: crate 170 is new")
    await chat.button("Save 17").click()
    await expect(labels).to_have_text(["Held 61", "Saved 17"])
    await chat.page.get_by_role("searchbox").fill("piano")
    await expect(chat.page.get_by_text("Nothing matches.")).to_be_visible()


async def test_memory_finds_what_people_type(chat, product):
    await bring_in(product, ["Zoë’s café opens at nine", "Buy twine"])
    await chat.view("Memory")
    for typed, found in (("cafe zoe's", 1), ("#2", 2), ("Zoe\u0308", 1)):
        await chat.page.get_by_role("searchbox").fill(typed)
        await expect(chat.page.locator(".card .state")).to_have_text([f"Held {found}"])


async def test_memory_asks_in_place_and_keeps_its_search_and_place(chat, product):
    await save(product, *crates(30), "Buy twine")
    await chat.view("Memory")
    search = chat.page.get_by_role("searchbox")
    await search.fill("crate")
    await expect(chat.page.locator(".card")).to_have_count(30)
    await chat.button("Change 3").click()
    await chat.page.get_by_role("textbox", name="New text for 3").fill("Crate 3 is in the loft")
    await chat.button("Update").click()
    await chat.cards("Saved 3").get_by_role("button", name="Apply").click()
    await expect(chat.notice).to_contain_text("Updated 3")
    await chat.button("Retract 2").click()
    await chat.question.get_by_role("button", name="Retract").click()
    await expect(chat.cards("Retracted 2")).to_be_in_viewport()

    await chat.view("Grants")
    await chat.view("Memory")
    await expect(search).to_have_value("crate")
    await expect(chat.cards("Saved 3")).to_contain_text("loft")
    await expect(chat.cards("Saved 3")).to_be_in_viewport()
    await chat.reload()
    await expect(search).to_have_value("crate")
    await expect(chat.page.locator(".card")).to_have_count(30)


async def test_memory_gains_an_older_note_that_comes_to_fit(chat, product):
    await bring_in(product, crates(60))
    await product.say("commit all but 1")
    await chat.view("Memory")
    async with chat.page.expect_response("**/assertions?*state=committed*"):
        await chat.page.get_by_role("radio", name="Saved").check()
    await chat.page.get_by_text("Show more").click()
    await expect(chat.page.locator(".card")).to_have_count(59)
    await product.say("commit 1")
    await expect(chat.page.locator(".card .state").last).to_have_text("Saved 1")


async def test_a_search_that_fails_shows_no_old_results(chat, product):
    await bring_in(product, ["Oil the gate", "Buy twine"])
    await chat.view("Memory")
    await expect(chat.page.locator(".card")).to_have_count(2)
    await chat.page.route("**/assertions?*q=twine*", lambda route: route.abort())
    await chat.page.get_by_role("searchbox").fill("twine")
    await expect(chat.page.get_by_text("The search failed")).to_be_visible()
    await expect(chat.page.locator(".card")).to_have_count(0)

    await chat.page.unroute_all()
    await chat.button("Try again").click()
    await expect(chat.page.locator(".card .state")).to_have_text(["Held 2"])


async def test_briefs_are_listed_first_and_none_outstays_its_notes(chat, product):
    await save(product, *crates(40))
    await product.say("make a brief")
    await product.say("make a brief")
    await chat.view("Briefs")
    brief = chat.page.get_by_role("article")
    await expect(brief).to_have_accessible_name("Brief 2")
    await expect(chat.page.get_by_role("link", name="Brief 1")).to_be_in_viewport()
    await expect(brief).not_to_contain_text("changed since")

    await order(product, "retract_assertion", 1)
    await product.say("yes")
    for _ in range(30):
        await product.say("hello")
    await chat.reload()
    await expect(brief).to_contain_text("changed since")
    await order(product, "retract_assertion", *range(2, 41))
    await product.say("yes")
    await expect(chat.page.get_by_text("no current brief")).to_be_visible()
    await expect(brief).to_have_count(0)
    await chat.page.get_by_role("link", name="Brief 1").click()
    await expect(brief).to_contain_text("Crate 40")


async def test_markup_stays_text_from_note_to_downloaded_brief(chat, product):
    async def shows_as_text(locator):
        await expect(locator).to_contain_text(MARKUP)
        await expect(locator.locator("*")).to_have_count(0)

    await chat.say(f"note: {MARKUP}")
    await shows_as_text(chat.said)
    await shows_as_text(chat.cards("Held 1").locator(".words"))
    await shows_as_text((await chat.say("commit 1")).locator(".message"))
    await chat.view("Memory")
    await chat.button("History of 1").click()
    await shows_as_text(chat.page.get_by_role("dialog").locator("q").first)
    await chat.page.keyboard.press("Escape")
    await chat.page.wait_for_url(lambda url: "history" not in url)

    await chat.view("Briefs")
    await chat.button("Make a brief").click()
    await shows_as_text(chat.page.get_by_role("article").get_by_role("listitem").first)
    async with chat.page.expect_download() as downloading:
        await chat.page.get_by_role("link", name="Download").click()
    download = await downloading.value
    brief = (await product.http.get("/v1/engagements/main/briefs/1")).json()
    assert download.suggested_filename == "brief-1.md"
    assert (await download.path()).read_text() == brief["content"]
