import json

from sayso.audit.verify import verify
from sayso.erasing import entries
from sayso.handlers.likeness import fingerprint
from sayso.outbox import streams
from sayso.store import chain, dead_letters
from tests.erasing.traces import audited, erase, order, places
from tests.support.product import eventually

NOTE = "I am a patient at the Marrowby clinic tomorrow"


async def history(product, engagement="main"):
    page = await product.http.get(f"/v1/engagements/{engagement}/history")
    return page.raise_for_status().json()["history"]


async def test_a_note_goes_from_everywhere_that_it_reached(product):
    held = await product.say(NOTE, turn_id="first", source="Lindqvist letter")
    day = held["written"][0]["dates"][0]["date"]
    for text in (
        "note: The gutters were cleared",
        "show held",
        "commit all",
        "change 1 to “I am a patient at the Oakhanger clinic”",
        "no",
        "change 1 to “I am a patient at the Marrowby annex”",
        "yes",
        "make a brief",
        "history of 1",
        "note: i am a PATIENT at the marrowby annex.",
    ):
        await product.say(text)
    assert (await product.say("where is the Marrowby annex?", "work"))["recalled"]
    await product.say("change 1 to “Tinsley now”", client_id="other tab")
    salt = await product.pool.fetchval("SELECT salt FROM turns WHERE turn_id = 'first'")
    letter = json.dumps({"operator": "ann", "text": NOTE}).encode()
    for body in (letter, b"nothing of hers"):
        await dead_letters.add(product.pool, streams.TURNS, "malformed", body)

    erased = await erase(product, 1)
    assert erased["companion_message"].startswith("Erased 1.")
    assert erased["erased"]["numbers"] == [1]
    for word in ("Marrowby", "Oakhanger", "Tinsley", "Lindqvist", "tomorrow", f'"{day}\\\\"'):
        assert await places(product, word) == [], word
    for guessable in (salt.hex(), str(fingerprint("I am a patient at the Marrowby annex"))):
        assert await places(product, guessable) == []
    first = await product.pool.fetchrow("SELECT * FROM turns WHERE turn_id = 'first'")
    assert chain.turn_digest(first["salt"], NOTE, "Lindqvist letter") != first["digest"]
    assert await product.pool.fetchval("SELECT count(*) FROM dead_letters") == 1

    memory = await product.memory()
    assert [(v["state"], v["content"]) for v in memory[1]["versions"]] == [
        (state, "") for state in ("held", "committed", "committed", "erased")
    ]
    assert memory[2]["content"] == "The gutters were cleared"
    brief = (await product.http.get("/v1/engagements/main/briefs/1")).json()["content"]
    assert "- [erased] (note 1" in brief
    assert "- The gutters were cleared (note 2" in brief
    said = [exchange["text"] for exchange in await history(product)]
    assert said[:4] == ["", "note: The gutters were cleared", "show held", "commit all"]

    again = await product.say(NOTE, turn_id="first", source="Lindqvist letter")
    assert (again["seq"], again["written"][0]["dates"]) == (1, [])
    assert again["companion_message"].startswith("Held 1: [erased]")
    assert await places(product, "Marrowby") == []
    assert (await product.say("yes", client_id="other tab"))["written"] == []
    for refused in ("undo", "restore 1", "erase 1 for good"):
        assert (await product.say(refused))["outcome"] == "refused"
    await audited(product)


async def test_copies_go_too_and_other_notes_stay(product):
    await product.say("note: The vault word is Quennell. The lift is slow. Bins go out early.")
    await product.say("split 1")
    await product.say("commit 2 and 3")
    for text in ("You can take notes", "commit 5"):
        await product.say(text)
    two = [{"number": 2, "version": 2}]
    proposal = {"verb": "propose_revision", "items": two, "text": "The vault word is Ravelston"}
    await order(product, token=product.agent_token, **proposal)
    await product.say("note: The vault word is Sallowby")
    for text in ("replace 2 with 7", "yes"):
        await product.say(text)
    await product.say("note: Ask Mo whether the vault word is Sallowby", "work")

    asked = await product.say("erase 2 for good")
    assert "with it 1, 6 and 7" in asked["companion_message"]
    erased = await product.say("yes")
    assert "still in 1 in work" in erased["companion_message"]
    states = {number: item["state"] for number, item in (await product.memory()).items()}
    assert [number for number, state in states.items() if state == "erased"] == [1, 2, 6, 7]
    assert (states[3], states[4]) == ("committed", "held")
    assert await places(product, "Quennell") == await places(product, "Ravelston") == []
    assert "Sallowby" in (await history(product, "work"))[0]["text"]
    await erase(product, 1, "work")
    assert await places(product, "Sallowby") == []
    await audited(product)


async def test_notes_of_one_import_go_one_by_one(product):
    notes = ["保险箱密码是麒麟", "Zoë’s word is Ümlaut", "The loft ladder sticks"]
    await product.say(json.dumps(notes), form="import")
    await product.say(json.dumps(notes[:1]), form="import")
    await product.say("commit all")
    for number, word in ((1, "麒麟"), (2, "mlaut")):
        await erase(product, number)
        assert await places(product, word) == []
        await audited(product)
    assert await places(product, "u9e92") == []
    assert (await product.memory())[3]["content"] == notes[2]


