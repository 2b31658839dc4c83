"""Finds the dates, weekdays, times, amounts and numbers in a text.

Patterns say where a value is written, and dateutil whether a date exists. Nothing is resolved
against today, so the same text always gives the same spans.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from dateutil import parser

from sayso.language.editing.wording import TABLE, compiled, pattern, words

Extent = tuple[int, int]
Kind = Literal["date", "weekday", "time", "amount", "number"]

LONGEST_VALUE = 120

_LEAP_YEAR = datetime(2000, 1, 1)
_VALUES = [
    (kind, form, compiled(f"{{start}}(?:{source}){{end}}"))
    for kind, form, source in TABLE["values"]
]
_DAYS = {
    word: day for name in ("ranked_days", "counted_days") for day, word in enumerate(words(name), 1)
}


@dataclass(frozen=True, slots=True)
class Span:
    kind: Kind
    form: str
    """Tells spans of a kind apart: "named" or "relative" for a date, "money" for an amount."""
    start: int
    end: int
    text: str
    parts: Mapping[str, Extent]
    """Where its "day", "month", "year", "name", "figure" or "zone" is, in the whole text.

    A date such as 03/04, whose day may be either, has "left" and "right".
    """

    def part(self, name: str) -> str:
        start, end = self.parts[name]
        return self.text[start - self.start : end - self.start]


def find(text: str) -> tuple[Span, ...]:
    """Every value in `text`, in order and without overlaps."""
    taken = bytearray(len(text))
    spans = []
    for kind, form, regex in _VALUES:
        position = 0
        while found := regex.search(text, position):
            # After a match that is passed over, a shorter one may start inside it.
            position = found.start() + 1
            for span in _spans_of(kind, form, found):
                if any(taken[span.start : span.end]):
                    break
                taken[span.start : span.end] = b"\1" * (span.end - span.start)
                spans.append(span)
                position = found.end()
    return tuple(sorted(spans, key=lambda span: span.start))


def values(text: str) -> tuple[Span, ...]:
    """The spans of `text` if it is nothing but values ("Monday at 4pm"), and otherwise none."""
    if len(text) > LONGEST_VALUE:
        return ()
    spans = find(text)
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(text)]
    between = (text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    if any(pattern("joining").sub("", gap) for gap in between):
        return ()
    # "Morning!" is a greeting.
    return () if all(span.form == "daypart" for span in spans) else spans


def is_value(text: str) -> bool:
    return bool(values(text))


def day_number(day: str) -> int:
    """27, from "27", "27th" or "twenty-seventh"."""
    if digits := re.match(r"\d+", day):
        return int(digits[0])
    return _DAYS.get(re.sub(r"\s", "-", day.lower()), 0)


def _spans_of(kind: Kind, form: str, found: re.Match[str]) -> Iterator[Span]:
    span = Span(kind, form, *found.span(), found[0], _parts(found))
    if _is_another_word(span, found.string) or (span.form == "numeric" and not exists(span)):
        return
    yield span
    if span.form == "named":
        yield from _other_end_of_range(span, found.string)


def _parts(found: re.Match[str]) -> dict[str, Extent]:
    parts = {name: found.span(name) for name, text in found.groupdict().items() if text}
    if "left" in parts and max(int(found["left"]), int(found["right"])) > 12:
        day, month = ("left", "right") if int(found["left"]) > 12 else ("right", "left")
        parts["day"], parts["month"] = parts.pop(day), parts.pop(month)
    return parts


def _other_end_of_range(date: Span, text: str) -> Iterator[Span]:
    if date.parts["month"] < date.parts["day"]:
        found = pattern("day_after_a_date").match(text, date.end)
    else:
        found = pattern("day_before_a_date").search(text, max(0, date.start - 20), date.start)
    if found:
        yield Span("date", "day", *found.span("day"), found["day"], {"day": found.span("day")})


def exists(date: Span) -> bool:
    """False of "June 31", which is still written as a date."""
    if "left" in date.parts:
        return int(date.part("left")) > 0 and int(date.part("right")) > 0
    if "day" not in date.parts:
        return True
    month = date.part("month") if "month" in date.parts else "1"
    try:
        number = int(month) if month.isdigit() else parser.parse(month, default=_LEAP_YEAR).month
        _LEAP_YEAR.replace(month=number, day=day_number(date.part("day")))
    except ValueError:
        return False
    return True


def _is_another_word(span: Span, text: str) -> bool:
    """As in "Ana may come", "Sun cream", "June is my aunt" and "the blue one"."""
    if len(text) <= LONGEST_VALUE and span.text == text.strip(" .!"):
        return False
    before = text[max(0, span.start - 30) : span.start]
    if pattern("pronoun").fullmatch(span.text):
        return bool(pattern("leads_to_a_pronoun").search(before))
    stands_alone = pattern("alone").match(text, span.end)
    if span.form == "named" and pattern("ends_in_a_verb").fullmatch(span.text):
        return not stands_alone and span.part("month").islower()
    if span.form not in ("month", "short") or not pattern("also_a_word").fullmatch(span.text):
        return False
    if span.form == "month" and pattern("surname").match(text, span.end):
        return True
    if span.form == "short" and pattern("leads_to_another_word").search(before):
        return True
    if span.form == "short" and pattern("before_an_hour").match(text, span.end):
        return False
    if span.form == "short" and span.text.istitle():
        return not (before and stands_alone)
    return not pattern("leads_to_a_day").search(before)
