"""The days that words name, as the speaker meant them when they spoke.

Each language's `dates.toml` has the words and the patterns. This has the calendar.
"""

import re
from collections.abc import Iterator, Set
from datetime import date, datetime, timedelta
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from sayso.language.sentences import sentences
from sayso.language.vocabulary import any_of, entries, language_of, tables
from sayso.schemas.base import Dated

MOST_DATES = 20
"""Of one note."""
LATELY = timedelta(days=14)
"""A date with no year that is only this far behind is taken to have passed."""

_UNITS = ("day", "week", "fortnight", "month", "year", "weekend")
_GROUPS = {
    "year": r"(?P<year>(?:19|20|21)\d\d)",
    "month": "(?P<month>{months})",
    "weekday": "(?P<weekday>{weekdays})",
    "count": r"(?P<count>\d{1,3}|{counts})",
    "step": "(?P<step>{steps})",
    "unit": "(?P<unit>{units})",
}
_LIST_OF = {"day": "ordinals", "named": "named"}
_WORD = re.compile(r"[^\W\d]+|[-/.](?=\d)")
_BETWEEN_DIGITS = "-/."
_SENTENCE_END = re.compile(r"(?<!\b[DM]r)(?<!\bMrs)[.!?;\n]\s")
_BESIDE = re.compile(r",? \(?(?:den |le )?")
"""In "Friday 14/09/2035" and "6 March (Saturday)" the date alone says which day."""
_REACH = 200

Parts = dict[str, int]
"""What a phrase says, in numbers: {"day": 3, "month": 6}."""


class Days(NamedTuple):
    """From one day to another, both included."""

    first: date
    last: date


class Mention(NamedTuple):
    start: int
    end: int
    days: Days
    relative: bool


class Language:
    def __init__(self, table: dict[str, Any]) -> None:
        self.day_first: bool = table["day_first"]
        self.lists = {
            name: {
                spelling: number
                for number, entry in enumerate(entries(listed), 1)
                for spelling in entry.split("/")
            }
            for name, listed in table["lists"].items()
        }
        self.forms = [(names, self.signs(names), rows) for names, rows in table["forms"].items()]
        self._patterns = _GROUPS | table["patterns"]
        self._compiled: dict[str, re.Pattern[str]] = {}

    def pattern(self, source: str) -> re.Pattern[str]:
        if source not in self._compiled:
            self._compiled[source] = re.compile(self._expanded(source), re.IGNORECASE)
        return self._compiled[source]

    def parts(self, found: re.Match[str]) -> Parts:
        said = ((name.rstrip("_"), words) for name, words in found.groupdict().items() if words)
        return {name: self._number(name, words) for name, words in said}

    def _number(self, name: str, words: str) -> int:
        if words[0].isdecimal():
            return int("".join(filter(str.isdecimal, words)))
        listed = self.lists.get(_LIST_OF.get(name, f"{name}s"), {})
        words = words.lower().replace("’", "'")
        return listed.get(words) or listed.get(words.replace(" ", "-"), 0)

    def signs(self, names: str) -> frozenset[str]:
        """A text can have an entry of these lists only if it has one of these words."""
        listed = (word for name in names.split() for word in self.lists.get(name, _BETWEEN_DIGITS))
        return frozenset(_WORD.findall(f"{word}0")[-1] for word in listed)

    def _expanded(self, source: str) -> str:
        def named(found: re.Match[str]) -> str:
            if found[1] in self.lists:
                return any_of(self.lists[found[1]]).replace(r"\-", "[ -]")
            inner = self._expanded(self._patterns[found[1]])
            return f"(?x:{inner[4:]})" if inner.startswith("(?x)") else f"(?:{inner})"

        return re.sub(r"\{([a-z_]+)\}", named, source)


