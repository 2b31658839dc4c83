"""Finds the dates, weekdays, times, amounts and numbers in a text.

Nothing is resolved against today, so the same text always gives the same spans.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache
from typing import Literal

from sayso.language.dates import languages
from sayso.language.editing.wording import OTHERS, TABLE, compiled, pattern, words
from sayso.language.vocabulary import language_of

Extent = tuple[int, int]
Kind = Literal["date", "weekday", "time", "amount", "number"]

LONGEST_VALUE = 120

_LEAP_YEAR = 2000
_COUNTED = ("amount", "number")
_WORD = re.compile(r"[a-zà-ɏ]+")
_NAMES: list[tuple[Kind, str, str]] = [
    ("weekday", "full", "(?P<name>{weekdays})"),
    ("date", "month", "{month}"),
]
_ROWS: list[tuple[str, tuple[Kind, str, str]]] = [
    *((language, row) for language, table in OTHERS.items() for row in table["values"]),
    *(("en", row) for row in TABLE["values"]),
    *((language, row) for language in OTHERS for row in _NAMES),
]
_DAYS = {
    word: day for name in ("ordinals", "counted_days") for day, word in enumerate(words(name), 1)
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
    language: str = "en"

    def part(self, name: str) -> str:
        """Empty if it has no such part."""
        start, end = self.parts.get(name, (0, 0))
        return self.text[start - self.start : end - self.start]


@cache
def _patterns() -> list[tuple[Kind, str, str, frozenset[str], re.Pattern[str]]]:
    return [
        (
            kind,
            form,
            language,
            _signs(language, source),
            compiled(f"{{start}}(?:{source}){{end}}", language),
        )
        for language, (kind, form, source) in _ROWS
    ]


def _signs(language: str, source: str) -> frozenset[str]:
    """The pattern is tried only on a text with one of these words. With none, on every text."""
    if language in OTHERS:
        named = languages()[language].signs("months weekdays named")
        return named | {*OTHERS[language]["signs"].split(), *([""] if "^" in source else [])}
    return frozenset(words("months") if "{month}" in source else ())


@lru_cache(maxsize=16)
def find(text: str) -> tuple[Span, ...]:
    """Every value in `text`, in order and without overlaps."""
    said = {*_WORD.findall(text.lower())} or {""}
    has_figure = pattern("any_figure").search(text)
    taken = bytearray(len(text))
    spans = []
    for kind, form, language, signs, regex in _patterns():
        if (signs and signs.isdisjoint(said)) or (kind in _COUNTED and not has_figure):
            continue
        position = 0
        while found := regex.search(text, position):
            # After a match that is passed over, a shorter one may start inside it.
            position = found.start() + 1
            for span in _spans_of(
                Span(kind, form, *found.span(), found[0], _parts(found), language), text
            ):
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
    if any(pattern("between_values").sub("", gap) for gap in between):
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


def month_number(date: Span) -> int:
    month = date.part("month").lower() or "1"
    return (
        int(month) if month.isdigit() else languages()[date.language].lists["months"].get(month, 0)
    )


def _spans_of(span: Span, text: str) -> Iterator[Span]:
    if _is_another_word(span, text) or (span.form == "numeric" and not exists(span)):
        return
    yield span
    if span.form == "named":
        yield from _other_end_of_range(span, text)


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
    year = date.part("year")
    try:
        day = day_number(date.part("day"))
        datetime(int(year) if len(year) == 4 else _LEAP_YEAR, month_number(date), day)
    except ValueError:
        return False
    return True


def _is_another_word(span: Span, text: str) -> bool:
    """As in "Ana may come", "Sun cream", "June is my aunt" and "the blue one"."""
    if len(text) <= LONGEST_VALUE and span.text == text.strip(" .!"):
        return False
    before = text[max(0, span.start - 30) : span.start]
    if pattern("english_too").fullmatch(span.text):
        return language_of({*text[:LONGEST_VALUE].lower().split()}) == "en"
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
