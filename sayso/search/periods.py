"""The stretch of time that a question or a list asks about."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from dateutil.parser import parserinfo
from dateutil.relativedelta import relativedelta

from sayso.language.dates import Days, calendar_period, duration, mentions
from sayso.language.tokens import fold
from sayso.search import english

YEARS_BACK = 5
"""A day named without its year is looked for in this many past years too."""

_UNIT = r"(?P<unit>minute|hour|day|week|fortnight|month|year)"
_COUNT = r"(?P<count>\d{1,3}|two|three|four|five|six|seven|eight|nine|ten|few|couple of)"
_ROLLING = re.compile(
    rf"\b(?:(?:in|over|during|within) )?(?:the |(?=past )|(?=\w+ \w+ \w+s\b)|(?=last hour))"
    rf"(?P<way>last|past|next|coming) (?:{_COUNT} )?{_UNIT}s?\b"
)
_HOURS_AGO = re.compile(r"\b(?P<count>\d{1,3}|an?) (?P<unit>minute|hour)s? ago\b")
_YEAR = re.compile(r"\b(?P<way>last|this|next) year\b|(?:^|\bin )(?P<year>(?:19|20)\d\d)\b")
_MONTH = re.compile(
    rf"(?:^|\b(?:in|during|since|before|after|for) )(?P<month>{'|'.join(english.MONTHS)})\b"
    r"(?: (?P<year>(?:19|20)\d\d))?"
)
_AHEAD = re.compile(r"\b(?:coming(?: up)?(?=\W*$)|coming up|upcoming|ahead|soon)\b")
_LATELY = re.compile(r"\b(?:recent(?:ly)?|lately|just now)\b")
_OPEN_ENDED = re.compile(r"\b(since|before|after|until|by) (?:the )?$")
_UP_TO = re.compile(r" (?:and|to|until|-) (?:the )?")


class Period(NamedTuple):
    start: datetime
    end: datetime
    """The first moment after it."""
    span: tuple[int, int]
    """Where its words are in the text."""
    any_year: bool = False

    def term_ranges(self) -> list[tuple[str, str]]:
        """The terms of the notes that mention one of its days."""
        first, last = self.start.date(), (self.end - timedelta(microseconds=1)).date()
        years = range(-YEARS_BACK, 2) if self.any_year else [0]
        shifts = [relativedelta(years=n) for n in years]
        ranges = [(day_term(first + shift), day_term(last + shift)) for shift in shifts]
        if (last - first).days < 2:
            ranges += [(_weekly_term(day.weekday()),) * 2 for day in {first, last}]
        return ranges

    def mentioned_by(self, terms: Iterable[str]) -> bool:
        ranges = self.term_ranges()
        return any(first <= term <= last for term in terms for first, last in ranges)


def day_term(day: date) -> str:
    return f"@{day.isoformat()}"


def days_of(terms: Iterable[str]) -> list[date]:
    dated = (term[1:] for term in terms if term[0] == "@" and term[1].isdigit())
    return sorted(map(date.fromisoformat, dated))


def _weekly_term(weekday: int) -> str:
    return f"@{english.WEEKDAYS[weekday]}"


def day_terms(text: str, days: list[date]) -> list[str]:
    """What a note is filed under: its days or, if it has none, the weekdays on which it recurs."""
    if days:
        return sorted(set(map(day_term, days)))
    words = fold(text)
    return [_weekly_term(n) for n, name in enumerate(english.WEEKDAYS) if name in words]


def find_period(text: str, now: datetime, *, past: bool | None) -> Period | None:
    """`now` is in the speaker's zone. `past` is as for `mentions`."""
    text = "".join(letter.lower()[0] for letter in text)  # Offsets must not move.
    period = _rolling(text, now) or _calendar(text, now, past) or _vague(text, now)
    if period is None:
        return None
    if not (edge := _OPEN_ENDED.search(text, 0, period.span[0])):
        return period
    span, far = (edge.start(), period.span[1]), relativedelta(years=100)
    if edge[1] in ("since", "after"):
        return Period(period.start if edge[1] == "since" else period.end, now + far, span)
    end = period.start if edge[1] == "before" else period.end
    return Period(now - far if past or end <= now else now, end, span)


def _rolling(text: str, now: datetime) -> Period | None:
    if match := _HOURS_AGO.search(text):
        return Period(now - duration(match["count"], match["unit"]) * 2, now, match.span())
    if not (match := _ROLLING.search(text)):
        return None
    count = {"few": "5", "couple of": "2", None: "1"}.get(match["count"], match["count"])
    length = duration(count, match["unit"])
    if match["way"] in ("last", "past"):
        return Period(now - length, now + timedelta(minutes=1), match.span())
    return Period(now, now + length, match.span())


def _calendar(text: str, now: datetime, past: bool | None) -> Period | None:
    today, any_year = now.date(), False
    if found := mentions(text, today, past=past):
        one, other = found[0], found[-1]
        if not _UP_TO.fullmatch(text, one.end, other.start):
            other = one
        days, span = Days(one.days.first, other.days.last), (one.start, other.end)
        any_year = not one.relative and not re.search(r"\d{4}", text[slice(*span)])
    elif match := _MONTH.search(text):
        step = (parserinfo().month(match["month"]) or 0) - today.month
        if match["year"]:
            step += 12 * (int(match["year"]) - today.year)
        else:
            step = -(-step % 12) if past else step % 12
        days, span = calendar_period("month", step, today), (match.start("month"), match.end())
    elif match := _YEAR.search(text):
        steps = {"last": -1, "this": 0, "next": 1}
        step = steps[match["way"]] if match["way"] else int(match["year"]) - today.year
        days, span = calendar_period("year", step, today), match.span()
    else:
        return None
    if not 1900 <= days.first.year < 2200:
        return None
    start, last = (datetime.combine(day, time(), now.tzinfo) for day in days)
    return Period(start, last + timedelta(days=1), span, any_year)


def _vague(text: str, now: datetime) -> Period | None:
    if match := _AHEAD.search(text):
        return Period(now, now + relativedelta(years=1), match.span())
    if match := _LATELY.search(text):
        return Period(now - timedelta(days=7), now + timedelta(minutes=1), match.span())
    return None
