"""One page of the notes that pass a list's filters, and how many pass in all."""

import asyncio

from sayso.language.tokens import fold, stem
from sayso.schemas.findings import Findings
from sayso.schemas.intents import ListNotes
from sayso.schemas.limits import LARGEST_NUMBER, NUMBERS_LISTED
from sayso.schemas.records import Ref
from sayso.search import keywords
from sayso.search.filing import terms_of
from sayso.search.index import Index
from sayso.search.periods import Period, find_period
from sayso.search.question import QUESTION_CHARS, telling_words
from sayso.search.recalling import with_endings
from sayso.search.shelves import Scope, count_saved, transaction
from sayso.search.terms import word_pattern
from sayso.search.topics import by_meaning, named_topic

_BY_TOPIC = """CASE WHEN topic IS NOT NULL THEN min(place) OVER (PARTITION BY topic) END,
               topic, CASE WHEN topic IS NOT NULL THEN place END, number"""


class Filters:
    """Conditions on `items`. People's words only ever go into the arguments."""

    def __init__(self) -> None:
        self.conditions: list[str] = ["kind = 'note'"]
        self.arguments: list[object] = []

    def add(self, condition: str, *arguments: object) -> None:
        places = (f"${len(self.arguments) + n + 1}" for n in range(len(arguments)))
        self.conditions.append(condition.format(*places))
        self.arguments += arguments

    def select(self, what: str) -> str:
        return f"SELECT {what} FROM items WHERE {' AND '.join(self.conditions)}"


async def list_notes(index: Index, scope: Scope, asked: ListNotes) -> Findings:
    said = find_period(asked.said[:QUESTION_CHARS], scope.now(), past=True)
    days = find_period(asked.mentions[:QUESTION_CHARS], scope.now(), past=None)
    if (asked.said and not said) or (asked.mentions and not days) or not asked.states:
        return Findings()
    paging = asked.model_dump(include={"skip", "newest_first", "count_only"})
    unfiltered = asked == ListNotes(**paging)
    filters = _filters(scope, asked, said)
    order = "said_at DESC, number DESC" if asked.newest_first else "number"
    if asked.states == ("committed",) and not (asked.newest_first or asked.span or said):
        order = _BY_TOPIC if await index.topics(scope) else order
    if fold(asked.about).strip() in ("me", "myself"):
        filters.add("about_me")
        asked = asked.model_copy(update={"about": ""})
    today = scope.now().date()
    if (asked.about or days) and scope.reader != "owner":
        filters.add("NOT secret")
    if topic := await named_topic(index, scope, asked.about[:QUESTION_CHARS]):
        filters.add("topic = {}", topic)
        asked = asked.model_copy(update={"about": ""})
    if topic or (days and days.start.date() >= today):
        filters.add("(until < {}) IS NOT TRUE", today.isoformat())
    if asked.about or days:
        numbers = await _by_terms(index, scope, asked, filters, days)
        filters.add("number = ANY ({}::integer[])", numbers)
        if days and not asked.newest_first:
            order = f"array_position(${len(filters.arguments)}, number)"

    size = 0 if asked.count_only else NUMBERS_LISTED
    page = f"ORDER BY {order} OFFSET {max(asked.skip, 0):d} LIMIT {size}"
    async with index.pool.acquire() as connection, connection.transaction():
        # Which index serves depends on the filters' values.
        await connection.execute("SET LOCAL plan_cache_mode = force_custom_plan")
        if unfiltered:
            total = (await count_saved(connection, scope)).here
        else:
            total = await connection.fetchval(filters.select("count(*)"), *filters.arguments)
        refs = filters.select("engagement_id, number, version")
        rows = await connection.fetch(f"{refs} {page}", *filters.arguments)
    listed = [Ref(*row) for row in rows]
    if (asked.about or days or topic) and asked.states == ("committed",):
        await index.catch_up(scope, [])
        return await with_endings(index, scope, listed, total)
    return Findings(best=tuple(listed), total=total)


def _filters(scope: Scope, asked: ListNotes, said: Period | None) -> Filters:
    filters = Filters()
    filters.add("engagement_id = {}", scope.engagement_id)
    filters.add("state = ANY ({}::text[])", asked.states)
    if scope.joined:
        filters.add("(state <> 'discarded' OR seq >= {})", scope.joined)
    if asked.pinned:
        filters.add("pinned")
    if asked.proposer is not None:
        filters.add("proposed_by IS NOT NULL")
    if asked.proposer:
        filters.add("lower(proposed_by) = lower({})", asked.proposer)
    if asked.span:
        filters.add("number BETWEEN {} AND {}", *sorted(asked.span))
    if said:
        filters.add("said_at >= {} AND said_at < {}", said.start, said.end)
    return filters


async def _by_terms(
    index: Index,
    scope: Scope,
    asked: ListNotes,
    filters: Filters,
    days: Period | None,
) -> list[int]:
    """The notes with every word of the subject, on one of the days. With days, by day."""
    about = asked.about[:QUESTION_CHARS]
    words = telling_words(about)
    if about and not words:
        return []
    if asked.states != ("committed",) or scope.behind:
        return await _by_reading(index, filters, words, days)
    numbers = await _about(index, scope, about, words) if words else []
    if not days:
        return numbers
    async with transaction(index.pool) as connection:
        places = await keywords.on_days(connection, scope, days, LARGEST_NUMBER)
    dated = [place.number for place in places if place.engagement_id == scope.engagement_id]
    fitting = set(numbers if words else dated)
    return [number for number in dated if number in fitting]


async def _about(index: Index, scope: Scope, about: str, words: list[str]) -> list[int]:
    async with transaction(index.pool) as connection:
        terms, _ = await keywords.find(connection, scope, words, 0, index.reranker())
        stems = [term.stem for term in terms]
        rows = await keywords.with_every_term(
            connection, scope, stems, LARGEST_NUMBER, LARGEST_NUMBER
        )
    places = [(place.engagement_id, place.number) for place in rows]
    if not places:  # "Medication" may be a word that no note has.
        places = [ref[:2] for ref in await by_meaning(index, scope, about)]
    return [number for engagement_id, number in places if engagement_id == scope.engagement_id]


async def _by_reading(
    index: Index, filters: Filters, words: list[str], days: Period | None
) -> list[int]:
    """For notes that are not in the index."""
    notes = filters.select("number, content, dates, said_at")
    rows = await index.pool.fetch(
        f"{notes} AND content ~ ALL (${len(filters.arguments) + 1}::text[]) ORDER BY number",
        *filters.arguments,
        [word_pattern(word) for word in words],
    )
    stems = set(map(stem, words))

    def fits(terms: list[str]) -> bool:
        return stems.issubset(terms) and (not days or days.mentioned_by(terms))

    return await asyncio.to_thread(lambda: [row["number"] for row in rows if fits(terms_of(row))])
