import asyncio

import pytest

from sayso.schemas.findings import Findings
from sayso.schemas.intents import Recall
from sayso.schemas.limits import RECALLED, TEXT_CHARS
from sayso.schemas.records import Ref
from tests.search.notebook import numbers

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
    "The driver is written in C",
    "The plugin is written in C#",
    "The engine is written in C++",
    "Сестра продала старую машину",
)
SAME_VERBS = ("goes", "gets", "travels", "commutes", "comes", "rides")


async def test_questions_find_their_note(any_models):
    await any_models.save(*NOTES)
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
        "qx7h": 11,
        "what is written in C++?": 17,
        "C#": 16,
        "старая машина": 18,
    }
    found = {question: (await any_models.answers(question))[:1] for question in expected}
    assert found == {question: [number] for question, number in expected.items()}


async def test_unrelated_questions_find_nothing(any_models):
    await any_models.save(*NOTES)
    for question in (
        "how deep is Lake Baikal?",
        "who wrote Hamlet?",
        "天气",
        "где кошка?",
        "is it?",
    ):
        assert await any_models.answers(question) == [], question


async def test_a_note_is_found_by_meaning_the_moment_it_is_saved(notebook):
    await notebook.save(*NOTES)
    assert await notebook.answers("what is my pet's name?") == [12]


async def test_a_real_word_is_not_taken_for_a_slip(any_models):
    await any_models.save("Ask Ola about the share price")
    assert await any_models.answers("what about the spare?") == []


@pytest.mark.parametrize(
    "question",
    ["", " ", "?!", "please", "\0", "\ud800 zzz", "'); DROP TABLE items; --", "a:* & !(", "%_\\"],
)
async def test_odd_questions_are_only_text(any_models, question):
    await any_models.save(NOTES[0])
    assert await any_models.shown(question) == []


