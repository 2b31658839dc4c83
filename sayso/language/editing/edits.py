"""What "change 1 to ..." does to a note's text. Where more than one reading fits, it asks."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from typing import Literal

from sayso.language.editing import days, fragments, parts, spans, value_edits
from sayso.language.editing.value_edits import MAX_OPTIONS, Swap
from sayso.language.editing.wording import pattern, words
from sayso.language.likeness import stems
from sayso.language.tokens import UNSPACED
from sayso.language.vocabulary import any_of
from sayso.language.wording import word_set
from sayso.schemas.intents import Edit

_LABEL_CHARS = 40
_WORDS_BESIDE = 4
_FIGURE = r"\d++(?:[.,]\d++)*+"
_KIND_OF_THING = rf"(?: (?!{any_of(word_set('grammatical'))}\b)[^\W\d]+){{0,2}}"
_LONGEST_LOOSE_MATCH = 200
"""Longer old words were pasted, and must match exactly: a loose search could be quadratic."""
_POSSESSION = re.compile(r"['’]s \w+")
_UNSPACED = re.compile(f"[{UNSPACED}]")


@dataclass(frozen=True, slots=True)
class Applied:
    text: str


@dataclass(frozen=True, slots=True)
class Proposed:
    """The likeliest reading, to be put as a yes-or-no question."""

    text: str


@dataclass(frozen=True, slots=True)
class Ambiguous:
    options: tuple[tuple[str, str], ...]
    """For each place that could change: a label unlike the others, and the whole new text."""


@dataclass(frozen=True, slots=True)
class Impossible:
    reason: Literal["old_words_absent"]


Edited = Applied | Proposed | Ambiguous | Impossible


def apply_edit(note: str, edit: Edit, about: str = "", today: date | None = None) -> Edited:
    """`about` is how the note was described, which may name the part: "the dev server port".

    `today` settles the weekday of a date that has no year.
    """
    new, old = edit.new.strip(), (edit.old or "").strip()
    if edit.added_at == "start":
        return Applied(f"{new} {note}")
    if edit.added_at == "end":
        end = value_edits.closing_starts(note)
        return Applied(_swapped(note, [Swap(end, end, f" {new}", "")]))
    end = value_edits.closing_starts(new)
    values = spans.values(new) or spans.values(new[:end])
    if not old and (edit.quoted or not new or new == note):
        return Applied(new or note)
    if not old and not values and fragments.stands_as_a_note(new, note):
        return Applied(new)

    def mended(text: str) -> tuple[str, bool]:
        # A value is put in without the marks that followed it.
        marks = new[end:].lstrip(".") if values and not old else ""
        if marks.strip() and not text.endswith(marks.strip()):
            text = text.rstrip(".") + marks
        shortened = old and new.lower() in old.lower()  # "June 2031" to "June" drops the year.
        return (text, True) if shortened else days.mended(note, text, new, today)

    match _replace_part(note, old, new, values, about):
        case Ambiguous(options):
            return Ambiguous(tuple((label, mended(text)[0]) for label, text in options))
        case Proposed(text):
            return Proposed(mended(text)[0])
        case Applied(text):
            text, certain = mended(text)
            return Applied(text) if certain else Proposed(text)
        case impossible:
            return impossible


def _replace_part(
    note: str, old: str, new: str, values: Sequence[spans.Span], about: str
) -> Edited:
    if old:
        return _replace_old_words(note, old, new)
    if values:
        return _replace_values(note, new, values, about)
    if len(swaps := _with_another_figure(note, new)) == 1:
        return Applied(_swapped(note, swaps))
    return Proposed(_swapped(note, [fragments.likeliest_place(note, new, about)]))


def _with_another_figure(note: str, new: str) -> list[Swap]:
    """Where the note has these very words round one figure: "6 wine crates" for "8 crates"."""
    around = re.split(_FIGURE, new[: _LABEL_CHARS + 1])
    if len(new) > _LABEL_CHARS or len(around) != 2 or not re.search(r"[^\W\d]", new):
        return []
    before, after = map(re.escape, around)
    kind = _KIND_OF_THING if around[1].startswith(" ") else ""
    source = rf"(?<![\w.,:/-]){before}({_FIGURE}){kind}{after}(?![\w/-])"
    alike = re.finditer(source, note, re.IGNORECASE)
    figure = new[len(around[0]) : len(new) - len(around[1])]
    return [Swap(*found.span(1), figure, found[0]) for found in islice(alike, 2)]


def _replace_old_words(note: str, old: str, new: str) -> Edited:
    article = pattern("article")
    swaps = (
        _occurrences(note, old, new)
        or value_edits.same_value(note, old, new)
        or _occurrences(note, article.sub("", old), article.sub("", new))
    )
    # The words may only name a part: in "Gate 4" or "The gate is B7", "the gate" is to stay.
    is_a_name = parts.is_a_name(old)
    lost_article = article.match(old) and not article.match(new)
    is_a_subject = is_a_name or any(lost_article or _is_like_what_follows(note, it) for it in swaps)
    if values := spans.values(new):
        if parts.labels_a_value(old, note) or (is_a_name and not swaps):
            return _replace_values(note, new, values, old, named=True)
    elif new and is_a_subject and all(_is_said_to_be(note, swap) for swap in swaps):
        return Proposed(_swapped(note, [fragments.likeliest_place(note, new, old)]))
    swaps = [_said_once(note, value_edits.with_its_unit(note, swap)) for swap in swaps]
    if len(swaps) != 1:
        return _which(note, swaps) if swaps else Impossible("old_words_absent")
    return (Proposed if _doubles_a_word(note, swaps[0]) else Applied)(_swapped(note, swaps))


def _is_said_to_be(note: str, swap: Swap) -> bool:
    """ "The gate" in "The gate is B7" and in "The gate's code is 12"."""
    owns = _POSSESSION.match(note, swap.end)
    return bool(pattern("copula").match(note, owns.end() if owns else swap.end))


def _is_like_what_follows(note: str, swap: Swap) -> bool:
    """A name for a name, as "Bea" in "Carer: Ana", or plain words for a few plain words."""
    if not (copula := pattern("copula").match(note, swap.end)):
        return False
    follows = note[copula.end() : fragments.clause_end(note, copula.end())]
    both_names = follows.istitle() and swap.new.istitle()
    return both_names or all(map(pattern("plain_words").fullmatch, (follows, swap.new)))


def _said_once(note: str, swap: Swap) -> Swap:
    """In "4 nights, not 3" the new words repeat some that stand beside the old."""
    new = swap.new.split()
    before, after = _beside(note, swap)
    for count in range(min(len(new) - 1, _WORDS_BESIDE), 0, -1):
        if len(new) > count and _plain(new[:count]) == before[-count:]:
            new = new[count:]
        if len(new) > count and _plain(new[-count:]) == after[:count]:
            new = new[:-count]
    # "3 spare cables", for "2 spare XLR cables", says only which figure is meant.
    if new[1:] and new[0].isdecimal() and set(_plain(new[1:])) <= set(after):
        new = new[:1]
    return swap if new == swap.new.split() else replace(swap, new=" ".join(new))


def _doubles_a_word(note: str, swap: Swap) -> bool:
    """The new words may then be meant for more of the note than the old words cover."""
    before, after = _beside(note, swap)
    added = stems(swap.new) - stems(note[swap.start : swap.end])
    return " " in swap.new and not added.isdisjoint(stems(" ".join((*before, *after))))


def _beside(note: str, swap: Swap) -> tuple[list[str], list[str]]:
    before = note[: swap.start].rsplit(maxsplit=_WORDS_BESIDE)[-_WORDS_BESIDE:]
    after = note[swap.end :].split(maxsplit=_WORDS_BESIDE)[:_WORDS_BESIDE]
    return _plain(before), _plain(after)


def _plain(words: Sequence[str]) -> list[str]:
    return [word.casefold().rstrip(".,;:!?") for word in words]


def _replace_values(
    note: str, new: str, values: Sequence[spans.Span], name: str, named: bool = False
) -> Edited:
    present, complete = value_edits.values_in(note)
    meant = parts.meant(note, present, name, values) if name else []
    plan = value_edits.plan(note, meant or present, new, values)
    if plan is None:
        return Proposed(_swapped(note, [fragments.likeliest_place(note, new, name)]))
    if plan.choices:
        return _which(note, plan.choices, plan.swaps)
    text = _swapped(note, plan.swaps)
    # "The price" settles that a bare 950 is money; a note's description only hints at a part.
    if named:
        certain = parts.is_a_name(name) and len(meant) == len(values)
    else:
        certain = plan.certain and (
            not meant or plan == value_edits.plan(note, present, new, values)
        )
    return Applied(text) if certain and complete else Proposed(text)


def _occurrences(note: str, old: str, new: str) -> list[Swap]:
    if len(old) > _LONGEST_LOOSE_MATCH:
        start = note.find(old)
        starts = [] if start < 0 else dict.fromkeys((start, note.rfind(old)))
        return [Swap(at, at + len(old), new, old[:_LABEL_CHARS]) for at in starts]
    return [Swap(*found.span(), new, found[0]) for found in islice(_whole(note, old), MAX_OPTIONS)]


def _whole(note: str, old: str) -> Iterator[re.Match[str]]:
    """Where the words stand whole in the note, whatever their case, spacing and apostrophes."""
    spellings = dict.fromkeys(
        (old, unicodedata.normalize("NFC", old), unicodedata.normalize("NFD", old))
    )
    source = "|".join(r"\s+".join(map(re.escape, spelling.split())) for spelling in spellings)
    regex = re.compile(re.sub("['’]", "['’]", source), re.IGNORECASE)
    position = 0
    while position < len(note) and (found := regex.search(note, position)):
        if _is_boundary(note, found.start()) and _is_boundary(note, found.end()):
            yield found
            position = max(found.end(), position + 1)
        else:
            position = found.start() + 1


def _is_boundary(text: str, index: int) -> bool:
    if index in (0, len(text)):
        return True
    if pattern("inside_a_word").match(text, index):
        return False
    return not all(
        unicodedata.category(char)[0] in "LMN" and not _UNSPACED.match(char)
        for char in text[index - 1 : index + 1]
    )


def _which(note: str, choices: Sequence[Swap], settled: Sequence[Swap] = ()) -> Ambiguous:
    choices = choices[:MAX_OPTIONS]
    labels = [" ".join(choice.label.split()) for choice in choices]
    if max(Counter(label.casefold() for label in labels).values()) > 1:
        labels = [f"{nth} {label}" for nth, label in zip(words("ordinals"), labels, strict=False)]
    texts = (_swapped(note, [choice, *settled]) for choice in choices)
    return Ambiguous(tuple(zip(labels, texts, strict=True)))


def _swapped(note: str, swaps: Sequence[Swap]) -> str:
    text = note
    for swap in sorted(swaps, key=lambda swap: swap.start, reverse=True):
        before, after = text[: swap.start], text[swap.end :]
        if not swap.new and before.endswith(" ") and not after[:1].isalnum():
            before = before[:-1]
        if pattern("title").match(swap.new):
            title = pattern("title").search(text, max(swap.start - 8, 0), swap.start + 1)
            before = text[: title.start()] if title and title.end() == swap.start else before
        if swap.new[-1:] + after[:1] in ("..", "!.", "!!"):
            after = after[1:]
        text = before + swap.new + after
    return text.strip() or note
