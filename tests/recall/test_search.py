import asyncio

import pytest

from sayso.schemas.limits import RECALLED, TEXT_CHARS
from sayso.schemas.records import Ref

NOTES = (
    "The boiler was serviced in March",
    "Priyanka's flight lands at Gatwick",
    "Renée teaches in Łódź",
    "冰箱里有三个鸡蛋",
    "会議は火曜日の午後です",
    "Паспорт лежит в сейфе",
    "दवाई अलमारी में है",
    "กุญแจอยู่ในลิ้นชัก",
    "열쇠는 서랍 안에 있다",
    "Will owes me 40 euros",
    "Booking reference QX7H2K",
    "Our dog is called Biscuit",
    "مَكْتَبَة الجامعة مغلقة",
    "Tomás is bringing the 🎂",
)


async def test_questions_find_their_note(either):
    await either.save(*NOTES)
    expected = {
        "when did we last service the boiler?": 1,
        "boilers": 1,
        "where does Priyanka land?": 2,
        "tell me about Priyanak": 2,
        "what about Gatwik?": 2,
        "what do you know about RENEE?": 3,
        "lodz": 3,
        "Rene\u0301e": 3,
        "what do you know about 鸡蛋?": 4,
        "蛋": 4,
        "鸡蛋在哪里？": 4,
        "会議はいつですか": 5,
        "где паспорт?": 6,
        "दवाई कहाँ है": 7,
        "กุญแจ": 8,
        "열쇠 어디 있어?": 9,
        "catch me up on Will": 10,
        "qx7h2k": 11,
        "مكتبة": 13,
        "🎂": 14,
    }
    found = {question: (await either.numbers(question))[:1] for question in expected}
    assert found == {question: [number] for question, number in expected.items()}


async def test_unrelated_questions_find_nothing(either):
    await either.save(*NOTES)
    for question in (
        "how deep is Lake Baikal?",
        "who wrote Hamlet?",
        "天气",
        "где кошка?",
        "is it?",
    ):
        assert await either.find(question) == (), question


async def test_a_note_is_found_by_meaning_the_moment_it_is_saved(notebook):
    await notebook.save(*NOTES)
    assert await notebook.numbers("what is my pet's name?") == [12]


async def test_a_real_word_is_not_taken_for_a_slip(either):
    await either.save("Ask Ola about the share price")
    assert await either.find("what about the spare?") == ()


@pytest.mark.parametrize(
    "question",
    ["", " ", "?!", "please", "\0", "\ud800 zzz", "'); DROP TABLE items; --", "a:* & !(", "%_\\"],
)
async def test_odd_questions_are_only_text(either, question):
    await either.save(NOTES[0])
    assert await either.find(question) == ()


async def test_the_longest_texts(either):
    filler = "The minutes went on and on. " * (TEXT_CHARS // 30)
    await either.save(filler + "Finally we chose Zanzibar.", "x" * TEXT_CHARS, "...")
    assert await either.numbers("what did I say about Zanzibar?") == [1]
    assert await either.numbers(filler) == [1]


async def test_only_committed_notes_are_found(either):
    for state in ("held", "discarded", "retracted"):
        await either.save("The boiler leaks", state=state)
    await either.save("you can take notes on the boiler", kind="grant")
    assert await either.find("boiler") == ()

    await either.save("The boiler leaks", number=1)
    assert await either.find("boiler") == (Ref(either.id, 1, 2),)


async def test_superseded_and_retracted_text_is_never_found(either):
    await either.save("The boiler leaks")
    assert await either.numbers("boiler") == [1]

    await either.save("The piano needs tuning", number=1)
    assert await either.find("boiler") == ()
    assert await either.find("piano") == (Ref(either.id, 1, 2),)

    await either.save("The piano needs tuning", number=1, state="retracted")
    assert await either.find("piano") == ()


async def test_only_notes_about_oneself_cross_engagements(open_notebook):
    home, work = await open_notebook("home"), await open_notebook("work")
    stranger = await open_notebook("home", operator="bo")
    await home.save("I am allergic to shellfish", about_me=True)
    await home.save("The shellfish stall opens at nine")
    await stranger.save("I love shellfish", about_me=True)

    assert await work.find("shellfish") == (Ref(home.id, 1, 1),)
    assert await work.find("what can't I eat?") == (Ref(home.id, 1, 1),)
    assert await stranger.find("shellfish") == (Ref(stranger.id, 1, 1),)

    await home.save("Kim is allergic to shellfish", number=1, about_me=False)
    assert await work.find("shellfish") == ()
    assert sorted(await home.numbers("shellfish")) == [1, 2]


async def test_questions_without_a_subject(either):
    await either.save("I am left-handed", "I live in Leeds", about_me=True)
    await either.save("The boiler leaks")
    for question in ("what do you know about me?", "Tell me about myself", "who am I?", "me"):
        assert await either.numbers(question) == [2, 1], question
    assert await either.numbers("what do you remember?") == [3, 2, 1]


async def test_rare_words_count_for_more_and_five_notes_at_most(either):
    await either.save("Ola repaired the fence", *(f"Ola visited client {n}" for n in range(30)))
    found = await either.numbers("what did Ola repair?")
    assert found[0] == 1
    assert len(await either.find("Ola")) == RECALLED


async def test_searches_at_once_agree(notebook):
    await notebook.save(*NOTES)
    found = await asyncio.gather(*(notebook.numbers("what is my pet's name?") for _ in range(6)))
    assert found == [[12]] * 6


async def test_an_unknown_engagement_has_nothing(notebook):
    assert await notebook.search.find(notebook.id + 1, "boiler") == ()
