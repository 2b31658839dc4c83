"""Whether a note answers a question, or is only near it. All of it blocks.

A reranker scores "Ana's shoe size is 5" highly for "what is Ben's shoe size?". So it is the
question's words that the note lacks which decide: has it another word for each?
"""

import math
import re
from functools import cached_property
from itertools import pairwise
from statistics import fmean

from sayso.search import english
from sayso.search.index import Gathered
from sayso.search.question import Question
from sayso.search.ranking import Judge, Ranked
from sayso.search.sentence import Sentence, Word, value_of
from sayso.search.terms import fold, in_latin_script, stem
from sayso.search.wanted import lacks_what_is_asked

# Sureness starts from how like the lacking words the note's own are, from 0 to 1.
SURE = 0.55
SIMILARITY = 0.6
"""The weight of how like the whole question the whole note is."""
LEAST_SIMILAR = 0.22
REWORDED = 0.07
"""For each further lacking word. One alone is often just what the note does not say."""
WORDS_COUNTED = 3
SAID_ELSEWHERE = 0.09
"""A word that other notes have is how the operator puts it, so this note would have it too."""

NEAR = 0.15
"""The similarity below which a note is not worth showing, among a few notes."""
SOME_TERMS = 0.25
MOST_TERMS = 0.5
EVERYWHERE = 0.25
"""A name in this share of the notes is what they are all about, so others leave it unsaid."""

# What a note has when it gives one of these without saying so.
_SHOWN_BY = {
    word: re.compile(pattern)
    for words, pattern in {
        "phone telephone mobile": r"\d[\d ()-]{5,}\d",
        "number": r"\d{3}",
        "url link website": r"https?://|www\.",
        "name": r"\b(?:called|named)\b",
        "email": r"\w@\w",
        "time": r"\d[:.]\d\d|\d ?[ap]m\b|\bat \d",
        "cost price": r"[£$€]|\d (?:quid|euros|dollars|pounds)",
    }.items()
    for word in words.split()
}
_PLAIN_TO_SEE = {"phone", "telephone", "url", "website"}
_EITHER = re.compile(r" (?:and|or) ")
_ASKS = re.compile(r"\b(?:wh(?:at|en|ere|o|ich|y)|how|is|are|do|does|did|can)", re.IGNORECASE)


