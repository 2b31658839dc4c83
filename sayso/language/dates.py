"""The days that English words name, as the speaker meant them when they spoke."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from dateutil.parser import parserinfo
from dateutil.relativedelta import relativedelta, weekday

from sayso.schemas.base import Dated

MOST_DATES = 20
"""Of one note."""
LATELY = timedelta(days=14)
"""A date with no year that is only this far behind is taken to have passed."""

_NAMES = parserinfo()
_COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth
    """.split()  # noqa: SIM905
_ORDINALS += [*(f"twenty {word}" for word in _ORDINALS[:9]), "thirtieth", "thirty first"]
_DAYS_AWAY = {
    "day before yesterday": -2,
    "yesterday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "tomorrow": 1,
    "day after tomorrow": 2,
}
_STEPS = {"last": -1, "this": 0, "next": 1}

_MONTH = "|".join(name for names in _NAMES.MONTHS for name in reversed(names))
_WEEKDAY = "|".join(names[-1] for names in _NAMES.WEEKDAYS)
_SPELT = "|".join(word.replace(" ", "[ -]") for word in reversed(_ORDINALS))
_NTH = rf"\d\d?(?:st|nd|rd|th)|{_SPELT}"
_COUNT = rf"\d{{1,3}}|an?|a couple of|{'|'.join(_COUNTS)}"
_UNIT = "day|week|fortnight|month|year"
_ON = rf"(?:(?:{_WEEKDAY}),? (?:the )?)?"
_YEAR = r"(?:,? (?P<year>(?:19|20)\d\d))?"
_NO_NOUN = r"(?=\s*$|\s*[.,;:!?)]| (?:at|and|or|in|for|from|to|with|so|but|if)\b)"

# Where two overlap, the earlier is meant. Each list follows a quicker pattern that its forms need.
_FORMS = [
    (
        re.compile(sign),
        [re.compile(rf"(?<![\w/.:-])(?:{form})(?![\w/]|[.:-]\d)", re.IGNORECASE) for form in forms],
    )
    for sign, forms in {
        r"\d[-/.]\d": (
            r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)(?:T[\d:]+Z?)?",
            r"(?P<either>\d\d?)[/.](?P<other>\d\d?)[/.](?P<year>(?:19|20)\d\d)",
        ),
        _MONTH.lower(): (
            rf"{_ON}(?P<day>{_NTH}|\d\d?) (?:of )?(?P<month>{_MONTH}){_YEAR}",
            rf"{_ON}(?P<month>{_MONTH})\.? (?:the )?(?P<day>{_NTH}|\d\d?){_YEAR}",
        ),
        f"the (?:{_NTH})": (
            rf"(?:(?:{_WEEKDAY}) |(?<=\bon )|(?<=\bby )|(?<=\bdue ))the (?P<day>{_NTH}){_NO_NOUN}",
        ),
        f" (?:{_UNIT})": (
            rf"(?P<count>{_COUNT}) (?P<unit>{_UNIT})s? (?:(?P<ago>ago)|from (?:now|today))",
            rf"(?<!once )(?<!twice )(?<!times )in (?P<count>{_COUNT}) (?P<unit>{_UNIT})s?",
        ),
        "|".join(_DAYS_AWAY): (rf"(?P<named>{'|'.join(_DAYS_AWAY)})",),
        " week": (
            rf"(?P<weekday>{_WEEKDAY}) (?P<step>last|this|next) week",
            rf"(?P<step>last|this|next) week,? on (?P<weekday>{_WEEKDAY})",
        ),
        "day": (rf"(?:(?P<step>last|this|next) )?(?P<weekday>{_WEEKDAY})",),
        " week| month": (r"(?<!the )(?P<step>last|this|next) (?P<unit>weekend|week|month)",),
    }.items()
]
_EVERY = re.compile(r"\b(?:every|each|any|a|other|first|second|third|fourth) $", re.IGNORECASE)
_RECURRING = re.compile(
    rf" (?:of|to (?:{_WEEKDAY})|(?:morning|afternoon|evening|night)s|from now on|every|each)\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?;\n]\s")
_PAST = re.compile(
    r"\b(?:\w{2,}[^e\W]ed|was|were|had|did|went|came|saw|met|sat|gave|got|took|made|paid|sent|rang"
    r"|fell|bought|sold|left(?= )|spoke|ate|ran|won|lost|broke|began|wrote|flew|drove|since)\b",
    re.IGNORECASE,
)
_AHEAD = re.compile(
    r"\b(?:will|is|are|am|due|needs?|must|should|booked|scheduled|planned|expected)\b|['’]ll\b"
    r"|\b(?:to|for|until|till|by|before)(?: the)? $",
    re.IGNORECASE,
)


class Days(NamedTuple):
    """From one day to another, both included."""

    first: date
    last: date


class Mention(NamedTuple):
    start: int
    end: int
    days: Days
    relative: bool


def mentioned(text: str, now: datetime, zone: str) -> tuple[Dated, ...]:
    """A week, a weekend or a month is given as its first day."""
    found = mentions(text, now.astimezone(ZoneInfo(zone)).date())
    dates = (
        Dated(words=text[each.start : each.end], date=each.days.first, relative=each.relative)
        for each in found
    )
    return tuple(dict.fromkeys(dates))


