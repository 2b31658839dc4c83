"""commit_assertion: save held items, with no "are you sure?"."""

from datetime import datetime

from sayso.handlers.authority import standing_grants
from sayso.handlers.choosing import choose
from sayso.handlers.questions import ask_again
from sayso.handlers.state import Decision, State
from sayso.handlers.writes import settle, withdraw
from sayso.schemas.intents import Commit, Target
from sayso.schemas.records import Item
from sayso.schemas.results import Reason


def decide(state: State, command: Commit, now: datetime) -> Decision:
    question = state.open_question(now)
    if question and question.prompt.after and command.target.kind == "that" and not state.earlier:
        return ask_again(question)  # "save it": the old text, or the proposed one?

    def objection(item: Item) -> Reason | None:
        deliberate = not item.grant or _names_grant(state, command.target, item)
        return None if deliberate else "grant_needs_number"

    items, others = choose(state, command, now, states=("held",), objection=objection)
    saved = settle(state, items, "committed")
    if any(item.grant for item in items):
        saved += withdraw(state, _displaced(state, [write.item for write in saved.writes]))
    return saved + others


def _names_grant(state: State, target: Target, grant: Item) -> bool:
    """Authority is committed by its number, or as "it" straight after its acknowledgement."""
    if target.kind == "that":
        just_acknowledged = state.focus.acknowledged and state.focus.addressed == grant.number
        return just_acknowledged and not any(event.named for event in state.earlier)
    return grant.number in target.numbers


def _displaced(state: State, saved: list[Item]) -> list[Item]:
    """One grant stands for each capability and scope: the one committed last."""
    grants = [(item, item.grant) for item in (*standing_grants(state), *saved) if item.grant]
    latest = {(terms.capability, terms.scope): item for item, terms in grants}
    return [item for item, terms in grants if latest[terms.capability, terms.scope] is not item]
