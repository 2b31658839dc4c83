"""Several people in one engagement."""

import asyncio
import json
import re
import uuid
from dataclasses import dataclass

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from sayso.audit.verify import verify
from sayso.store import tokens
from tests.erasing.traces import audited, order, places
from tests.support.product import bearer, frames

MAIN = "/v1/engagements/main"


@dataclass
class Guest:
    product: object
    name: str
    token: str
    engagement: str = ""

    @property
    def path(self):
        return f"/v1/engagements/{self.engagement}"

    async def say(self, text, token=None, **fields):
        fields.setdefault("client_id", "tab")
        return await self.product.say(text, self.engagement, token or self.token, **fields)

    async def call(self, method, path, **options):
        return await self.product.http.request(method, path, headers=bearer(self.token), **options)

    def socket(self, token=None, query=""):
        return self.product.socket(self.engagement.replace(" ", "%20"), token or self.token, query)

    async def assistant(self):
        wanted = {"agent": "scribe", "only": self.engagement}
        return (await self.call("POST", "/v1/tokens", json=wanted)).json()["token"]


async def invite(product, role):
    return (await product.http.post(f"{MAIN}/invites", json={"role": role})).json()


async def join(product, role):
    name = f"{role}-{uuid.uuid4().hex[:8]}"
    guest = Guest(product, name, await tokens.create(product.pool, name))
    code = (await invite(product, role))["code"]
    accepted = await guest.call("POST", "/v1/invites/accept", json={"code": code})
    guest.engagement = accepted.raise_for_status().json()["engagement"]
    return guest


@pytest.fixture
async def product(product):
    for text in ("note: Warfarin 3 mg at 6pm", "commit 1"):
        await product.say(text)
    return product


async def outcomes(guest, *texts):
    return [(await guest.say(text))["outcome"] for text in texts]


async def test_each_role_does_what_it_may_and_every_version_names_the_person(product):
    reader, helper, editor = [await join(product, r) for r in ("reader", "contributor", "editor")]
    assert await outcomes(reader, "how much warfarin?", "make a brief", "note: Tea at four") == [
        *("answered", "rendered", "refused")
    ]
    await product.say("note: The owner's own draft")
    assert await outcomes(
        helper, "note: Ate lunch", "change 3 to “Ate a full lunch”", "commit 3", "discard 2"
    ) == ["held", "revised", "refused", "refused"]
    assert await outcomes(helper, "change 1 to 4 mg", "forget 1") == ["held", "held"]
    assert await outcomes(editor, "commit 3", "commit 4", "yes", "discard 5", "pin 1") == [
        *("committed", "asked", "revised", "discarded", "revised")
    ]
    for text in ("make 1 apply everywhere", "erase 1 for good", "You can take notes", "commit 6"):
        last = await editor.say(text)
    assert "Only the owner" in last["companion_message"]

    memory = await product.memory()
    assert (memory[1]["content"], memory[1]["everywhere"]) == ("Warfarin 4 mg at 6pm", False)
    assert [v["actor_name"] for v in memory[3]["versions"]] == [helper.name] * 2 + [editor.name]
    mine = (await helper.call("GET", f"{helper.path}/assertions?mine=true")).json()["assertions"]
    assert [draft["state"] for draft in mine] == ["committed", "discarded", "discarded"]
    for method, path in (
        ("DELETE", "/assertions/1?dry_run=true"),
        ("PATCH", ""),
        ("POST", "/invites"),
    ):
        assert (await editor.call(method, editor.path + path, json={})).status_code == 403
    await audited(product)


async def test_review_shows_each_person_what_is_theirs_to_decide(product):
    helper, editor = await join(product, "contributor"), await join(product, "editor")
    await product.say("note: The owner's own draft")
    await helper.say("note: Ate lunch")
    for guest, numbers in ((helper, [3]), (editor, [2, 3])):
        review = (await guest.call("GET", "/v1/review")).json()
        assert [draft["display_number"] for draft in review["drafts"]] == numbers
        last = review["drafts"][-1]
        assert (last["engagement"], last["proposed_by"]) == (guest.engagement, helper.name)
        assert (await guest.call("GET", "/v1/overview")).json()["waiting"] == len(numbers)


async def test_of_two_who_decide_at_once_one_wins_and_the_other_is_told_who(product):
    editor = await join(product, "editor")
    await product.say("note: Ate lunch")
    mine, theirs = await asyncio.gather(product.say("commit 2"), editor.say("discard 2"))
    if theirs["outcome"] == "discarded":
        assert f"done by {editor.name}" in mine["companion_message"]
    await product.say("note: Slept late")
    await product.say("commit 3")
    assert f"done by {product.operator}" in (await editor.say("commit 3"))["companion_message"]
    assert len((await product.memory())[2]["versions"]) == 2


