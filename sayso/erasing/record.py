"""Erasing in PostgreSQL: all of it within the transaction of the step that claims it."""

import os
from collections.abc import AsyncIterator, Collection
from typing import NamedTuple

from sayso.erasing import leftovers
from sayso.erasing.doomed import NEEDLES, Doomed
from sayso.erasing.queries import query
from sayso.erasing.redacting import has_words, redacted
from sayso.handlers.step import Verdict
from sayso.language.tokens import WORD
from sayso.schemas import limits
from sayso.schemas.intents import Erase
from sayso.schemas.references import OPEN
from sayso.schemas.results import Erased, Holder
from sayso.store import chain, whole_turns
from sayso.store.database import Connection
from sayso.store.jobs import Job
from sayso.store.rows import RedactionRow
from sayso.store.whole_turns import WholeTurn

PAGE = 50
_SELDOM_CHANGED = frozenset({"steps", "briefs", "replies"})
"""These are large and mostly hold references, so they are rewritten only if words went."""


class Change(NamedTuple):
    before: WholeTurn
    after: WholeTurn

    @property
    def loses_its_text(self) -> bool:
        return self.before.turn.text != self.after.turn.text


async def carry_out(db: Connection, job: Job, verdict: Verdict) -> Verdict:
    """Erases what the verdict says is erased, and adds to its event what that came to."""
    event = next((event for event in verdict.events if isinstance(event, Erased)), None)
    if event is None:
        return verdict
    cause = own, seq, _ = job.dispatch.engagement_id, job.dispatch.seq, job.dispatch.step
    numbers = [write.item.number for write in verdict.writes]
    await db.execute(query("take_time"))
    await db.execute(query("lock"), job.operator)
    doomed = await doom(db, own, numbers, event.turn, event.member, everything=event.everything)
    named = job.command.target.numbers if isinstance(job.command, Erase) else ()
    kept = event.kept or await holders(db, doomed, named)

    redactions: list[RedactionRow] = []
    exchanges, clean = 0, set(_SELDOM_CHANGED)
    async for page in changes(db, doomed, through=seq):
        sealed = [_resealed(change, cause) for change in page]
        clean -= await _redact(db, page, sealed)
        redactions += [whole.redaction for whole in sealed if whole.redaction]
        exchanges += sum(change.loses_its_text for change in page)
        job.turn = next((whole.turn for whole in sealed if whole.turn[:2] == (own, seq)), job.turn)
    await db.execute(query("empty_items"), own, numbers)
    await db.execute(query("forget"), own, numbers, event.everything)
    await leftovers.clear(db, job.operator, doomed, [row[:2] for row in redactions], seq)
    await db.execute("INSERT INTO compactions (clean) VALUES ($1)", clean)

    done = event.model_copy(
        update={
            "exchanges": exchanges,
            "kept": kept,
            "left": tuple(await db.fetchval(query("left"))),
            "redactions": chain.redactions_digest(redactions),
        }
    )
    return verdict._replace(events=tuple(done if e is event else e for e in verdict.events))


async def doom(
    db: Connection,
    own: int,
    numbers: Collection[int],
    turn: int | None,
    member: str | None,
    *,
    everything: bool,
) -> Doomed:
    rows = await db.fetch(query("versions"), own, numbers)
    doomed = Doomed(
        own,
        {(row["number"], row["version"]): row["content"] for row in rows},
        {(row["cause_id"], row["cause_seq"]) for row in rows if row["is_new"]},
        turn,
        everything,
        member,
    )
    if not doomed.wholesale:
        doomed.sought |= doomed.texts
    for whole in await whole_turns.fetch(db, [(own, turn)] if turn else []):
        if has_words(whole) and whole.turn.text:
            doomed.sought.add(whole.turn.text)
    return doomed


async def changes(db: Connection, doomed: Doomed, through: int) -> AsyncIterator[list[Change]]:
    """What would change, in every engagement of the operator. It reads the engagement's own turns
    `through` that seq, and the others' as far as they are decided."""
    own, few = doomed.engagement_id, len(doomed.numbers) <= NEEDLES
    needles = doomed.needles() if few else None
    references = [f"%{OPEN}v{own}.{number}.%" for number in doomed.numbers if few]
    wanted = own, through, doomed.numbers, doomed.turn, needles, references
    suspects = [(row[0], row[1]) for row in await db.fetch(query("suspects"), *wanted)]
    for start in range(0, len(suspects), PAGE):
        found = await whole_turns.fetch(db, suspects[start : start + PAGE])
        page = (Change(whole, redacted(whole, doomed)) for whole in found)
        if changed := [change for change in page if change.before != change.after]:
            yield changed


async def holders(db: Connection, doomed: Doomed, named: Collection[int]) -> tuple[Holder, ...]:
    """The operator's other notes that have the words too: a text whole, a sentence that was split
    from the notes `named`, or nothing but words of one of those."""
    if doomed.wholesale:
        return ()
    sources = [_words(text) for (number, _), text in doomed.versions.items() if number in named]
    found: dict[Holder, None] = {}
    wanted = doomed.engagement_id, doomed.numbers, doomed.turn, doomed.needles(), named
    async for row in db.cursor(query("holders"), *wanted, prefetch=500):
        words = _words(row["content"])
        is_part = len(words) > 1 and any(words <= source for source in sources)
        if is_part or row["derived"] or doomed.is_in(row["content"]):
            found[Holder(row["engagement"], row["number"])] = None
        if len(found) == limits.NUMBERS_LISTED:
            break
    return tuple(found)


def _words(text: str) -> set[str]:
    return set(WORD.findall(text.casefold()))


def _resealed(change: Change, cause: tuple[int, int, int]) -> WholeTurn:
    before, after = change
    after = after._replace(turn=after.turn._replace(salt=os.urandom(chain.SALT_BYTES)))
    steps = len(after.steps)
    # An erasure must not make a turn that was tampered with verify again.
    digest = b"" if any(before.altered()) else after.remains(steps)
    position = before.redaction.position + 1 if before.redaction else 1
    row = RedactionRow(after.turn.engagement_id, after.turn.seq, steps, digest, *cause, position)
    return after._replace(redaction=row)


async def _redact(db: Connection, page: list[Change], sealed: list[WholeTurn]) -> set[str]:
    """Gives the tables in which more than the turn changed."""

    def changed(rows: str) -> list[object]:
        pairs = (zip(getattr(a, rows), getattr(b, rows), strict=True) for a, b in page)
        return [new for turn in pairs for old, new in turn if new != old]

    rows = {table: changed(table) for table in ("steps", "versions", "briefs")}
    rows["replies"] = [after.reply for before, after in page if after.reply != before.reply]
    redactions, turns = [whole.redaction for whole in sealed], [whole.turn for whole in sealed]
    await db.execute("SELECT redact($1, $2, $3, $4, $5, $6)", redactions, turns, *rows.values())
    return {table for table in rows if rows[table]}
