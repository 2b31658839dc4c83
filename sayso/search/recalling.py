"""From a question to the notes that answer it, and those that are only near."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice

from dateutil.relativedelta import relativedelta

from sayso.schemas.findings import Findings
from sayso.schemas.intents import Recall
from sayso.schemas.limits import NUMBERS_LISTED, RECALLED
from sayso.schemas.records import Ref
from sayso.search import english, keywords
from sayso.search.answering import Asking
from sayso.search.index import Index, load
from sayso.search.notes import Candidate, Gathered
from sayso.search.outdating import LIKELY_ANNOUNCES, ended_by, may_end, restates
from sayso.search.past import earlier_texts, in_force
from sayso.search.periods import Period
from sayso.search.question import Question, names_more, read_question
from sayso.search.ranking import Models, Ranked, rank, with_context
from sayso.search.shelves import Place, Scope, columns, count_saved, query, transaction
from sayso.search.topics import asks_for_a_kind, of_one_kind, whole_topic
from sayso.store.database import Connection

MOST_ANSWERS = 1_000
NEWEST_READ = 20
SUSPECTS = 6
ENDINGS_OF_A_NOTE = 2


@dataclass
class Tiers:
    ranked: list[Ranked]
    answers: list[Candidate]
    near: list[Candidate]
    may_go_on: bool
    """So many answers have all the words that there may be more than were gathered."""


async def recall(index: Index, scope: Scope, asked: Recall) -> Findings:
    now = scope.now()
    question = read_question(asked.query, now)
    await index.catch_up(scope, question.words)
    if question.about != "subject":
        listed = await _without_a_subject(index, scope, question, asked.skip)
        if listed.total or not question.mentions:
            return listed
    if not question.words or (asked.earlier and english.LIGHT.issuperset(question.words)):
        latest = await earlier_texts(index, scope, [], []) if asked.earlier else []
        refs = tuple(note.ref for note in latest[asked.skip : 1])
        return Findings(best=refs, total=len(latest[:1]), earlier=refs)

    ahead = Period(now, now + relativedelta(years=5), (0, 0)) if question.soonest else None
    days = ahead or question.mentions
    found = await index.gather(scope, question.subject, question.words, days=days)
    if asked.earlier or question.as_of or question.of_the_past:
        found.notes += await earlier_texts(index, scope, question.words, found.notes)
    if days and question.as_of and not asked.earlier:
        found.notes = in_force(found.notes, days)
    if said := question.said:
        found.notes = [note for note in found.notes if said.start <= note.said_at < said.end]
    tiers = await asyncio.to_thread(sort_into_tiers, question, found, index.models, now.date())

    answers, near = ([note.ref for note in tier] for tier in (tiers.answers, tiers.near))
    plain = not (said or days or asked.earlier or question.of_the_past)
    size = RECALLED
    if question.about == "a period":  # Nothing is on those days, whatever has their words.
        return Findings(near=tuple(n.ref for n in tiers.answers + tiers.near if not n.earlier)[:3])
    if plain and (whole := await whole_topic(index, scope, question.subject, tiers.ranked)):
        answers, near, size = whole, [], NUMBERS_LISTED
    elif tiers.may_go_on and plain:
        answers = list(dict.fromkeys(answers + await _with_all(index, scope, found)))

    page = answers[asked.skip : asked.skip + size]
    findings = Findings(best=tuple(page), total=len(answers))
    if not (question.as_of or question.of_the_past):
        findings = await with_endings(index, scope, page, len(answers), found.notes)
    if not answers:
        near = list((await with_endings(index, scope, near[:2], 0, found.notes)).best) + near
    near = [ref for ref in dict.fromkeys(near) if ref not in findings.best][:RECALLED]
    past = {note.ref for note in found.notes if note.earlier}
    earlier = tuple(ref for ref in (*findings.best, *near) if ref in past)
    return findings.model_copy(update={"near": tuple(near), "earlier": earlier})


def sort_into_tiers(question: Question, found: Gathered, models: Models, today: date) -> Tiers:
    """Blocks."""
    asking = Asking(question, found)
    ranked = asking.others_last(rank(found, models))
    sure = asking.answers(ranked)
    whole = [each for each in ranked if found.share(each.note) == 1]
    may_go_on = len(whole) > RECALLED and all(each in sure for each in whole)
    if question.soonest:
        sure = _soonest_first(question, found, asking, ranked, sure, today)
    elif found.vector is not None and asks_for_a_kind(question.subject):
        kind = of_one_kind(found, [each for each in ranked if not asking.rules_out(each)])
        if len(kind) > (0 if sure else 2):
            sure += [each for each in kind if each not in sure and not each.note.has_lapsed(today)]
    near = [each for each in with_context(ranked) if each not in sure and asking.is_near(each)]
    if sure and not found.is_crowded():
        near = []

    distinct: list[Candidate] = []
    for note in (each.note for each in sure[: 3 * RECALLED]):
        if not any(restates(note, other) for other in distinct):
            distinct.append(note)
    answers = distinct + [each.note for each in sure if each.note not in distinct]
    if question.of_the_past:
        answers.sort(key=lambda note: not note.earlier)
    return Tiers(ranked, answers, [each.note for each in near], may_go_on)


def _soonest_first(
    question: Question,
    found: Gathered,
    asking: Asking,
    ranked: list[Ranked],
    sure: list[Ranked],
    today: date,
) -> list[Ranked]:
    """An appointment need not be called one, so "the next appointment" takes in all with a day."""
    events = [each for each in ranked if not each.note.until]
    days = {each: day for each in events for day in reversed(each.note.days) if day >= today}
    any_kind = not names_more([word for word in question.words if word not in english.KIN])
    fitting = [
        each
        for each in days
        if each in sure
        or (
            (not asking.rules_out(each) and asking.is_near(each))
            and (any_kind or not names_more([word.folded for word in asking.lacking(each)]))
        )
    ]
    undated = [each for each in sure if not each.note.days]
    return sorted(fitting, key=days.__getitem__) + undated


async def with_endings(
    index: Index,
    scope: Scope,
    page: list[Ref],
    total: int,
    gathered: Sequence[Candidate] = (),
) -> Findings:
    """One page of notes, each with the later notes that may end it, marked or not."""
    if not page:
        return Findings(total=total)
    notes = {note.ref: note for note in gathered if not note.earlier}
    async with transaction(index.pool) as connection:
        arguments = scope.shelves, *columns(page)[:2], NEWEST_READ, LIKELY_ANNOUNCES
        places = {Place(*row) for row in await connection.fetch(query("changes"), *arguments)}
        places |= {Place(s, number, here) for here, number, _ in page for s in scope.shelves}
        had = {ref[:2] for ref in notes}
        new = [place for place in places if (place.engagement_id, place.number) not in had]
        notes |= {note.ref: note for note in await load(connection, scope, new)}
    shown, disagree = await asyncio.to_thread(add_endings, page, list(notes.values()))
    joined = len(shown) - len(page)
    return Findings(best=tuple(shown), total=total, joined=joined, disagree=tuple(disagree))


def add_endings(page: list[Ref], notes: list[Candidate]) -> tuple[list[Ref], list[tuple[Ref, Ref]]]:
    """A note that plainly outdates another goes before it, and one that only may goes after."""
    shown, disagree = list(page), []
    enders: dict[Ref, list[tuple[float, bool, Ref]]] = {ref: [] for ref in page}
    suspects: set[Candidate] = set()
    for note in (note for note in notes if note.ref in enders):
        likest = sorted(notes, key=note.likeness, reverse=True)
        suspects.update(islice((later for later in likest if may_end(later, note)), SUSPECTS))
    for later in suspects:
        for odds, note, plain in ended_by(later, notes):
            enders.get(note.ref, []).append((odds, plain, later.ref))
    for ref, found in enders.items():
        for _, plain, ender in sorted(found)[-ENDINGS_OF_A_NOTE:]:
            if plain:
                disagree.append((ender, ref))
                place = min(shown.index(each) for each in (ref, ender) if each in shown)
                shown = list(dict.fromkeys([*shown[:place], ender, *shown[place:]]))
            elif ender not in shown:
                shown.insert(shown.index(ref) + 1, ender)
    return shown, disagree


async def _with_all(index: Index, scope: Scope, found: Gathered) -> list[Ref]:
    stems = [term.stem for term in found.terms]
    async with transaction(index.pool) as connection:
        places = await keywords.with_every_term(
            connection, scope, stems, MOST_ANSWERS, MOST_ANSWERS
        )
        return await _current(connection, scope, places)


async def _current(
    connection: Connection, scope: Scope, places: list[Place], unlapsed_on: str | None = None
) -> list[Ref]:
    if not places:
        return []
    rows = await connection.fetch(query("current"), *columns(places), *scope.whose, unlapsed_on)
    return [Ref(*row) for row in rows]


async def _without_a_subject(index: Index, scope: Scope, question: Question, skip: int) -> Findings:
    wanted, here = skip + RECALLED, scope.engagement_id
    if days := question.mentions:
        today = scope.now().date()
        async with transaction(index.pool) as connection:
            places = await keywords.on_days(connection, scope, days, MOST_ANSWERS)
            ahead = today.isoformat() if days.start.date() >= today else None
            refs = await _current(connection, scope, places, ahead)
        return await with_endings(index, scope, refs[skip:wanted], len(refs))
    async with transaction(index.pool) as connection:
        if said := question.said:
            arguments = here, said.start, said.end, wanted, scope.shown_to
            rows = await connection.fetch(query("said_between"), *arguments)
            total = rows[0]["total"] if rows else 0
        else:
            everything, owner = question.about == "everything", scope.shown_to == "owner"
            most = (
                wanted if owner else MOST_ANSWERS
            )  # The counts include what an agent may not see.
            rows = await connection.fetch(
                query("latest"), here, scope.operator, most, scope.shown_to, everything
            )
            saved = await count_saved(connection, scope)
            total = saved.here + saved.elsewhere if everything else saved.everywhere
            total = total if owner else len(rows)
    return Findings(best=tuple(Ref(*row[:3]) for row in rows[skip:wanted]), total=total)