async def test_all_takes_only_what_that_person_has_seen(product):
    helper = await join(product, "contributor")
    await product.say("note: Ring the surgery")
    await helper.say("note: Ate lunch")
    assert "3 arrived since" in (await product.say("commit all"))["companion_message"]
    assert [note["state"] for note in (await product.memory()).values()][1:] == [
        "committed",
        "held",
    ]


async def test_erasing_the_owner_takes_the_members_out(product):
    editor = await join(product, "editor")
    admin = bearer(await tokens.create(product.pool, "", purpose="admin"))
    (
        await product.http.delete(f"/v1/operators/{product.operator}", headers=admin)
    ).raise_for_status()
    assert (await editor.call("GET", "/v1/engagements")).json()["engagements"] == []


async def test_questions_and_undo_belong_to_each_person(product):
    editor = await join(product, "editor")
    await editor.say("change 1 to 4 mg")
    await product.say("yes", client_id="tab")
    assert "3 mg" in (await product.memory())[1]["content"]
    await editor.say("yes")
    assert (await product.say("undo", client_id="tab"))["outcome"] == "refused"
    await editor.say("undo")
    assert "3 mg" in (await product.memory())[1]["content"]


async def test_nothing_private_crosses_by_any_route_socket_or_reply(product):
    private = re.compile("quince|medlar|damson|sloe|rowan|orchard|hawthorn")
    for text in ("I am allergic to quince", "note: Answers mention medlar", "commit all"):
        await product.say(text, "orchard")
    for text in ("make 2 apply everywhere", "You can take notes everywhere", "commit 3"):
        await product.say(text, "orchard")
    mistake = "note: The damson was a mistake", "commit it", "make a brief", "undo", "show held"
    for text in (*mistake, "discard 2", "where is the sloe?"):
        await product.say(text, turn_id=text)
    editor, reader = await join(product, "editor"), await join(product, "reader")
    agent = await editor.assistant()

    async with editor.socket(query="?after_seq=0") as socket, product.socket() as owners:
        await reader.say("is the rowan in flower?")
        assert "rowan" not in json.dumps(await frames(owners, "reply"))
        for text in ("what am I allergic to?", "note: I am allergic to nuts", "make a brief"):
            last = await product.say(text)
        await product.say("erase 1 for good", "orchard")
        await product.say("note: The hawthorn is private", "orchard")
        heard = []
        while not heard or heard[-1].get("seq") != last["seq"]:
            heard.append(json.loads(await socket.recv()))
    assert not private.findall(json.dumps(heard))
    assert any(frame.get("written") for frame in heard)

    for text in (
        *("what am I allergic to?", "what do answers mention?", "show discarded", "restore 2"),
        *("what changed?", "did I ever say it was a mistake?"),
        *("history of 2", "show grants", "where were we?", "note: The damson was no mistake"),
    ):
        for token in (editor.token, agent):
            reply = json.dumps(await editor.say(text, token)).replace("damson was no", "")
            assert not private.findall(reply), text
    await editor.say("discard all")
    again = {"turn_id": "where is the sloe?", "text": "where is the sloe?"}
    assert (await product.post(again, editor.engagement, editor.token)).status_code == 409

    for template, methods in (await product.read("/openapi.json"))["paths"].items():
        if "get" in methods and template.startswith("/v1"):
            for number in "12":
                path = re.sub(r"\{\w+\}", number, template.replace("{name}", editor.engagement))
                query = {"q": "allergic answers"} if "search" in path else {}
                given = (await editor.call("GET", path, params=query)).text
                assert not private.findall(given.replace("damson was no", "")), path
    assert "rowan" not in json.dumps(await product.read(f"{MAIN}/history"))
    await audited(product)


async def test_a_members_name_for_it_shadows_nothing_and_their_assistant_has_their_rights(product):
    await product.let_agents_propose()
    helper, reader = await join(product, "contributor"), await join(product, "reader")
    await product.say("note: My own note", token=helper.token)
    assert [n["content"] for n in (await product.memory(token=helper.token)).values()] == [
        "My own note"
    ]
    agent = await helper.assistant()
    held = await helper.say("Ate lunch", agent, form="note")
    assert held["written"][0]["proposed_by"] == f"scribe ({helper.name})"
    assert (await helper.say("commit 3", agent))["outcome"] == "refused"
    [answer] = (await helper.say("warfarin", agent, form="query"))["recalled"]
    assert answer["engagement"] == helper.engagement
    assert (await product.get(f"{MAIN}/assertions", agent)).status_code == 403
    refused = await reader.say("Tea at four", await reader.assistant(), form="note")
    assert "As a reader" in refused["companion_message"]


