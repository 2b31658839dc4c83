"""Putting gathered notes in order. All of it blocks."""

from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np

from sayso.models.embedding import Embedder
from sayso.models.reranking import Reranker
from sayso.search.notes import Candidate, Gathered
from sayso.search.passages import passages
from sayso.search.sentence import Sentence
from sayso.search.terms import in_english, note_terms

CONTENDERS = 6
IN_CONTENTION = 0.1
"""The reranker reads only notes this close to the first: it seldom lifts one from further back."""
RELEVANCE = 0.02
TYPICAL = 0.7
"""In a crowd, a note that is like all the others is near any question. This much is taken off."""
MOST_WORDS = 0.5
THOUGHT_AGAIN = 10
SECOND_OPINION = 0.7
SAID_TOGETHER = 0.15


@dataclass(frozen=True)
class Models:
    embedder: Embedder | None = None
    reranker: Reranker | None = None


@dataclass(eq=False)
class Ranked:
    note: Candidate
    score: float
    text: str
    """The note, or the part of a long one that fits best."""
    contends: bool = False
    relevance: float | None = None
    """The reranker's score, if it read the note."""
    second_opinion: float | None = None

    @cached_property
    def sentence(self) -> Sentence:
        return self.note.sentence if self.text is self.note.content else Sentence(self.text)


def rank(found: Gathered, models: Models) -> list[Ranked]:
    """Best first."""
    if models.embedder:
        found.embed(models.embedder)
    ranked = [Ranked(note, found.fit(note), note.content) for note in found.notes]
    embedded = {each: each.note.vector for each in ranked if each.note.vector is not None}
    if embedded and found.is_crowded():
        vectors = np.array(list(embedded.values()))
        typical = vectors @ vectors.mean(axis=0)
        for each, excess in zip(embedded, (typical - typical.mean()).tolist(), strict=True):
            each.score -= TYPICAL * excess
    ranked = _in_order(ranked)
    contenders = [e for e in ranked[:CONTENDERS] if e.score >= ranked[0].score - IN_CONTENTION]
    for each in contenders:
        each.contends, each.text = True, _reading(found, each.note)
    if not (ranked and models.reranker and in_english(found.text)):
        return ranked
    for each in contenders:
        if in_english(each.text):
            each.relevance = models.reranker.score(found.text, each.text)
    _add(RELEVANCE, {each: each.relevance for each in contenders})
    ranked = _in_order(ranked)

    # With few words to go by, the reranker is at a loss, and another model has a say.
    in_doubt = found.weight(ranked[0].note) < MOST_WORDS and not found.is_crowded()
    if in_doubt and (model := models.reranker.second_opinion):
        read = [each for each in ranked[:THOUGHT_AGAIN] if in_english(each.text)]
        similarities = model.similarities(found.text, [each.text for each in read])
        for each, similarity in zip(read, similarities, strict=True):
            each.second_opinion = similarity
        _add(SECOND_OPINION, {each: each.second_opinion for each in ranked[:THOUGHT_AGAIN]})
    return _in_order(ranked)


def _add(weight: float, scores: dict[Ranked, float | None]) -> None:
    """Scores only rise. A note that the model could not read gets the middle one."""
    known = [score for score in scores.values() if score is not None] or [0.0]
    for each, score in scores.items():
        each.score += weight * ((median(known) if score is None else score) - min(known))


def with_context(ranked: list[Ranked]) -> list[Ranked]:
    """Notes said one after another on one subject belong together: those by the best move up."""
    if not ranked:
        return ranked
    best, *others = ranked
    here, number, _ = best.note.ref
    for each in others:
        beside = each.note.ref[:2] in ((here, number - 1), (here, number + 1))
        if beside and each.sentence.telling & best.sentence.telling:
            each.score += SAID_TOGETHER
    return [best, *_in_order(others)]


def _in_order(ranked: list[Ranked]) -> list[Ranked]:
    """Of two that score alike the shorter comes first, and then the later."""
    return sorted(ranked, key=lambda e: (e.score, -len(e.text), e.note.age), reverse=True)


def _reading(found: Gathered, note: Candidate) -> str:
    """A short note whole. Of a long one, the part with most of the words, or else the nearest."""
    parts = passages(note.content)
    nearest = parts[note.passage.part - 1 :][:1] if note.passage else []

    def weight(part: str) -> float:
        return sum(found.weights.get(term, 0.0) for term in note_terms(part))

    return max([*nearest, *parts], key=weight, default=note.content)
