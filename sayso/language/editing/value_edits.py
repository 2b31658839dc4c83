"""Where in a note a new date, weekday, time, amount or number belongs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from sayso.language.editing import spans
from sayso.language.editing.spans import Span
from sayso.language.editing.wording import TABLE, pattern, words

MAX_OPTIONS = 10
"""Each option carries a whole text. A later place is reached by giving more of the old words."""

_FIGURE = re.compile(r"(?<!\S)\S{0,3}\d")
_FIGURES_SEARCHED = 200
_PIECE = re.compile(r"\d+|[^\W\d]+|[^\w\s.,:]")


@dataclass(frozen=True, slots=True)
class Swap:
    """Put `new` in place of `note[start:end]`, which a question would call `label`."""

    start: int
    end: int
    new: str
    label: str


@dataclass(frozen=True, slots=True)
class Plan:
    swaps: tuple[Swap, ...]
    certain: bool
    choices: tuple[Swap, ...] = ()
    """One of these is to be made as well, and the operator must say which."""


def closing_starts(text: str) -> int:
    """Where its last full stop, exclamation marks and emoji begin."""
    found = pattern("closing").search(text, max(len(text) - 40, 0))
    return found.start() if found else len(text)


def values_in(note: str) -> tuple[tuple[Span, ...], bool]:
    """The note's values, and whether that is all: searching thousands of figures is slow."""
    beyond = next(islice(_FIGURE.finditer(note), _FIGURES_SEARCHED, None), None)
    return spans.find(note[: beyond.start()] if beyond else note), beyond is None


def plan(note: str, present: Sequence[Span], new: str, values: Sequence[Span]) -> Plan | None:
    """Each of `values`, the spans of `new`, replaces its own kind. None if nothing is near."""
    if len({_sort(value) for value in values}) < len(values):
        return _several_of_a_kind(present, new, values)
    fits = [own_kind(note, present, value) for value in values]
    certain = all(fits)
    used = {swap.start for swaps in fits for swap in swaps}
    for index, value in enumerate(values):
        if not fits[index]:
            free = [old for old in present if used.isdisjoint(range(old.start - 3, old.end))]
            fits[index] = near_kind(note, free, value)
            used.update(swap.start for swap in fits[index])
    if not any(fits):
        return _appended(note, new, values)
    if not all(fits):
        # "Monday at 4pm", for a note with a day and no time, goes whole where the day was.
        places = next(swaps for swaps in fits if swaps)[:MAX_OPTIONS]
        olds = [old for old in present if any(_overlap(old, swap) for swap in places)]
        whole = new[values[0].start : values[-1].end]
        fits = [[Swap(old.start, old.end, whole, old.text) for old in olds]]
    several = [swaps for swaps in fits if len(swaps) > 1]
    if len(several) == 1:
        settled = tuple(swaps[0] for swaps in fits if len(swaps) == 1)
        choices = [one for one in several[0] if not any(_overlap(one, it) for it in settled)]
        if len(choices) > 1:
            return Plan(settled, certain=False, choices=tuple(choices))
    firsts = tuple(swaps[0] for swaps in fits)
    if any(_overlap(one, other) for one in firsts for other in firsts if one is not other):
        return None
    return Plan(firsts, certain=certain and not several)


def same_value(note: str, old: str, new: str) -> list[Swap]:
    """Where the note has the value `old` spelled another way: "3 pm" for "3pm"."""
    named = spans.values(old)
    if len(named) != 1:
        return []
    wanted, replacement = named[0], spans.values(new)
    swaps = []
    for span in spans.find(note):
        if wanted.form == "day" and "day" in span.parts:
            same = spans.day_number(span.part("day")) == spans.day_number(wanted.part("day"))
        else:
            same = span.kind == wanted.kind and _spelling(span) == _spelling(wanted)
        if same:
            fitted = own_kind(note, [span], replacement[0]) if len(replacement) == 1 else []
            swaps += fitted or [Swap(span.start, span.end, new, span.text)]
        elif "figure" in span.parts and span.part("figure") == wanted.text:
            # In "9am", 9 to 10 keeps the "am" and 9 to 2pm does not.
            keeps_unit = re.fullmatch(r"[\d.,:]+", new)
            start, end = span.parts["figure"] if keeps_unit else (span.start, span.end)
            swaps.append(Swap(start, end, new, span.text))
    return swaps


