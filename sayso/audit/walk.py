"""One pass over the record's tables side by side, in the order of the chains."""

import json
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from asyncpg import Record
from pydantic import ValidationError

from sayso.audit import authority
from sayso.audit.faults import Check, Faults
from sayso.audit.heads import Head
from sayso.audit.ledger import Ledger, Ledgers, Line, lines_for, stated_in
from sayso.audit.snapshot import Progress, SortedRows, query
from sayso.schemas.base import Role
from sayso.schemas.results import Erased, Seated
from sayso.schemas.steps import StepResult
from sayso.store import chain, codec, format_1
from sayso.store.database import Connection
from sayso.store.items import item_from
from sayso.store.rows import BriefRow, RedactionRow, StepRow, TurnRow, VersionRow
from sayso.store.whole_turns import WholeTurn

_TURN = ("engagement_id", "seq")


@dataclass(slots=True)
class Counts:
    engagements: int = 0
    turns: int = 0
    in_flight: int = 0
    steps: int = 0
    versions: int = 0
    briefs: int = 0
    replies: int = 0
    erasures: int = 0
    kept_heads: int = 0


@dataclass(slots=True)
class _Chain:
    """One engagement, as far as it has been walked."""

    engagement: Record
    seq: int = 0
    last: StepRow | None = None
    seats: dict[str, tuple[str | None, Role, int]] = field(default_factory=dict)
    """Each member's name for the engagement, role, and the seq at which they joined."""

    def role_of(self, member: str | None) -> Role | None:
        return "owner" if member is None else self.seats.get(member, (None, None))[1]

    @property
    def head(self) -> bytes:
        # The stored hash, so that one altered row is one fault and not all that follow it.
        return self.last.hash if self.last else b""


