"""One engagement in memory, for given/when/then tests of the pure handlers.

A handler gets only the state that its needs asked for, and every step's claims are held against
its writes.
"""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

from sayso.handlers import step
from sayso.handlers.likeness import fingerprint
from sayso.handlers.needs import ITEMS_WRITTEN
from sayso.handlers.state import Speaker, State, Touch, day_of
from sayso.handlers.verbs import ENTRIES
from sayso.language.likeness import fits
from sayso.replies.frame import word
from sayso.schemas import limits
from sayso.schemas.claims import acts
from sayso.schemas.findings import Described, Findings, Neighbours
from sayso.schemas.intents import Change, Commit, Edit, Hold, ListNotes, Remove, Target
from sayso.schemas.replies import TopicCount
from sayso.schemas.results import Moment, Refused, Result
from sayso.schemas.steps import Focus
from sayso.store.loading import read_marks


def numbered(*numbers):
    return Target(kind="numbers", numbers=numbers) if numbers else Target()


def described(words):
    return Target(kind="description", description=words)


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
    reply: object

    @property
    def reasons(self):
        return [event.reason for event in self.events if isinstance(event, Refused)]


@dataclass
class World:
    now: datetime = datetime(2026, 6, 28, 9, tzinfo=UTC)
    zone: str = "UTC"
    seq: int = 0
    briefs: int = 0
    items: dict = field(default_factory=dict)
    versions: list = field(default_factory=list)
    focus: dict = field(default_factory=dict)
    trays: dict = field(default_factory=dict)

    def when(
        self, *commands, client="tab", agent=None, seen_seq=None, found=None, words="", **speaker
    ):
        """Runs one turn, step by step. `found` stands in for search, with numbers for refs."""
        self.seq += 1
        who = "agent" if agent else "human", agent or "ann", agent or client, seen_seq
        speaker = Speaker(*who, time_zone=self.zone, **speaker)
        events, writes, briefs, outcome = (), [], [], "answered"
        while commands:
            state = self._state(speaker, events, commands[0], found)
            state.words = words
            verdict = step.decide(state, commands, self.now)
            self._append(verdict)
            self.focus[speaker.client] = verdict.focus
            briefs += [verdict.brief] if verdict.brief else []
            events, writes = events + verdict.events, writes + list(verdict.writes)
            outcome, commands = verdict.outcome or outcome, verdict.remaining
        assert verdict.tray == self._held()[: len(verdict.tray)]
        assert verdict.held_total == len(self._held())
        self.trays[self.seq] = tuple(item.number for item in verdict.tray)
        question = verdict.focus.question
        reply = word(
            Result(
                **{"engagement_id": 1, "operator": "ann", "engagement": "main", "turn_id": "t"},
                **{"classified_intent": "help", "intent": "help", "link": "", "seq": self.seq},
                outcome=outcome,
                events=events,
                held=tuple(item.card for item in verdict.tray),
                held_total=verdict.held_total,
                question=question and question.prompt,
                time_zone=self.zone,
            )
        )
        return Then(events, writes, briefs, outcome, reply.companion_message, reply)

    def states(self):
        return [item.state for _, item in sorted(self.items.items())]

    def text(self, number):
        return self.items[number].content

    def _append(self, verdict):
        earned = Counter(["rendered"] * bool(verdict.brief))
        for write in verdict.writes:
            item = write.item._replace(engagement="main")
            earned.update(acts(self.items.get(item.number), item))
            self.versions.append((self.seq, self.now, self.items.get(item.number), item))
            self.items[item.number] = item
        claimed = Counter()
        for claim in (claim for event in verdict.events for claim in event.claims):
            claimed[claim.act] += claim.total
        assert claimed == earned
        self.briefs += bool(verdict.brief)
        verdict.tray[:] = [item._replace(engagement="main") for item in verdict.tray]

    def _held(self):
        return [item for _, item in sorted(self.items.items()) if item.state == "held"]

    def _saved(self):
        return [i for i in self.items.values() if i.state == "committed" and not i.grant]

    def _state(self, speaker, earlier, command, found):
        notes = [item for item in self._held() if not item.grant]
        state = State(
            engagement_id=1,
            name="main",
            seq=self.seq,
            speaker=speaker,
            marks=partial(read_marks, now=self.now, zone=self.zone),
            today=day_of(self.now, self.zone),
            last_number=len(self.items),
            held_notes=len(notes),
            last_brief=self.briefs,
            focus=self.focus.get(speaker.client, Focus()),
            earlier=earlier,
        )
        if quest := ENTRIES[command.verb].seeks(command):
            self._show(state, found or self._search(quest))
        need = step.needs(state, command)
        self._load(state, need, notes)
        grants = (i for i in self.items.values() if i.grant and i.state in ("held", "committed"))
        state.items |= {item.number: item for item in (*notes[: need.tray_head], *grants)}
        if need.later:
            self._load(state, need.later(state), notes)
        return state

    def _search(self, quest):
        """By words alone. The real search has tests of its own."""
        if isinstance(quest, Neighbours):
            return {}
        if isinstance(quest, ListNotes):
            notes = (i for i in self.items.values() if i.state in quest.states and not i.grant)
            fit = [i.number for i in notes if not quest.about or fits(quest.about, i.content)]
            return {"best": fit[quest.skip :][: limits.NUMBERS_LISTED], "total": len(fit)}
        words = quest.description if isinstance(quest, Described) else quest.query
        fit = [item.number for item in self._saved() if fits(words, item.content)]
        return {"best": fit[getattr(quest, "skip", 0) :][: limits.RECALLED], "total": len(fit)}

    def _show(self, state, found):
        def refs(value):
            return self.items[value].ref if isinstance(value, int) else tuple(map(refs, value))

        findings = Findings(**{k: v if k == "total" else refs(v) for k, v in found.items()})
        state.findings = findings
        state.found = tuple(self.items[ref.number] for ref in findings.best)
        state.near = tuple(self.items[ref.number] for ref in findings.near)
        state.items |= {ref.number: self.items[ref.number] for ref in findings.refs}

    def _load(self, state, need, notes):
        numbers, marks = set(need.numbers), set(need.fingerprints)
        for low, high in need.ranges:
            numbers.update(range(low, min(high, len(self.items)) + 1))
        for item in self.items.values() if marks else ():
            if marks & {fingerprint(item.content), item.imported_as}:
                numbers.add(item.number)
        if need.seen_tray:
            state.seen_tray = self.trays.get(state.speaker.seen_seq or self.seq - 1, ())
            numbers.update(state.seen_tray)
        if need.share:
            rest = [note.number for note in notes if note.number > need.share.after]
            numbers.update(rest[: need.share.size])
            state.share_ends = rest[need.share.size - 1] if rest[need.share.size :] else None
        if need.latest_saved or need.latest_brief:
            state.found = tuple(self._saved()[: need.latest_saved or need.latest_brief])
            state.brief_notes = len(self._saved())
        if need.saved_notes:
            state.saved_notes = len(self._saved())
        if need.waiting:
            state.waiting = sum(note.proposed_by == state.speaker.name for note in notes)
        if need.topics:
            live = [i for i in self.items.values() if i.topic and i.state in ("held", "committed")]
            saved = Counter(i.topic for i in live if i.state == "committed")
            names = dict.fromkeys(i.topic for i in sorted(live, key=lambda i: i.place))
            state.topics = tuple(TopicCount(name=name, notes=saved[name]) for name in names)
        if need.filed_under:
            numbers.update(i.number for i in self.items.values() if i.topic == need.filed_under)
        older = need.older(state)
        numbers.update(i.number for i in self._saved() if i.outdates in older and not i.kept)
        if need.every_item:
            numbers.update(self.items)
        if need.touches:
            state.touches = self._touches(*need.touches)
            numbers.update(touch.left.number for touch in state.touches)
        state.moments = {number: self._moments(number) for number in need.moments}
        state.items |= {number: self.items[number] for number in numbers & self.items.keys()}

    def _touches(self, seq, after):
        touches = {}
        for wrote, at, before, item in self.versions:
            if wrote == seq and item.number > after:
                first = touches.get(item.number)
                touches[item.number] = Touch(first.before if first else before, item, at)
        return tuple(touch for _, touch in sorted(touches.items()))[: ITEMS_WRITTEN + 1]

    def _moments(self, number):
        return tuple(
            Moment(**item._asdict(), actor_kind="human", actor_name="ann", created_at=at)
            for _, at, _, item in self.versions
            if item.number == number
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
