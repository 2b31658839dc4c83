"""Earlier versions. They are not indexed, so that a corrected note leaves nothing there."""

import asyncio
from collections import defaultdict
from datetime import datetime, time

from sayso.schemas.records import Ref
from sayso.search.filing import terms_of
from sayso.search.index import Index
from sayso.search.notes import Candidate
from sayso.search.periods import Period
from sayso.search.shelves import Scope, query, transaction
from sayso.search.terms import word_pattern

CHANGED_NOTES_READ = 1_000
EARLIER_TEXTS = 20


async def earlier_texts(
    index: Index, scope: Scope, words: list[str], current: list[Candidate]
) -> list[Candidate]:
    """Those that have the words, and those of the current notes. The latest come first."""
    if scope.reader == "narrow":
        return []
    here, patterns = scope.engagement_id, [word_pattern(word) for word in words]
    numbers = [note.ref.number for note in current if note.ref.engagement_id == here]
    arguments = (
        here,
        CHANGED_NOTES_READ,
        patterns,
        numbers,
        EARLIER_TEXTS,
        scope.reader,
        scope.joined,
    )
    async with transaction(index.pool) as connection:
        rows = await connection.fetch(query("earlier"), *arguments)
    terms = await asyncio.to_thread(lambda: [frozenset(terms_of(row)) for row in rows])
    return [
        Candidate(
            Ref(*row[:3]),
            row["said_at"],
            row["content"],
            own,
            earlier=True,
            ended_at=row["ended_at"],
        )
        for row, own in zip(rows, terms, strict=True)
    ]


def in_force(notes: list[Candidate], days: Period) -> list[Candidate]:
    """Of each note, the version that held on those days, or else the current one."""

    def began(note: Candidate) -> datetime:
        """The first day that it mentions, or else when it was said."""
        if note.days:
            return datetime.combine(note.days[0], time(), days.start.tzinfo)
        return note.said_at

    versions = defaultdict(list)
    for note in sorted(notes, key=lambda note: note.ref):
        if not note.ended_at or note.ended_at >= days.start:
            versions[note.ref[:2]].append(note)
    chosen = []
    for texts in versions.values():
        held = [note for note in texts if began(note) < days.end]
        # One that was replaced in the course of those days held for part of them.
        first = max((at for at, note in enumerate(held) if began(note) <= days.start), default=0)
        for note in held[first:]:
            # A lone note that names another day, such as April's bill, is about that day.
            lasting = len(texts) > 1 or not note.days or note.sentence.plain & {"since", "from"}
            note.held_then = bool(lasting)
        chosen += held[first:] or [note for note in texts if not note.earlier]
    return chosen
