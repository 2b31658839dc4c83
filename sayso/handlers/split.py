"""split_assertion: a held paragraph becomes a draft for each sentence, in its own words."""

from datetime import datetime
from typing import Any

from sayso.handlers import writes
from sayso.handlers.choosing import choose, notes_only
from sayso.handlers.hold import twins
from sayso.handlers.likeness import essence, fingerprints
from sayso.handlers.needs import Needs, its_target
from sayso.handlers.state import Decision, State, say
from sayso.handlers.targets import HELD, refusal, resolve
from sayso.language.holds import is_about_me
from sayso.language.sentences import sentences
from sayso.schemas.intents import Split
from sayso.schemas.records import Item
from sayso.schemas.results import Divided, Repeated

SENTENCES = 100


def needs(state: State, command: Split) -> Needs:
    def their_twins(loaded: State) -> Needs:
        items = resolve(loaded, command.target, HELD).items[:1]
        parts = [part for item in items for part in sentences(item.content)[:SENTENCES]]
        return Needs(fingerprints=[mark for part in parts for mark in fingerprints(part)])

    return its_target(state, command) | Needs(later=their_twins)


def decide(state: State, command: Split, now: datetime) -> Decision:
    items, others = choose(state, command, now, states=HELD, objection=notes_only, single=True)
    if not items:
        return others
    [whole] = items
    said = sentences(whole.content)
    parts = {essence(part): part for part in said}
    if not 1 < len(parts) <= SENTENCES:
        return say(refusal("one_sentence" if len(parts) < 2 else "too_many", items))
    known = twins(state, *parts.values())
    for twin in known:
        parts.pop(essence(twin.content), None)
    held = [
        writes.hold(state, number, part, now, **_traits(state, whole, part, part == said[0]))
        for number, part in enumerate(parts.values(), state.last_number + 1)
    ]
    # Where no one sentence is the secret, any of them may be.
    if whole.secret and not any(write.item.secret for write in held):
        held = [write._replace(item=write.item._replace(secret=True)) for write in held]
    drafts = [write.item for write in held]
    divided = (Divided(cards=writes.cards(drafts), count=len(drafts)),) if held else ()
    repeats = (Repeated(card=twin.card, state=twin.state) for twin in known)
    first = drafts[0].number if drafts else None
    dropped = writes.settle(
        state, items, "discarded", left_as="split", used_for=first, split_into=len(drafts)
    )
    # The new drafts come last, so that "save them" means those.
    return dropped + say(*repeats) + Decision(divided, tuple(held)) + others


def _traits(state: State, whole: Item, part: str, opens: bool) -> dict[str, Any]:
    """Whom a sentence is about, and whether it is secret, are read anew. It applies only here."""
    kept = ("said_at", "source", "pinned", "topic", "place", "author", "worded_by")
    traits = {name: getattr(whole, name) for name in kept} | {
        "origin": whole.number,
        "proposed_by": whole.author,
        "dates": tuple(dated for dated in whole.dates if dated.words in part),
        "about_me": state.speaker.is_the_owner and not whole.proposed_by and is_about_me(part),
    }
    # A last day that the words gave is the first sentence's. One that was set is every sentence's.
    if whole.until and (opens or not state.marks(whole.content).until):
        traits["until"] = whole.until
    return traits
