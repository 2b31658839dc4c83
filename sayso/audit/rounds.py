"""Runs recorded steps again, with the workers' own loading and deciding, on scratch tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from sayso.audit import entries
from sayso.audit.comparing import Mismatch, broken_reply, broken_rows, compare_reply, compare_rows
from sayso.audit.evolving import evolve
from sayso.audit.reclassify import Reclassifier
from sayso.audit.recording import Excuse, Lane, Recorded, items_as_read
from sayso.audit.selection import Selection
from sayso.audit.snapshot import query
from sayso.audit.tally import Tally
from sayso.handlers import step as handlers
from sayso.replies.frame import WORDING, word
from sayso.schemas.intents import Dispatch, Intent
from sayso.schemas.records import Item, Marks, Ref
from sayso.schemas.results import Erased, Failed
from sayso.schemas.steps import Focus, StepResult
from sayso.store import appending, codec, format_1, loading
from sayso.store.appending import Batch
from sayso.store.database import Connection
from sayso.store.jobs import Job
from sayso.store.results import Decided
from sayso.store.rows import StepRow
from sayso.store.words import Words


@dataclass(slots=True)
class _Play:
    lane: Lane
    recorded: Recorded
    result: StepResult
    focus: Focus
    dispatch: Dispatch | None
    """None in format 1, whose commands today's code need not understand."""
    reported: bool
    lost_words: bool
    lost_focus: bool

    @property
    def written(self) -> list[Ref]:
        return [Ref(*row[:3]) for row in self.recorded.versions]

    @property
    def refs(self) -> set[Ref]:
        """The versions that it wrote, and those that it read beyond the scratch tables."""
        findings = self.result.findings
        return {*self.written, *self.result.shared_grants, *(findings.refs if findings else ())}


@dataclass(frozen=True, slots=True)
class Rounds:
    record: Connection
    scratch: Connection
    selection: Selection
    tally: Tally
    reclassifier: Reclassifier | None

    async def play(self, lanes: Sequence[Lane]) -> None:
        """The next step of each lane."""
        due = [(lane, lane.waiting.popleft()) for lane in lanes]
        words = await Words.of(self.record, *(t for _, r in due for t in _documents(r.step)))
        plays = [play for lane, recorded in due if (play := self._prepare(lane, recorded, words))]
        items = await items_as_read(self.record, {ref for play in plays for ref in play.refs})
        plays = [play for play in plays if self._has_its_versions(play, items)]
        await self._set_scene(plays)
        jobs = await self._load(plays, items)

        batch = Batch()
        for play in plays:
            lane, recorded = play.lane, play.recorded
            if mismatch := self._check(play, jobs.get(recorded.step.engagement_id)):
                self.tally.differ(lane, recorded.step.seq, mismatch)
            if not lane.diverged:
                evolve(batch, lane, recorded, items, play.result, play.focus)
                _note_focus(play)
        if batch.steps:
            await batch.append(self.scratch)

    def _prepare(self, lane: Lane, recorded: Recorded, words: Words) -> _Play | None:
        row, turn = recorded.step, recorded.whole.turn
        if (row.seq, row.step) != lane.due:
            self.tally.differ(lane, lane.due[0], Mismatch("rows", f"step {lane.due[1]} is missing"))
            return None
        dispatch, focus = None, Focus(seq=row.seq)
        try:
            result = codec.read(StepResult, row.result)
            if not format_1.is_bare(row):
                intent = words.read(Intent, row.intent)
                focus = words.read(Focus, row.focus or "null")
                # A later step takes its commands from the replayed step before it, not the record.
                dispatch = lane.follow_on or Dispatch(
                    engagement_id=row.engagement_id, seq=row.seq, step=row.step, intent=intent
                )
        except (ValueError, TypeError, KeyError):
            self.tally.differ(lane, row.seq, Mismatch("rows", f"step {row.step} cannot be read"))
            return None
        reported = self.selection.has_begun(row.seq, turn.received_at)
        if reported:
            self._find_entries(lane, recorded, dispatch)
        self.tally.turns_run += row.step == 0
        lost_words = bool(recorded.whole.redaction) or words.any_erased(*_documents(row))
        lost_focus = words.any_erased(row.focus or "")
        return _Play(lane, recorded, result, focus, dispatch, reported, lost_words, lost_focus)

    def _find_entries(self, lane: Lane, recorded: Recorded, dispatch: Dispatch | None) -> None:
        self.tally.intents.count(dispatch and entries.used_entry(dispatch, recorded.step_entries))
        if recorded.step.step == 0:
            turn = recorded.whole.turn
            entry = entries.admitted_entry(turn, recorded.turn_entries)
            self.tally.turns.count(entry)
            if entry is None and recorded.has_admitted_entry and turn.text:
                problem = "the turn is not the one that the stream delivered"
                self.tally.differ(lane, turn.seq, Mismatch("stream", problem))

    def _has_its_versions(self, play: _Play, items: Mapping[Ref, Item]) -> bool:
        if not (whole := items.keys() >= play.refs):
            problem = "a version that the step read or revised is missing"
            self.tally.differ(play.lane, play.recorded.step.seq, Mismatch("rows", problem))
        return whole

    async def _set_scene(self, plays: Sequence[_Play]) -> None:
        if turns := [play.recorded.whole.turn for play in plays if play.recorded.step.step == 0]:
            await self.scratch.execute(query("scratch_turns"), turns)
        withdrawals = [
            version
            for p in plays
            if p.lane.withdrawals
            for version in p.lane.withdrawn_before(
                p.recorded.step.decided_at, p.result.shared_grants
            )
        ]
        if withdrawals:
            await self.scratch.execute(query("scratch_withdrawals"), withdrawals)

    async def _load(self, plays: Sequence[_Play], items: Mapping[Ref, Item]) -> dict[int, Job]:
        """As a worker does, but the time, search results and marks come from the record."""
        by_id = {play.dispatch.engagement_id: play for play in plays if play.dispatch}
        if not by_id:
            return {}
        jobs = await loading.claim(self.scratch, [p.dispatch for p in plays if p.dispatch])
        for job in jobs:
            play = by_id[job.state.engagement_id]
            job.now, job.head = play.recorded.step.decided_at, play.lane.head
            _use_marks(job, [items[ref] for ref in play.written])
            if play.result.findings:
                job.show(play.result.findings, items)
        await loading.load_items(self.scratch, jobs)
        for job in jobs:
            job.share([items[ref] for ref in by_id[job.state.engagement_id].result.shared_grants])
        if self.reclassifier:
            shown = (job for job in jobs if by_id[job.state.engagement_id].reported)
            intact = [job for job in shown if not by_id[job.state.engagement_id].lost_words]
            await self.reclassifier(self.scratch, intact)
        return {job.state.engagement_id: job for job in jobs}

    def _check(self, play: _Play, job: Job | None) -> Mismatch | None:
        lane, recorded, row = play.lane, play.recorded, play.recorded.step
        if row.rules < lane.rules:
            return Mismatch("rows", f"step {row.step} names older rules than the one before it")
        outcome: Dispatch | str | None = None
        taken: Excuse | None = "older_rules"
        if job and row.rules == appending.RULES:
            decided, excuse = _decide(play, job), _excuse(play, job)
            if isinstance(decided, Mismatch) and not excuse:
                return decided
            taken = excuse if isinstance(decided, Mismatch) else None
            # Without the words, what follows from the step may differ though its rows do not.
            if not (isinstance(decided, Mismatch) or excuse == "erased"):
                outcome = decided
        names = lane.engagement["operator"], lane.engagement["name"]
        if broken := broken_rows(recorded, lane.head, *names):
            return broken

        lane.follow_on = outcome if isinstance(outcome, Dispatch) else None
        if not play.reported:
            return None
        self.tally.steps.decided_again += taken is None
        self.tally.steps.older_rules += taken == "older_rules"
        self.tally.steps.erased += taken == "erased"
        return _check_reply(recorded, outcome) if row.final else None


