"""What lies near a draft, and which note a description names."""

import asyncio

import pytest
from prometheus_client import REGISTRY

from sayso.schemas.findings import Findings
from sayso.schemas.records import Ref
from sayso.search.neighbours import CROWD
from tests.search.notebook import numbers

OUTDATES = [
    ("Dad takes ramipril 5mg at night", "Dad takes ramipril 10mg at night"),
    ("Choir is at 7:30", "Choir is at 8pm"),
    ("The overdraft is 200 euros", "The overdraft is -200 euros"),
    ("Rent for flat 2 is 900", "Rent for flat 2 is 950"),
    ("The router password is heron", "The router password is egret"),
    ("Bea works at Siemens", "Bea works at Bosch"),
    ("Bea eats fish", "Bea doesn't eat fish"),
    ("My cousin Bea lives in Cork", "Bea has moved to Galway"),
]
LEAVES_ALONE = [
    ("Dad takes ramipril 5mg at night", "Dad takes warfarin 10mg at night"),
    ("Bea lives in Cork", "Otto lives in Galway"),
    ("Bea's locker code is 1122", "Otto's locker code is now 3344"),
    ("Rent for flat 2 is 900", "Rent for flat 3 is 950"),
    ("The north gate shuts at 6pm", "The south gate shuts at 9pm now"),
    ("Ran 5 km on 3 March", "Ran 8 km on 10 March"),
    ("Gave Dad 2 tablets", "Gave Dad 3 tablets"),
    ("Bea speaks Dutch", "Bea now speaks Greek as well"),
    ("Choir is at 7:30", "Choir is in the chapel"),
    ("Worker 4 listens on port 7004", "Worker 5 listens on port 7005"),
    ("Peak flow 410 on 2 May", "Peak flow 380 on 9 May"),
]


@pytest.mark.parametrize(("saved", "draft"), OUTDATES + LEAVES_ALONE)
async def test_only_a_plain_sign_marks_a_note(notebook, saved, draft):
    await notebook.save("The stopcock is under the sink", saved)
    found = await notebook.near(draft)
    assert 1 not in numbers(found.near)
    assert found.outdated == (found.near[0] if (saved, draft) in OUTDATES else None)


async def test_the_same_drug_is_marked_among_others(any_models):
    await any_models.save(
        *(f"Dad takes {d} 10mg at night" for d in ("aspirin", "ramipril", "zinc"))
    )
    found = await any_models.near("Dad takes ramipril 20mg at night")
    assert found.outdated == found.near[0] == Ref(any_models.id, 2, 1)


async def test_another_engagements_note_is_shown_and_never_marked(open_notebook):
    home, work = await open_notebook("home"), await open_notebook("work")
    await home.save("I live in Cork", about_me=True)
    assert await work.near("I live in Galway") == Findings(near=(Ref(home.id, 1, 1),))


async def test_a_reworded_draft_points_to_the_one_that_waits(notebook):
    waiting = "Backups are checked on Mondays", "Dad takes ramipril at night", "Bea likes tea"
    await notebook.save(*waiting, state="held")
    assert (await notebook.near("The backups get checked every Monday")).rewords.number == 1
    for other in (
        "Backups are checked on Fridays",
        "Dad takes lisinopril at night",
        "Otto likes tea",
    ):
        assert await notebook.near(other) == Findings(), other


async def test_a_few_words_that_a_note_has_are_a_look_up(notebook):
    await notebook.save("Otto's email address is otto@example.org", "Dad can't climb stairs alone")
    assert numbers((await notebook.near("Otto's email", may_be_lookup=True)).best) == [1]
    assert not (await notebook.near("Otto's email")).best
    for new in ("Bea's email", "Otto's email is new", "Dad climbs stairs"):
        assert not (await notebook.near(new, may_be_lookup=True)).best, new


async def test_a_crowd_of_drafts_goes_without_and_is_counted(notebook):
    def skipped():
        return REGISTRY.get_sample_value("sayso_neighbours_total", {"outcome": "skipped"}) or 0

    await notebook.save("Choir is at 7:30")
    before = skipped()
    served = await asyncio.gather(*(notebook.near("Choir is at 8") for _ in range(CROWD)))
    crowd = await asyncio.gather(*(notebook.near("Choir is at 8") for _ in range(CROWD + 1)))
    assert all(found.outdated for found in served)
    assert crowd == [Findings()] * (CROWD + 1)
    assert skipped() - before == CROWD + 1
    asked_for = await notebook.search.related(notebook.id, {2: "Choir is at 8"})
    assert asked_for[2].outdated


async def test_a_description_names_one_note_or_offers_those_that_fit(any_models):
    await any_models.save("The van is blue", "The van is due back on 3 May", "The roof leaks")
    assert await any_models.named("the note about the roof") == [3]
    assert sorted(await any_models.named("the van one")) == [1, 2]
    assert await any_models.named("the van note", "9 June") == [2]
    assert await any_models.named("my philosophy essay") == []


async def test_a_description_names_only_this_engagements_notes(open_notebook):
    home, work = await open_notebook("home"), await open_notebook("work")
    await home.save("I am allergic to shellfish", about_me=True)
    assert await home.named("my food allergy") == [1]
    assert await work.named("shellfish") == []
