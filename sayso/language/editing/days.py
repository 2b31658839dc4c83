"""After an edit to a date: it keeps its year, and agrees with the weekday beside it."""

from datetime import date, timedelta
from typing import NamedTuple

from sayso.language.dates import languages, mentions
from sayso.language.editing import spans
from sayso.language.editing.spans import Span
from sayso.language.editing.wording import OTHERS, pattern

_ANY_YEAR = 2000


class Day(NamedTuple):
    date: Span
    weekday: Span | None


def mended(note: str, text: str, new: str, today: date | None) -> tuple[str, bool]:
    """`text`, which is `note` edited with the words `new`, and whether it needs no question."""
    start = max(_shared(note, text) - spans.LONGEST_VALUE, 0)
    kept = max(_shared(note[start:][::-1], text[start:][::-1]) - spans.LONGEST_VALUE, 0)
    before, after = note[start : len(note) - kept], text[start : len(text) - kept]
    if max(len(before), len(after)) > 10 * spans.LONGEST_VALUE:
        return text, True
    if not (olds := _days(before)):
        return text, True
    if len(olds) != len(_days(after)):
        return text, all(old.date.part("year") in after for old in olds)
    certain = True
    for index, old in enumerate(olds):
        after = _with_year(after, old.date, _days(after)[index].date)
        if len(days := _days(after)) != len(olds):
            break
        after, sure = _with_weekday(before, old, after, days[index], new, today)
        certain &= sure and (
            days[index].date.text == old.date.text or spans.exists(days[index].date)
        )
    return text[:start] + after + text[len(text) - kept :], certain


def _shared(one: str, other: str) -> int:
    """How many characters both start with."""
    differences = (at for at, pair in enumerate(zip(one, other, strict=False)) if len({*pair}) > 1)
    return next(differences, min(len(one), len(other)))


def _days(text: str) -> list[Day]:
    found = spans.find(text)
    weekdays = [span for span in found if span.kind == "weekday"]

    def beside(one: Span, other: Span) -> bool:
        gap = text[min(one.end, other.end) : max(one.start, other.start)]
        for time in (span.text for span in found if span.kind == "time"):
            gap = gap.replace(time, "")
        return bool(pattern("between_weekday_and_date").fullmatch(gap))

    dates = (span for span in found if span.kind == "date")
    return [Day(span, next((it for it in weekdays if beside(it, span)), None)) for span in dates]


def _with_year(text: str, old: Span, new: Span) -> str:
    if "year" not in old.parts or "year" in new.parts or new.form in ("relative", "day"):
        return text
    year = old.part("year")
    if new.form == "numeric":
        joint = "" if new.text.endswith(".") else "/"
    elif new.language in OTHERS:
        joint = OTHERS[new.language]["year_joint"]
    else:
        joint = ", " if new.parts.get("day", (0,)) > new.parts["month"] else " "
    if len(year) == 2 and new.form != "numeric":
        year = f"{19 if int(year) > 68 else 20}{year}"
    return text[: new.end] + joint + year + text[new.end :]


def _with_weekday(
    before: str, old: Day, text: str, now: Day, new: str, today: date | None
) -> tuple[str, bool]:
    named = now.weekday
    if not (named and old.weekday):
        return text, True
    moved = now.date.text != old.date.text
    stated = any(span.kind == "weekday" for span in spans.find(new[: spans.LONGEST_VALUE]))
    if moved == stated or (stated and named.text == old.weekday.text):
        return text, True
    day = _resolved(text, now.date, today)
    if day and day.weekday() == _number(named) and now.date.form != "relative":
        return text, True
    if stated:
        return _moved_to(text, now.date, day, _number(named)), False
    if day is None or now.date.form == "relative":
        lead = text[: named.start].removesuffix("on " * (now.date.form == "relative"))
        rest = text[named.end :]
        if lead.endswith("("):
            return lead.rstrip(" (") + rest.removeprefix(")"), False
        return (lead + rest.lstrip(".,; ")).rstrip(", "), False
    # With no year, the weekday is only as sure as the year that is taken for it.
    was = _resolved(before, old.date, today)
    sure = "year" in now.date.parts or (was is not None and was.weekday() == _number(old.weekday))
    start, end = named.parts["name"]
    return text[:start] + _written_like(named, day.weekday()) + text[end:], sure


def _resolved(text: str, span: Span, today: date | None) -> date | None:
    if today is None and "year" not in span.parts:
        return None
    found = mentions(text, today or date(_ANY_YEAR, 1, 1))
    return next((it.days.first for it in found if it.start < span.end <= it.end), None)


def _names(weekday: Span) -> dict[str, int]:
    return languages()[weekday.language].lists["weekdays"]


def _number(weekday: Span) -> int:
    said = weekday.part("name").lower()
    return next(n for name, n in _names(weekday).items() if name[:3] == said[:3]) - 1


def _written_like(weekday: Span, number: int) -> str:
    name = next(name for name, n in _names(weekday).items() if n == number + 1)
    name = name[:3] if weekday.form == "short" else name
    return name.capitalize() if weekday.part("name")[0].isupper() else name


def _moved_to(text: str, span: Span, day: date | None, weekday: int) -> str:
    """The date becomes the nearest in its month that falls on the weekday."""
    if day is None or "day" not in span.parts:
        return text
    near = (day + timedelta(days=away) for away in sorted(range(-6, 7), key=abs))
    number = next(it.day for it in near if it.weekday() == weekday and it.month == day.month)
    old = span.part("day")
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10 * (number // 10 != 1), "th")
    written = f"{number:0{2 if span.form == 'numeric' else 1}}" + ending * (not old.isdigit())
    return text[: span.parts["day"][0]] + written + text[span.parts["day"][1] :]
