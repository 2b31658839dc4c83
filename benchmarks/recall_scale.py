"""How long one search takes among 10,000 notes in an engagement, and among 100,000.

The notes are synthetic: a person, a deed, a thing and a place, drawn so that a few words are in
thousands of notes and most are rare. To spare minutes of model time, a note's vector is the sum
of the model's vectors for those four parts, and the graph is built in one go. The words are
filed, and the questions embedded and answered, by the product's own code.

`python -m benchmarks.recall_scale` measures instead how much the HNSW index misses.
"""

import asyncio
import itertools
import random
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from benchmarks.load import WrongResult
from sayso.models.embedding import Embedder, load_embedder, unit
from sayso.models.reranking import load_reranker
from sayso.schemas.intents import Recall
from sayso.search.filing import file_words
from sayso.search.index import GATHERED, nearest
from sayso.search.indexer import BEFORE_EVERY_SHELF
from sayso.search.question import read_question
from sayso.search.search import Search
from sayso.search.shelves import load_scopes, query, transaction
from sayso.settings import Settings
from sayso.store.database import Pool, open_pool
from sayso.store.migrate import migrate
from tests.support.servers import own_servers

SIZES = (10_000, 100_000)
QUESTIONS = 120
BATCH = 2_000
OPEN = "INSERT INTO engagements (operator, name) VALUES ('bench', 'recall') RETURNING id"

_SYLLABLES = "ka lo mi ra ten vor shi del an bru fen gil os pa tur wen"
_DEEDS = """bought sold painted repaired borrowed lost found cleaned ordered returned moved packed
    measured photographed insured delivered inspected replaced donated wrapped"""
_QUALITIES = "red blue green old new small large wooden broken spare heavy antique"
_OBJECTS = """bicycle ladder piano kettle passport camera sofa lamp tent guitar printer mirror
    suitcase drill carpet clock laptop stove umbrella telescope desk helmet canoe blanket vase"""
_ROOMS = "garage attic office market station harbour library workshop kitchen school"

NAMES = ["".join(parts).title() for parts in itertools.product(_SYLLABLES.split(), repeat=3)]
random.Random(0).shuffle(NAMES)
PARTS = (
    NAMES[:3_000],
    _DEEDS.split(),
    [f"{quality} {thing}" for thing in _OBJECTS.split() for quality in _QUALITIES.split()],
    [f"{town} {room}" for town in NAMES[3_000:3_100] for room in _ROOMS.split()],
)
ASKED = (
    "what do you know about {person}?",
    "who {deed} the {thing}?",
    "where is the {thing} that {person} {deed}?",
    "what happened at the {place}?",
    "tell me about {misspelt}",
    "what is the boiling point of nitrogen?",
)


async def measure(
    database_url: str,
    embedder: Embedder | None,
    sizes: tuple[int, ...] = SIZES,
    runs: int = 1,
) -> dict[int, list[list[float]]]:
    """By number of notes, each run's seconds for each search. Needs an empty, migrated database."""
    drawn = _draw(max(sizes))
    seconds = {}
    reranker = await asyncio.to_thread(load_reranker, Settings())
    async with open_pool(database_url) as pool:
        search = Search(pool, lambda: embedder, lambda: reranker)
        engagement_id = await pool.fetchval(OPEN)
        for loaded, size in itertools.pairwise((0, *sizes)):
            await _add_notes(pool, engagement_id, drawn[loaded:size], loaded + 1)
            if embedder and await pool.fetchval("SELECT vectors FROM recall_features"):
                await _add_vectors(pool, embedder, drawn[loaded:size], loaded + 1)
            await pool.execute("VACUUM ANALYZE")
            asked_about = drawn[: min(sizes)]
            await _ask(search, engagement_id, asked_about)  # Warms the caches.
            seconds[size] = [await _ask(search, engagement_id, asked_about) for _ in range(runs)]
    return seconds


def _draw(count: int) -> np.ndarray:
    """For each note, an index into each of PARTS, by Zipf's law."""
    generator = np.random.default_rng(0)
    odds = [1 / np.arange(1, len(part) + 1) for part in PARTS]
    return np.stack([generator.choice(len(p), count, p=p / p.sum()) for p in odds], axis=1)


def _parts(note: np.ndarray) -> dict[str, str]:
    chosen = (part[index] for part, index in zip(PARTS, note, strict=True))
    return dict(zip(("person", "deed", "thing", "place"), chosen, strict=True))


async def _add_notes(pool: Pool, engagement_id: int, drawn: np.ndarray, first: int) -> None:
    await pool.execute(
        """INSERT INTO items (engagement_id, number, operator, version, kind, state, content,
                              about_me, seq, client, said_at, fingerprint)
           SELECT $1, $2 + n - 1, 'bench', 2, 'note', 'committed', content, false, n, 'bench',
                  $4, n
           FROM unnest($3::text[]) WITH ORDINALITY AS given (content, n)""",
        engagement_id,
        first,
        ["{person} {deed} the {thing} at the {place}".format(**_parts(note)) for note in drawn],
        datetime.now(UTC),
    )
    await file_queued_words(pool)


