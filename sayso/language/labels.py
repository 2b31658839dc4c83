"""From a model's label, and the words that it picked out, to commands. Both models use it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from sayso.language.aiming import AND
from sayso.language.targets import excepts, mentioned
from sayso.language.vocabulary import merged
from sayso.language.words import Words, key, unquote
from sayso.schemas import intents
from sayso.schemas.intents import Command, Converse, Flag, ListNotes, Show, Target


@dataclass(frozen=True, slots=True)
class Guess:
    label: str
    items: Sequence[str] = ()
    """The words that name each item or set of items."""
    new: str = ""
    """An edit's new words, the draft that replaces a note, or the subject of a look-up."""
    old: str = ""


_GRAMMATICAL = frozenset(map(key, merged("words", "grammatical")))
_S = re.compile("['’]s$")
_FIXED: dict[str, Command] = {
    "yes": intents.Affirm(guessed=True, bare=False),
    "no": intents.Decline(bare=False),
    "undo": intents.Undo(),
    "render": intents.Render(),
    "show_held": Show(verb="show_held"),
    "grants": Show(verb="show_grants"),
    "topics": Show(verb="show_topics"),
    "keep_both": intents.KeepBoth(),
    "more": Show(verb="show_more"),
    "brief": Show(verb="show_brief"),
    "help": Show(verb="help"),
    "count": ListNotes(count_only=True),
    "list_pinned": ListNotes(pinned=True),
    "list_discarded": ListNotes(states=("discarded", "retracted")),
    "chat": Converse(),
    **{
        topic: Converse(topic=topic)
        for topic in (
            *("doubt", "restraint", "hypothetical", "request", "unsupported"),
            *("merge", "reorder", "organise", "share", "invite", "alarm", "rewrite"),
        )
    },
}
_AIMED: dict[str, Callable[..., Command]] = {
    "commit": intents.Commit,
    "discard": intents.Remove,
    "restore": intents.Restore,
    "erase": intents.Erase,
    "split": intents.Split,
    "history": intents.History,
    "pin": partial(Flag, verb="pin_assertion"),
    "unpin": partial(Flag, verb="pin_assertion", on=False),
    "everywhere": partial(Flag, verb="scope_assertion"),
    "here": partial(Flag, verb="scope_assertion", on=False),
    "not_secret": partial(Flag, verb="secret_assertion", on=False),
}
_WORDED: dict[str, Callable[[Guess, str], Command | None]] = {
    "note": lambda _, text: intents.Hold(text=text),
    "recall": lambda _, text: intents.Recall(query=text),
    "list": lambda guess, _: ListNotes(about=guess.new),
    "orient": lambda guess, _: intents.Orient(subject=guess.new or None),
    "change": lambda guess, _: _change(guess),
    "replace": lambda guess, _: _replace(guess),
    "changes": lambda guess, _: intents.Changes(since=guess.new),
    "rename_topic": lambda guess, _: (
        intents.RenameTopic(old=guess.old, new=guess.new) if guess.old and guess.new else None
    ),
}
_AIMED_AND_WORDED: dict[str, Callable[[Target, Guess, str], Command | None]] = {
    "file": lambda it, guess, _: intents.File(target=it, topic=guess.new) if guess.new else None,
    "expire": lambda it, guess, _: intents.Expire(target=it, day=guess.new) if guess.new else None,
    "ended": lambda it, _, text: intents.Remove(verb="retract_assertion", target=it, reason=text),
}
LABELS = (*_WORDED, *_AIMED, *_AIMED_AND_WORDED, *_FIXED)
WITHOUT_PARTS = frozenset({*_FIXED, "note", "recall"})


def commands(guess: Guess, text: str) -> tuple[Command, ...]:
    """Empty if the guess lacks words that its command needs."""
    label, text = guess.label, text.strip()
    if label in _FIXED:
        return (_FIXED[label],)
    if label in _WORDED:
        return tuple(filter(None, [_WORDED[label](guess, text)]))
    named = targets(guess.items)
    sweeps = any(it.kind in ("all", "rest", "those") for it in named)
    if excepts(Words(text if sweeps else " ".join(guess.items))):
        # Taking "all" without its exception would take the very item that was to be spared.
        named = [it.target for it in mentioned(Words(text)) if it.target.excluding][:1]
        if not named:
            return (Converse(topic="unclear_exception"),)
    if label in _AIMED:
        return tuple(_AIMED[label](target=target) for target in named)
    return tuple(filter(None, (_AIMED_AND_WORDED[label](it, guess, text) for it in named)))


def _change(guess: Guess) -> Command | None:
    if not guess.new:
        return None
    quoted, old = unquote(guess.new), unquote(guess.old) or guess.old
    old = "" if old in guess.items else old  # "Update Maple to $5" only names the note.
    # The "'s" of "Sam's driving, not Jo" is a verb.
    new = guess.new if not old or _S.search(old) else _S.sub("", guess.new)
    if guess.new.isdecimal() and old[:1].isdigit():
        old = old.split()[0]  # In "not 4 euros, 5" the euros stay.
    edit = intents.Edit(new=quoted or new, old=old or None, quoted=bool(quoted))
    return intents.Change(target=targets(guess.items)[0], edit=edit, correction=not guess.items)


def _replace(guess: Guess) -> Command:
    saved, draft = targets(guess.items)[0], targets([guess.new])[0]
    if saved.kind != "numbers":
        saved = Target(kind="outdated")
    return intents.Replace(target=saved, draft=draft)


def targets(items: Sequence[str]) -> list[Target]:
    """Never empty. Beside a number or a description, "it" only points back to that."""
    found = [target for item in items for target in _named_by(item)]
    named = [target for target in found if target.kind not in ("that", "those", "both")]
    return list(dict.fromkeys(named)) or found[:1] or [Target()]


def _named_by(item: str) -> list[Target]:
    words = Words(item)
    mentions = mentioned(words)
    if words[len(words) - 1] in ("one", "ones") and mentions and mentions[0].start:
        # "flight one" is "the flight one", not number 1.
        return [Target(kind="description", description=words.said(0, len(words) - 1))]
    covered = {at for mention in mentions for at in range(mention.start, mention.end)}
    others = [word for at, word in enumerate(words.keys) if at not in covered]
    if not AND.isdisjoint(others) and not AND.issuperset(others):
        return [Target(kind="description", description=item)]  # "the drill and the van notes"
    if not words or 2 * len(covered) >= len(words):
        return [mention.target for mention in mentions]
    # A note need not have the article of "las bombillas".
    opens = next((at for at, word in enumerate(words.keys) if word not in _GRAMMATICAL), 0)
    return [Target(kind="description", description=words.said(opens))]
