"""What a matched template stands for: the name after the colon in a section's heading."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from sayso.language import grants
from sayso.language.editing import spans
from sayso.language.match import Match, Matcher, Meaning
from sayso.language.reading import Commands
from sayso.language.slots import Run
from sayso.language.words import bare, unquote
from sayso.schemas.base import Frozen
from sayso.schemas.intents import (
    Affirm,
    Change,
    Changes,
    Command,
    Commit,
    Converse,
    Decline,
    Edit,
    Erase,
    Expire,
    File,
    Flag,
    History,
    Hold,
    KeepBoth,
    ListNotes,
    Orient,
    Recall,
    Remove,
    RenameTopic,
    Render,
    Replace,
    Restore,
    Revoke,
    Show,
    Split,
    Target,
    Undo,
)

_LISTS = ("numbers", "ranges", "positions")
_UNAIMED = {"correction", "wherever"}

Given = dict[str, Any]
Builder = Callable[[Matcher, Match, Given], Any]


def _meaning(build: Builder) -> Meaning:
    def meaning(matcher: Matcher, match: Match) -> Any:
        given: Given = {}
        for name, value in match.fields:
            if isinstance(value, Run) and (value := value.text(matcher)) is None:
                return None
            if isinstance(value, Match):
                value = bare(matcher.words.said(value.start, value.end))
            repeated = name in given and isinstance(value, tuple)
            given[name] = given[name] + value if repeated else value
        given.pop("_", None)
        return build(matcher, match, given)

    return meaning


def _each(given: Given) -> list[Given]:
    """ "1 and the dentist one" are two targets, and so make two commands."""
    if "description" in given:
        given["target"] = Target(kind="description", description=given.pop("description"))
    if "targets" not in given:
        return [given]
    targets = given.pop("targets")
    return [given | {"target": target} for target in targets]


def _command(model: type[Frozen]) -> Builder:
    return lambda _, __, given: tuple(model(**fields) for fields in _each(given))


def _target(_: Matcher, __: Match, given: Given) -> Target:
    if "any_agent" in given:
        given |= {"kind": "all", "proposer": ""}
    if owner := given.get("owner"):
        given["proposer"] = re.sub("['’]s$", "", owner)
    if isinstance(given.get("positions"), str):
        given["positions"] = tuple(map(int, given["positions"].split("/")))
    return given.get("target") or Target(**given)


def _targets(_: Matcher, __: Match, given: Given) -> tuple[Target, ...]:
    """ "1, 2" is one list however it was matched, and so is "the first and the last"."""
    found: list[Target] = []
    for target in given.get("targets") or [given["target"]]:
        if found and found[-1].kind == target.kind and target.kind in ("numbers", "positions"):
            last = found.pop()
            joined = {name: vars(last)[name] + vars(target)[name] for name in _LISTS}
            found.append(Target(kind=target.kind, **joined))
        else:
            found.append(target)
    return tuple(found)


def _change(_: Matcher, __: Match, given: Given) -> Commands | None:
    old = given.pop("old", None)
    old = old and (unquote(old) or old)
    quoted = "quote" in given
    new = given.pop("quote" if quoted else "new", "")
    edit = Edit(new=new, old=old, quoted=quoted, added_at=given.pop("added_at", None))
    if old and not quoted and _has_spare_words(edit.new, old) and given.keys() & _UNAIMED:
        return None
    if given.pop("wherever", False):
        given["description"] = old
    if given.pop("where_counted", False):  # "8 sockets" is for the note that counts sockets.
        given["description"] = new.split(maxsplit=1)[-1]
    changes: list[Change] = []
    for fields in _each(given):
        target = fields.get("target", Target())
        if len(target.numbers) > 1 and not target.ranges:
            each = (Target(kind="numbers", numbers=(number,)) for number in target.numbers)
            changes += [Change(edit=edit, **fields | {"target": one}) for one in each]
        else:
            changes.append(Change(edit=edit, **fields))
    return tuple(changes)


def _has_spare_words(new: str, old: str) -> bool:
    """ "Sam said 6pm, not 5pm" does not put "Sam said 6pm" in place of "5pm"."""
    counts = new[:1].isdigit() and old[:1].isdigit()
    return len(new.split()) > len(old.split()) and not (counts or spans.is_value(new))


def _hold(matcher: Matcher, match: Match, given: Given) -> Commands:
    text = given.pop("text", None) or matcher.words.said(match.start, match.end)
    return (Hold(text=bare(text) if text.endswith("?") else text, **given),)


def _commit(_: Matcher, __: Match, given: Given) -> Commands:
    """ "Keep both" may settle a pair of saved notes. If there is none, its handler commits."""
    each = [Commit(**fields) for fields in _each(given)]
    return tuple(KeepBoth() if "keeps" in given and it.target.kind == "both" else it for it in each)


def _ended(matcher: Matcher, match: Match, given: Given) -> Commands:
    reason = bare(matcher.words.said(match.start, match.end))
    return tuple(Remove(verb="retract_assertion", reason=reason, **it) for it in _each(given))


def _recall(matcher: Matcher, match: Match, given: Given) -> Commands:
    return (Recall(**{"query": matcher.words.said(match.start, match.end)} | given),)


def _list(_: Matcher, __: Match, given: Given) -> Commands:
    if "states" in given:
        given["states"] = given["states"].split("/")
    if "low" in given:
        given["span"] = sorted((int(given.pop("low")), int(given.pop("high"))))
    if given.pop("any_agent", False):
        given["proposer"] = ""
    return (ListNotes(**given),)


def _revoke(matcher: Matcher, match: Match, given: Given) -> Commands | None:
    if "targets" in given:
        everything = Target(kind="all")
        return tuple(Revoke(target=None if it == everything else it) for it in given["targets"])
    found = grants.match(matcher.words.said(match.start, match.end))
    if isinstance(found, grants.Revocation):
        return (Revoke(capabilities=found.capabilities),)
    return None


def _sequence(_: Matcher, __: Match, given: Given) -> Commands | None:
    """In order. "All" leaves out what the turn spares, or settles the other way later."""
    commands: list[Command] = []
    for command, following in zip_longest(given["do"], given["do"][1:]):
        if _may_go_on_swapping(command, following):
            return None
        if not (commands and only_repeats(command, commands[-1])):
            commands.append(command)
        elif isinstance(command, Remove) and isinstance(following, Remove):
            return None  # "drop 1, scratch that, drop 2"
    for at, command in enumerate(commands):
        if isinstance(command, Remove) and command.target.kind == "that" and "spared" in given:
            return None
        if isinstance(command, Commit | Remove) and command.target.kind in ("all", "rest"):
            otherwise = Remove if isinstance(command, Commit) else Commit
            later = (it.target for it in commands[at + 1 :] if isinstance(it, otherwise))
            spared = (*command.target.excluding, *given.get("spared", ()), *filter(_names, later))
            target = command.target.model_copy(update={"excluding": tuple(dict.fromkeys(spared))})
            commands[at] = command.model_copy(update={"target": target})
    return tuple(commands)


def _may_go_on_swapping(command: Command, following: Command | None) -> bool:
    """The 5 of "in 2 change 60 to 70 and 5 to 3" may be an item, or a figure in that note."""
    if not (isinstance(command, Change) and isinstance(following, Change)):
        return False
    figures = (command.edit.old or "").isdecimal() and following.edit.new.isdecimal()
    return figures and bool(following.target.numbers) and not following.edit.old


def only_repeats(command: Command, earlier: Command) -> bool:
    """As the second half of "take 2 off the list and throw it away"."""
    if not isinstance(command, Commit | Remove) or not isinstance(earlier, type(command)):
        return False
    return command.target.kind in ("that", "those") or command == earlier


def _names(target: Target) -> bool:
    return target.kind in ("numbers", "positions", "description") or bool(target.about)


_FIELD_FOR_FIELD = (
    *(Remove, Restore, Replace, Split, Flag, Undo, Erase),
    *(File, RenameTopic, Expire, KeepBoth, Changes),
    *(Affirm, Decline, Show, History, Orient, Render, Converse),
)
_BUILDERS: dict[str, Builder] = {model.__name__: _command(model) for model in _FIELD_FOR_FIELD} | {
    "Target": _target,
    "Targets": _targets,
    "Change": _change,
    "Commit": _commit,
    "Ended": _ended,
    "Hold": _hold,
    "Recall": _recall,
    "ListNotes": _list,
    "Revoke": _revoke,
    "Sequence": _sequence,
}
MEANINGS = {name: _meaning(build) for name, build in _BUILDERS.items()}