async def test_erasing_asks_and_does_not_hide_tampering(product):
    await product.say("note: The safe opens with 90-14-62")
    refused = await product.say("erase 1 for good", token=product.agent_token)
    assert refused["outcome"] == "refused"
    await product.say("erase 1 for good")
    assert (await product.say("no"))["outcome"] == "cancelled"
    assert (await product.memory())[1]["state"] == "held"

    async with product.pool.acquire() as db, db.transaction():
        await db.execute("SET LOCAL session_replication_role = replica")
        await db.execute("UPDATE turns SET text = text || '!' WHERE seq = 1")
    await erase(product, 1)
    assert await places(product, "90-14-62") == []
    assert [f.seq for f in (await verify(product.settings.database_url)).faults] == [1]


async def test_an_erasure_that_breaks_off_finishes_before_it_is_claimed(product, monkeypatch):
    unclaimed, begin = [], entries.Scrub.begin

    async def begin_at_last(pool, redis, erasure):
        if not unclaimed:
            claims = "SELECT count(*) FROM replies WHERE body::text LIKE '%Erased%'"
            unclaimed.append((await pool.fetchval(claims), await places(product, "Harrowgill")))
            raise RuntimeError("the worker died")
        return await begin(pool, redis, erasure)

    monkeypatch.setattr(entries.Scrub, "begin", begin_at_last)
    await product.say("note: The word is Harrowgill")
    assert "Erased 1" in (await erase(product, 1))["companion_message"]
    [(claims, left)] = unclaimed
    assert claims == 0
    assert product.streams.key(streams.TURNS) in left
    assert await places(product, "Harrowgill") == []


async def test_what_a_paused_worker_publishes_late_goes_too(product):
    held = await product.say("note: The word is Ellesworth")
    await erase(product, 1)
    late = json.dumps({"operator": "ann", "engagement": "main", "reply": held})
    await product.streams.publish([streams.Message(streams.REPLIES, late)])
    later = await product.say("note: The pier is shut")

    async def is_gone():
        return not await places(product, "Ellesworth")

    await eventually(is_gone)
    assert product.streams.key(streams.REPLIES) in await places(product, later["turn_id"])


async def test_only_whole_words_count_in_any_script(product):
    cases = [
        # the note, a turn that goes with it, and one that only has its letters
        ("сад", "где наш САД?", "когда посадка?"),
        ("νερό", "πού είναι το νερό;", "τι είναι το νερόμυλο;"),
        ("कम", "क्या यह कम है?", "कमरा कहाँ है?"),
        ("京都", "「京都」はどこ?", "東京都の人口は?"),
        ("门锁密码是青鸾", "你记得门锁密码是青鸾吗?", "今天几号?"),
        ("ตา", "ตา อยู่ไหน?", "ใครตามมา?"),
        ("kx42q", "我的口令是kx42q吗?", "is it ékx42q?"),
    ]
    for _, *others in cases:
        for text in others:
            await product.say(text, "work", form="query")
    await product.say(json.dumps([note for note, *_ in cases]), form="import")
    await erase(product, f"1 to {len(cases)}")
    said = [exchange["text"] for exchange in await history(product, "work")]
    assert said == [text for *_, stays in cases for text in ("", stays)]


async def test_a_look_up_goes_with_the_note_that_answered_it(product):
    for text in ("note: The locker code is brindlewick9", "note: 车库密码是朱雀", "commit all"):
        await product.say(text)
    for text in ("code brindlewick9", "朱雀是什么密码?"):
        assert (await product.say(text))["recalled"]
    await product.say("note: The locker room shuts at ten")
    await product.say("note: brindlewick9 locker", "gym")
    assert "still in 1 in gym" in (await erase(product, "1 and 2"))["companion_message"]
    await erase(product, 1, "gym")
    assert await places(product, "brindlewick9") == await places(product, "朱雀") == []
    assert (await history(product))[5]["text"] == "note: The locker room shuts at ten"


async def test_a_draft_never_takes_a_saved_note(product):
    saved = {1: "The boat is at pier 4", 4: "Rent is 900", 7: "Oil the lathe."}
    for text in (f"note: {saved[1]}", "commit 1", "You can take notes", "commit 2"):
        await product.say(text)
    one = [{"number": 1, "version": 2}]
    await order(product, token=product.agent_token, verb="propose_revision", items=one)
    for text in (
        *(f"note: {saved[4]}", "commit 4", "note: Rent is 950", "replace 4 with 5", "yes", "undo"),
        *("note: Oil the lathe. Sweep the yard.", "split 6", "commit 7"),
    ):
        await product.say(text)
    for draft, note in ((3, 1), (5, 4), (6, 7)):
        assert f"still in {note} " in (await erase(product, draft))["companion_message"]
    memory = await product.memory()
    assert {n: memory[n]["content"] for n in saved if memory[n]["state"] == "committed"} == saved
    assert (await history(product))[0]["text"] == f"note: {saved[1]}"
    assert await places(product, "Sweep") == []
    await audited(product)


async def test_a_topic_and_a_reason_go_with_their_note(product):
    for text in ("note: The hearing is in room 4", "commit 1"):
        await product.say(text)
    filed, ended = ([{"number": 1, "version": version}] for version in (2, 3))
    await order(product, verb="file_assertion", items=filed, topic="Thrushgrove")
    await order(product, verb="retract_assertion", items=ended, reason="Settled with Ambrosch")
    await product.say("yes")
    assert "versions" in await places(product, "Ambrosch")
    await erase(product, 1)
    assert await places(product, "Thrushgrove") == await places(product, "Ambrosch") == []
    await audited(product)


async def test_a_draft_that_only_restates_the_note_goes_with_it(product):
    notes = ("The shed code is tolvane8", "shed code: tolvane8", "The shed is damp")
    for text in (*(f"note: {note}" for note in notes), "commit 1"):
        await product.say(text)
    assert (await erase(product, 1))["erased"]["numbers"] == [1, 2]
    assert await places(product, "tolvane8") == []