async def test_the_longest_texts(any_models):
    filler = "The minutes went on and on. " * (TEXT_CHARS // 30)
    await any_models.save(filler + "Finally we chose Zanzibar.", "x" * TEXT_CHARS, "...")
    assert await any_models.answers("what did I say about Zanzibar?") == [1]
    assert (await any_models.answers(filler))[0] == 1


async def test_only_committed_notes_are_found(any_models):
    for state in ("held", "discarded", "retracted"):
        await any_models.save("The boiler leaks", state=state)
    await any_models.save("you can take notes on the boiler", kind="grant")
    assert await any_models.shown("boiler") == []

    await any_models.save("The boiler leaks", number=1)
    assert (await any_models.recall("boiler")).best == (Ref(any_models.id, 1, 2),)


async def test_superseded_and_retracted_text_is_never_found(any_models):
    await any_models.save("The boiler leaks")
    assert await any_models.answers("boiler") == [1]

    await any_models.save("The piano needs tuning", number=1)
    assert Ref(any_models.id, 1, 1) not in (await any_models.recall("boiler")).refs
    assert await any_models.answers("boiler") == []
    assert (await any_models.recall("piano")).best == (Ref(any_models.id, 1, 2),)

    await any_models.save("The piano needs tuning", number=1, state="retracted")
    assert await any_models.shown("piano") == []


async def test_only_notes_about_oneself_cross_engagements(open_notebook):
    home, work = await open_notebook("home"), await open_notebook("work")
    stranger = await open_notebook("home", operator="bo")
    await home.save("I am allergic to shellfish", about_me=True)
    await home.save("The shellfish stall opens at nine")
    await stranger.save("I love shellfish", about_me=True)

    assert (await work.recall("shellfish")).best == (Ref(home.id, 1, 1),)
    assert await work.shown("what can't I eat?") == [1]
    assert (await stranger.recall("shellfish")).best == (Ref(stranger.id, 1, 1),)

    await home.save("Kim is allergic to shellfish", number=1, about_me=False)
    assert await work.shown("shellfish") == []
    assert sorted(await home.answers("shellfish")) == [1, 2]


async def test_questions_without_a_subject(any_models):
    await any_models.save("I am left-handed", "I live in Leeds", about_me=True)
    await any_models.save("The boiler leaks")
    for question in ("what do you know about me?", "Tell me about myself", "who am I?", "me"):
        assert await any_models.answers(question) == [2, 1], question
    assert await any_models.answers("what do you remember?") == [3, 2, 1]


async def test_rare_words_count_for_more_and_more_goes_on_to_every_answer(any_models):
    await any_models.save("Ola repaired the fence", *(f"Ola visited client {n}" for n in range(30)))
    found = await any_models.answers("what did Ola repair?")
    assert found[0] == 1
    pages = [await any_models.recall("Ola", skip=skip) for skip in range(0, 35, RECALLED)]
    assert [(len(page.best), page.total) for page in pages] == [(RECALLED, 31)] * 6 + [(1, 31)]
    assert len({ref for page in pages for ref in page.best}) == 31


async def test_searches_at_once_agree(notebook):
    await notebook.save(*NOTES)
    found = await asyncio.gather(*(notebook.answers("what is my pet's name?") for _ in range(6)))
    assert found == [[12]] * 6


async def test_an_unknown_engagement_has_nothing(notebook):
    assert await notebook.search.find(2**40, Recall(query="boiler")) == Findings()


@pytest.mark.parametrize(
    ("note", "question"),
    [
        ("Bea fences on Tuesdays", "when does Otto fence?"),
        ("Bea is left-handed", "what is Bea's blood group?"),
        ("Blood pressure was 140/85", "what is his blood type?"),
        ("My nephew studies in Turin", "where does my niece study?"),
        ("The guest network is called Heron", "what is the office network called?"),
        ("Fault E_4410 means that the tray is empty", "what does E_4471 mean?"),
        ("The camera is at 192.168.3.20", "what is at 192.168.20.3?"),
    ],
)
async def test_a_note_that_is_only_near_is_no_answer(notebook, note, question):
    await notebook.save(note)
    found = await notebook.recall(question)
    assert (found.best, found.total, numbers(found.near)) == ((), 0, [1])


async def test_a_far_note_is_not_even_near(notebook):
    await notebook.save(*NOTES[:3])
    assert await notebook.shown("who wrote Hamlet?") == []


async def test_an_exact_identifier_beats_its_parts(any_models):
    await any_models.save("The camera is at 192.168.3.20", "The doorbell is at 192.168.20.3")
    assert await any_models.answers("what is at 192.168.3.20?") == [1]
    assert await any_models.answers("192.168.20.3") == [2]


async def test_of_two_that_disagree_the_later_comes_first(notebook):
    await notebook.save("Dad takes ramipril 5mg", "Bea lives in Cork", "Dad takes aspirin 75mg")
    await notebook.save("Dad takes ramipril 10mg", "Bea has moved to Galway")
    for question, pair in (("Dad's ramipril dose?", [4, 1]), ("where does Bea live?", [5, 2])):
        found = await notebook.recall(question)
        assert numbers(found.best)[:2] == pair
        assert list(map(numbers, found.disagree)) == [pair]


async def test_a_question_with_many_answers_counts_them(notebook):
    drugs = "ramipril aspirin metformin warfarin furosemide omeprazole atorvastatin donepezil"
    await notebook.save(*(f"Dad takes {drug} every morning" for drug in drugs.split()))
    await notebook.save("Dad likes his toast burnt", "Dad supports Everton")
    first, rest = [await notebook.recall("what medications is Dad on?", skip=n) for n in (0, 5)]
    assert (first.total, first.disagree) == (8, ())
    assert sorted(numbers(first.best + rest.best)) == list(range(1, 9))


async def test_restatements_do_not_crowd_out_another_fact(notebook):
    await notebook.save(*(f"Otto {verb} to work by bike" for verb in SAME_VERBS))
    await notebook.save("Otto's bike has a broken chain")
    assert notebook.last in await notebook.answers("tell me about Otto and work")


async def test_a_long_note_is_found_by_the_meaning_of_any_part(notebook):
    minutes = [f"Item {n} of the budget was discussed at length and agreed." for n in range(40)]
    minutes.insert(30, "The treasurer's kitten has gone missing.")
    await notebook.save(" ".join(minutes), *NOTES[:3])
    assert await notebook.answers("whose cat is lost?") == [1]


@pytest.mark.parametrize(
    ("question", "near", "answer"),
    [
        ("how much is the kiln lease?", "Kiln lease is due 21 November", "Kiln lease is £90"),
        ("what time is the fair?", "The fair is on February 20", "The fair is at 10am"),
        ("where does Eli row?", "Eli rows Saturdays at 10", "Eli rows on the Lea"),
        ("who insures the van?", "Van insurance renews in July", "Van insurance is with Acme"),
    ],
)
async def test_a_note_without_the_kind_of_thing_asked_for_is_only_near(
    notebook, question, near, answer
):
    await notebook.save(near)
    assert (await notebook.answers(question), await notebook.shown(question)) == ([], [1])
    await notebook.save(answer, number=1)
    assert await notebook.answers(question) == [1]
