"""Turns verdicts into rows, and appends a batch of them in one statement."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from sayso.handlers.step import Verdict
from sayso.schemas.intents import Dispatch
from sayso.schemas.records import Brief, Write
from sayso.schemas.references import Place
from sayso.schemas.steps import StepResult
from sayso.store import chain, codec, members, results
from sayso.store.citations import Citations
from sayso.store.database import Connection
from sayso.store.items import ITEM_COLUMNS, columns, item_row
from sayso.store.jobs import Job
from sayso.store.rows import BriefRow, StepRow, VersionRow
from sayso.store.sql import sql

RULES = 3
"""Stored with each step. Raise it in a release whose handlers decide any step otherwise: replay
then takes the earlier steps as they were recorded."""

_APPEND = sql("append_steps").format(
    every_column=", ".join(f"{name} = excluded.{name}" for name in ITEM_COLUMNS)
)
_text = attrgetter("content", "source", "dates")


@dataclass(slots=True)
class Batch:
    steps: list[StepRow] = field(default_factory=list)
    versions: list[VersionRow] = field(default_factory=list)
    briefs: list[BriefRow] = field(default_factory=list)
    items: list[dict[str, Any]] = field(default_factory=list)
    clients: list[tuple[int, str, str]] = field(default_factory=list)
    seats: list[members.SeatRow] = field(default_factory=list)
    moves: list[tuple[Any, ...]] = field(default_factory=list)

    def record(self, job: Job, verdict: Verdict) -> Dispatch | str:
        """Gives the turn's next step or, after its last, its entry for `results`."""
        dispatch, state, final = job.dispatch, job.state, not verdict.remaining
        own, seq = dispatch.engagement_id, dispatch.seq
        versions = [_version_row(job, write) for write in verdict.writes]
        briefs = [_brief_row(job, verdict.brief)] if verdict.brief else []

        citing = Citations(job, (write.item for write in verdict.writes))
        intent = codec.encode(dispatch.intent, citing)
        result = codec.encode(_step_result(job, verdict), citing)
        focus = codec.dumps(codec.encode(verdict.focus, citing))
        texts, words = (codec.dumps(intent), codec.dumps(result)), citing.words or None
        digest = chain.step_digest(job.turn.salt, *texts, focus, words)
        place = own, seq, dispatch.step
        step = StepRow(
            *place, final, job.now, *texts, digest, b"", codec.FORMAT, RULES, focus, words
        )
        head = chain.link(job.head, job.operator, job.engagement, job.turn, step, versions, briefs)
        step = step._replace(hash=head)

        self.steps.append(step)
        self.versions += versions
        self.briefs += briefs
        self.seats += members.rows_for(own, seq, verdict.events)
        self.items += [item_row(write.item, job.operator) for write in verdict.writes]
        self.clients.append((own, state.speaker.client, verdict.focus.model_dump_json()))
        self.moves.append(
            (
                own,
                *((seq, 0) if final else (seq - 1, step.step + 1)),
                state.last_number + sum(row.version == 1 for row in versions),
                verdict.held_notes,
                state.last_brief + len(briefs),
                head,
            )
        )
        if not final:
            rest = dispatch.intent.model_copy(update={"commands": verdict.remaining})
            return dispatch.model_copy(update={"step": step.step + 1, "intent": rest})
        who = job.operator, job.engagement, job.turn.turn_id, job.turn.time_zone, job.turn.member
        earlier = [codec.encode(event, None) for event in state.earlier]
        listed = verdict.tray[: results.cards_worded([*earlier, *result["events"]])]
        held = [codec.encode_card(item.card, Place("v", *item.ref)) for item in listed]
        return codec.dumps(results.entry(who, step, intent, result, earlier, held))

    async def append(self, db: Connection, outbox: Sequence[tuple[str, str]] = ()) -> list[int]:
        """Gives the ids of the outbox rows."""
        if self.seats:
            await db.executemany(sql("set_member"), self.seats)
        enqueued: list[int] = await db.fetchval(
            _APPEND,
            *(self.steps, self.versions, self.briefs, self.items, self.clients),
            [stream for stream, _ in outbox],
            [body for _, body in outbox],
            *zip(*self.moves, strict=True),
        )
        return enqueued


def _step_result(job: Job, verdict: Verdict) -> StepResult:
    final = not verdict.remaining
    question = verdict.focus.question if final else None
    return StepResult(
        events=verdict.events,
        outcome=verdict.outcome or job.outcome,
        remaining=verdict.remaining,
        tray=tuple((item.number, item.version) for item in verdict.tray) if final else (),
        held_total=verdict.held_total if final else 0,
        question=question.prompt if question and job.now < question.prompt.expires_at else None,
        findings=job.findings,
        shared_grants=job.shared_grants,
    )


def _version_row(job: Job, write: Write) -> VersionRow:
    item, dispatch = write.item, job.dispatch
    fields = columns(item) | {
        "was_revision_of": item.version - 1 or None,
        "actor_kind": write.actor_kind,
        "actor_name": write.actor_name,
        "authority": list(write.authority) if write.authority else None,
        "cause_id": dispatch.engagement_id,
        "seq": dispatch.seq,
        "step": dispatch.step,
        "created_at": job.now,
    }
    before = job.state.items.get(item.number)
    # What is written in another engagement is a grant's withdrawal.
    if item.engagement_id != dispatch.engagement_id or (before and _text(before) == _text(item)):
        fields |= {"content": None, "source": None, "dates": None}
    row = VersionRow._make(map(fields.get, VersionRow._fields))
    return row._replace(digest=chain.version_digest(job.turn.salt, row))


def _brief_row(job: Job, brief: Brief) -> BriefRow:
    return BriefRow(
        engagement_id=job.dispatch.engagement_id,
        version=brief.version,
        content=None,
        notes=brief.notes,
        actor_kind=brief.actor_kind,
        authority=list(brief.authority) if brief.authority else None,
        seq=job.dispatch.seq,
        step=job.dispatch.step,
        created_at=job.now,
        digest=None,
    )
