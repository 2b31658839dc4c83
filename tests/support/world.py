"""One engagement in memory, for given/when/then tests of the pure handlers."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from sayso.handlers import step
from sayso.handlers.state import Speaker, State
from sayso.schemas.intents import Change, Commit, Edit, Hold, Remove, Target
from sayso.schemas.results import Refused, Result
from sayso.schemas.steps import Focus
from sayso.workers.wording.frame import word


def numbered(*numbers):
    return Target(kind="numbers", numbers=numbers) if numbers else Target()


def commit(*numbers):
    return Commit(target=numbered(*numbers))


def discard(*numbers):
    return Remove(target=numbered(*numbers))


def change(number, new, **edit):
    return Change(target=numbered(number), edit=Edit(new=new, **edit))


@dataclass
class Then:
    events: tuple
    writes: list
    briefs: list
    outcome: str
    message: str

    @property
    def reasons(self):
        return [event.reason for event in self.events if isinstance(event, Refused)]


@dataclass
class World:
    now: datetime = datetime(2026, 6, 28, 9, tzinfo=UTC)
    seq: int = 0
    briefs: int = 0
    items: dict = field(default_factory=dict)
    focus: dict = field(default_factory=dict)
    trays: dict = field(default_factory=dict)

    def when(self, *commands, client="tab", agent=None, seen_seq=None):
        """Runs one turn, step by step."""
        self.seq += 1
        speaker = Speaker("agent" if agent else "human", agent or "ann", agent or client, seen_seq)
        events, writes, briefs, outcome = (), [], [], "answered"
        while commands:
            verdict = step.decide(self._state(speaker, events), commands, self.now)
            for write in verdict.writes:
                self.items[write.item.number] = write.item._replace(engagement="main")
            self.focus[speaker.client] = verdict.focus
            briefs += [verdict.brief] if verdict.brief else []
            self.briefs += bool(verdict.brief)
            events, writes = events + verdict.events, writes + list(verdict.writes)
            outcome, commands = verdict.outcome or outcome, verdict.remaining
        self.trays[self.seq] = tuple(item.number for item in verdict.tray)
        result = Result(
            **{"engagement_id": 1, "operator": "ann", "engagement": "main", "turn_id": "t"},
            **{"classified_intent": "help", "intent": "help", "link": "", "seq": self.seq},
            outcome=outcome,
            events=events,
            held=tuple(item.card for item in verdict.tray),
            held_total=verdict.held_total,
        )
        return Then(events, writes, briefs, outcome, word(result).companion_message)

    def states(self):
        return [item.state for _, item in sorted(self.items.items())]

    def text(self, number):
        return self.items[number].content

    def _state(self, speaker, earlier):
        notes = [item for item in self.items.values() if not item.grant]
        return State(
            engagement_id=1,
            seq=self.seq,
            speaker=speaker,
            last_number=len(self.items),
            held_notes=sum(note.state == "held" for note in notes),
            last_brief=self.briefs,
            focus=self.focus.get(speaker.client, Focus()),
            items=dict(self.items),
            earlier=earlier,
            seen_tray=self.trays.get(speaker.seen_seq or self.seq - 1, ()),
            found=tuple(note for note in notes if note.state == "committed"),
        )


def given(*held, saved=()):
    """The saved texts are numbered first. The last held one is the addressed item."""
    world = World()
    for number, text in enumerate(saved, 1):
        world.when(Hold(text=text))
        world.when(commit(number))
    for text in held:
        world.when(Hold(text=text))
    return world
