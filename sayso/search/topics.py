"""Notes that belong together: under a topic that the operator named, or by their meaning."""

import asyncio
import re
from functools import partial
from statistics import fmean

import numpy as np

from sayso.language.dates import in_the_past
from sayso.language.tokens import fold
from sayso.schemas.records import Ref
from sayso.search import english
from sayso.search.answering import Asking
from sayso.search.index import Index, load
from sayso.search.notes import Candidate, Gathered
from sayso.search.question import Question, telling_words
from sayso.search.ranking import Ranked, rank
from sayso.search.sentence import Sentence, Word
from sayso.search.shelves import Place, Scope, query, transaction

SAME_NAME = 0.85
"""How similar a word is to a topic's name, if it means that topic."""
RESEMBLES = 0.66
CLEAR_LEAD = 0.03
ALIKE = 0.7
"""Two notes of one kind, such as two medicines, are at least this similar."""
CLOSE_BEHIND = 0.08
A_NAME = 0.06
LOOSER = 0.15
IN_THE_LIST = 0.6
LISTED = 40
GROUPED = 500
MOST_GROUPS = 10

_PLURAL = re.compile(r"[^sui]s$|medication")
_ASKS_FOR_ONE = re.compile(
    r"\b(?:when|where|who|why|how|cuando|donde|quien|cuanto|wann|wo|wer|wie|quand|qui|combien)\b"
    r"|^ *(?:is|does|did|can|ou)\b"
)
_ASKS_FOR_MEDICINES = re.compile(
    r"^what (?:is |am |does |do )?\w+ (?:currently |still )?(?:on|taking|take)"
    r"(?: now| at the moment| these days| currently)? *$"
)


def resembled(found: Gathered, notes: list[Candidate], marked: Ref | None) -> Ref | None:
    """The note whose topic a draft plainly belongs under. `notes` are the nearest first."""
    if any(note.ref == marked and note.topic for note in notes):
        return marked
    best = next((note for note in notes if note.topic), None)
    if best and in_the_past(found.text) and not in_the_past(best.content):
        return None  # "Gave the evening tablets" is no medicine.
    if not best or found.fit(best) < RESEMBLES:
        return None
    rival = max((found.fit(note) for note in notes if note.topic != best.topic), default=0.0)
    return best.ref if found.fit(best) - rival >= CLEAR_LEAD else None


def subject_words(asked: Sentence) -> list[Word]:
    """Those that say what is asked about, less whose it is and the words for "all of it"."""
    words = (word for word in asked.words if word.tells and word.folded not in english.WHOLE)
    return [word for word in words if not word.kin and not word.owner]


async def named_topic(index: Index, scope: Scope, text: str) -> str | None:
    """The topic that the text names, in those or other words, if it names nothing else."""
    if not text or not (names := await index.topics(scope)):
        return None
    asked = Sentence(text)
    words = subject_words(asked)
    common = [word for word in words if not (word.name and asked.english)]
    for name in names:
        topic = Sentence(name)
        if topic.stems and topic.stems <= asked.stems and not any(map(topic.lacks, common)):
            return name
    if not (embedder := index.embedder()) or not 0 < len(common) <= 2:
        return None
    said = " ".join(word.written for word in common)
    ours, *theirs = await asyncio.to_thread(embedder.encode, [t.lower() for t in (said, *names)])
    similarity, name = max(zip((np.array(theirs) @ ours).tolist(), names, strict=True))
    return name if similarity >= SAME_NAME else None


async def whole_topic(index: Index, scope: Scope, text: str, ranked: list[Ranked]) -> list[Ref]:
    """All the notes of the topic that a question is about as a whole, if it is."""
    if not ranked or _ASKS_FOR_ONE.search(fold(text)):
        return []
    topic = None
    if _ASKS_FOR_MEDICINES.match(fold(text)):
        topic = await named_topic(index, scope, "medicines")
    elif any(each.note.topic for each in ranked):
        topic = await named_topic(index, scope, text)
    first, asked = ranked[0], Sentence(text)
    # "What is she taking?" names nothing, and its best answer shows what it is about.
    if not topic and asked.stems and all(word.name for word in subject_words(asked)):
        verbs = [word for word in asked.words if word.stems and not (word.name or word.kin)]
        here = first.note.ref.engagement_id == scope.engagement_id
        topic = first.note.topic if verbs and here else None
    if not topic and _ASKS_FOR_MEDICINES.match(fold(text)) and asked.plain & {"he", "she"}:
        whose = "his" if "he" in asked.plain else "her"
        medicines = await by_meaning(index, scope, f"{whose} medicines")
        return medicines if len(medicines) > 1 else []
    if not topic:
        return []
    arguments = scope.engagement_id, topic, scope.reader, scope.now().date().isoformat(), 1_000
    async with transaction(index.pool) as connection:
        return [Ref(*row) for row in await connection.fetch(query("under_topic"), *arguments)]


