from datetime import UTC, datetime

import pytest

from sayso.language.dates import MOST_DATES, mentioned

THURSDAY = datetime(2027, 3, 4, 22, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "words", "day"),
    [
        ("The sweep comes Tomorrow at 9", "Tomorrow", "2027-03-05"),
        ("Bins go out the day after tomorrow", "day after tomorrow", "2027-03-06"),
        ("Vet on Monday", "Monday", "2027-03-08"),
        ("Bea rang on Monday", "Monday", "2027-03-01"),
        ("The vet was moved to Monday", "Monday", "2027-03-08"),
        ("Party next Friday", "next Friday", "2027-03-12"),
        ("Party on Friday next week", "Friday next week", "2027-03-12"),
        ("It began last Thursday", "last Thursday", "2027-02-25"),
        ("Results in two weeks", "in two weeks", "2027-03-18"),
        ("Sowed them 3 days ago", "3 days ago", "2027-03-01"),
        ("Audit next week", "next week", "2027-03-08"),
        ("Rent is due on the 2nd", "the 2nd", "2027-04-02"),
    ],
)
def test_relative_days(text, words, day):
    (found,) = mentioned(text, THURSDAY, "UTC")
    assert (found.words, str(found.date), found.relative) == (words, day, True)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Exam on Friday 12 March", "2027-03-12"),
        ("Exam on Jan 5th", "2028-01-05"),
        ("Passed it on the twenty-first of June", "2026-06-21"),
        ("Lease ends May 1, 2030.", "2030-05-01"),
        ("Due 2027-09-30", "2027-09-30"),
        ("Due 30/9/2027", "2027-09-30"),
        ("Her birthday is 29 February", "2028-02-29"),
    ],
)
def test_calendar_days(text, day):
    (found,) = mentioned(text, THURSDAY, "UTC")
    assert (str(found.date), found.relative) == (day, False)


@pytest.mark.parametrize(
    "text",
    [
        "Judo on Mondays, and choir every Friday",
        "The club meets on the first Monday of the month",
        "May Chen sat in the sun",
        "Version 2 may break it",
        "Her office is on the 4th floor",
        "Due 5/3/2027",
        "31 February, 99 March, 0000-00-00, on the 45th",
        "See docs/today/index.md",
    ],
)
def test_words_that_name_no_one_day(text):
    assert mentioned(text, THURSDAY, "UTC") == ()


def test_the_day_is_the_speakers():
    assert str(mentioned("today", THURSDAY, "Asia/Tokyo")[0].date) == "2027-03-05"


def test_a_note_has_only_so_many_dates():
    text = ", ".join(f"in {n} days" for n in range(500))
    assert len(mentioned(text, THURSDAY, "UTC")) == MOST_DATES
