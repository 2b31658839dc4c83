"""split_assertion: a held paragraph becomes a draft for each sentence, in its own words."""

from datetime import datetime

from sayso.handlers import writes
from sayso.handlers.choosing import choose, notes_only
from sayso.handlers.hold import twins
from sayso.handlers.likeness import essence, fingerprints
from sayso.handlers.needs import Needs, its_target
from sayso.handlers.state import Decision, State, say
from sayso.handlers.targets import HELD, refusal, resolve
from sayso.language.sentences import sentences
from sayso.schemas.intents import Split
from sayso.schemas.records import Write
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
    parts = {essence(part): part for part in sentences(whole.content)}
    if not 1 < len(parts) <= SENTENCES:
        return say(refusal("one_sentence" if len(parts) < 2 else "too_many", items))
    known = twins(state, *parts.values())
    for twin in known:
        parts.pop(essence(twin.content), None)
    held: list[Write] = []
    for number, part in enumerate(parts.values(), state.last_number + 1):
        traits = {
            "dates": tuple(dated for dated in whole.dates if dated.words in part),
            **{name: getattr(whole, name) for name in ("said_at", "source", "about_me", "pinned")},
        }
        held.append(writes.hold(state, number, part, now, origin=whole.number, **traits))
    drafts = [write.item for write in held]
    divided = (Divided(cards=writes.cards(drafts), count=len(drafts)),) if held else ()
    repeats = (Repeated(card=twin.card, state=twin.state) for twin in known)
    dropped = writes.settle(state, items, "discarded")
    # The new drafts come last, so that "save them" means those.
    return dropped + say(*repeats) + Decision(divided, tuple(held)) + others
