"""From a question to the notes that answer it, and those that are only near."""

import asyncio
from dataclasses import dataclass
from itertools import combinations

from sayso.schemas.findings import Findings
from sayso.schemas.intents import Recall
from sayso.schemas.limits import RECALLED
from sayso.schemas.records import Ref
from sayso.search import english, keywords
from sayso.search.answering import Asking
from sayso.search.comparing import disagree, restates
from sayso.search.index import Candidate, Gathered, Index
from sayso.search.question import Question, read_question, telling_words
from sayso.search.ranking import Judge, Ranked, rank, score
from sayso.search.shelves import Place, Scope, columns, count_saved, query, transaction
from sayso.search.terms import note_terms, word_pattern
from sayso.store.database import Connection

MOST_ANSWERS = 1_000
CHANGED_NOTES_READ = 1_000
EARLIER_TEXTS = 10
LEVEL = 1.0
FAR_BEHIND = 4.0
ALIKE = 0.6
SAID_TOGETHER = 6.0


@dataclass
class Tiers:
    answers: list[Ref]
    near: list[Ref]
    disagree: list[tuple[Ref, Ref]]
    may_go_on: bool
    """So many answers have all the words that there may be more than were ranked."""


async def recall(index: Index, judge: Judge | None, scope: Scope, asked: Recall) -> Findings:
    question = await asyncio.to_thread(read_question, asked.query, scope.now())
    if question.about != "subject":
        listed = await _without_a_subject(index, scope, question, asked.skip)
        if listed.total or not question.mentions:
            return listed
    if not question.words or (asked.earlier and not _names_something(question)):
        latest = await _earlier(index, scope, [], []) if asked.earlier else []
        return _page([note.ref for note in latest[:1]], asked.skip)

    await index.catch_up(scope, question.words)
    found = await index.gather(scope, question.subject, question.words, days=question.mentions)
    if asked.earlier:
        found.notes += await _earlier(index, scope, question.words, found.notes)
    if said := question.said:
        found.notes = [note for note in found.notes if said.start <= note.said_at < said.end]
    tiers = await asyncio.to_thread(_sort_into_tiers, question, found, judge)
    if question.about == "a period":  # Nothing is on those days, whatever has their words.
        return Findings(near=tuple([*tiers.answers, *tiers.near][:RECALLED]))
    if tiers.may_go_on and not said:
        tiers.answers = list(dict.fromkeys(tiers.answers + await _with_all(index, scope, found)))
    page = _page(tiers.answers, asked.skip)
    return Findings(
        best=page.best,
        total=page.total,
        near=tuple(ref for ref in tiers.near if ref not in tiers.answers)[:RECALLED],
        disagree=tuple(pair for pair in tiers.disagree if set(pair) <= set(page.best)),
    )


async def answers_to(index: Index, judge: Judge | None, scope: Scope, subject: str) -> list[Ref]:
    question = Question("subject", subject, telling_words(subject))
    await index.catch_up(scope, question.words)
    found = await index.gather(scope, subject, question.words)
    return (await asyncio.to_thread(_sort_into_tiers, question, found, judge)).answers


def _page(answers: list[Ref], skip: int, total: int | None = None) -> Findings:
    return Findings(best=tuple(answers[skip : skip + RECALLED]), total=total or len(answers))


def _names_something(question: Question) -> bool:
    return not english.LIGHT.issuperset(question.words)


def _sort_into_tiers(question: Question, found: Gathered, judge: Judge | None) -> Tiers:
    asking = Asking(question, found, judge)
    ranked = _with_context(rank(question.subject, found, judge), question, found, judge)
    answers: list[Ranked] = []
    for each in ranked:
        in_reach = _is_in_reach(each, ranked[0], best_answers=ranked[0] in answers)
        if asking.is_answered_by(each, by_meaning=in_reach):
            answers.append(each)
    near = [each for each in ranked if each not in answers and asking.is_near(each)]

    pairs = _put_the_later_first(answers, near)
    answers = _distinct_facts_first(answers, keep={later for later, _ in pairs})
    if question.of_the_past:
        answers.sort(key=lambda each: not each.note.earlier)
    whole = {note for note in found.notes if found.share(note) == 1}
    judged = [each for each in ranked if each.note in whole]
    return Tiers(
        answers=[each.note.ref for each in answers],
        near=[each.note.ref for each in near if each not in answers],
        disagree=[(later.note.ref, older.note.ref) for later, older in pairs],
        may_go_on=len(whole) > len(judged) > 0 and all(each in answers for each in judged),
    )


