"""The parts of a template that stand for the person's own words: text, quotes and numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from sayso.language.editing import Applied, Proposed, apply_edit, spans
from sayso.language.likeness import stems
from sayso.language.machine import END, FIGURE, QUOTED, Opening
from sayso.language.match import Match, Matcher, Slot
from sayso.language.reading import Scene
from sayso.language.wording import table, word_set
from sayso.language.words import Words, bare, key
from sayso.schemas.intents import Edit, Target
from sayso.schemas.limits import LARGEST_NUMBER

NEAR = 30
"""Text with no length limit ends within this many words of its start, or of the turn's end."""
MOST_COUNTED = 100
"""As in "the last hundred"."""

_CORRECTION_MARK = re.compile(r"^\*(?=\w[^*]*$)")
"""As in "*Tuesday, not Monday"."""
_ALSO_PRONOUNS = word_set("also_pronouns")


@dataclass(frozen=True, eq=False)
class Open:
    """A run of any words, within limits. `slots.toml` explains each."""

    shortest: int = 1
    longest: int | None = None
    pauses: bool = True
    figures: bool = True
    capital: bool = False
    has_a_figure: bool = False
    to_the_end: bool = False
    verbatim: bool = False
    marked: bool = False
    exclaims: bool = False
    specific: bool = False
    ending: tuple[str, ...] = ("",)
    opens: str = ""
    without: frozenset[str] = frozenset()
    not_first: frozenset[str] = frozenset()
    not_last: frozenset[str] = frozenset()
    in_subject: bool = False
    proposed: bool = False
    value: bool = False
    echoes_subject: bool = False

    def __call__(self, matcher: Matcher, start: int) -> Iterator[Match]:
        words = matcher.words
        shortest = start + self.shortest
        if self.opens:
            opened = (match.end for match in matcher.at(self.opens, start))
            shortest = max(shortest, min(opened, default=len(words) + 1))
        for end in self._ends(words, start):
            last = words[end - 1]
            whole = last not in self.not_last and last.endswith(self.ending)
            keys = words.keys[start:end] if self.in_subject or self.proposed else []
            if self.in_subject and not matcher.subject.has(keys):
                return
            if self.proposed and (matcher.subject.has(keys) or not matcher.proposed.has(keys)):
                continue
            if end >= shortest and whole and words.may_end(end):
                run, open_words = Run(self, start, end), 0 if self.specific else end - start
                # A value is checked even where no field takes it.
                yield Match(start, end, run, (("_", run),) if self.value else (), open_words)

    def _ends(self, words: Words, start: int) -> Iterator[int]:
        total = len(words)
        if self.longest is None:
            ends = {*range(start + 1, start + NEAR), *range(total - NEAR, total + 1)}
            yield from (e for e in ([total] if self.to_the_end else ends) if start < e <= total)
            return
        for at in range(start, min(total, start + self.longest)):
            word = words.keys[at]
            if word in self.without or (not self.figures and word[0].isdigit()):
                return
            if not self.pauses and at > start and words.pause(at):
                return
            if not self.to_the_end or at + 1 == total:
                yield at + 1


class Run(NamedTuple):
    """Its checks are dear, so they wait until the rest of its template has matched."""

    slot: Open
    start: int
    end: int

    def text(self, matcher: Matcher) -> str | None:
        words = matcher.words
        if self.slot.verbatim:
            return words.said(self.start, self.end)
        text = bare(words.exactly(self.start, self.end))
        text = _CORRECTION_MARK.sub("", text) if self.start == 0 else text
        if self.slot.exclaims and self.end - self.start > 2:
            said = words.said(self.start, self.end)
            text = said if said.endswith("!") else bare(said)
        if self.slot.marked:
            text += words.closing_mark(self.end)
        if self.slot.capital and not text[:1].isupper():
            return None
        if self.slot.has_a_figure and not any(map(str.isdigit, text)):
            return None
        if self.slot.value and not spans.is_value(text):
            return None
        if self.slot.proposed and not _gives_what_is_proposed(text, matcher.scene):
            return None
        if self.slot.echoes_subject and stems(text).isdisjoint(stems(matcher.subject.text)):
            return None
        return text or None


def _gives_what_is_proposed(new: str, scene: Scene) -> bool:
    """Only then does saying a value again mean yes. Otherwise it is another edit."""
    edited = apply_edit(scene.subject or "", Edit(new=new))
    return isinstance(edited, Applied | Proposed) and edited.text == scene.proposed


def _quote(matcher: Matcher, at: int) -> Iterator[Match]:
    for text, end in matcher.words.quotations(at):
        yield Match(at, end, text)


