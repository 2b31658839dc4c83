"""Lists, and notes found by day."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from sayso.search.index import BACKLOG
from sayso.search.periods import find_period


async def test_a_list_is_paged_and_counts_what_is_saved_now(notebook):
    await notebook.save(*(f"Invoice {n} was paid" for n in range(45)))
    assert await notebook.listed() == (list(range(1, 21)), 45)
    await notebook.save("Invoice 0 was paid", number=1, state="retracted")
    await notebook.save("Invoice 1 was paid", number=2, about_me=True)
    await notebook.save("You can take notes", kind="grant")
    assert await notebook.listed(skip=40) == ([42, 43, 44, 45], 44)
    assert await notebook.listed(count_only=True) == ([], 44)
    assert (await notebook.listed(newest_first=True))[0][:2] == [2, 45]
    await notebook.save("Invoice 0 was paid", number=1)
    assert await notebook.listed(about="invoices", skip=40) == ([41, 42, 43, 44, 45], 45)


async def test_each_filter(open_notebook):
    notebook, other = await open_notebook(), await open_notebook("other")
    await other.save("Ana is my sister", about_me=True)
    await notebook.save("Ana rows", "The analysis is done", "Dad takes aspirin tablets")
    await notebook.save("Ana's flight is tomorrow", pinned=True, proposed_by="Scribe")
    await notebook.save("Ana sings", "Anagrams are fun", state="discarded", proposed_by="clerk")
    await notebook.save("Ana paints", said_at=datetime.now(UTC) - timedelta(days=30))
    for filters, expected in [
        ({"about": "Ana"}, [1, 4, 7]),
        ({"about": "Otto"}, []),
        ({"about": "me"}, []),
        ({"about": "medication"}, [3]),
        ({"about": "'); --"}, []),
        ({"about": "ana", "states": ("discarded",)}, [5]),
        ({"proposer": "scribe"}, [4]),
        ({"proposer": "", "states": ("committed", "discarded")}, [4, 5, 6]),
        ({"pinned": True}, [4]),
        ({"span": (3, 6)}, [3, 4]),
        ({"about": "Ana", "said": "in the last hour"}, [1, 4]),
        ({"mentions": "coming up"}, [4]),
        ({"mentions": "tomorrow", "about": "Dad"}, []),
        ({"mentions": "tomorrow", "states": ("committed", "held")}, [4]),
    ]:
        assert await notebook.listed(**filters) == (expected, len(expected)), filters


async def test_a_list_is_whole_while_the_index_is_behind(open_notebook, pool):
    notebook = await open_notebook(models="none")
    await notebook.save("Ana rows", *(f"Invoice {n}" for n in range(2 * BACKLOG + 50)))
    assert await notebook.listed(about="Ana") == ([1], 1)
    assert await notebook.listed(count_only=True) == ([], notebook.last)


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
async def test_questions_about_days_are_in_the_operators_zone(notebook, zone):
    await notebook.live_in(zone)
    now = datetime.now(ZoneInfo(zone))
    soon = now + timedelta(days=3)
    await notebook.save("The sweep comes tomorrow", said_at=now - timedelta(days=40))
    await notebook.save("The sweep charges 60 euros", said_at=now - timedelta(days=1))
    await notebook.save("The vet is in 3 days", "The roofer comes tomorrow", f"Judo on {soon:%A}s")
    for question, expected in {
        "what's on tomorrow?": [4],
        "who comes tomorrow?": [4],
        f"what do I have on {soon:%A}?": [3, 5],
        f"anything on {soon.day} {soon:%B}?": [3, 5],
        "what's coming up?": [4, 3],
        "what's on today?": [],
        "what did I save today?": [5, 4, 3],
        "what did I tell you yesterday?": [2],
        "what did I say about the sweep yesterday?": [2],
    }.items():
        assert await notebook.answers(question) == expected, question


@pytest.mark.parametrize(
    ("words", "past", "start", "end"),
    [
        ("last week", True, "02-22 00", "03-01 00"),
        ("in the last week", True, "02-25 15", "03-04 15"),
        ("the past two hours", True, "03-04 13", "03-04 15"),
        ("on Monday", True, "03-01 00", "03-02 00"),
        ("Monday", None, "03-08 00", "03-09 00"),
        ("in February", True, "02-01 00", "03-01 00"),
        ("this weekend", None, "03-06 00", "03-08 00"),
        ("the next 10 days", None, "03-04 15", "03-14 15"),
        ("between 8 March and 12 March", None, "03-08 00", "03-13 00"),
        ("before Saturday", None, "03-04 15", "03-06 00"),
    ],
)
def test_periods(words, past, start, end):
    thursday = datetime(2027, 3, 4, 15, tzinfo=ZoneInfo("Asia/Tokyo"))
    period = find_period(words, thursday, past=past)
    assert (f"{period.start:%m-%d %H}", f"{period.end:%m-%d %H}") == (start, end)