async def test_removal_acts_at_once_on_sockets_and_agents_and_what_they_wrote_stays(product):
    editor = await join(product, "editor")
    agent = await editor.assistant()
    await outcomes(editor, "note: Ate lunch", "commit 2")
    member = f"{MAIN}/members/{editor.name}"
    (await product.http.patch(member, json={"role": "reader"})).raise_for_status()
    assert await outcomes(editor, "note: Tea at four") == ["refused"]

    async with editor.socket(query="?after_seq=999") as socket, editor.socket(agent) as agents:
        (await product.http.delete(member)).raise_for_status()
        await product.say("note: Said after the removal")
        await agents.send(json.dumps({"turn_id": "late", "text": "show held"}))
        for each in (socket, agents):
            with pytest.raises(ConnectionClosed, match="1008"):
                while True:
                    assert "after the removal" not in await each.recv()
    for token in (editor.token, agent):
        assert (await product.get(f"{editor.path}/assertions", token)).status_code == 404
    assert (await product.memory())[2]["state"] == "committed"
    leaver = await join(product, "reader")
    assert (await leaver.call("DELETE", f"{leaver.path}/members/{leaver.name}")).status_code == 204
    assert len((await product.read(f"{MAIN}/members"))["members"]) == 1
    await audited(product)


async def test_someone_who_was_removed_is_told_so_and_can_come_back(product):
    helper = await join(product, "contributor")
    await helper.say("note: Ate lunch")
    await product.http.delete(f"{MAIN}/members/{helper.name}")
    late = await product.post(
        {"turn_id": "t", "text": "note: Tea"}, helper.engagement, helper.token
    )
    assert (late.status_code, "no longer a member" in late.text) == (404, True)
    await product.say("discard 2")
    code = (await invite(product, "contributor"))["code"]
    again = await helper.call("POST", "/v1/invites/accept", json={"code": code})
    assert again.json()["engagement"] == helper.engagement
    assert await outcomes(helper, "yes", "undo") == ["answered", "refused"]


async def test_a_mistyped_shared_name_starts_no_private_engagement(product):
    helper = await join(product, "contributor")
    for name in (helper.engagement.upper(), "main@someone"):
        answer = await product.post({"turn_id": "t", "text": "note: Tea"}, name, helper.token)
        assert (answer.status_code, "is shared with you" in answer.text) == (404, True)
    assert (await product.say("note: Tea", "diary", helper.token))["outcome"] == "held"
    assert (await product.say("note: Tea", "ann@example.org"))["outcome"] == "held"


async def test_the_pieces_of_a_draft_stay_its_authors_whoever_splits_it(product):
    helper, editor = await join(product, "contributor"), await join(product, "editor")
    await helper.say("note: She ate half her lunch. Her ankles are swollen.")
    await product.say("note: The gate sticks. The shed is green.")
    pieces = [card for n in (2, 3) for card in (await editor.say(f"split {n}"))["held"][-2:]]
    assert [card["proposed_by"] for card in pieces] == [helper.name] * 2 + [None] * 2
    assert await outcomes(helper, "discard 4", "discard 6") == ["discarded", "refused"]
    saved = await editor.say(f"save everything {helper.name} suggested")
    assert [card["display_number"] for card in saved["written"]] == [5]
    await audited(product)


async def test_a_note_is_credited_to_whoever_gave_it_its_present_words(product):
    helper, editor = await join(product, "contributor"), await join(product, "editor")

    async def said_by(question):
        answer = (await product.say(question))["companion_message"]
        return re.search(r"\(said .*?(?: by (\S+))?\)", answer)[1]

    await helper.say("note: The nurse comes at 9am")
    await outcomes(editor, "commit 2", "change 2 to 10am", "yes")
    assert await said_by("when does the nurse come?") == editor.name
    await editor.say("undo")
    assert await said_by("when does the nurse come?") == helper.name
    for text in ("change 2 to 11am", "yes"):
        await product.say(text)
    assert await said_by("when does the nurse come?") is None

    await helper.say("change 1 to 4 mg")
    assert "owner or an editor" in (await helper.say("yes"))["companion_message"]
    await outcomes(editor, "commit 3", "yes")
    assert await said_by("how much warfarin?") == helper.name
    await outcomes(editor, "change 2 to noon", "yes")
    admin = bearer(await tokens.create(product.pool, "", purpose="admin"))
    erased = await product.http.delete(f"/v1/operators/{editor.name}", headers=admin)
    assert erased.json()["erased"][0]["kept"] == [["main", 2]]
    await audited(product)