@cache
def languages() -> dict[str, Language]:
    return {name: Language(table) for name, table in tables("dates").items()}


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
    for spoken, parts, match in _phrases(text):
        behind = "year" not in parts and (_looks_back(spoken, match) if past is None else past)
        try:
            days = _resolve(parts, today, behind, spoken.day_first)
        except ValueError:  # "31 February"
            continue
        found.append(Mention(*match.span(), days, not parts.keys() & {"month", "year"}))
    found.sort()
    labels = {
        one if one.relative else other
        for one, other in pairwise(found)
        if one.relative != other.relative and _BESIDE.fullmatch(text, one.end, other.start)
    }
    return [each for each in found if each not in labels]


def until(text: str, today: date) -> date | None:
    """The last day on which a note says that it holds: "frozen until 3 March".

    Only its first sentence can say so. A later one speaks for itself alone.
    """
    opening = text[: 2 * _REACH]
    lower = opening.lower()
    if not any(sign in lower for sign in _until_signs()):
        return None
    sentence = "".join(sentences(opening)[:1])
    ends: list[date | None] = []
    for language in languages().values():
        leads = [*language.pattern("{until}").finditer(sentence)]
        lasts = language.pattern("{lasts}").search(sentence)
        if not (leads or lasts) or language.pattern("{no_end}").search(sentence):
            continue
        ends += [_last_day(language, sentence, lead, today) for lead in leads]
        if lasts:
            ends.append(_resolve(language.parts(lasts), today).last)
    return max(filter(None, ends), default=None)


def read_day(words: str, today: date) -> date | None:
    """The one day that "on Friday" or "at the end of March" names, as the last of something."""
    words = words[:_REACH].strip()
    found = mentions(words, today, past=False) or mentions(f"on {words}", today, past=False)
    if found:
        return found[0].days.last if len(found) == 1 else None
    stretches = (
        _stretch(language, match, today)
        for language in languages().values()
        if (match := language.pattern(r"\b{stretch}\W*$").search(words))
    )
    return None if re.search(r"(?<!\d)\d\d?(?!\d)", words) else next(stretches, None)


@cache
def _until_signs() -> list[str]:
    return [sign for table in tables("dates").values() for sign in entries(table["until_signs"])]


def _last_day(language: Language, text: str, lead: re.Match[str], today: date) -> date | None:
    time = language.pattern("{time}").match(text, lead.end())
    start = (time or lead).end()
    for found in mentions(text, today, past=False):
        if found.start <= start < found.end or language.pattern("{weekdays},? ").fullmatch(
            text, start, found.start
        ):
            # "Open until 9pm on Thursday" holds every week, and "Bis morgen" is a farewell.
            weekly = time and language.pattern("{weekdays}").fullmatch(text, start, found.end)
            alone = not _WORD.search(text[: lead.start()] + text[found.end :])
            owns = text.startswith(("'s", "’s"), found.end)
            return None if weekly or alone or owns else found.days.last
    stretch = language.pattern(r"{stretch}\b").match(text, start)
    return _stretch(language, stretch, today) if stretch else None


def _stretch(language: Language, found: re.Match[str], today: date) -> date:
    parts = language.parts(found)
    if "month" in parts:
        year = parts.get("year", today.year + (parts["month"] < today.month))
        return date(year, parts["month"], 1) + relativedelta(day=31)
    unit = _UNITS[parts["unit"] - 1]
    return today if unit == "day" else calendar_period(unit, parts.get("step", 2) - 2, today).last


def _phrases(text: str) -> Iterator[tuple[Language, Parts, re.Match[str]]]:
    """Each phrase that names a day, with the language of the whole text."""
    taken: list[range] = []
    for spoken, language, form in _forms({*_WORD.findall(text.lower())}):
        for match in language.pattern(rf"(?<![\w/.:-])(?:{form})(?![\w/]|[.:-]\d)").finditer(text):
            if len(taken) == MOST_DATES:
                return
            if any(match.start() < other.stop and other.start < match.end() for other in taken):
                continue
            parts = language.parts(match)
            if not (parts.keys() & {"weekday", "named"} and _recurs(language, match)):
                taken.append(range(*match.span()))
                yield spoken, parts, match


