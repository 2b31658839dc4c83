"""Act, ask or hold.

Only a template that covers the whole turn, in one way, writes without a question. Whatever
else is likely a command is put as one, and whatever else tells something is held.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from sayso.language import grants, holds
from sayso.language.aiming import POSSIBLE, Nearest, aimed, descriptions, fits_one
from sayso.language.match import STEPS_PER_TURN, Doubt, Match, Matcher, TooMuchWork
from sayso.language.reading import Commands, Proposal, Scene, is_a_note, writes
from sayso.language.sentences import sentences
from sayso.language.targets import chosen
from sayso.language.templates import ENGLISH, OTHERS
from sayso.language.wording import word_set
from sayso.language.words import Words, first_key
from sayso.schemas.intents import (
    Affirm,
    Change,
    Commit,
    ConfirmReading,
    Converse,
    Decline,
    Hold,
    Recall,
    Remove,
    Revoke,
    Show,
    Target,
)
from sayso.schemas.limits import COMMANDS_PER_TURN

LONG_NOTE = 60
"""In words. Nobody says this much without meaning it to be kept."""
LIKELY = 0.5
"""The odds that a model needs to take a statement for a command."""
SURE = 0.8
"""The odds that a model needs for a yes, or to overrule what the templates make of a turn."""
CERTAIN = 0.98
"""The odds that it needs to hold what a template reads as a command, or to look up a statement."""

_ONLY_COMMANDS = word_set("only_commands")
_IDLE = Converse(), Converse(topic="request")


@dataclass(frozen=True, slots=True)
class Reading:
    """What the templates make of a turn."""

    commands: Commands
    standing: Literal["exact", "plain", "open"]
    """No model is asked about an exact reading, and only Claude about a plain one."""
    if_it_fits: bool = False
    """An open reading that is exact if each of its descriptions fits one held note."""
    may_be_a_note: bool = True
    may_write: bool = True


def read(text: str, scene: Scene) -> Reading:
    """Pure. A turn that would take too long to match is held."""
    return read_within(STEPS_PER_TURN, text, scene) or Reading((holds.plain(text),), "plain")


def read_within(steps: int, text: str, scene: Scene) -> Reading | None:
    if labelled := holds.labelled(text):
        return Reading((labelled,), "exact")
    matcher = Matcher(ENGLISH, Words(text), scene, steps)
    try:
        found = _by_a_short_cut(matcher) or _as_a_command(matcher) or _in_another_language(matcher)
        return found or _as_talk(matcher)
    except TooMuchWork:
        return None


def read_if_common(text: str) -> Reading | None:
    """A short turn's reading, if it is the same in every scene that has no question open."""
    return None if holds.labelled(text) else _by_a_short_cut(Matcher(ENGLISH, Words(text), Scene()))


def _by_a_short_cut(matcher: Matcher) -> Reading | None:
    text, matches = matcher.words.text, matcher.at("common", 0)
    if len(matches) != 1 or _conflict(matches[0].value):
        return None
    if matcher.words.ends_as_a_question() and not isinstance(matches[0].value[0], Show):
        return None
    return Reading(holds.finished(matches[0].value, text), "exact")


def _as_a_command(matcher: Matcher) -> Reading | None:
    if matcher.scene.options and (option := chosen(matcher)) is not None:
        return Reading((Affirm(bare=False, option=option),), "exact")
    if matches := matcher.whole("answer" if matcher.scene.question else "bare_answer"):
        answer: Commands = matches[0].value
        wonders = isinstance(answer[-1], Affirm) and _asks(matcher)
        return Reading((Converse(topic="doubt"),) if wonders else answer, "exact")
    if matches := matcher.whole("commands"):
        return _judged(matcher, matches)
    return None


def _in_another_language(english: Matcher) -> Reading | None:
    words = english.words
    for grammar in OTHERS:
        if grammar.opens("turn", words[0]) and (found := _as_a_command(english.using(grammar))):
            return found
    return None


def _as_talk(matcher: Matcher) -> Reading:
    words, text = matcher.words, matcher.words.text
    if not words:
        return Reading((Converse(),), "plain")
    authority = grants.match(text)
    if isinstance(authority, grants.Revocation):
        return Reading(_asked((Revoke(capabilities=authority.capabilities),), text), "exact")
    asks = words.ends_as_a_question()
    if len(words) > LONG_NOTE and not asks:
        return Reading((holds.plain(text),), "plain")
    talk = matcher.whole("talk")
    if talk and writes(talk[0].value):
        return _judged(matcher, talk)
    if _tells_three_things(words):
        return Reading((holds.plain(text),), "plain")
    if talk and (talk[0].doubt in (Doubt.NONE, Doubt.ASK) or matcher.scene.question):
        return Reading(talk[0].value, "open" if talk[0].doubt == Doubt.OPEN else "plain")
    if (question := matcher.whole("question")) or asks:
        commands = question[0].value if question else (Recall(query=text.strip()),)
        surely = bool(matcher.at("surely_asks", 0))
        return Reading(commands, "open", may_be_a_note=not (asks or surely), may_write=not surely)
    return Reading((holds.plain(text),), "plain" if authority else "open")


def _tells_three_things(words: Words) -> bool:
    if words.text.count(". ") + words.text.count("! ") + words.text.count("\n") < 2:
        return False
    parts = (Matcher(ENGLISH, Words(part), Scene()) for part in sentences(words.text)[:LONG_NOTE])
    told = (it for it in parts if len(it.words) > 2 and not it.words.ends_as_a_question())
    return sum(not it.whole("commands") for it in told) >= 3


