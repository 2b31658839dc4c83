"""A turn with every row that it caused: what one salt covers, and so what is redacted together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from asyncpg import Record

from sayso.store import chain
from sayso.store.database import Database
from sayso.store.rows import BriefRow, RedactionRow, ReplyRow, StepRow, TurnRow, VersionRow
from sayso.store.sql import sql


class WholeTurn(NamedTuple):
    turn: TurnRow
    steps: list[StepRow]
    versions: list[VersionRow]
    briefs: list[BriefRow]
    reply: ReplyRow | None
    redaction: RedactionRow | None
    """The latest, if words were erased from it."""

    def remains(self, steps: int) -> bytes:
        """One digest of all that the turn and its first `steps` steps hold, for a redaction."""
        digests = (found or b"" for _, step, _, found in self._digests() if step < steps)
        return chain.digest(self.turn.salt, *(found.hex() for found in digests))

    def altered(self) -> Iterator[str]:
        """The texts that do not match their digests."""
        redacted = self.redaction.steps if self.redaction else -1
        if self.redaction and self.remains(redacted) != self.redaction.digest:
            yield "what an erasure left of the turn"
        for what, step, stored, found in self._digests():
            if step >= redacted and stored != found:
                yield what

    def _digests(self) -> Iterator[tuple[str, int, bytes | None, bytes | None]]:
        """For each row its name, its step, its stored digest, and that of what it holds now."""
        turn, salt = self.turn, self.turn.salt
        yield "the turn's text", -1, turn.digest, chain.turn_digest(salt, turn.text, turn.source)
        for s in self.steps:
            found = chain.step_digest(salt, s.intent, s.result, s.focus, s.words)
            yield f"step {s.step}", s.step, s.digest, found
        for v in self.versions:
            what = f"the text of version {v.version} of {v.number}"
            yield what, v.step, v.digest, chain.version_digest(salt, v)
        for b in self.briefs:
            what = f"the text of brief {b.version}"
            yield what, b.step, b.digest, chain.text_digest(salt, b.content)


async def fetch(db: Database, turns: Sequence[tuple[int, int]]) -> list[WholeTurn]:
    """Those of these (engagement_id, seq) that exist."""
    rows = await db.fetch(sql("whole_turns"), *zip(*turns, strict=True)) if turns else ()
    return [_whole_turn(row) for row in rows]


def _whole_turn(row: Record) -> WholeTurn:
    turn, steps, versions, briefs, reply, redaction = row
    return WholeTurn(
        TurnRow._make(turn),
        list(map(StepRow._make, steps)),
        list(map(VersionRow._make, versions)),
        list(map(BriefRow._make, briefs)),
        reply and ReplyRow._make(reply),
        redaction and RedactionRow._make(redaction),
    )