async def test_the_owners_grant_and_pronouns_are_not_a_members(product):
    for text in ("You can take notes without asking", "commit it", "I am diabetic", "commit it"):
        await product.say(text)
    helper = await join(product, "contributor")
    asked = await helper.say("My hearing is on Friday. What is the warfarin dose?")
    assert asked["written"] == []
    told = (await helper.say("diabetic", form="query"))["companion_message"]
    assert f"about {product.operator}" in told
    await product.say("note: The owner's own draft")
    await outcomes(helper, "note: Ate lunch", "discard all")
    assert [note["state"] for note in (await product.memory()).values()][3:] == [
        "held",
        "discarded",
    ]


async def test_a_link_and_a_browser_are_enough_and_they_can_sign_in_again(product):
    invitation, name = await invite(product, "reader"), f"carer-{uuid.uuid4().hex[:8]}"
    assert invitation["exposes"]["saved"] == 1
    code, credentials = {"code": invitation["code"]}, {"name": name, "passphrase": "plum lantern"}

    def browser():
        return httpx.AsyncClient(
            base_url=product.url, trust_env=False, headers={"Origin": product.url}
        )

    async with browser() as first, browser() as second:
        preview = (await first.post("/v1/invites/preview", json=code)).json()
        assert (preview["owner"], preview["role"]) == (product.operator, "reader")
        for taken in (product.operator.upper(), product.settings.operator):
            body = code | credentials | {"name": taken}
            assert (await first.post("/v1/invites/accept", json=body)).status_code == 409
        joined = (await first.post("/v1/invites/accept", json=code | credentials)).json()
        again = code | credentials | {"name": f"{name}2"}
        assert (await second.post("/v1/invites/accept", json=again)).status_code == 404
        wrong = credentials | {"passphrase": "pear lantern"}
        assert (await second.post("/v1/sign-in", json=wrong)).status_code == 401
        (
            await second.post("/v1/sign-in", json=credentials | {"name": name.upper()})
        ).raise_for_status()
        for each in (first, second):
            notes = await each.get(f"/v1/engagements/{joined['engagement']}/assertions")
            assert "Warfarin" in notes.text


async def test_nobody_is_made_a_member_without_accepting(product):
    command = {"verb": "set_member", "member": product.other_operator, "role": "editor"}
    assert (await order(product, **command))["outcome"] == "refused"
    turn = {"turn_id": "x", "form": "command", "text": json.dumps(command | {"called": "main"})}
    assert (await product.post(turn)).status_code == 422


async def test_each_member_sees_what_changed_since_they_last_looked(product):
    editor = await join(product, "editor")
    first = (await editor.call("GET", f"{editor.path}/changes")).json()
    await editor.call("PUT", f"{editor.path}/looked", json={"until": first["until"]})
    await outcomes(editor, "change 1 to 4 mg", "yes")
    [change] = (await editor.call("GET", f"{editor.path}/changes")).json()["changes"]
    assert (first["total"], change["kind"], change["by"]) == (1, "changed", editor.name)
    assert (await product.read(f"{MAIN}/changes"))["total"] == 2


async def test_erasing_a_person_takes_their_turns_and_drafts_and_names_their_saved_notes(product):
    helper = await join(product, "contributor")
    await outcomes(
        helper, "note: Ate lunch", "note: The bullace is ripe", "where is the mirabelle?"
    )
    await product.say("commit 2")
    admin = await tokens.create(product.pool, "", purpose="admin")
    erased = await product.http.delete(f"/v1/operators/{helper.name}", headers=bearer(admin))

    assert erased.json()["erased"][0]["kept"] == [["main", 2]]
    assert await places(product, "bullace") == await places(product, "mirabelle") == []
    assert (await product.memory())[2]["content"] == "Ate lunch"
    told = [
        each["reply"]["companion_message"]
        for each in (await product.read(f"{MAIN}/history"))["history"]
    ]
    assert any("They wrote saved note 2" in message for message in told)
    assert len((await product.read(f"{MAIN}/members"))["members"]) == 1
    await audited(product)


async def test_verify_catches_a_role_that_no_step_gave(product):
    reader = await join(product, "reader")
    forge = "UPDATE members SET role = $2 WHERE operator = $1"
    await product.pool.execute(forge, reader.name, "editor")
    await outcomes(reader, "note: Tea at four", "commit 2")
    faults = (await verify(product.settings.database_url)).faults
    assert {fault.check for fault in faults} == {"actor", "state"}
    assert "only reader" in faults[0].problem
