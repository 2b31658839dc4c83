"""Finding notes by their words, reading a bounded number however common a word is."""

import re
from difflib import SequenceMatcher

from asyncpg import Record

from sayso.language.tokens import stem
from sayso.models.reranking import Reranker
from sayso.search.notes import Term
from sayso.search.periods import Period
from sayso.search.shelves import Place, Scope, columns, query
from sayso.search.terms import word_pattern
from sayso.store.database import Connection

READ_PER_TERM = 300
READ_FOR_ALL_TERMS = 2_000
WITH_ALL_TERMS = 5

QUEUE_SCANNED = 200_000
QUEUE_PATTERNS = 6
QUEUE_FILED = 40
RARE_NOTES = 20

TYPO_CHARS = 4
TYPO_LIKENESS = 0.8
TYPO_LIKENESS_UNAIDED = 0.83
"""Without the model's vocabulary nothing says that "spare" is a word, not a slip for "share"."""
_PART_OF_A_CODE = re.compile(r"(?=.*\d)[a-z\d]{4,}")


def uncounted(words: list[str]) -> list[Term]:
    """Not yet counted."""
    return [Term(word, root, 0) for root, word in {stem(word): word for word in words}.items()]


async def look_up(
    connection: Connection, scope: Scope, terms: list[Term], most: int = 0
) -> tuple[list[Term], list[Place]]:
    """The terms with their counts, rarest first, and the `most` notes with most weight of them."""
    stems = [term.stem for term in terms]
    [(counts, rows)] = await connection.fetch(
        query("by_words"), scope.shelves, stems, READ_PER_TERM, scope.size, most
    )
    notes = dict(counts)
    counted = [term._replace(notes=notes.get(term.stem, 0)) for term in terms]
    return sorted(counted, key=lambda term: term.notes), [Place(*row) for row in rows]


async def find(
    connection: Connection, scope: Scope, words: list[str], most: int, model: Reranker | None
) -> tuple[list[Term], list[Place]]:
    """As `look_up`, with slips mended, and with older notes that have every term."""
    terms, places = await look_up(connection, scope, uncounted(words), most)
    if mended := await _mend(connection, scope, terms, model):
        right = {mended.get(term.stem, term.stem): term.word for term in terms}
        terms = [Term(word, root, 0) for root, word in right.items()]
        terms, places = await look_up(connection, scope, terms, most)
    stems = [term.stem for term in terms if term.notes]
    if most and len(stems) > 1 and terms[-1].notes >= READ_PER_TERM:
        places += await with_every_term(connection, scope, stems, WITH_ALL_TERMS)
    return terms, places


async def _mend(
    connection: Connection, scope: Scope, terms: list[Term], model: Reranker | None
) -> dict[str, str]:
    """For each term that no note has and that looks like a slip, the likest that one has."""
    if len(terms) == 1 and not terms[0].notes and _PART_OF_A_CODE.fullmatch(terms[0].word):
        whole = await connection.fetchval(query("terms_beginning"), scope.shelves, terms[0].stem)
        return {terms[0].stem: whole} if whole else {}
    slips = [
        term.stem
        for term in terms
        if not term.notes and len(term.word) >= TYPO_CHARS and term.word.isalpha()
        if not (model and model.knows(term.word))
    ]
    if not slips or not scope.trigrams:
        return {}
    rows = await connection.fetch(query("alike_terms"), scope.shelves, slips)
    rated = sorted((SequenceMatcher(None, slip, stem).ratio(), slip, stem) for slip, stem in rows)
    least = TYPO_LIKENESS if model else TYPO_LIKENESS_UNAIDED
    return {slip: root for alike, slip, root in rated if alike >= least and slip[0] == root[0]}


async def with_every_term(
    connection: Connection,
    scope: Scope,
    stems: list[str],
    most: int,
    read: int = READ_FOR_ALL_TERMS,
) -> list[Place]:
    """The newest first on each shelf. The rarest stem must come first."""
    arguments = scope.shelves, stems[0], stems[1:], read, most
    return [Place(*row) for row in await connection.fetch(query("with_every_term"), *arguments)]


async def on_days(connection: Connection, scope: Scope, period: Period, most: int) -> list[Place]:
    """The notes that mention a day of the period, by day."""
    ranges = columns(period.term_ranges())
    rows = await connection.fetch(query("terms_between"), scope.shelves, *ranges, most)
    return list(dict.fromkeys(Place(*row) for row in rows))


async def queued_with_words(connection: Connection, scope: Scope, words: list[str]) -> list[Record]:
    """Queue entries whose notes seem to have the words, found by reading the notes themselves."""
    terms, _ = await look_up(connection, scope, uncounted(words))
    patterns = [word_pattern(term.word) for term in terms]
    rare = sum(term.notes < RARE_NOTES for term in terms)
    return await connection.fetch(
        query("queued_matching"),
        scope.shelves,
        "|".join(patterns[: max(rare, 1)]),
        patterns[:QUEUE_PATTERNS],
        QUEUE_SCANNED,
        QUEUE_FILED,
    )
