"""replace_assertion: after a yes, a saved note has a draft's text and the draft is discarded."""

from datetime import datetime
from itertools import groupby
from typing import Any

from sayso.handlers.change import is_secret_by_hand, reworded
from sayso.handlers.choosing import choose
from sayso.handlers.needs import Needs, for_target
from sayso.handlers.plans import plan_of
from sayso.handlers.questions import ask, ask_again, by_number
from sayso.handlers.state import Decision, State, say
from sayso.handlers.targets import LIVE, refusal, resolve
from sayso.handlers.writes import amend, credit, settle
from sayso.language.likeness import stems
from sayso.schemas.intents import Remove, Replace, Target
from sayso.schemas.records import Item
from sayso.schemas.results import Reason, Refused

_TAKEN_OVER = ("content", "said_at", "dates", "secret", "cleared", "source", "until")
_WORDS_COMPARED = 60


def needs(state: State, command: Replace) -> Needs:
    def what_it_replaces(loaded: State) -> Needs:
        drafts = resolve(loaded, command.draft).items[:1]
        return Needs(numbers=set(filter(None, map(_aimed_at, drafts))))

    nearby = state.focus.nearby
    wanted = for_target(state, command.target) | for_target(state, command.draft)
    wanted.numbers.update((nearby.draft, *nearby.numbers) if nearby else ())
    if command.target.kind == "outdated":
        wanted.later = what_it_replaces
    return wanted


def decide(state: State, command: Replace, now: datetime) -> Decision:
    question = state.open_question(now)
    if question and question.prompt.verb == "change_assertion" and command.draft.kind == "that":
        return ask_again(question)  # "it" is the proposed text, which a yes applies
    command = _with_its_draft(state, command)
    drafts, others = choose(
        state, command, now, states=LIVE, objection=_no_grant, single=True, part="draft"
    )
    if not drafts:
        return others
    [draft] = drafts
    target = command.target
    if target.kind == "outdated" and (number := _aimed_at(draft)):
        target = Target(kind="numbers", numbers=(number,))
    elif target.kind == "outdated" and not _is_near(state, draft):
        return say(Refused(reason="no_old_one"))
    command = command.model_copy(update={"target": target, "draft": by_number(drafts)})
    states = ("committed",) if target.kind == "description" else LIVE
    olds, others = choose(
        state, command, now, states=states, objection=_no_grant, asks_anyway=True, single=True
    )
    if not olds:
        return others
    [old] = olds
    if old.state == "held" and draft.state == "committed":
        old, draft = draft, old  # said the other way round, it can mean only this
    if old.state == "held" or old == draft:
        return say(refusal("not_saved" if old.state == "held" else "no_old_one", [old]))
    if draft.state == "committed" and command.text is None:
        # The new fact is saved already, so the old one just goes.
        why = f"Replaced by note {draft.number}"
        ends = Remove(verb="retract_assertion", target=by_number([old]), reason=why)
        return Decision(then=(ends,))
    replaced = _apply(state, old, draft, command.text, now)
    return replaced if command.confirmed else _ask(state, old, draft, command.text, replaced, now)


def _aimed_at(draft: Item) -> int | None:
    return draft.replaces or draft.outdates


def _with_its_draft(state: State, command: Replace) -> Replace:
    """In "replace the old one", the draft is the one that was shown beside it."""
    nearby, focus = state.focus.nearby, state.focus
    unsaid = command.draft.kind == "that" and not (state.earlier or focus.addressed)
    if nearby and unsaid and (command.target.kind == "outdated" or focus.subject != nearby.draft):
        draft = state.items[nearby.draft]
        if draft.state == "held" or (draft.state, focus.subject) == ("committed", draft.number):
            return command.model_copy(update={"draft": by_number([draft])})
    return command


def _is_near(state: State, draft: Item) -> bool:
    return state.focus.nearby is not None and state.focus.nearby.draft == draft.number


def _no_grant(item: Item) -> Reason | None:
    return "is_a_grant" if item.grant else None


def _ask(
    state: State, old: Item, draft: Item, text: str | None, replaced: Decision, now: datetime
) -> Decision:
    answer = Replace(target=by_number([old]), draft=by_number([draft]), confirmed=True, text=text)
    shown: dict[str, Any] = {"about": [old, draft], "numbers": (old.number,)}
    after = text or draft.content
    if draft.retracts and draft.replaces != old.number:
        return say(refusal("is_a_proposal", [draft]))
    if draft.retracts:
        return ask(state, "retract", [answer], now, **shown)
    if after != old.content:
        shown |= {"before": old.content, "after": after, "lost": _lost(old.content, after)}
        return ask(state, "supersede", [answer], now, draft=draft.number, **shown)
    if draft.replaces and draft.topic not in (None, old.topic):
        plan = plan_of(state, replaced.writes)
        return ask(state, "confirm", [answer], now, plan=plan, **shown)
    return say(refusal("same_text", [old]))


def _lost(before: str, after: str) -> str | None:
    """The words that a replacement drops, if it drops more than a value."""
    left = stems(after)

    def is_gone(word: str) -> bool:
        return not any(map(str.isdigit, word)) and not stems(word) <= left

    runs = [list(run) for gone, run in groupby(before.split()[:_WORDS_COMPARED], is_gone) if gone]
    return " … ".join(map(" ".join, runs)) if sum(map(len, runs)) > 1 else None


def _apply(state: State, old: Item, draft: Item, text: str | None, now: datetime) -> Decision:
    taken: dict[str, Any] = {}
    if draft.retracts:
        taken = {"state": "retracted", "reason": draft.reason}
    elif text not in (None, draft.content, old.content):
        taken = reworded(state, old, text or "", now) | {"origin": draft.number}
    elif (text or draft.content) != old.content:
        taken = {name: getattr(draft, name) for name in _TAKEN_OVER} | {"origin": draft.number}
        taken |= credit(state, old, draft.whose_words(state.owner))
        taken["secret"] |= is_secret_by_hand(state, old) and not draft.cleared
    if draft.topic and not draft.retracts and (draft.replaces or not old.topic):
        taken |= {"topic": draft.topic, "place": draft.place}
    changed = amend(state, [old] if old._replace(**taken) != old else [], **taken)
    if draft.state == "committed":
        return changed + settle(state, [draft], "retracted", reason=f"Now in note {old.number}")
    return changed + settle(state, [draft], "discarded", left_as="replacement", used_for=old.number)
