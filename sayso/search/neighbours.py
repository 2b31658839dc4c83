"""What lies near a draft: saved notes, the one that it outdates, and a draft that it rewords."""

import asyncio
import time
from datetime import UTC, datetime

from prometheus_client import Counter

from sayso.schemas.findings import Findings, Neighbours
from sayso.schemas.limits import RECALLED
from sayso.schemas.records import Ref
from sayso.search import english
from sayso.search.index import Index
from sayso.search.notes import Candidate, Gathered
from sayso.search.outdating import MARKED, POSSIBLE, endings, restates
from sayso.search.question import telling_words
from sayso.search.scores import announces_a_change
from sayso.search.sentence import READ_CHARS, Sentence
from sayso.search.shelves import Scope, load_scopes
from sayso.search.topics import resembled

SHOWN = 3
GATHERED = 8
NEAR = 0.75
"""The fit at which a note is shown beside a draft that is unlikely to outdate it."""
LOOK_UP_WORDS = 5

DRAFTS_COMPARED = 50
FILED_FOR_A_DRAFT = 200
CROWD = 8
CROWDED_SECONDS = 0.5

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
        self._batch: tuple[list[int], asyncio.Task[dict[int, Scope]]] | None = None

    async def find(self, engagement_id: int, quest: Neighbours) -> Findings:
        self._in_hand += 1
        try:
            scopes = await asyncio.shield(self._join_batch(engagement_id))
            LOOKED.labels("looked" if scopes else "skipped").inc()
            return await self._look(scopes[engagement_id], quest) if scopes else Findings()
        finally:
            self._in_hand -= 1

    def _join_batch(self, engagement_id: int) -> asyncio.Task[dict[int, Scope]]:
        if self._batch is None:
            new: list[int] = []
            self._batch = new, asyncio.create_task(self._load(new))
        ids, loading = self._batch
        ids.append(engagement_id)
        return loading

    async def _load(self, ids: list[int]) -> dict[int, Scope]:
        self._batch = None
        if self._in_hand > CROWD:
            self._crowded_until = time.monotonic() + CROWDED_SECONDS
        if time.monotonic() < self._crowded_until:
            return {}
        return await load_scopes(self._index.pool, ids, drafts=DRAFTS_COMPARED)

    async def _look(self, scope: Scope, quest: Neighbours) -> Findings:
        rewords, findings = await self._reworded(scope, quest.text), Findings()
        if not scope.empty:
            scope = await self._index.file_newest(scope, FILED_FOR_A_DRAFT)
            await self._index.embed_for_a_draft(scope)
            findings = await saved_near(self._index, scope, quest)
        return findings.model_copy(update={"rewords": rewords}) if rewords else findings

    async def _reworded(self, scope: Scope, text: str) -> Ref | None:
        """The waiting draft that says the same."""
        if not scope.drafts:
            return None
        words = set(text[:READ_CHARS].lower().split())
        number, version, content = max(
            scope.drafts, key=lambda draft: len(words.intersection(draft[2].lower().split()))
        )
        new, old = _draft(text), _draft(content)
        if 2 * len(new.sentence.stems & old.sentence.stems) < len(new.sentence.stems):
            return None
        if embedder := self._index.embedder():
            await asyncio.to_thread(lambda: (new.embed(embedder), old.embed(embedder)))
        return Ref(scope.engagement_id, number, version) if restates(new, old) else None


def _draft(text: str) -> Candidate:
    return Candidate(Ref(0, 0, 0), datetime.now(UTC), text, frozenset())


async def saved_near(
    index: Index, scope: Scope, quest: Neighbours, itself: int | None = None
) -> Findings:
    """`itself` is the number of the note whose neighbours were asked for."""
    # Two notes are not related by a small number.
    words = [w for w in telling_words(quest.text[:READ_CHARS]) if len(w) > 3 or not w.isdigit()]
    found = await index.gather(scope, quest.text, words, most=GATHERED, asked=False)
    found.notes = [note for note in found.notes if note.ref[:2] != (scope.engagement_id, itself)]
    if found.lacks_vectors() and (embedder := index.embedder()):
        await asyncio.to_thread(found.embed, embedder)
    draft = _draft(quest.text)
    draft.vector = found.vector
    draft.known_change = announces_a_change(quest.text, await index.read(quest.text))
    return compare(draft, found, scope.engagement_id, quest.may_be_lookup)


def compare(draft: Candidate, found: Gathered, here: int, may_be_lookup: bool) -> Findings:
    notes = sorted(found.notes, key=found.fit, reverse=True)[:GATHERED]
    ended = [each for each in endings(draft, notes) if each.odds >= POSSIBLE]
    near = [each.note for each in ended] + [note for note in notes if found.fit(note) >= NEAR]
    marked = ended[0].note.ref if ended and ended[0].odds >= MARKED else None
    had = [n.ref for n in notes if may_be_lookup and _looks_up(draft.sentence, n.sentence)]
    return Findings(
        best=tuple(had[:RECALLED]),
        total=len(had),
        near=tuple(dict.fromkeys(note.ref for note in near))[:SHOWN],
        outdated=marked if marked and marked.engagement_id == here else None,
        topic_of=resembled(found, [n for n in notes if n.ref.engagement_id == here], marked),
    )


def _looks_up(few: Sentence, note: Sentence) -> bool:
    """A few words that state nothing, all of which the note has, with more."""
    words = [word for word in few.words if word.folded not in english.ARTICLES]
    if not 0 < len(words) <= LOOK_UP_WORDS or few.plain & english.VERBS_OF_A_SENTENCE:
        return False
    if "date" in few.kinds() or few.negated != note.negated or few.own_values(note):
        return False
    has_all = all(word.stems or word.folded in note.plain for word in words)
    return has_all and bool(few.stems) and few.stems < note.stems
