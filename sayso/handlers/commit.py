"""commit_assertion: save held items, with no "are you sure?"."""

from datetime import datetime

from sayso.handlers.authority import standing_grants
from sayso.handlers.choosing import choose
from sayso.handlers.needs import Needs, its_target
from sayso.handlers.questions import ask_again, by_number
from sayso.handlers.state import Decision, State, say
from sayso.handlers.targets import HELD, refusal
from sayso.handlers.writes import cards, revise, revised, withdraw
from sayso.schemas.intents import Commit, Replace, Target
from sayso.schemas.records import Item
from sayso.schemas.results import Reason, Unsettled


def needs(state: State, command: Commit) -> Needs:
    def what_they_outdate(loaded: State) -> Needs:
        return Needs(numbers={item.outdates for item in loaded.tray if item.outdates})

    wanted = its_target(state, command)
    wanted.numbers.update(older for _, older in command.outdates)
    wanted.later = what_they_outdate
    return wanted


def decide(state: State, command: Commit, now: datetime) -> Decision:
    question = state.open_question(now)
    if question and question.prompt.after and command.target.kind == "that" and not state.earlier:
        return ask_again(question)  # "save it": the old text, or the proposed one?

    def objection(item: Item) -> Reason | None:
        if not (item.grant or item.replaces) or _names(state, command.target, item):
            return None
        return "grant_needs_number" if item.grant else "proposal_needs_number"

    items, others = choose(state, command, now, states=HELD, objection=objection)
    pairs = [(item, _saved(state, item, command)) for item in items if not item.replaces]
    saved = revise(state, *pairs) + _unsettled(state, [note for _, note in pairs])
    if any(item.grant for item in items):
        saved += withdraw(state, _displaced(state, [write.item for write in saved.writes]))
    if proposals := [item for item in items if item.replaces]:
        # Each brings a question, and only one can be open.
        first, *waiting = proposals
        saved += Decision(then=(Replace(draft=by_number([first])),))
        saved += say(refusal("one_at_a_time", waiting)) if waiting else Decision()
    return saved + others


def _saved(state: State, draft: Item, command: Commit) -> Item:
    """An import, or a draft held while the model was behind, is marked only by its client."""
    shown = state.items.get(dict(command.outdates).get(draft.number, 0))
    fits = shown and shown.state == "committed" and not (shown.grant or draft.grant or draft.kept)
    outdates = shown.number if shown and fits else draft.outdates
    return revised(state, draft, state="committed", outdates=outdates)


def _unsettled(state: State, saved: list[Item]) -> Decision:
    older: dict[int, Item] = {}
    for item in saved:
        old = older.get(item.outdates or 0) or state.items.get(item.outdates or 0)
        if old and old.state == "committed" and not item.kept:
            older[old.number] = old._replace(outdated_by=(*old.outdated_by, item.number))
    notes = list(older.values())
    return say(Unsettled(older=cards(notes), count=len(notes))) if notes else Decision()


def _names(state: State, target: Target, item: Item) -> bool:
    """By its number, or as "it" straight after its acknowledgement."""
    if target.kind == "that":
        just_acknowledged = state.focus.acknowledged and state.focus.addressed == item.number
        return just_acknowledged and not any(event.named for event in state.earlier)
    return item.number in target.numbers


def _displaced(state: State, saved: list[Item]) -> list[Item]:
    """One grant stands for each capability and scope: the one committed last."""
    grants = [(item, item.grant) for item in (*standing_grants(state), *saved) if item.grant]
    latest = {(terms.capability, terms.scope): item for item, terms in grants}
    return [item for item, terms in grants if latest[terms.capability, terms.scope] is not item]