class Walk:
    def __init__(self, db: Connection, faults: Faults, progress: Progress) -> None:
        self.counts = Counts()
        self._db = db
        self._faults = faults
        self._progress = progress
        self._turns = self._open("turns", _TURN, 500, "a turn belongs to no engagement")
        self._steps = self._open("steps", _TURN, 500, "a step belongs to no turn")
        self._replies = self._open("replies", _TURN, 500, "a reply belongs to no turn")
        self._versions = self._open(
            "versions", ("cause_id", "seq", "step"), 500, "a version belongs to no step"
        )
        self._briefs = self._open("briefs", (*_TURN, "step"), 10, "a brief belongs to no step")

    def _open(self, name: str, key: tuple[str, ...], page: int, problem: str) -> SortedRows:
        def stray(found: tuple[int, ...]) -> None:
            self._faults.add("orphan", found[0], found[1], problem)

        return SortedRows(self._db, name, key, page, stray)

    async def heads(self) -> AsyncIterator[Head]:
        """Checks each engagement, and then gives its head."""
        total = await self._db.fetchval(query("turn_count"), None, None)
        async for engagement in self._db.cursor(query("engagements"), prefetch=500):
            self.counts.engagements += 1
            walked = _Chain(engagement)
            while row := await self._turns.next(engagement["id"]):
                redaction = row["redaction"] and RedactionRow._make(row["redaction"])
                whole = WholeTurn(TurnRow._make(row[:-2]), [], [], [], None, redaction)
                await self._turn(walked, whole, row["open"])
                self.counts.turns += 1
                self._progress(self.counts.turns, total)
            self._ending(walked)
            if last := walked.last:
                yield Head(
                    operator=engagement["operator"],
                    engagement=engagement["name"],
                    seq=last.seq,
                    step=last.step,
                    hash=last.hash.hex(),
                )
        for rows in (self._turns, self._steps, self._versions, self._briefs, self._replies):
            await rows.drain()

    def _fault(self, check: Check, turn: TurnRow, problem: str) -> None:
        self._faults.add(check, turn.engagement_id, turn.seq, problem)

    def _ending(self, walked: _Chain) -> None:
        engagement = walked.engagement
        if walked.seq < engagement["admitted"]:
            self._faults.add("order", engagement["id"], walked.seq + 1, "the turn is missing")
        elif walked.seq > engagement["admitted"]:
            self._faults.add("order", engagement["id"], walked.seq, "the turn was never admitted")
        if walked.seats != {seat[0]: tuple(seat[1:]) for seat in engagement["seats"]}:
            self._faults.add("state", engagement["id"], None, "its members are not the record's")
        if walked.head != engagement["head"]:
            self._faults.add("chain", engagement["id"], None, "the last step is not its head")

    async def _turn(self, walked: _Chain, whole: WholeTurn, is_open: bool) -> None:
        """Fills `whole` with the turn's rows as it checks them."""
        turn = whole.turn
        if turn.seq != walked.seq + 1:
            self._faults.add("order", turn.engagement_id, walked.seq + 1, "the turn is missing")
        walked.seq = turn.seq

        reply = await self._replies.next(turn.engagement_id, turn.seq)
        stated = self._stated(turn, reply["body"]) if reply else None
        steps, ended = 0, False
        while row := await self._steps.next(turn.engagement_id, turn.seq):
            step = StepRow._make(row)
            if ended:
                self._fault("order", turn, f"step {step.step} follows the turn's final step")
            elif step.step != steps:
                self._fault("order", turn, f"step {steps} is missing")
            await self._step(walked, whole, step, stated)
            steps, ended = step.step + 1, step.final
        self._position(walked.engagement, turn, steps, ended)
        for what in whole.altered():
            self._fault("chain", turn, f"{what} does not match its digest")

        if reply is None:
            self.counts.in_flight += is_open
            if not is_open:
                self._fault("reply", turn, "the reply is missing")
            return
        self.counts.replies += 1
        if not ended:
            self._fault("reply", turn, "there is a reply but no result")
        elif chain.seal(walked.head, reply["body"]) != reply["seal"]:
            self._fault("reply", turn, "the reply does not match its seal")
        for claim in stated.unfounded() if stated else ():
            self._fault("claim", turn, f"the reply claims {claim}, which no row bears out")

    def _position(self, engagement: Record, turn: TurnRow, steps: int, ended: bool) -> None:
        if turn.seq <= engagement["applied"]:
            if not ended:
                self._fault("order", turn, "the turn's result is missing")
            return
        due = engagement["next_step"] if turn.seq == engagement["applied"] + 1 else 0
        if ended or steps != due:
            self._fault("order", turn, "the turn's steps are not where its engagement stands")

    def _stated(self, turn: TurnRow, body: str) -> Ledger | None:
        match json.loads(body):
            case {"turn_id": turn.turn_id, "seq": turn.seq, "companion_message": str(message)}:
                return Ledger(stated_in(message))
        self._fault("reply", turn, "the reply is not this turn's")
        return None

    async def _step(
        self, walked: _Chain, whole: WholeTurn, step: StepRow, stated: Ledger | None
    ) -> None:
        version_rows = await self._versions.take(*step[:3])
        brief_rows = await self._briefs.take(*step[:3])
        versions = [VersionRow._make(row[: len(VersionRow._fields)]) for row in version_rows]
        briefs = [BriefRow._make(row[: len(BriefRow._fields)]) for row in brief_rows]
        turn, operator, name = whole.turn, walked.engagement["operator"], walked.engagement["name"]

        if chain.link(walked.head, operator, name, turn, step, versions, briefs) != step.hash:
            problem = "breaks the hash chain: a row of it was altered, added or removed"
            self._fault("chain", turn, f"step {step.step} {problem}")
        claimed = None if format_1.is_bare(step) else await self._claimed(walked, turn, step)
        ledgers = Ledgers(stated, None) if format_1.is_bare(step) else Ledgers(claimed, stated)
        for row in version_rows:
            self._version(walked, turn, row, ledgers)
        for row in brief_rows:
            self._brief(operator, turn, row, ledgers)
        for claim in claimed.unfounded() if claimed else ():
            self._fault("claim", turn, f"step {step.step} claims {claim}, which no row bears out")

        walked.last = step
        whole.steps.append(step)
        whole.versions.extend(versions)
        whole.briefs.extend(briefs)
        self.counts.steps += 1
        self.counts.versions += len(versions)
        self.counts.briefs += len(briefs)

    async def _claimed(self, walked: _Chain, turn: TurnRow, step: StepRow) -> Ledger | None:
        try:
            events = codec.read(StepResult, step.result).events
        except ValidationError:
            self._fault("claim", turn, f"the result of step {step.step} cannot be read")
            return None
        for seated in (event for event in events if isinstance(event, Seated)):
            self._seat(walked, turn, seated)
        for erased in (event for event in events if isinstance(event, Erased)):
            self.counts.erasures += 1
            if turn.member or turn.actor_kind != "human":
                self._fault("actor", turn, "an erasure was not the owner's")
            rows = await self._db.fetch(query("redactions"), *step[:3])
            if chain.redactions_digest(map(RedactionRow._make, rows)) != erased.redactions:
                self._fault("chain", turn, "its redactions are not those that the erasure made")
        return Ledger(claim for event in events for claim in event.claims)

    def _seat(self, walked: _Chain, turn: TurnRow, event: Seated) -> None:
        leaves = (turn.member, None) == (event.member, event.role)
        if turn.actor_kind != "human" or (turn.member and not leaves):
            self._fault("actor", turn, f"the role of {event.member} was not set by the owner")
        called, _, joined = walked.seats.pop(event.member, (event.called, None, turn.seq))
        if event.role:
            walked.seats[event.member] = called, event.role, joined

    def _version(self, walked: _Chain, turn: TurnRow, row: Record, ledgers: Ledgers) -> None:
        operator = walked.engagement["operator"]
        place = None if row["engagement_id"] == turn.engagement_id else row["engagement"]
        what = f"version {row['version']} of {row['number']}{f' in {place}' if place else ''}"
        if problem := authority.wrong_actor(row, turn, operator, decides=row["version"] > 1):
            self._fault("actor", turn, f"{what} {problem}")
        if problem := authority.wrong_move(row, operator):
            self._fault("order", turn, f"{what} {problem}")
        # An agent needs no grant to ask for one.
        asks = row["kind"] == "grant" and row["actor_kind"] == "agent"
        unasked = row["actor_kind"] != "human" and not asks
        if unasked and (problem := authority.wrong_grant(row, "take_notes", operator)):
            self._fault("grant", turn, f"{what} {problem}")
        before, after = (row[name] and item_from(row[name], "-") for name in ("before", "after"))
        # A version that lacks the one before it is a fault of order already.
        whole = after and (before or row["version"] == 1)
        role = walked.role_of(turn.member)
        if whole and (problem := authority.wrong_role(row, role, turn.member, before, after)):
            self._fault("actor", turn, f"{what} {problem}")
        for line, certain in lines_for(before, after, place) if whole else ():
            if not ledgers.tick(line) and certain:
                self._fault("claim", turn, f"{what} was written, but nothing claims {line}")

    def _brief(self, operator: str, turn: TurnRow, row: Record, ledgers: Ledgers) -> None:
        what, asked = f"brief {row['version']}", row["actor_kind"] != "companion"
        if problem := authority.wrong_actor(row, turn, operator, decides=asked):
            self._fault("actor", turn, f"{what} {problem}")
        if not asked and (problem := authority.wrong_grant(row, "render", operator)):
            self._fault("grant", turn, f"{what} {problem}")
        if not ledgers.tick(line := Line("rendered", row["version"])):
            self._fault("claim", turn, f"{what} was written, but nothing claims {line}")