def _sole_quote(matcher: Matcher, at: int) -> list[Match]:
    """A quote that can close in only one place."""
    found = list(_quote(matcher, at))
    return found if len(found) == 1 else []


def number(matcher: Matcher, at: int) -> tuple[int, int] | None:
    """The number that starts here, and where it ends."""
    words, spelt = matcher.words, table("words", matcher.grammar.language)["numbers"]
    word = words[at]
    if word.isdecimal():
        if words.before(at).endswith((" -", " .")) or words.quoted(at):
            return None
        return min(int(word.lstrip("0")[:11] or "0"), LARGEST_NUMBER), at + 1
    if word not in spelt or words.quoted(at):
        return None
    value, units = spelt[word], spelt.get(words[at + 1], 0)
    if value >= 20 and 0 < units < 10 and not words.pause(at + 1):
        return value + units, at + 2
    return value, at + 1


def _count(matcher: Matcher, at: int) -> Iterator[Match]:
    if found := number(matcher, at):
        yield Match(at, found[1], str(found[0]))


def _labelled(matcher: Matcher, at: int) -> tuple[int, int] | None:
    return number(matcher, at) or number(matcher, matcher.longest("label", at) or at)


def _number(matcher: Matcher, at: int) -> Iterator[Match]:
    """One item, so that the "to" of "change 1 to 3" makes no range."""
    if found := _labelled(matcher, at):
        yield Match(at, found[1], Target(kind="numbers", numbers=(found[0],)))


def _numbers(matcher: Matcher, start: int) -> Iterator[Match]:
    """A list, and the same less its last number, which in "save 1, 2 can go" is no part of it."""
    words = matcher.words
    numbers: list[int] = []
    ranges: list[tuple[int, int]] = []
    stages: list[tuple[int, int, int]] = []
    at = start
    while at < len(words) and (first := _labelled(matcher, at)):
        low, end = first
        dashed = end < len(words) and words.before(end).strip(" #") in ("-", "–", "..")
        upper = end if dashed else matcher.longest("through", end)
        last = _labelled(matcher, upper) if upper else None
        if last and (dashed or last[0] > low):
            ranges.append((min(low, last[0]), max(low, last[0])))
            end = last[1]
        else:
            numbers.append(low)
        stages.append((end, len(numbers), len(ranges)))
        if words.full_stop(end):
            break
        at = matcher.longest("and", end) or end
    for end, listed, ranged in stages[-2:]:
        some = Target(kind="numbers", numbers=(*numbers[:listed],), ranges=(*ranges[:ranged],))
        # A lone "one" is as often a pronoun, so any other reading of it is better.
        yield Match(start, end, some, (), int(end == start + 1 and words[start] in _ALSO_PRONOUNS))


def _place(matcher: Matcher, at: int) -> Iterator[Match]:
    """ "Second", "second to last", "last two"."""
    words, places = matcher.words, table("words", matcher.grammar.language)["places"]
    if not (place := places.get(words[at])) or words.quoted(at):
        return
    yield Match(at, at + 1, (place,))
    if place > 1 and (end := matcher.longest("from_the_end", at + 1)):
        yield Match(at, end, (-place,))
    if abs(place) == 1 and (found := number(matcher, at + 1)) and 1 < found[0] <= MOST_COUNTED:
        count, end = found
        yield Match(at, end, tuple(range(1, count + 1) if place == 1 else range(-count, 0)))


def _open(limits: dict[str, Any], language: str) -> Slot:
    lists: dict[str, Any] = {
        name: frozenset(key(word) for listed in limits[name] for word in word_set(listed, language))
        for name in ("without", "not_first", "not_last")
        if name in limits
    }
    lists["ending"] = tuple(limits.get("ending", [""]))
    slot = Open(**limits | lists)
    return Slot(slot, Opening(never=slot.not_first | slot.without))


def slots(language: str) -> dict[str, Slot]:
    words = table("words", language)
    counted, quoted = frozenset({FIGURE, *words["numbers"]}), Opening(only=frozenset({QUOTED, END}))
    return {
        "quote": Slot(_quote, quoted),
        "sole_quote": Slot(_sole_quote, quoted),
        "count": Slot(_count, Opening(only=counted)),
        "number": Slot(_number, Opening(only=counted, rule="label")),
        "numbers": Slot(_numbers, Opening(only=counted, rule="label")),
        "place": Slot(_place, Opening(only=frozenset(words["places"]))),
    } | {name: _open(limits, language) for name, limits in table("slots", ".").items()}
