import random
import string
from datetime import UTC, datetime

import pytest

from sayso.language.dates import MOST_DATES, mentioned
from sayso.language.secrets import looks_secret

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


def made_up(length, letters=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(letters, k=length))


HEX = "0123456789abcdef"


@pytest.mark.parametrize(
    "text",
    [
        f"CI uses ghp_{made_up(36)}",
        f"AKIA{made_up(16, string.ascii_uppercase)}",
        f"export KEY=sk-ant-api03-{made_up(90)}",
        f"The api key is {made_up(32, HEX)}",
        f"Try {made_up(48)} for the dashboard",
        f"{'x' * 3000}sk_live_{made_up(24)}",
        "Connect to postgres://app:winter99@db.example.org/main",
        "-----BEGIN RSA " + "PRIVATE KEY-----",
    ],
    ids=lambda text: text[:12],
)
def test_credentials(text):
    assert looks_secret(text)


@pytest.mark.parametrize(
    "text",
    [
        "The wifi password is correct-horse-battery-42",
        'password = "hunter2"',
        "The key is under the flowerpot; the key safe code is 4417",
        f"Fixed in commit {made_up(40, HEX)}",
        "The tenant key is 3f2b8c1e-9a4d-4e7b-8c21-5d6e7f8a9b0c",
        f"The plan is at https://docs.example.org/d/{made_up(44)}/edit",
        "The token parser is in src/auth/RefreshTokenRotationService.java",
        "Pay into GB29NWBK60161331926819",
    ],
    ids=lambda text: text[:12],
)
def test_ordinary_notes(text):
    assert not looks_secret(text)
