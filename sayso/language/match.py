"""The one matcher: every way in which a rule's templates cover a run of words.

A rule is tried once at each place and remembered. Of several ways over the same words, those
that leave the fewest to open slots are kept, so "to 6pm please" is a time and a courtesy.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import accumulate, chain
from operator import itemgetter, or_
from typing import Any, NamedTuple

from sayso.language.machine import END, Machine, Opening, State
from sayso.language.reading import Scene
from sayso.language.wording import Section, Step, table
from sayso.language.words import Words

STEPS_PER_TURN = 20_000
"""An ordinary turn takes a few hundred."""
SUBJECT_CHARS = 2_000
RIVALS = 3
"""How many equally good readings of the same words are kept. Two already make Sayso ask."""


class Doubt(IntEnum):
    NONE = 0
    FITS = 1
    """None, if what it describes is exactly one held note. Otherwise as OPEN."""
    ASK = 2
    OPEN = 3
    """It could as well be a note, so a model has its say."""


Fields = tuple[tuple[str, Any], ...]
_Progress = tuple[Fields, int, Doubt]
"""The fields so far, the words left open, and the doubt."""
_Ending = tuple[int, Doubt, int, int, Fields]
"""The words left open, the doubt, the section, the place and the fields."""
_NO_PROGRESS: _Progress = (), 0, Doubt.NONE
_MERIT = itemgetter(0, 1, 2)


class Match(NamedTuple):
    """Places count words. `Words.offset` turns them into offsets in the person's text."""

    start: int
    end: int
    value: Any = None
    fields: Fields = ()
    """What a rule with no meaning of its own hands up."""
    open_words: int = 0
    doubt: Doubt = Doubt.NONE


class TooMuchWork(Exception):
    pass


class Slot(NamedTuple):
    find: Callable[[Matcher, int], Iterable[Match]]
    opening: Opening


Meaning = Callable[["Matcher", Match], Any]
"""Gives None if, on a closer look, the words do not fit."""


class Grammar:
    def __init__(
        self,
        language: str,
        rules: Mapping[str, Sequence[Section]],
        slots: Mapping[str, Slot],
        meanings: Mapping[str, Meaning],
    ) -> None:
        self.language = language
        self.slots = slots
        self.machine = Machine(rules, {name: slot.opening for name, slot in slots.items()})
        self.meanings = {
            name: [meanings[section.meaning] for section in sections if section.meaning]
            for name, sections in rules.items()
        }

    def opens(self, rule: str, key: str) -> bool:
        """Whether the rule can open with this word. Far quicker than matching it."""
        return bool(self.machine.openings[rule] & self.machine.bits([key])[0])