def _documents(step: StepRow) -> tuple[str, ...]:
    stored = step.intent, step.result, step.focus or ""
    return tuple(format_1.readable(text, step.format) for text in stored)


def _use_marks(job: Job, written: Sequence[Item]) -> None:
    """A library's later release may read other dates in the same words."""
    recorded = {item.content: Marks(item.dates, item.secret, item.until) for item in written}
    today = job.state.marks
    job.state.marks = lambda text: recorded.get(text) or today(text)


def _decide(play: _Play, job: Job) -> Dispatch | str | Mismatch:
    own = Batch()
    try:
        if any(isinstance(event, Failed) for event in play.result.events):
            verdict = handlers.fail(job.state, job.now)
        else:
            verdict = handlers.decide(job.state, job.dispatch.intent.commands, job.now)
        outcome = own.record(job, verdict)
    except Exception as error:
        return Mismatch("rows", f"replaying the step raised {type(error).__name__}")
    return compare_rows(play.recorded, own.steps[0], own.versions, own.briefs) or outcome


def _excuse(play: _Play, job: Job) -> Excuse | None:
    state = job.state
    touched = (item for touch in state.touches for item in touch[:2] if item)
    read = chain(state.items.values(), state.found, state.near, touched)
    if (
        play.lost_words
        or any(not item.content and item.state != "erased" for item in read)
        or any(isinstance(event, Erased) for event in play.result.events)
    ):
        return "erased"
    return play.lane.unsure.get(state.speaker.client)


def _note_focus(play: _Play) -> None:
    client = play.recorded.whole.turn.client
    if format_1.is_bare(play.recorded.step):
        play.lane.unsure[client] = "older_rules"
    elif play.lost_focus:
        play.lane.unsure[client] = "erased"
    else:
        play.lane.unsure.pop(client, None)


def _check_reply(recorded: Recorded, outcome: Dispatch | str | None) -> Mismatch | None:
    stored, differs = recorded.whole.reply, None
    if stored and isinstance(outcome, str) and stored.wording == WORDING:
        try:
            differs = compare_reply(stored.body, word(Decided.model_validate_json(outcome)))
        except Exception as error:
            differs = Mismatch("wording", f"wording the reply raised {type(error).__name__}")
    return differs or broken_reply(recorded)