async def file_queued_words(pool: Pool) -> None:
    while True:
        async with transaction(pool) as connection:
            entries = await connection.fetch(query("queued_next"), BEFORE_EVERY_SHELF, BATCH)
            if not entries:
                return
            await file_words(connection, entries)


async def _add_vectors(pool: Pool, embedder: Embedder, drawn: np.ndarray, first: int) -> None:
    part_vectors = [await asyncio.to_thread(embedder.encode, part) for part in PARTS]

    def rows() -> Iterator[tuple[int, list[float]]]:
        for number, note in enumerate(drawn, first):
            parts = [vectors[index] for vectors, index in zip(part_vectors, note, strict=True)]
            yield number, unit(np.sum(parts, axis=0)).tolist()

    async with pool.acquire() as connection, connection.transaction():
        await connection.execute(
            "CREATE TEMPORARY TABLE made (number integer, embedding real[]) ON COMMIT DROP"
        )
        await connection.copy_records_to_table("made", records=rows())
        await connection.execute(
            """DROP INDEX recall_notes_near;
               INSERT INTO recall_passages
               SELECT shelf, number, engagement_id, 0, embedding::halfvec
               FROM made JOIN recall_notes USING (number)"""
        )
    await build_graph(pool)


async def build_graph(pool: Pool) -> None:
    await pool.execute("UPDATE recall_notes SET change = 0 WHERE change IS NULL")
    await pool.execute("SET LOCAL maintenance_work_mem = '400MB'; SELECT recall_extend()")


def _questions(drawn: np.ndarray) -> list[tuple[str, bool]]:
    """Each with whether a note answers it. They are the same at every size."""
    questions = []
    for note, asked in zip(drawn[::7][:QUESTIONS], itertools.cycle(ASKED)):
        parts = _parts(note)
        misspelt = parts["person"] + parts["person"][-1]
        questions.append((asked.format(**parts, misspelt=misspelt), asked != ASKED[-1]))
    return questions


async def _ask(search: Search, engagement_id: int, drawn: np.ndarray) -> list[float]:
    seconds = []
    for question, answerable in _questions(drawn):
        started = time.perf_counter()
        found = await search.find(engagement_id, Recall(query=question))
        seconds.append(time.perf_counter() - started)
        if answerable and not found.refs:
            raise WrongResult(f"nothing was found for {question!r}")
    return seconds


async def graph_misses(pool: Pool, embedder: Embedder, engagement_id: int) -> dict[int, float]:
    """By k, the share of a question's k nearest notes that gathering by meaning does not find.

    Many notes are equally near, so one that is found counts if it is as near as the kth.
    """
    distances = """SELECT (embedding <#> (SELECT $1::real[]::halfvec)) + 0 FROM recall_passages
                   WHERE $2::integer[] IS NULL OR number = ANY ($2) ORDER BY 1 LIMIT 10"""
    missed: dict[int, list[float]] = {1: [], 10: []}
    for question, answerable in _questions(_draw(max(SIZES))[: min(SIZES)]):
        if not answerable:
            continue
        subject = read_question(question, datetime.now(UTC)).subject
        vector = embedder.encode([subject])[0]
        async with transaction(pool) as connection:
            scope = (await load_scopes(connection, [engagement_id]))[engagement_id]
            numbers = [place.number for place in await nearest(connection, scope, vector, GATHERED)]
        exact, found = [
            await pool.fetch(distances, vector.tolist(), among) for among in (None, numbers)
        ]
        for k, shares in missed.items():
            shares.append(1 - sum(row[0] <= exact[k - 1][0] for row in found[:k]) / k)
    return {k: float(np.mean(shares)) for k, shares in missed.items()}


async def main() -> None:
    embedder, drawn = load_embedder(Settings()), _draw(max(SIZES))
    if embedder is None:
        raise SystemExit("This needs the local model.")
    with tempfile.TemporaryDirectory(prefix="sayso-recall-") as folder:
        Path(folder).chmod(0o755)
        async with own_servers(Settings(data_dir=Path(folder, "data"))) as urls:
            await migrate(urls.database)
            async with open_pool(urls.database) as pool:
                engagement_id = await pool.fetchval(OPEN)
                await _add_notes(pool, engagement_id, drawn, 1)
                await _add_vectors(pool, embedder, drawn, 1)
                await pool.execute("VACUUM ANALYZE")
                for k, share in (await graph_misses(pool, embedder, engagement_id)).items():
                    print(f"Of the nearest {k} among {len(drawn):,} notes, {share:.1%} are missed.")


if __name__ == "__main__":
    asyncio.run(main())
