"""What is true now: endings, topics, days, and who may be shown what."""

from datetime import UTC, datetime, timedelta

import pytest

from sayso.schemas.intents import ListNotes, Recall
from tests.search.notebook import numbers

PILLS = (
    "Gran takes bendroflumethiazide 2.5 mg each morning",
    "Gliclazide 40 mg twice a day before meals",
    "Mirtazapine 15 mg at bedtime",
)
OTHERS = "The optician is on Castle Street", "Bins are emptied on Friday"


@pytest.mark.parametrize(
    ("older", "later", "question"),
    [
        (PILLS[2], "Mirtazapine stopped, it made her drowsy", "what does she have at bedtime?"),
        ("Nightly builds run on Buildkite", "We dropped Buildkite", "where do nightly builds run?"),
        ("Voy a yoga los martes", "He dejado el yoga", "¿qué hago los martes?"),
    ],
)
async def test_an_answer_comes_with_the_note_that_may_end_it(notebook, older, later, question):
    await notebook.save(*OTHERS, older)
    assert (await notebook.near(later)).outdated.number == 3
    await notebook.save(later)
    assert sorted(await notebook.shown(question)) == [3, 4]


async def test_a_list_of_days_has_the_note_that_calls_one_off(any_models):
    await any_models.save("Hearing test tomorrow at 11", *OTHERS[:1], "Hearing test is cancelled")
    assert sorted(await any_models.answers("what's coming up?")) == [1, 3]
    listed, total = await any_models.listed(mentions="coming up")
    assert (sorted(listed), total) == ([1, 3], 1)


async def test_a_name_and_a_place_in_common_are_no_disagreement(notebook):
    await notebook.save("Tobias sings tenor at the cathedral")
    assert not (await notebook.near("Tobias has stopped parking at the cathedral")).outdated
    await notebook.save("Tobias has stopped parking at the cathedral")
    found = await notebook.recall("who sings tenor?")
    assert (numbers(found.best), found.near, found.disagree) == ([1], (), ())


async def test_two_that_were_both_kept_do_not_disagree(notebook):
    await notebook.save("Choir is at 7:30", "Choir is at 8:15")
    assert (await notebook.recall("when is choir?")).disagree
    await notebook.set(2, outdates=1, kept=True)
    assert not (await notebook.recall("when is choir?")).disagree


async def test_a_change_that_was_settled_joins_no_other_note(notebook):
    await notebook.save(PILLS[2], state="retracted")
    await notebook.save("No cheese at bedtime", "Stopped the bedtime mirtazapine")
    await notebook.set(3, outdates=1)
    assert await notebook.answers("cheese") == [2]


async def test_a_note_about_one_person_does_not_answer_for_another(notebook):
    await notebook.save("I am intolerant of lactose", "Dad is allergic to wasps", "Otto smokes")
    for question in ("is he intolerant of lactose?", "am I allergic to wasps?", "do I smoke?"):
        assert await notebook.answers(question) == [], question
    assert await notebook.answers("am I intolerant of lactose?") == [1]
    assert await notebook.answers("is he allergic to wasps?") == [2]


async def test_a_question_finds_a_note_in_another_language(notebook):
    await notebook.save("Der Reisepass liegt im Safe", "The plumber comes on Monday", *OTHERS)
    assert (await notebook.shown("where is the passport?"))[0] == 1
    assert (await notebook.shown("¿cuándo viene el fontanero?"))[0] == 2
    assert (await notebook.shown("когда придёт сантехник?"))[0] == 2


async def test_a_topic_is_given_whole_in_its_order_and_without_what_has_lapsed(notebook):
    await notebook.save(*PILLS, "Amoxicillin three times a day", *OTHERS)
    await notebook.set(1, 2, 3, 4, topic="Medicines", place=2)
    await notebook.set(3, place=1)
    await notebook.set(4, until="2020-01-01")
    for question in (
        "what is she taking?",
        "what are Gran's medicines?",
        "which meds is she on?",
        "what's she on at the moment?",
    ):
        assert await notebook.answers(question) == [3, 1, 2], question
    assert await notebook.listed(about="her medication") == ([3, 1, 2], 3)
    assert await notebook.listed() == ([3, 1, 2, 4, 5, 6], 6)
    assert await notebook.answers("what does she take at bedtime?") == [3]
    assert len(await notebook.answers("¿quién es su médico?")) < 2


async def test_a_draft_takes_only_the_topic_that_it_resembles(notebook):
    await notebook.save(*PILLS, *OTHERS)
    await notebook.set(1, 2, 3, topic="Medicines")
    assert (await notebook.near("Losartan 50 mg in the morning")).topic_of.number in (1, 2, 3)
    for other in ("Gran likes crosswords", "Recycling goes on Monday", "Gave her bedtime tablets"):
        assert not (await notebook.near(other)).topic_of, other


async def test_without_topics_like_notes_are_listed_and_grouped(notebook):
    await notebook.save(*PILLS, *OTHERS)
    assert await notebook.listed(about="her medicines") == ([1, 2, 3], 3)
    assert sorted(await notebook.answers("what is she taking?")) == [1, 2, 3]
    assert list(map(numbers, await notebook.search.unfiled(notebook.id))) == [[1, 2, 3]]
    await notebook.set(1, 2, 3, topic="Medicines")
    assert await notebook.search.unfiled(notebook.id) == []


async def test_the_next_appointment_is_the_soonest(notebook):
    await notebook.save("Dentist appointment tomorrow", said_at=datetime.now(UTC) - timedelta(9))
    await notebook.save("Dentist appointment in 20 days", "Eye clinic in 3 days at 2pm", *PILLS)
    assert await notebook.answers("when is her next appointment?") == [3, 2]
    assert await notebook.answers("when is the next dentist appointment?") == [2]


async def test_a_past_time_is_answered_by_the_version_of_that_time(product):
    for text in (
        "note: Rent is 700 from 1 March 2018",
        "save it",
        'change 1 to "Rent is 760 from 1 June 2021"',
        "yes",
        'change 1 to "Rent is 810 from 1 May 2023"',
        "yes",
    ):
        await product.say(text)
    for when, rent in {"in April 2019": "700", "in 2022": "760", "in July 2024": "810"}.items():
        reply = await product.say(f"what was the rent {when}?")
        assert [note["content"].split()[2] for note in reply["recalled"]] == [rent], when
    assert (await product.say("what was the rent before?"))["recalled"][0]["earlier"]


async def test_an_agent_finds_no_secret_and_a_narrow_one_little_from_elsewhere(open_notebook):
    home, work = await open_notebook("home"), await open_notebook("work")
    await home.save("I see a therapist", "I see answers best as lists", about_me=True)
    await home.set(2, everywhere=True)
    await work.save("To see the logs the password is heron77", number=3)
    await work.set(3, secret=True)
    for reader, seen in {"owner": [1, 2, 3], "agent": [1, 2], "narrow": [2]}.items():
        for question in ("see", "what do you know?"):
            found = await work.search.find(work.id, Recall(query=question), reader=reader)
            assert sorted(numbers(found.refs)) == seen
            assert found.total == len(seen)
        shared = await work.search.find(work.id, Recall(query="see"), reader=reader, member=True)
        assert numbers(shared.refs) == [3] * (reader == "owner")
        listed = await work.search.find(work.id, ListNotes(about="heron77"), reader=reader)
        assert listed.total == (reader == "owner")