def with_its_unit(note: str, swap: Swap) -> Swap:
    """In "£27", a new 31 keeps the sign and a new "£31" does not double it, whether the old words
    had it or not."""
    new = spans.values(swap.new)
    for old in values_in(note)[0] if len(new) == 1 else ():
        figure, whole = old.parts.get("figure"), (old.start, old.end)
        if old.kind != "amount" or not figure or (swap.start, swap.end) not in (figure, whole):
            continue
        if new[0].form == "plain" or _sort(new[0]) == _sort(old):
            return Swap(*(figure if new[0].form == "plain" else whole), swap.new, swap.label)
    return swap


def _spelling(span: Span) -> list[str]:
    text = re.sub(r"(?<=[ap])\.(?=m)", "", span.text.lower())
    pieces = [piece for piece in _PIECE.findall(text) if piece not in words("idle")]
    if span.form in ("named", "month", "full", "short"):
        return sorted(piece if piece.isdigit() else piece[:3] for piece in pieces)
    return pieces


def _overlap(one: Span | Swap, other: Span | Swap) -> bool:
    return one.start < other.end and other.start < one.end


def _sort(span: Span) -> str:
    """The kind, but finer: $5 does not replace 2 hours, nor "morning" 3pm."""
    return span.form if span.kind in ("amount", "number") or span.form == "daypart" else span.kind


def own_kind(note: str, present: Sequence[Span], value: Span) -> list[Swap]:
    if value.form == "day":
        days = [swap for old in present for swap in _day_alone(old, value)]
        ordinals = [old for old in present if old.form == "ordinal"]
        return days or [Swap(old.start, old.end, value.part("day"), old.text) for old in ordinals]
    if value.form == "plain":
        return [
            Swap(*old.parts.get("figure", (old.start, old.end)), value.text, old.text)
            for old in present
            if old.form in ("plain", "hour") or _has_a_free_figure(old)
        ]
    alike = [old for old in present if _sort(old) == _sort(value)]
    if value.form == "month" and "year" not in value.parts:
        return [swap for old in alike for swap in _month_alone(old, value)]
    swaps = [_in_place_of(note, old, value) for old in alike]
    # "8 hours" also fits the inside of "every 6 hours".
    inside = [old for old in present if value.form == "duration" and "duration" in old.parts]
    return swaps + [Swap(*old.parts["duration"], value.text, old.text) for old in inside]


def _has_a_free_figure(span: Span) -> bool:
    """The 30 of "30 minutes" is a number in its own right. That of "$30" is not."""
    if span.kind != "amount" or "figure" not in span.parts:
        return False
    return span.form == "frequency" or span.text.startswith(span.part("figure") + " ")


def _day_alone(date: Span, value: Span) -> list[Swap]:
    """Writes the new day as the date wrote its own: 27, 27th or 07."""
    day = spans.day_number(value.part("day"))
    swaps = []
    for name in ("day", "left", "right"):
        if name in date.parts:
            old = date.part(name)
            padded = old.startswith("0") or (date.form == "numeric" and _is_padded(date))
            new = f"{day:0{2 if padded else 1}}" if old.isdigit() else value.part("day")
            label = date.text if name == "day" else f"{old} in {date.text}"
            swaps.append(Swap(*date.parts[name], new, label))
    return swaps