def _is_in_reach(note: Ranked, best: Ranked, *, best_answers: bool) -> bool:
    """Whether a note is close enough to the best to answer without having all the words."""
    if not best_answers:
        return note.score >= best.score - LEVEL
    # The reranker marks down a drug that it has not heard of. The vectors do not.
    alike = (_similarity(note, best) or 0.0) >= ALIKE and note.sentence.opens_like(best.sentence)
    return note.score >= best.score - FAR_BEHIND or alike


def _with_context(
    ranked: list[Ranked], question: Question, found: Gathered, judge: Judge | None
) -> list[Ranked]:
    """Notes said one after another often belong together, so those beside the best move up."""
    if not ranked or ranked[0].relevance is None:
        return ranked
    best, *others = ranked
    here, number, _ = best.note.ref
    beside = [n for n in found.notes if n.ref[:2] in ((here, number - 1), (here, number + 1))]
    scored = [each.note for each in others]
    others += [score(question.subject, found, n, judge) for n in beside if n not in scored]
    others.sort(key=lambda each: each.score + SAID_TOGETHER * (each.note in beside), reverse=True)
    return [best, *others]


def _similarity(one: Ranked, other: Ranked) -> float | None:
    ours, theirs = one.note.vector, other.note.vector
    return None if ours is None or theirs is None else float(ours @ theirs)


def _put_the_later_first(answers: list[Ranked], near: list[Ranked]) -> list[tuple[Ranked, Ranked]]:
    """Moves each note that outdates an answer to just before it, and returns those pairs."""
    current = [each for each in answers[: 2 * RECALLED] + near[:RECALLED] if not each.note.earlier]
    current.sort(key=lambda each: (each.note.said_at, each.note.ref))
    pairs = []
    for older, later in combinations(current, 2):
        if older in answers and disagree(later.sentence, older.sentence, _similarity(later, older)):
            place = answers.index(older)
            if later not in answers[:place]:
                answers[place:] = [later, *(each for each in answers[place:] if each is not later)]
            pairs.append((later, older))
    return pairs


def _distinct_facts_first(answers: list[Ranked], keep: set[Ranked]) -> list[Ranked]:
    distinct: list[Ranked] = []
    for each in answers:
        if each in keep or not any(
            restates(each.sentence, other.sentence, _similarity(each, other) or 0.0)
            for other in distinct
        ):
            distinct.append(each)
    return distinct + [each for each in answers if each not in distinct]


async def _with_all(index: Index, scope: Scope, found: Gathered) -> list[Ref]:
    stems = [term.stem for term in found.terms]
    async with transaction(index.pool) as connection:
        rows = await keywords.with_every_term(connection, scope, stems, MOST_ANSWERS, MOST_ANSWERS)
        return await _current(connection, scope, [Place(*row) for row in rows])


async def _current(connection: Connection, scope: Scope, places: list[Place]) -> list[Ref]:
    if not places:
        return []
    whose = scope.engagement_id, scope.operator
    return [Ref(*row) for row in await connection.fetch(query("current"), *columns(places), *whose)]


async def _without_a_subject(index: Index, scope: Scope, question: Question, skip: int) -> Findings:
    wanted = skip + RECALLED
    async with transaction(index.pool) as connection:
        if question.mentions:
            places = await keywords.on_days(connection, scope, question.mentions, MOST_ANSWERS)
            return _page(await _current(connection, scope, places), skip)
        if said := question.said:
            rows = await connection.fetch(
                query("said_between"), scope.engagement_id, said.start, said.end, wanted
            )
            return _page([Ref(*row[:3]) for row in rows], skip, rows[0]["total"] if rows else 0)
        saved = await count_saved(connection, scope)
        if question.about == "the asker":
            here, total = None, saved.everywhere
        else:
            here, total = scope.engagement_id, saved.here + saved.elsewhere
        rows = await connection.fetch(query("latest"), here, scope.operator, wanted)
        return _page([Ref(*row) for row in rows], skip, total)


async def _earlier(
    index: Index, scope: Scope, words: list[str], current: list[Candidate]
) -> list[Candidate]:
    """Earlier texts are not indexed, so that a note which is put right leaves nothing there."""
    numbers = [note.ref.number for note in current if note.ref.engagement_id == scope.engagement_id]
    async with transaction(index.pool) as connection:
        rows = await connection.fetch(
            query("earlier"),
            scope.engagement_id,
            CHANGED_NOTES_READ,
            [word_pattern(word) for word in words],
            numbers,
            EARLIER_TEXTS,
        )
    terms = await asyncio.to_thread(lambda: [note_terms(row["content"]) for row in rows])
    return [
        Candidate(Ref(*row[:3]), row["said_at"], row["content"], frozenset(own), earlier=True)
        for row, own in zip(rows, terms, strict=True)
    ]
