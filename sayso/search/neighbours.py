"""What lies near a draft: saved notes, the one that it outdates, and a draft that it rewords."""

import asyncio
import re
import time

from asyncpg import Record
from prometheus_client import Counter

from sayso.models.embedding import Embedder
from sayso.schemas.findings import Findings, Neighbours
from sayso.schemas.limits import RECALLED
from sayso.schemas.records import Ref
from sayso.search.comparing import gives_another_value, looks_up, may_restate, tells_of_a_change
from sayso.search.index import Candidate, Gathered, Index
from sayso.search.question import telling_words
from sayso.search.ranking import shortlist
from sayso.search.sentence import READ_CHARS, Sentence
from sayso.search.shelves import Scope, query
from sayso.search.terms import note_words

SHOWN = 3
COMPARED = 8
WORDS = 0.5
"""What having all of a draft's terms is worth, beside the similarity."""
NEAR = 0.25
NEAR_WHEN_ASKED = 0.15
"""Someone who asks for related notes would rather see a far one than miss one."""
SOME_TERMS = 0.3

DRAFTS_COMPARED = 50
REWORDED = 0.88
FILED_FOR_A_DRAFT = 200
CROWD = 8
CROWDED_SECONDS = 0.5

_WORD = re.compile(r"\w+")

LOOKED = Counter(
    "sayso_neighbours",
    "New drafts, by whether their neighbours were looked for or skipped to keep up",
    ["outcome"],
)


class Neighbourhood:
    """Serves every hold, so calls that come together share one query, which is often the last.

    Drafts that come faster than they are served pile up into a crowd. A crowd goes without, and
    so does whatever follows it closely, so that turns never wait for the model under load.
    """

    def __init__(self, index: Index) -> None:
        self._index = index
        self._in_hand = 0
        self._crowded_until = 0.0
        self._batch: tuple[list[int], asyncio.Task[dict[int, Record] | None]] | None = None

    async def find(self, engagement_id: int, quest: Neighbours) -> Findings:
        self._in_hand += 1
        try:
            glances = await asyncio.shield(self._join_batch(engagement_id))
            LOOKED.labels("skipped" if glances is None else "looked").inc()
            if not glances or engagement_id not in glances:
                return Findings()
            return await self._look(engagement_id, quest, glances[engagement_id])
        finally:
            self._in_hand -= 1

    def _join_batch(self, engagement_id: int) -> asyncio.Task[dict[int, Record] | None]:
        if self._batch is None:
            new: list[int] = []
            self._batch = new, asyncio.create_task(self._glance(new))
        ids, glancing = self._batch
        ids.append(engagement_id)
        return glancing

    async def _glance(self, ids: list[int]) -> dict[int, Record] | None:
        self._batch = None
        if self._in_hand > CROWD:
            self._crowded_until = time.monotonic() + CROWDED_SECONDS
        if time.monotonic() < self._crowded_until:
            return None
        rows = await self._index.pool.fetch(query("glance"), ids, DRAFTS_COMPARED, READ_CHARS)
        return {row["id"]: row for row in rows}

    async def _look(self, engagement_id: int, quest: Neighbours, glance: Record) -> Findings:
        findings = Findings()
        if glance["saved"]:
            scope = await self._index.open(engagement_id, backlog=FILED_FOR_A_DRAFT)
            await self._index.embed_for_a_draft(scope)
            findings = await saved_near(self._index, scope, quest)
        if drafts := glance["drafts"]:
            draft = await asyncio.to_thread(_reworded, quest.text, drafts, self._index.embedder)
            if draft:
                return findings.model_copy(update={"rewords": Ref(engagement_id, *draft)})
        return findings


async def saved_near(
    index: Index, scope: Scope, quest: Neighbours, itself: int | None = None
) -> Findings:
    """`itself` is the number of the note whose neighbours were asked for."""
    text = quest.text[:READ_CHARS]
    found = await index.gather(scope, text, telling_words(text), mend=False)
    found.notes = [note for note in found.notes if note.ref[:2] != (scope.engagement_id, itself)]
    least = NEAR if itself is None else NEAR_WHEN_ASKED
    if found.vector is None:
        least = WORDS * SOME_TERMS
    return await asyncio.to_thread(_compare, quest, found, index.embedder, scope, least)


def _compare(
    quest: Neighbours, found: Gathered, embedder: Embedder | None, scope: Scope, least: float
) -> Findings:
    draft, here = Sentence(quest.text), scope.engagement_id

    def nearness(note: Candidate) -> float:
        return (found.similarity(note) or 0.0) + WORDS * found.weight(note)

    notes = sorted(shortlist(found, embedder, COMPARED), key=nearness, reverse=True)
    near = [note for note in notes if nearness(note) >= least]
    outdated = next(
        (note for note in near if gives_another_value(draft, note.sentence)), None
    ) or next(
        (n for n in near[:1] if tells_of_a_change(draft, n.sentence, found.similarity(n))), None
    )
    if outdated:
        near = [outdated, *(note for note in near if note is not outdated)]
    had = [note.ref for note in notes if quest.may_be_lookup and looks_up(draft, note.sentence)]
    return Findings(
        best=tuple(had[:RECALLED]),
        total=len(had),
        near=tuple(note.ref for note in near[:SHOWN]),
        outdated=outdated.ref if outdated and outdated.ref.engagement_id == here else None,
    )


def _reworded(
    text: str, drafts: list[tuple[int, int, str]], embedder: Embedder | None
) -> tuple[int, int] | None:
    """The number and version of the waiting draft that says the same."""
    new, words = Sentence(text), set(note_words(text[:READ_CHARS]))
    shared, number, version, content = max(
        (len(words.intersection(_WORD.findall(content.lower()))), number, version, content)
        for number, version, content in drafts
    )
    old = Sentence(content)
    if not shared or 2 * len(new.stems & old.stems) < len(new.stems) or not may_restate(new, old):
        return None
    own = [w for a, b in ((new, old), (old, new)) for w in a.words if w.tells and b.lacks(w)]
    if not embedder:
        return None if own else (number, version)
    # Two rare words, such as the names of drugs, look alike to the model.
    if not all(embedder.knows(word.folded) for word in own):
        return None
    ours, theirs = embedder.minilm.encode([text, content])
    return (number, version) if ours @ theirs >= REWORDED else None