class Asking:
    """One question, put to each of the notes that were gathered for it, best first."""

    def __init__(self, question: Question, found: Gathered, judge: Judge | None) -> None:
        self._question, self._found, self._judge = question, found, judge
        self._sentence = Sentence(question.subject)
        self._terms = {stem(term.word): term for term in found.terms}
        self._put_otherwise: set[Word] = set()
        """Words that a better note has answered without: each drug answers for "medications"."""

    @cached_property
    def _is_topic(self) -> bool:
        """It names a thing and asks nothing in particular, so whatever mentions that answers."""
        return not _ASKS.match(self._question.subject)

    def is_near(self, ranked: Ranked) -> bool:
        if ranked.relevance is None:
            found = self._found
            return max(found.share(ranked.note), found.weight(ranked.note)) >= SOME_TERMS
        # The more notes there are, the nearer the nearest unrelated one.
        least = NEAR + 0.04 * math.log10(max(self._found.size, 10) / 10)
        return ranked.similarity >= least or self._found.share(ranked.note) >= MOST_TERMS

    def is_answered_by(self, ranked: Ranked, *, by_meaning: bool) -> bool:
        if self._has_other_identifier(ranked) or self._is_for_another_day(ranked):
            return False
        if self._has_another_value(ranked.sentence):
            return False
        if lacks_what_is_asked(self._sentence, ranked.sentence):
            return False
        lacking = self._lacking(ranked)
        if not lacking and self._found.weight(ranked.note):
            return True
        if self._has_either(lacking):
            return True
        if not by_meaning or self._is_about_another(ranked, lacking):
            return False
        if any(word.folded in _PLAIN_TO_SEE for word in lacking):
            return False
        if not self._judge or ranked.relevance is None:
            share = self._found.share(ranked.note)
            english_words = in_latin_script(self._question.subject)
            return share > MOST_TERMS if english_words else share >= MOST_TERMS
        if ranked.similarity < LEAST_SIMILAR:
            return False
        doubted = [word for word in lacking if word not in self._put_otherwise]
        if doubted and not self._is_sure(self._judge, ranked, doubted):
            return False
        self._put_otherwise.update(lacking)
        return True

    def _is_sure(self, judge: Judge, ranked: Ranked, lacking: list[Word]) -> bool:
        likeness = judge.likeness(self._sentence, lacking, ranked.sentence)
        sureness = (fmean(likeness) + max(likeness)) / 2 + SIMILARITY * ranked.similarity
        sureness += REWORDED * (min(len(lacking), WORDS_COUNTED) - 1)
        return sureness - SAID_ELSEWHERE * any(map(self._notes_with, lacking)) >= SURE

    def _has_another_value(self, note: Sentence) -> bool:
        """April's bill is not March's, and reviewer 2 is not reviewer 1."""
        ours = self._sentence
        if ours.months and note.months:
            return ours.months.isdisjoint(note.months)
        asked, told = (each.plain.intersection(english.WEEKDAYS) for each in (ours, note))
        if len(asked) == len(told) == 1 and asked != told and ours.text.lower().startswith("wh"):
            return True
        return any(
            word.kind
            and (other := note.after(label))
            and other.kind == word.kind
            and value_of(word) not in note.values
            for label, word in pairwise(ours.words)
            if label.tells
        )

    def _lacking(self, ranked: Ranked) -> list[Word]:
        days = self._question.mentions
        given = self._day_words if days and days.mentioned_by(ranked.note.terms) else frozenset()
        return [
            word
            for word in self._sentence.words
            if any(
                self._terms[each].stem not in ranked.note.terms
                for each in word.stems - given
                if each in self._terms
            )
            and not (word.folded in _SHOWN_BY and _SHOWN_BY[word.folded].search(ranked.text))
        ]

    @cached_property
    def _day_words(self) -> frozenset[str]:
        days = self._question.mentions
        return Sentence(self._question.subject[slice(*days.span)] if days else "").stems

    def _has_either(self, lacking: list[Word]) -> bool:
        """The topic "Lena and coffee" takes in what is known of each."""
        parts = [Sentence(part).stems for part in _EITHER.split(self._question.subject)]
        missing = frozenset().union(*(word.stems for word in lacking))
        return self._is_topic and len(parts) > 1 and any(p and not p & missing for p in parts)

    def _has_other_identifier(self, ranked: Ranked) -> bool:
        codes = [word for word in self._sentence.words if word.identifier]
        if not codes:
            return False
        text = f" {' '.join(fold(ranked.note.content).split())} "
        # A code that is the whole question may be only the start of one.
        end = "" if len(self._sentence.words) == 1 and " " not in codes[0].folded else " "
        return any(f" {code.folded}{end}" not in text for code in codes)

    def _is_for_another_day(self, ranked: Ranked) -> bool:
        """Last month's "tomorrow" has the word, and not the day."""
        days = self._question.mentions
        if not days or days.mentioned_by(ranked.note.terms):
            return False
        return bool(self._day_words & ranked.note.terms & {"today", "tomorrow", "yesterday"})

    def _is_about_another(self, ranked: Ranked, lacking: list[Word]) -> bool:
        note, words = ranked.sentence, self._sentence.words
        if len(words) == 1 and words[0].capital and any(word.name for word in note.words):
            return self._is_rare_name(words[0]) if lacking else False
        for word, following in zip(words, [*words[1:], None], strict=True):
            if word not in lacking:
                continue
            if english.RIVALS.get(word.folded, frozenset()) & note.plain - self._sentence.plain:
                return True
            shared = following and following.tells and following not in lacking
            if (word.name or (word.owner and word.capital)) and not (
                shared and following and following.name
            ):
                if self._is_rare_name(word) and not self._ends_a_name(word, lacking):
                    return True
            elif following and shared and word.folded.isascii():
                # "The guest wifi" and "the office wifi".
                other = note.before(following)
                if other and other.tells and not other.kind and self._sentence.lacks(other):
                    return True
        return False

    def _notes_with(self, word: Word) -> int:
        return max(self._terms[each].notes for each in word.stems if each in self._terms)

    def _is_rare_name(self, word: Word) -> bool:
        return self._notes_with(word) < max(5, EVERYWHERE * self._found.size)

    def _ends_a_name(self, word: Word, lacking: list[Word]) -> bool:
        """A note that says "Ana" may answer for "Ana Silva"."""
        first = self._sentence.before(word)
        return bool(first and first.name and first not in lacking)