def _month_alone(date: Span, value: Span) -> list[Swap]:
    """Writes the new month as the date wrote its own: by name or by number."""
    if date.form != "numeric":
        return [Swap(*date.parts.get("month", (date.start, date.end)), value.text, date.text)]
    number = f"{spans.month_number(value):0{2 if _is_padded(date) else 1}}"
    places = (name for name in ("month", "left", "right") if name in date.parts)
    return [Swap(*date.parts[name], number, f"{date.part(name)} in {date.text}") for name in places]


def _is_padded(date: Span) -> bool:
    return all(end - start > 1 for start, end in date.parts.values())


def _in_place_of(note: str, old: Span, value: Span) -> Swap:
    """Replaces what the value states, and keeps what it leaves unsaid, such as the year."""
    start, end = old.start, old.end
    if value.form == "clock" and old.form != "daypart":
        return _new_time(old, value)
    if value.kind == old.kind == "weekday" and value.text == value.part("name"):
        start, end = old.parts["name"]
    elif value.form in ("relative", "daypart") or pattern("needs_no_preposition").match(value.text):
        # "on Friday" becomes "tomorrow", not "on tomorrow".
        preposition = pattern("preposition_before").search(note, max(0, start - 3), start)
        start = preposition.start() if preposition else start
    return Swap(start, end, value.text, old.text)


def _new_time(old: Span, value: Span) -> Swap:
    """It keeps the old one's am or pm, and its zone, unless it has its own."""
    open_to_half = "twelve_hour" in value.parts and "half" not in value.parts
    half = old.part("half") if open_to_half else ""
    time = value.text.removesuffix(value.part("zone")) + half
    return Swap(old.start, old.end, time + (value.part("zone") or old.part("zone")), old.text)


def near_kind(note: str, present: Sequence[Span], value: Span) -> list[Swap]:
    """The likeliest place for a value of a kind that the note lacks."""
    if value.kind == "number":
        numbers = [old for old in present if old.kind == "number" and old.form != "ordinal"]
        if numbers:
            nearest = min(numbers, key=lambda old: abs(len(old.text) - len(value.text)))
            return [Swap(nearest.start, nearest.end, value.text, nearest.text)]
        wanted = "year" if re.fullmatch(r"(?:19|20)\d\d", value.text) else "day"
        places = [
            Swap(*old.parts[name], value.text, old.text)
            for name in ("figure", wanted)
            for old in present
            if name in old.parts
        ]
        return places[:1]
    near = {"date": ("date", "weekday"), "weekday": ("date",), "time": ("time",)}
    kinds = () if value.form == "frequency" else near.get(value.kind, ("amount", "number"))
    return [_in_place_of(note, old, value) for old in present if old.kind in kinds][-1:]


def _several_of_a_kind(present: Sequence[Span], new: str, values: Sequence[Span]) -> Plan | None:
    """A range, such as "June 4 to June 10", is offered in place of the note's own."""
    sorts = {_sort(value) for value in values}
    olds = [old for old in present if _sort(old) in sorts]
    if not olds:
        return None
    if [_sort(old) for old in olds] == [_sort(value) for value in values]:
        pairs = zip(olds, values, strict=True)
        swaps = tuple(Swap(old.start, old.end, value.text, old.text) for old, value in pairs)
    else:
        whole = new[values[0].start : values[-1].end]
        swaps = (Swap(olds[0].start, olds[0].end, whole, olds[0].text),)
    return Plan(swaps, certain=False)


def _appended(note: str, new: str, values: Sequence[Span]) -> Plan | None:
    """A day, a time or a frequency says when, so it is added and no word is lost."""
    if values[0].kind in ("amount", "number") and values[0].form != "frequency":
        return None
    end = closing_starts(note)
    joint = TABLE["joints"].get(values[0].form) if values[0].start == 0 else None
    lead = f" {joint} " if joint else " "
    return Plan((Swap(end, end, lead + new[: values[-1].end], ""),), certain=False)