def _judged(matcher: Matcher, matches: Sequence[Match]) -> Reading:
    """`matches` fit equally well."""
    words = matcher.words
    best = max(matches, key=lambda match: len(match.value))
    commands = holds.finished(best.value, words.text)
    if _conflict(commands):
        return Reading((Converse(topic="doubt"),), "plain")
    wonders = writes(commands[-1:]) and _asks(matcher) and not matcher.occurs("request")
    if wonders and isinstance(commands[-1], Hold):
        return Reading((Recall(query=words.text.strip()),), "plain")
    if wonders and matcher.at("inverted", 0):
        return Reading((Converse(topic="hypothetical"),), "plain")
    doubtful = wonders or len(matches) > 1
    if best.doubt in (Doubt.FITS, Doubt.OPEN):
        return Reading(commands, "open", if_it_fits=best.doubt == Doubt.FITS and not doubtful)
    return Reading(_asked(commands, words.text) if doubtful or best.doubt else commands, "exact")


def _asks(matcher: Matcher) -> bool:
    return matcher.words.ends_as_a_question() or bool(matcher.at("inverted", 0))


def fits_the_tray(reading: Reading, scene: Scene) -> bool:
    """Whether the tray removes the only doubt: "change the fee to $22", with one note of a fee."""
    return reading.if_it_fits and all(fits_one(it, scene) for it in descriptions(reading.commands))


def by_meaning(commands: Commands, text: str, scene: Scene, nearest: Nearest) -> Commands:
    """An exact command is asked about if only the meaning of its description fits a held note."""
    found, _ = aimed(commands, "", scene, nearest)
    moved = len(descriptions(found)) < len(descriptions(commands))
    return _asked(found, text) if moved else commands


def or_a_note(commands: Commands, text: str, scene: Scene) -> Commands:
    """ "Pin 1234" can mean nothing when there is no such item, so it offers to be held."""
    target = vars(commands[0]).get("target")  # a model's getattr is slow to miss
    if len(commands) > 1 or not target or not target.numbers or scene.last_number is None:
        return commands
    if min(target.numbers) <= scene.last_number or first_key(text) in _ONLY_COMMANDS:
        return commands
    return _asked(commands, text)


def decide(text: str, reading: Reading, proposals: Sequence[Proposal], scene: Scene) -> Commands:
    """The verdict on a reading that is not exact. `proposals` come best first, if there are any."""
    matched, note = reading.commands, (holds.plain(text),)
    if reading.standing == "open" and writes(matched) and not is_a_note(matched):
        matched, support = aimed(matched, text, scene)
        matched = matched if support >= POSSIBLE else note
    if not reading.may_be_a_note:
        proposals = [it for it in proposals if not is_a_note(it.commands)]
    if not reading.may_write:
        proposals = [it for it in proposals if not writes(it.commands)]
    told = is_a_note(matched)
    as_matched = _asked(matched, text) if reading.standing == "open" and not told else matched
    if not proposals:
        return as_matched
    best, odds = proposals[0].commands, proposals[0].confidence
    sure = odds >= SURE
    if is_a_note(best):
        return note if odds >= (CERTAIN if writes(matched) else SURE) else as_matched
    if isinstance(best[0], Decline) and scene.question:
        return (Decline(bare=False),)
    if isinstance(best[0], Affirm | Decline):
        # A turn that opens like an answer and then says more is no yes, whatever a model thinks.
        agrees = scene.question and sure and told
        return (Affirm(bare=False, guessed=True) if agrees else Converse(topic="doubt"),)
    if isinstance(matched[0], Recall):
        overruled = sure and best[0] not in _IDLE and not isinstance(best[0], Recall)
    elif told:
        # Statements often share a name with a note, or have a question's words, or a "never".
        least = {Recall: CERTAIN, Change: SURE}.get(type(best[0]), LIKELY if writes(best) else 0)
        overruled = odds >= (SURE if best[0] == Converse(topic="restraint") else least)
    else:
        # Where both see the same commands, the template knows better where a description ends.
        differs = [*map(type, best)] != [*map(type, matched)]
        overruled = not writes(matched) or (sure and writes(best) and differs)
    return _asked(holds.finished(best, text), text) if overruled else as_matched


def _asked(commands: Commands, text: str) -> Commands:
    if not writes(commands):
        return commands
    return (ConfirmReading(commands=commands, words=text.strip()),)


def _conflict(commands: Commands) -> bool:
    """The same item both saved and dropped, or a closing "scratch that"."""
    if len(commands) == 1:
        return False
    last = commands[-1]
    if isinstance(last, Remove) and last.target.kind == "that" and writes(commands[:-1]):
        return True
    settling = [command for command in commands if isinstance(command, Commit | Remove)]
    return len(settling) <= COMMANDS_PER_TURN and any(
        type(first) is not type(second) and _overlap(first.target, second.target)
        for first, second in combinations(settling, 2)
    )


def _overlap(first: Target, second: Target) -> bool:
    if first.kind == "numbers" and second.kind in ("that", "those"):
        return True
    return first == second or _covers(first, second) or _covers(second, first)


def _covers(outer: Target, inner: Target) -> bool:
    lowest = {*inner.numbers, *(low for low, _ in inner.ranges)}
    return not lowest.isdisjoint(outer.numbers) or any(
        low <= number <= high for low, high in outer.ranges[:COMMANDS_PER_TURN] for number in lowest
    )
