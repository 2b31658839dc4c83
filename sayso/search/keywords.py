"""Finding notes by their words, reading a bounded number however common a word is."""

import math
import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from asyncpg import Record

from sayso.models.embedding import Embedder
from sayso.search.periods import Period
from sayso.search.shelves import Place, Scope, columns, query
from sayso.search.terms import stem, word_pattern
from sayso.store.database import Connection

READ_PER_TERM = 1_000
READ_FOR_ALL_TERMS = 10_000
CANDIDATES = 40
CANDIDATES_WITH_ALL_TERMS = 5

QUEUE_SCANNED = 200_000
QUEUE_PATTERNS = 6
RARE_NOTES = 20

TYPO_CHARS = 4
TYPO_LIKENESS = 0.8
TYPO_LIKENESS_UNAIDED = 0.83
"""Without the model's vocabulary nothing says that "spare" is a word, not a slip for "share"."""
_PART_OF_A_CODE = re.compile(r"(?=.*\d)[a-z\d]{4,}")


@dataclass(frozen=True)
class Term:
    word: str
    stem: str
    notes: int


async def look_up(connection: Connection, scope: Scope, words: list[str]) -> list[Term]:
    """The words' distinct terms, rarest first."""
    return await _count(connection, scope, {stem(word): word for word in words})


async def _count(connection: Connection, scope: Scope, words: dict[str, str]) -> list[Term]:
    rows = await connection.fetch(query("count_terms"), scope.shelves, list(words), READ_PER_TERM)
    return [Term(words[stem], stem, notes) for stem, notes in rows]


async def mend_typos(
    connection: Connection, scope: Scope, terms: list[Term], embedder: Embedder | None
) -> list[Term]:
    """Replace each term that no note has by the likest that one has, if it looks like a slip."""
    if len(terms) == 1 and not terms[0].notes and _PART_OF_A_CODE.fullmatch(terms[0].word):
        whole = await connection.fetchval(query("terms_beginning"), scope.shelves, terms[0].stem)
        return await _count(connection, scope, {whole: terms[0].word}) if whole else terms
    slips = [
        term.stem
        for term in terms
        if not term.notes
        and len(term.word) >= TYPO_CHARS
        and not any(map(str.isdigit, term.word))
        and not (embedder and embedder.knows(term.word))
    ]
    if not slips or not scope.trigrams:
        return terms
    rows = await connection.fetch(query("alike_terms"), scope.shelves, slips)
    rated = sorted((SequenceMatcher(None, slip, stem).ratio(), slip, stem) for slip, stem in rows)
    least = TYPO_LIKENESS if embedder else TYPO_LIKENESS_UNAIDED
    mended = {
        slip: stem for likeness, slip, stem in rated if likeness >= least and slip[0] == stem[0]
    }
    if not mended:
        return terms
    words = {mended.get(term.stem, term.stem): term.word for term in terms}
    return await _count(connection, scope, words)


def weigh(terms: list[Term], scope: Scope) -> dict[str, float]:
    """Each stem's share of the question, by BM25's inverse document frequency."""
    size = max([scope.size, *(term.notes for term in terms)])
    rarity = {term.stem: math.log((size + 1) / (term.notes + 0.5)) for term in terms}
    total = sum(rarity.values())
    return {stem: value / total for stem, value in rarity.items()}


async def by_words(connection: Connection, scope: Scope, terms: list[Term]) -> list[Place]:
    weights = weigh(terms, scope)
    stems = [term.stem for term in terms if term.notes]
    if not stems:
        return []
    rows = await connection.fetch(
        query("with_any_term"),
        scope.shelves,
        stems,
        [weights[stem] for stem in stems],
        READ_PER_TERM,
        CANDIDATES,
    )
    if len(stems) > 1 and terms[-1].notes >= READ_PER_TERM:
        # A common term's older notes were not read, and one of them may have every term.
        rows += await with_every_term(connection, scope, stems, CANDIDATES_WITH_ALL_TERMS)
    return [Place(*row) for row in rows]


async def with_every_term(
    connection: Connection,
    scope: Scope,
    stems: list[str],
    most: int,
    read: int = READ_FOR_ALL_TERMS,
) -> list[Record]:
    """Places, the newest first on each shelf. The rarest stem must come first."""
    statement = query("with_every_term")
    return await connection.fetch(statement, scope.shelves, stems[0], stems[1:], read, most)


async def on_days(connection: Connection, scope: Scope, period: Period, most: int) -> list[Place]:
    """The notes that mention a day of the period, by day."""
    ranges = columns(period.term_ranges())
    rows = await connection.fetch(query("terms_between"), scope.shelves, *ranges, most)
    return list(dict.fromkeys(Place(*row) for row in rows))


async def queued_with_words(
    connection: Connection, scope: Scope, terms: list[Term]
) -> list[Record]:
    """Queue entries whose notes seem to have the terms, found by reading the notes themselves."""
    if not terms:
        return []
    patterns = [word_pattern(term.word) for term in terms]
    rare = sum(term.notes < RARE_NOTES for term in terms)
    return await connection.fetch(
        query("queued_matching"),
        scope.shelves,
        "|".join(patterns[: max(rare, 1)]),
        patterns[:QUEUE_PATTERNS],
        QUEUE_SCANNED,
        CANDIDATES,
    )