class Matcher:
    """The matches in one turn. It raises TooMuchWork rather than run long."""

    def __init__(
        self, grammar: Grammar, words: Words, scene: Scene, steps: int = STEPS_PER_TURN
    ) -> None:
        self.words = words
        self.scene = scene
        self.grammar = grammar
        self._keys = [*words.unquoted_keys(), END]
        self._bits = grammar.machine.bits(self._keys)
        self._ahead = [*accumulate(reversed(self._bits), or_)][::-1]
        self._openings = grammar.machine.openings
        self._known: dict[tuple[str, str, int], Sequence[Match]] = {}
        self._steps_left = steps

    def using(self, grammar: Grammar) -> Matcher:
        return Matcher(grammar, self.words, self.scene, self._steps_left)

    @cached_property
    def subject(self) -> Words:
        return Words((self.scene.subject or "")[:SUBJECT_CHARS])

    @cached_property
    def proposed(self) -> Words:
        return Words((self.scene.proposed or "")[:SUBJECT_CHARS])

    def whole(self, rule: str) -> list[Match]:
        """The readings from the first word to the last. Several mean that the turn is ambiguous."""
        return [match for match in self.at(rule, 0) if match.end == len(self.words)]

    def longest(self, rule: str, at: int) -> int:
        """Where the longest match from here ends, or 0."""
        return max((match.end for match in self.at(rule, at)), default=0)

    def occurs(self, rule: str) -> bool:
        return any(self.at(rule, at) for at in range(len(self.words)))

    def at(self, rule: str, at: int, kind: str = "rule") -> Sequence[Match]:
        if not self._openings[rule] & self._bits[at]:
            return ()
        if (known := self._known.get((rule, kind, at))) is None:
            known = self._repeated(rule, at) if kind == "repeat" else self._once(rule, at)
            self._known[rule, kind, at] = known
        return known

    def _once(self, rule: str, at: int) -> Sequence[Match]:
        if slot := self.grammar.slots.get(rule):
            return list(slot.find(self, at))
        start = self.grammar.machine.starts[rule]
        if not start.needs & self._ahead[at]:
            return ()
        ended: list[_Ending] = []
        self._walk(start, at, _NO_PROGRESS, ended)
        if len(ended) > 1:
            ended.sort(key=_MERIT)
        matches = [Match(at, end, None, fields, n, doubt) for n, doubt, _, end, fields in ended]
        if not matches or not (meanings := self.grammar.meanings[rule]):
            return matches if len(matches) < 2 else list(dict.fromkeys(matches))
        best: dict[int, list[Match]] = {}
        for (_, _, rank, _, _), match in zip(ended, matches, strict=True):
            rivals = best.get(match.end, [])
            if _is_a_rival(match, rivals) and (value := meanings[rank](self, match)) is not None:
                found = Match(at, match.end, value, (), match.open_words, match.doubt)
                if found not in rivals:
                    best[match.end] = [*rivals, found]
        return list(chain.from_iterable(best.values()))

    def _repeated(self, rule: str, start: int) -> Sequence[Match]:
        reached = {start: [Match(start, start)]}
        found: list[Match] = []
        while reached:
            at = min(reached)
            earlier = sorted(reached.pop(at), key=lambda match: (match.open_words, match.doubt))
            kept: list[Match] = []
            for match in earlier:
                if _is_a_rival(match, kept) and match not in kept:
                    kept.append(match)
            found += kept if at > start else ()
            for last in self.at(rule, at):
                for match in kept:
                    self._steps_left -= 1 + len(match.fields) // 4
                    open_words = match.open_words + last.open_words
                    doubt = max(match.doubt, last.doubt)
                    fields = match.fields + last.fields
                    longer = Match(start, last.end, None, fields, open_words, doubt)
                    reached.setdefault(last.end, []).append(longer)
        return found

    def _walk(self, state: State, at: int, so_far: _Progress, ended: list[_Ending]) -> None:
        self._steps_left -= 1
        if self._steps_left < 0:
            raise TooMuchWork
        fields, open_words, doubt = so_far
        for rank in state.ends:
            ended.append((open_words, doubt, rank, at, fields))
        bits, ahead = self._bits, self._ahead[at]
        for following in state.words.get(self._keys[at], ()):
            if following.opening & bits[at + 1] and following.needs & ahead:
                self._walk(following, at + 1, so_far, ended)
        for opening, step, states in state.moves:
            if opening & bits[at] and (states := [it for it in states if it.needs & ahead]):
                for match in self._across(step, at):
                    for following in states:
                        if following.opening & bits[match.end]:
                            self._walk(following, match.end, _with(so_far, step, match), ended)

    def _across(self, step: Step, at: int) -> Sequence[Match]:
        match step.kind:
            case "rule" | "repeat":
                return self.at(step.what, at, step.kind)
            case "set":
                return (Match(at, at, step.what),)
            case "doubt":
                return (Match(at, at, doubt=Doubt[step.what.upper()]),)
            case "test":
                return (Match(at, at),) if self._passes(step.what, at) else ()

    def _passes(self, test: str, at: int) -> bool:
        match test:
            case ",":
                return self.words.pause(at)
            case "~":
                return not self.words.pause(at)
            case ":":
                return self.words.introduces(at)
            case "~0":
                spelt = table("words", self.grammar.language)["numbers"]
                return not (self.words[at].isdecimal() or self.words[at] in spelt)
            case "$":
                return at == len(self.words)
            case "?":
                return self.scene.question is not None
            case "?mark":
                return self.words.ends_as_a_question()
            case "?none":
                return self.scene.question is None
            case _:
                return self.scene.question in test[1:].split("/")


def _with(so_far: _Progress, step: Step, match: Match) -> _Progress:
    more = match.fields
    if step.name:
        more = ((step.name, match.value),) if match.value else ((step.name, match), *more)
    fields, open_words, doubt = so_far
    return fields + more, open_words + match.open_words, max(doubt, match.doubt)


def _is_a_rival(match: Match, best: Sequence[Match]) -> bool:
    """`best` were met first, so none of them is worse."""
    if not best:
        return True
    as_good = (match.open_words, match.doubt) == (best[0].open_words, best[0].doubt)
    return as_good and len(best) < RIVALS
