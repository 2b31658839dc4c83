"""change_assertion: revise a held item at once, and a saved note after a yes."""

from dataclasses import replace
from datetime import date, datetime
from typing import Any

from sayso.handlers.choosing import choose
from sayso.handlers.questions import aimed_at, ask, by_number
from sayso.handlers.state import Decision, State, say
from sayso.handlers.targets import LIVE, refusal
from sayso.handlers.writes import amend, credit, read_from
from sayso.language import grants
from sayso.language.editing import Ambiguous, Applied, Impossible, apply_edit
from sayso.language.likeness import fits
from sayso.schemas import limits
from sayso.schemas.base import Grant, QuestionKind
from sayso.schemas.findings import Described
from sayso.schemas.intents import Change, Edit, ProposeRevision, Replace, Target
from sayso.schemas.records import Item
from sayso.schemas.results import Reason, Refused
from sayso.schemas.steps import Question


def seeks(command: Change) -> Described | None:
    target, edit = command.target, command.edit
    return Described(target.description, edit.new) if target.kind == "description" else None


def decide(state: State, command: Change, now: datetime) -> Decision:
    if command.correction and not _has_subject(state):
        return say(Refused(reason="no_subject"))
    if value := _value_taken_for_a_number(state, command):
        named = Target(kind="description", description=value)
        edit = command.edit.model_copy(update={"old": value})
        command = command.model_copy(update={"target": named, "edit": edit})
    items, others = choose(
        state, command, now, states=LIVE, objection=_fixed, asks_anyway=True, single=True
    )
    if not items:
        return others
    [item] = items
    if item.grant:
        return _change_grant(state, item, command, now)
    if command.confirmed:
        return _apply(state, item, command.edit.new, now)

    base, question, in_doubt = item.content, state.focus.question, False
    if question and command.target.kind == "that" and question.about[:1] == (item.ref,):
        in_doubt = True  # "no, June 26" replaces the question; it is not a yes
        if command.agrees and question.prompt.after:
            base = question.prompt.after
    changed = _change_note(state, item, base, command, now, in_doubt) + say(*others.events)
    return _in_place_of(question, changed) if question and in_doubt else changed


def _in_place_of(old: Question, decision: Decision) -> Decision:
    """An edit that answers a replacement's question edits its result, and still uses the draft."""
    new, replacing = decision.question, old.answers[0]
    if not (isinstance(replacing, Replace) and isinstance(new, Question) and new.prompt.after):
        return decision
    answer = replacing.model_copy(update={"text": new.prompt.after})
    prompt = new.prompt.model_copy(update={"draft": old.prompt.draft})
    edited = new.model_copy(update={"answers": (answer,), "about": old.about, "prompt": prompt})
    return replace(decision, question=edited)


def _value_taken_for_a_number(state: State, command: Change) -> str | None:
    """ "Change 4417 to 4471", where no item has that number and one draft has those figures."""
    numbers = command.target.numbers
    if len(numbers) != 1 or numbers[0] < max(100, state.last_number + 1) or command.edit.old:
        return None
    value = str(numbers[0])
    has_it = sum(fits(value, item.content) for item in state.tray) == 1
    return value if has_it and command.edit.new.isdecimal() else None


def _has_subject(state: State) -> bool:
    """A correction names nothing, so it never falls back on whatever happens to be held."""
    focus = state.focus
    in_view = focus.addressed or focus.subject is not None
    return bool(state.earlier or in_view or (focus.question and focus.question.about))


def _fixed(item: Item) -> Reason | None:
    return "is_a_proposal" if item.retracts else None


def _change_note(
    state: State, item: Item, base: str, command: Change, now: datetime, in_doubt: bool
) -> Decision:
    edit = command.edit
    outcome = apply_edit(base, edit, command.target.description, date.fromisoformat(state.today))
    if isinstance(outcome, Impossible):
        if base != item.content:
            return _change_note(state, item, item.content, command, now, in_doubt)
        absent = say(refusal("old_words_absent", [item]))
        if edit.old is None or not edit.new:
            return absent
        loose = command.model_copy(update={"edit": Edit(new=edit.new)})
        return absent + _change_note(state, item, base, loose, now, in_doubt=True)
    if isinstance(outcome, Ambiguous):
        options = outcome.options[: limits.NUMBERS_LISTED]
        answers = [exactly(item, text, confirmed=item.state == "held") for _, text in options]
        labels = tuple(label for label, _ in options)
        return ask(state, "which_span", answers, now, about=[item], options=labels, before=base)
    if item.state == "held" and isinstance(outcome, Applied) and not in_doubt:
        return _apply(state, item, outcome.text, now)
    return _propose(state, item, outcome.text, now)


def _change_grant(state: State, item: Item, command: Change, now: datetime) -> Decision:
    if item.state == "committed":
        return say(refusal("grant_stands", [item]))
    text = command.edit.new
    if command.edit.old and isinstance(edited := apply_edit(item.content, command.edit), Applied):
        text = edited.text
    grant = grants.match(text)
    if not isinstance(grant, Grant):
        return say(refusal("not_a_grant", [item]))
    return _apply(state, item, text, now, grant)


def _objection(item: Item, text: str) -> Decision | None:
    if text == item.content:
        return say(refusal("same_text", [item]))
    if len(text) > limits.TEXT_CHARS:
        return say(refusal("too_long", [item]))
    return None


def _propose(state: State, item: Item, text: str, now: datetime) -> Decision:
    if item.state == "committed" and not state.speaker.decides:
        proposal = ProposeRevision(target=by_number([item]), text=text)
        return _objection(item, text) or Decision(then=(proposal,))
    kind: QuestionKind = "supersede" if item.state == "committed" else "reading"
    answer = exactly(item, text, confirmed=True)
    return _objection(item, text) or ask(
        state, kind, [answer], now, about=[item], before=item.content, after=text
    )


def _apply(
    state: State, item: Item, text: str, now: datetime, grant: Grant | None = None
) -> Decision:
    if objection := _objection(item, text):
        return objection
    return amend(state, [item], grant=grant, **reworded(state, item, text, now))


def reworded(state: State, item: Item, text: str, now: datetime) -> dict[str, Any]:
    """The fields of the item with this text."""
    source = state.speaker.source or item.source
    read = read_from(state, text, source)
    # Words that the edit leaves alone keep the day that they meant when they were said, and a
    # last day stays unless the edit touches the words that give one.
    anchored = {dated.words: dated for dated in item.dates}
    read["dates"] = tuple(anchored.get(dated.words, dated) for dated in read["dates"])
    if read["until"] == state.marks(item.content).until:
        read["until"] = item.until
    read["secret"] |= is_secret_by_hand(state, item)
    read |= credit(state, item, state.speaker.member or state.owner)
    return read | {
        "content": text,
        "said_at": now,
        "source": source,
        "cleared": False,
        "origin": None,
    }


def is_secret_by_hand(state: State, item: Item) -> bool:
    """The owner called it a secret, though it looks like none. New words do not undo that."""
    return item.secret and not state.marks(item.content).secret


def exactly(item: Item, text: str, *, confirmed: bool) -> Change:
    return aimed_at(Change(edit=Edit(new=text, quoted=True), confirmed=confirmed), [item])