def asks_for_a_kind(text: str) -> bool:
    """As "what is she taking?" and "which pills is he on?" do."""
    asked = Sentence(text)
    named = [word for word in subject_words(asked) if not word.name]
    if _ASKS_FOR_ONE.search(fold(text)) or not asked.plain & {"what", "which", "any", "all"}:
        return False
    return not named or (len(named) == 1 and bool(_PLURAL.search(named[0].folded)))


def of_one_kind(found: Gathered, ranked: list[Ranked]) -> list[Ranked]:
    """The largest set of like notes around one of the best."""
    best = [each for each in ranked[:3] if found.fit(each.note) >= IN_THE_LIST]
    close = [each.note for each in best if each.score >= best[0].score - CLOSE_BEHIND]
    return max((_like(note, ranked) for note in close), key=len, default=[])


def _like(first: Candidate, ranked: list[Ranked]) -> list[Ranked]:
    """Those that are like this note, and like the two that are likest it."""
    likest = sorted((each.note for each in ranked), key=partial(_likeness, first), reverse=True)
    core = [note for note in likest[:3] if _likeness(first, note) >= ALIKE] or [first]
    least = max(ALIKE, fmean(_likeness(first, note) for note in core[1:] or core) - LOOSER)
    return [
        e for e in ranked if e.note in core or fmean(_likeness(e.note, n) for n in core) >= least
    ]


def _likeness(one: Candidate, other: Candidate) -> float:
    """A person's name makes any two notes look alike."""
    shared = one.sentence.shared_with(other.sentence)
    named = one is not other and shared and all(word.capital for word in shared)
    return one.likeness(other) - (A_NAME if named else 0)


async def by_meaning(index: Index, scope: Scope, about: str) -> list[Ref]:
    words, named = telling_words(about), subject_words(Sentence(about))
    if len(named) == 1 and named[0].capital and not _PLURAL.search(named[0].folded):
        return []  # To the model, one person's name is much like another's.
    await index.catch_up(scope, words)
    found = await index.gather(scope, about, words, most=LISTED)
    ranked = await asyncio.to_thread(rank, found, index.models)
    asking = Asking(Question("subject", about, words), found)
    ranked = [each for each in ranked if not asking.rules_out(each)]
    return [each.note.ref for each in of_one_kind(found, ranked)]


async def unfiled(index: Index, scope: Scope) -> list[list[Ref]]:
    """Groups of like notes among the newest that have no topic, the largest first."""
    await index.catch_up(scope, [])
    async with transaction(index.pool) as connection:
        rows = await connection.fetch(query("unfiled"), scope.engagement_id, GROUPED)
        notes = await load(connection, scope, [Place(*row) for row in rows])
    return await asyncio.to_thread(_groups, notes)


def _groups(notes: list[Candidate]) -> list[list[Ref]]:
    """Joins the two likest groups, for as long as their notes are alike on average."""
    groups = [[note.ref] for note in notes if note.vector is not None]
    if len(groups) < 2:
        return []
    vectors = np.array([note.vector for note in notes if note.vector is not None])
    alike = vectors @ vectors.T
    np.fill_diagonal(alike, -np.inf)
    while alike.max() >= ALIKE:
        one, other = divmod(int(alike.argmax()), len(groups))
        sizes = len(groups[one]), len(groups[other])
        alike[one] = alike[:, one] = np.average(alike[[one, other]], axis=0, weights=sizes)
        alike[other] = alike[:, other] = -np.inf
        groups[one], groups[other] = groups[one] + groups[other], []
    return sorted((sorted(g) for g in groups if len(g) > 1), key=len, reverse=True)[:MOST_GROUPS]
