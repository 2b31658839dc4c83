"""Gives one engagement a long past, in bulk.

The server takes ten real turns, which hold, change and save one note. Their rows are then copied
once for each further note, so every table has rows of the real size. The copies' hashes are not
recomputed: `sayso audit verify` would reject this record, but no turn reads that far back.
"""

import asyncio
from random import Random

from benchmarks.contenders import SAYSO, contender
from benchmarks.doors import stream_door
from benchmarks.load import Said, WrongResult
from benchmarks.pacing import answered_within
from benchmarks.recall_scale import build_graph, file_queued_words
from benchmarks.rig import Place
from benchmarks.sentences import sentence
from sayso.handlers.likeness import fingerprint
from sayso.models.embedding import Embedder
from sayso.store.database import Pool, open_pool

ENGAGEMENT = "long-lived"
SAMPLE_VECTORS = 400
_FIRST_TURNS = (
    ("note: The spare keys stay with the neighbours until Monday evening", "held"),
    ("show", "listed"),
    ("change 1 to Thursday", "revised"),
    ("show", "listed"),
    ("commit 1", "committed"),
    ("make a brief", "rendered"),
    *[("show", "listed")] * 4,
)
TURNS_PER_NOTE = len(_FIRST_TURNS)

_SEQ = {"seq": f"t.seq + (s.number - 1) * {TURNS_PER_NOTE}"}
_NOTE = {"number": "s.number", "content": "s.content"}
_DIFFERENCES = {
    "turns": _SEQ | {"turn_id": "md5(s.number || '-' || t.seq)"},
    "steps": _SEQ,
    "replies": _SEQ,
    "briefs": _SEQ | {"version": "s.number"},
    "versions": _SEQ | _NOTE | {"content": "CASE WHEN t.content IS NOT NULL THEN s.content END"},
}
_ITEM = _SEQ | _NOTE | {"fingerprint": "s.fingerprint"}


async def stock(place: Place, embedder: Embedder | None, notes: int) -> None:
    async with contender(SAYSO, place), stream_door(place) as ask, answered_within(0):
        for index, (text, outcome) in enumerate(_FIRST_TURNS):
            if (await ask(ENGAGEMENT, Said(f"first-{index}", "", text)))["outcome"] != outcome:
                raise WrongResult(f"{text!r} was not {outcome}")
    async with open_pool(place.database_url) as pool:
        texts = await _list_notes(pool, notes)
        await asyncio.gather(_copy_record(pool, notes), _copy_notes(pool, embedder, texts))
        await pool.execute("DROP TABLE stock")
        await pool.execute("VACUUM ANALYZE")
        await pool.execute("CHECKPOINT")
        stored = await pool.fetchval("SELECT count(*) FROM turns")
        if stored != notes * TURNS_PER_NOTE:
            raise WrongResult(f"{stored} turns were stored for {notes} notes")


async def _list_notes(pool: Pool, notes: int) -> list[str]:
    """They are like the load's notes, so a new note has many saved ones near it."""
    random = Random(0)
    texts = {number: f"{sentence(random)} (ref {number})" for number in range(2, notes + 1)}
    await pool.execute(
        "CREATE UNLOGGED TABLE stock (number integer, content text, fingerprint int8)"
    )
    rows = ((number, text, fingerprint(text)) for number, text in texts.items())
    await pool.copy_records_to_table("stock", records=rows)
    return list(texts.values())


async def _copy_record(pool: Pool, notes: int) -> None:
    for table, differences in _DIFFERENCES.items():
        await _copy(pool, table, differences)
    await pool.execute(
        "UPDATE engagements SET admitted = $1, applied = $1, last_number = $2, last_brief = $2",
        *(notes * TURNS_PER_NOTE, notes),
    )


async def _copy_notes(pool: Pool, embedder: Embedder | None, texts: list[str]) -> None:
    """Leaves the indexer nothing to do. A note's vector is a blend of two sample notes' own."""
    await _copy(pool, "items", _ITEM)
    await file_queued_words(pool)
    if not (embedder and await pool.fetchval("SELECT vectors FROM recall_features")):
        return
    vectors = await asyncio.to_thread(embedder.encode, texts[:SAMPLE_VECTORS])
    await pool.execute("DROP INDEX recall_notes_near")
    await pool.execute(
        """WITH sample AS MATERIALIZED (
               SELECT n - 1 AS n, v::halfvec AS v
               FROM unnest($1::text[]) WITH ORDINALITY AS given (v, n))
           INSERT INTO recall_passages
           SELECT shelf, number, engagement_id, 0, l2_normalize(a.v + b.v)
           FROM recall_notes, sample a, sample b
           WHERE a.n = number % $2 AND b.n = number / $2 % $2 ON CONFLICT DO NOTHING""",
        *([str(vector.tolist()) for vector in vectors], len(vectors)),
    )
    await build_graph(pool)


async def _copy(pool: Pool, table: str, differences: dict[str, str]) -> None:
    columns = (await pool.fetch(f"SELECT * FROM {table} LIMIT 1"))[0].keys()
    values = ", ".join(differences.get(column, f"t.{column}") for column in columns)
    # The lateral join keeps the rows in the order in which turns would have written them.
    await pool.execute(
        f"""WITH template AS MATERIALIZED (SELECT * FROM {table} ORDER BY seq)
            INSERT INTO {table} SELECT {values}
            FROM stock s, LATERAL (SELECT * FROM template WHERE s.number > 1 OFFSET 0) t"""
    )
