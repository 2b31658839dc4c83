"""The notes that were gathered for a text, and how well each fits it."""

import math
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple

from sayso.models.embedding import Embedder, Vectors
from sayso.schemas.records import Ref
from sayso.search.periods import days_of
from sayso.search.scores import announces_a_change
from sayso.search.sentence import Sentence, sentence_of

WORDS = 0.15
"""What having all of a text's terms is worth, beside the similarity of the vectors."""
UNRELATED = 0.5
"""The usual similarity of two texts that have nothing to do with each other."""
CLOSE = 0.7
CROWD = 5
EMBEDDED_ON_THE_WAY = 8


class Term(NamedTuple):
    word: str
    stem: str
    notes: int


class Passage(NamedTuple):
    part: int
    similarity: float


@dataclass(eq=False)
class Candidate:
    ref: Ref
    said_at: datetime
    content: str
    terms: frozenset[str]
    """Those that were asked for, and those of its days."""
    vector: Vectors | None = None
    known_change: float | None = None
    topic: str | None = None
    until: str | None = None
    settled: bool = False
    """The note that it was marked against has ended, or the operator kept both."""
    passage: Passage | None = None
    earlier: bool = False
    ended_at: datetime | None = None
    held_then: bool = False
    """It was true on the past days that the question names."""

    @cached_property
    def sentence(self) -> Sentence:
        return sentence_of(self.content)

    @property
    def change(self) -> float:
        """The odds that it announces a change."""
        if self.known_change is None:
            self.known_change = announces_a_change(self.content, None)
        return self.known_change

    @property
    def days(self) -> list[date]:
        return days_of(self.terms)

    @property
    def age(self) -> tuple[datetime, Ref]:
        """Sorts the later note last."""
        return self.said_at, self.ref

    def has_lapsed(self, today: date) -> bool:
        return self.until is not None and self.until < today.isoformat()

    def embed(self, embedder: Embedder) -> "Candidate":
        """For a note that the indexer has not yet reached. Blocks."""
        if self.vector is None:
            encoded = embedder.read(self.content)
            self.vector = encoded.vector
            self.known_change = announces_a_change(self.content, encoded)
        return self

    def likeness(self, other: "Candidate") -> float:
        """Without vectors, the share of words in common stands in, on their scale."""
        if self.vector is not None and other.vector is not None:
            return float(self.vector @ other.vector)
        ours, theirs = self.sentence.stems, other.sentence.stems
        return UNRELATED + len(ours & theirs) / max(len(ours) + len(theirs), 1)


@dataclass
class Gathered:
    text: str
    terms: list[Term]
    """The text's, rarest first, with slips mended."""
    vector: Vectors | None
    size: int
    notes: list[Candidate] = field(default_factory=list)

    @cached_property
    def weights(self) -> dict[str, float]:
        """Each stem's share of the text, by BM25's inverse document frequency."""
        size = max([self.size, *(term.notes for term in self.terms)])
        rarity = {term.stem: math.log((size + 1) / (term.notes + 0.5)) for term in self.terms}
        total = sum(rarity.values())
        return {stem: value / total for stem, value in rarity.items()}

    def weight(self, note: Candidate) -> float:
        """How much of the text the note has, from 0 to 1. Rare terms count for more."""
        return sum(weight for term, weight in self.weights.items() if term in note.terms)

    def share(self, note: Candidate) -> float:
        """The same, with every term counting alike."""
        return len(note.terms & self.weights.keys()) / max(len(self.weights), 1)

    def similarity(self, note: Candidate) -> float:
        """Without vectors, the words stand in, on their scale."""
        if self.vector is None or note.vector is None:
            return UNRELATED + 0.35 * self.weight(note)
        whole = float(self.vector @ note.vector)
        return max(whole, note.passage.similarity) if note.passage else whole

    def fit(self, note: Candidate) -> float:
        return self.similarity(note) + WORDS * self.weight(note)

    def is_crowded(self) -> bool:
        """So many notes are close to the text that its answer may be spread over them."""
        return sum(self.similarity(note) >= CLOSE for note in self.notes) >= CROWD

    def lacks_vectors(self) -> bool:
        return self.vector is not None and any(note.vector is None for note in self.notes)

    def embed(self, embedder: Embedder) -> None:
        """Gives vectors to the most promising notes that have none. Blocks."""
        waiting = sorted((n for n in self.notes if n.vector is None), key=self.fit, reverse=True)
        for note in waiting[:EMBEDDED_ON_THE_WAY]:
            note.embed(embedder)
