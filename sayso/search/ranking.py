"""Putting gathered notes in order. All of it blocks."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import accumulate

import numpy as np

from sayso.models.embedding import Embedder, Vectors, unit
from sayso.models.reranking import Reranker
from sayso.search.index import Candidate, Gathered
from sayso.search.passages import passages
from sayso.search.sentence import Sentence, Word
from sayso.search.terms import in_latin_script, note_terms

SHORTLIST = 16
SHORTLIST_BY_WORDS = 3
SHORTLIST_WORDS = 0.4
"""To make the shortlist, words count this much beside the vectors' similarity."""

# To order it, these count beside the reranker's score.
SIMILARITY = 6.0
WORDS = 2.0


@dataclass(frozen=True)
class Judge:
    """The models. Without the reranker, similarity is put on its scale and stands in for it."""

    embedder: Embedder
    reranker: Reranker | None

    def similarity(self, one: str, other: str) -> float:
        ours, theirs = self.embedder.minilm.encode([one, other])
        return float(ours @ theirs)

    def relevance(self, question: str, text: str, similarity: float | None = None) -> float:
        if self.reranker:
            return self.reranker.score(question, text)
        return 25 * (similarity or self.similarity(question, text)) - 14

    def likeness(self, question: Sentence, words: list[Word], note: Sentence) -> list[float]:
        """For each of these words of the question, how like it the note's likest other word is."""
        ours, theirs = self._in_context(question), self._in_context(note)
        others = [vector for word, vector in theirs.items() if word.stems and question.lacks(word)]
        return [
            max((float(ours[word] @ other) for other in others if word in ours), default=0.0)
            for word in words
        ]

    def _in_context(self, sentence: Sentence) -> dict[Word, Vectors]:
        """Of the words that the model reads: it stops short in a long text."""
        written = [word.written for word in sentence.words]
        rows = self.embedder.encode_tokens(" ".join(written))[1:-1]
        ends = list(accumulate(map(self.embedder.count_tokens, written)))
        return {
            word: unit(tokens.mean(axis=0))
            for word, tokens in zip(sentence.words, np.split(rows, ends), strict=False)
            if len(tokens)
        }


@dataclass(eq=False)
class Ranked:
    note: Candidate
    text: str
    """The note, or the part of a long one that fits best."""
    score: float
    similarity: float = 0.0
    relevance: float | None = None
    """None where the models cannot read the two."""

    @cached_property
    def sentence(self) -> Sentence:
        return Sentence(self.text)

    @property
    def order(self) -> tuple[float, datetime, int]:
        return self.score, self.note.said_at, self.note.ref.number


def shortlist(found: Gathered, embedder: Embedder | None, size: int = SHORTLIST) -> list[Candidate]:
    """The most promising notes. Those that the indexer has not yet embedded are embedded here."""
    # A note that has no vector yet gets the benefit of the doubt.
    best = max((found.similarity(note) or 0.0 for note in found.notes), default=0.0)

    def promise(note: Candidate) -> tuple[float, int, datetime]:
        similarity = found.similarity(note) or best
        return similarity + SHORTLIST_WORDS * found.weight(note), -len(note.content), note.said_at

    chosen = sorted(found.notes, key=promise, reverse=True)[:size]
    # A code or a name may mean nothing to the model, and still be just what was asked for.
    wordiest = sorted(found.notes, key=found.weight, reverse=True)[:SHORTLIST_BY_WORDS]
    chosen += [note for note in wordiest if found.weight(note) and note not in chosen]
    if embedder and found.vector is not None:
        for note in chosen:
            if note.vector is None:
                (note.vector,) = embedder.minilm.encode([note.content])
    return chosen


def rank(text: str, found: Gathered, judge: Judge | None) -> list[Ranked]:
    """Best first."""
    notes = shortlist(found, judge.embedder if judge else None)
    ranked = [score(text, found, note, judge) for note in notes]
    return sorted(ranked, key=lambda each: each.order, reverse=True)


def score(text: str, found: Gathered, note: Candidate, judge: Judge | None) -> Ranked:
    readings, weight = _readings(found, note), found.weight(note)
    similarity = found.similarity(note)
    if not judge or similarity is None or not in_latin_script(readings[0]):
        # Words alone, on the reranker's scale. Of two with the same words, the shorter wins.
        return Ranked(note, readings[0], 20 * weight - 10 - len(note.content) / 1e4)
    known = similarity if readings == [note.content] else None
    relevance, reading = max((judge.relevance(text, each, known), each) for each in readings)
    score = relevance + SIMILARITY * similarity + WORDS * weight
    return Ranked(note, reading, score, similarity, relevance)


def _readings(found: Gathered, note: Candidate) -> list[str]:
    """A short note whole. Of a long one, the part with most of the words, and the nearest."""
    parts = passages(note.content)
    if not parts:
        return [note.content]

    def weight(part: str) -> float:
        return sum(found.weights.get(term, 0.0) for term in note_terms(part))

    chosen = [max(parts, key=weight)]
    if note.passage and note.passage.part < len(parts):
        chosen.append(parts[note.passage.part])
    return list(dict.fromkeys(chosen))