def mentions(text: str, today: date, *, past: bool | None = None) -> list[Mention]:
    """`past` says which Friday "Friday" is. Without it, the sentence's tense does."""
    found = []
    for match in _phrases(text):
        behind = _looks_back(text, match) if past is None else past
        parts = {name: words.lower() for name, words in match.groupdict().items() if words}
        try:
            days = _resolve(parts, today, behind)
        except ValueError:  # "31 February"
            continue
        relative = not parts.keys() & {"month", "year"}
        found.append(Mention(*match.span(), days, relative))
    return sorted(found)


def _phrases(text: str) -> Iterator[re.Match[str]]:
    taken: list[range] = []
    lower = text.lower()
    for form in (form for sign, forms in _FORMS if sign.search(lower) for form in forms):
        for match in form.finditer(text):
            if len(taken) == MOST_DATES:
                return
            if any(match.start() < other.stop and other.start < match.end() for other in taken):
                continue
            if not _names_no_day(text, match):
                taken.append(range(*match.span()))
                yield match


def _names_no_day(text: str, match: re.Match[str]) -> bool:
    parts = match.groupdict()
    if parts.get("weekday"):
        before = text[max(match.start() - 10, 0) : match.start()]
        return bool(_EVERY.search(before) or _RECURRING.match(text, match.end()))
    if parts.get("month") == "may":  # "version 2 may break it"
        return not re.match(_NO_NOUN, text[match.end() : match.end() + 8])
    return False


def _looks_back(text: str, match: re.Match[str]) -> bool:
    before = _SENTENCE_END.split(text[max(match.start() - 200, 0) : match.start()])[-1]
    after = _SENTENCE_END.split(text[match.end() : match.end() + 200])[0]
    if _AHEAD.search(before):
        return False
    return bool(_PAST.search(before) or (len(before.split()) < 2 and _PAST.search(after)))


def _resolve(parts: dict[str, str], today: date, behind: bool) -> Days:
    if "step" in parts and "unit" in parts:
        return calendar_period(parts["unit"], _STEPS[parts["step"]], today)
    if "named" in parts:
        day = today + timedelta(days=_DAYS_AWAY[parts["named"]])
    elif "count" in parts:
        length = duration(parts["count"], parts["unit"])
        day = today - length if "ago" in parts else today + length
    elif "weekday" in parts:
        day = _weekday(parts["weekday"], parts.get("step"), today, behind)
    elif "either" in parts:
        day = _numeric(int(parts["either"]), int(parts["other"]), int(parts["year"]))
    else:
        day = _calendar_day(parts, today, behind)
    return Days(day, day)


def calendar_period(unit: str, step: int, today: date) -> Days:
    """This week, weekend, month or year, or the one `step` after it. Weeks start on Monday."""
    if unit in ("week", "weekend"):
        monday = today + timedelta(days=7 * step - today.weekday())
        return Days(monday + timedelta(days=5 if unit == "weekend" else 0), monday + timedelta(6))
    if unit == "year":
        return Days(date(today.year + step, 1, 1), date(today.year + step, 12, 31))
    first = today + relativedelta(months=step, day=1)
    return Days(first, first + relativedelta(day=31))


def duration(count: str, unit: str) -> relativedelta:
    spelt = {"a": 1, "an": 1, "a couple of": 2} | {word: n for n, word in enumerate(_COUNTS, 1)}
    one = {
        "minute": relativedelta(minutes=1),
        "hour": relativedelta(hours=1),
        "day": relativedelta(days=1),
        "week": relativedelta(weeks=1),
        "fortnight": relativedelta(weeks=2),
        "month": relativedelta(months=1),
        "year": relativedelta(years=1),
    }
    return one[unit] * (spelt.get(count) or int(count))


def _weekday(name: str, step: str | None, today: date, behind: bool) -> date:
    wanted = weekday(_NAMES.weekday(name) or 0)
    if step == "next":
        return calendar_period("week", 1, today).first + relativedelta(weekday=wanted)
    if step == "last":
        return today + relativedelta(days=-1, weekday=wanted(-1))
    return today + relativedelta(weekday=wanted(-1 if behind else 1))


def _numeric(either: int, other: int, year: int) -> date:
    """Only where one order is possible: 5/3/2027 is in March or in May, by who wrote it."""
    if max(either, other) <= 12 and either != other:
        raise ValueError("ambiguous")
    return date(year, min(either, other), max(either, other))


def _calendar_day(parts: dict[str, str], today: date, behind: bool) -> date:
    spelt = parts["day"].replace("-", " ")
    day = _ORDINALS.index(spelt) + 1 if spelt in _ORDINALS else int(spelt.rstrip("stndrh"))
    month = _NAMES.month(parts.get("month", "")) or int(parts.get("month", 0))
    if "year" in parts:
        return date(int(parts["year"]), month, day)
    near = (
        today + (relativedelta(years=n, month=month) if month else relativedelta(months=n))
        for n in range(-4, 5)
    )
    possible = [each for each in (d + relativedelta(day=day) for d in near) if each.day == day]
    if behind:
        return max(each for each in possible if each <= today)
    earliest = today - LATELY if month else today
    return min(each for each in possible if each >= earliest)


def in_the_past(text: str) -> bool:
    """Whether it reports something that happened."""
    return bool(_PAST.search(text)) and not _AHEAD.search(text)