def _forms(words: Set[str]) -> Iterator[tuple[Language, Language, str]]:
    """The forms worth trying. "Hier" and "Domingo" are days only in a text of their language."""
    known = languages()
    likely = [
        (language, names, rows)
        for language in known.values()
        for names, signs, rows in language.forms
        if not signs.isdisjoint(words)
    ]
    if not likely:
        return
    spoken = known.get(language_of(words), known["en"])
    for language, names, rows in sorted(likely, key=lambda each: each[0] is not spoken):
        if language in (spoken, known["en"]) or names != "named":
            yield from ((spoken, language, row) for row in rows)


def _recurs(language: Language, match: re.Match[str]) -> bool:
    before = match.string[max(match.start() - 20, 0) : match.start()]
    return bool(
        language.pattern("{recurs_before}").search(before)
        or language.pattern("{recurs_after}").match(match.string, match.end())
    )


def _looks_back(language: Language, match: re.Match[str]) -> bool:
    before = _SENTENCE_END.split(match.string[max(match.start() - _REACH, 0) : match.start()])[-1]
    after = _SENTENCE_END.split(match.string[match.end() : match.end() + _REACH])[0]
    if language.pattern("{ahead}").search(before):
        return False
    past = language.pattern("{past}")
    return bool(past.search(before) or (len(before.split()) < 2 and past.search(after)))


def _resolve(parts: Parts, today: date, behind: bool = False, day_first: bool = False) -> Days:
    unit = _UNITS[parts.get("unit", 1) - 1]
    if "step" in parts and "unit" in parts:
        return calendar_period(unit, parts["step"] - 2, today)
    if "named" in parts:
        day = today + timedelta(days=parts["named"] - 3)
    elif "count" in parts:
        length = duration(str(parts["count"]), unit)
        day = today - length if "ago" in parts else today + length
    elif "either" in parts:
        day = _numeric(parts["either"], parts["other"], parts["year"], day_first)
    elif "day" in parts:
        day = _calendar_day(parts, today, behind)
    else:
        day = _weekday(parts["weekday"] - 1, parts.get("step", 2) - 2, today, behind)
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
    one = {
        "minute": relativedelta(minutes=1),
        "hour": relativedelta(hours=1),
        "day": relativedelta(days=1),
        "fortnight": relativedelta(weeks=2),
        "month": relativedelta(months=1),
        "year": relativedelta(years=1),
    }.get(unit, relativedelta(weeks=1))
    return one * (languages()["en"].lists["counts"].get(count) or int(count))


def _weekday(number: int, step: int, today: date, behind: bool) -> date:
    away = number - today.weekday()
    if step > 0:
        return today + timedelta(days=7 + away)
    if step < 0:
        return today - timedelta(days=-away % 7 or 7)
    return today + timedelta(days=-(-away % 7) if behind else away % 7)


def _numeric(either: int, other: int, year: int, day_first: bool) -> date:
    """In English, only where one order is possible: 5/3/2027 is in March or in May."""
    if day_first and other <= 12:
        return date(year, other, either)
    if max(either, other) <= 12 and either != other:
        raise ValueError("ambiguous")
    return date(year, min(either, other), max(either, other))


def _calendar_day(parts: Parts, today: date, behind: bool) -> date:
    day, month = parts["day"], parts.get("month")
    if "year" in parts:
        return date(parts["year"], parts["month"], day)
    if not (0 < day <= 31 and (month is None or 0 < month <= 12)):
        raise ValueError("no such day")
    earliest = today - LATELY if month else today
    for away in range(9):  # 29 February can be eight years off.
        n = -away if behind else away - bool(month)
        shift = relativedelta(years=n, month=month) if month else relativedelta(months=n)
        near = today + shift + relativedelta(day=day)
        if near.day == day and (near <= today if behind else near >= earliest):
            return near
    raise ValueError("no such day")


def in_the_past(text: str) -> bool:
    """Whether it reports something that happened."""
    language = languages().get(language_of({*_WORD.findall(text.lower())}), languages()["en"])
    past, ahead = language.pattern("{past}"), language.pattern("{ahead}")
    return bool(past.search(text)) and not ahead.search(text)
