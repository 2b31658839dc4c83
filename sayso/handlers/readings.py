"""confirm_reading: rehearse what was likely meant, and ask before any of it is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import reduce
from operator import or_
from typing import Any

from sayso.handlers.change import exactly
from sayso.handlers.entry import Entry
from sayso.handlers.needs import Needs, target_of
from sayso.handlers.plans import plan_of
from sayso.handlers.questions import aimed_at, ask, offer_to_hold
from sayso.handlers.state import Decision, State, say
from sayso.handlers.writes import cards
from sayso.schemas.base import Verb
from sayso.schemas.findings import Findings, Quest
from sayso.schemas.intents import Change, Command, Commit, ConfirmReading
from sayso.schemas.records import Item
from sayso.schemas.results import Planned, Refused
from sayso.schemas.steps import Question


@dataclass(frozen=True)
class Readings:
    verbs: Mapping[Verb, Entry[Any]]

    def needs(self, state: State, reading: ConfirmReading) -> Needs:
        wanted = (self.verbs[c.verb].needs(state, c) for c in self._writing(reading))
        return reduce(or_, wanted, Needs())

    def seeks(self, reading: ConfirmReading) -> Quest | None:
        quests = (self.verbs[c.verb].seeks(c) for c in self._writing(reading))
        return next(filter(None, quests), None)

    def decide(self, state: State, reading: ConfirmReading, now: datetime) -> Decision:
        writing = self._writing(reading)
        if not writing:
            return Decision(then=reading.commands)
        if state.speaker.kind != "human":
            return say(Refused(reason="not_human"))
        rehearsed = list(zip(writing, self._rehearse(state, reading, now), strict=True))
        whole = sum((decision for _, decision in rehearsed), Decision())
        if whole.writes or (len(writing) > 1 and isinstance(whole.question, Question)):
            whole = _ask(state, rehearsed, now)
        elif whole.then and all(c.verb == "propose_revision" for c in whole.then):
            return whole  # a contributor's proposal changes nothing, and shows what it would do
        elif whole.then:  # whatever it leads to is as much in doubt
            return Decision(then=(reading.model_copy(update={"commands": whole.then}),))
        elif not whole.question and any(isinstance(event, Refused) for event in whole.events):
            return whole + offer_to_hold(state, reading.words, now)
        question = whole.question
        if isinstance(question, Question) and question.prompt.verb not in _HOLDS:
            question = question.model_copy(update={"otherwise": reading.words})
        return replace(whole, question=question)

    def _writing(self, reading: ConfirmReading) -> list[Command]:
        return [command for command in reading.commands if self.verbs[command.verb].writes]

    def _rehearse(self, state: State, reading: ConfirmReading, now: datetime) -> list[Decision]:
        stage = replace(state, items=dict(state.items))
        sought, decisions = self.seeks(reading), []
        for command in self._writing(reading):
            entry = self.verbs[command.verb]
            # Search was asked one thing, and its findings are no answer to another.
            unsought = replace(stage, findings=Findings(), found=(), near=())
            decision = entry.decide(
                stage if entry.seeks(command) == sought else unsought, command, now
            )
            decisions.append(decision)
            own = [w.item for w in decision.writes if w.item.engagement_id == state.engagement_id]
            stage.items.update((item.number, item) for item in own)
            stage.last_number += sum(item.version == 1 for item in own)
            stage.earlier += decision.events
        return decisions


_HOLDS = ("add_knowledge", "remember_about_me")


def _ask(state: State, rehearsed: Sequence[tuple[Command, Decision]], now: datetime) -> Decision:
    """Each command is pinned to the items that it took, so a yes does what was shown."""
    writes = [write for _, decision in rehearsed for write in decision.writes]
    plan = plan_of(state, writes)
    about: dict[int, Item] = {}
    commands: list[Command] = []
    refusals: list[Refused] = []
    for command, decision in rehearsed:
        asks = decision.question.about if isinstance(decision.question, Question) else ()
        refusals += [event for event in decision.events if isinstance(event, Refused)]
        if asked := [state.items[ref.number] for ref in asks if ref.number in state.items]:
            plan.append(Planned(act="asked", cards=cards(asked), count=len(asked)))
        taken = _taken(state, command, decision)
        about |= {item.number: item for item in (*taken, *asked)}
        if decision.writes or asks:
            commands.append(_pinned(command, decision, taken, asked))
    refused = say(*(event.model_copy(update={"cards": ()}) for event in refusals))
    if not commands:
        return refused + rehearsed[-1][1]
    first, *then = commands
    items = list(about.values())
    if [step.act for step in plan] == ["updated"] and isinstance(first, Change):
        before, after = items[0].content, plan[0].after
        return ask(state, "reading", [first], now, about=items, before=before, after=after)
    if [step.act for step in plan] == ["held"] and not then:
        return ask(state, "hold", [first], now, after=plan[0].after)
    return refused + ask(state, "confirm", [first], now, about=items, then=then, plan=plan)


def _taken(state: State, command: Command, decision: Decision) -> list[Item]:
    written = [w.item for w in decision.writes if w.item.engagement_id == state.engagement_id]
    if isinstance(command, Commit):  # not the grants that it displaces
        written = [item for item in written if item.state == "committed"]
    return [state.items[item.number] for item in written if item.number in state.items]


def _pinned(command: Command, decision: Decision, taken: list[Item], asked: list[Item]) -> Command:
    if isinstance(command, Change) and taken:
        return exactly(taken[0], decision.writes[0].item.content, confirmed=True)
    if not taken or target_of(command) is None:
        return command
    return aimed_at(command, [*taken, *asked])
