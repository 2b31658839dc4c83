"""Whether a note surely answers a question, or is only near it. All of it blocks.

Models score "Ana's shoe size is 5" highly for "what is Ben's shoe size?". So a few rules come
before the scores.
"""

import re
from itertools import pairwise

from sayso.language.tokens import fold, stem
from sayso.search import english
from sayso.search.notes import Gathered
from sayso.search.question import Question
from sayso.search.ranking import CONTENDERS, IN_CONTENTION, Ranked
from sayso.search.scores import Signs, odds
from sayso.search.sentence import Sentence, Word

SURE = 0.4
VERY_SURE = 0.65
NEAR = 0.59
"""The fit below which a note is not worth showing."""
USUAL_RIVAL = 0.68
"""Among few notes, one leads only as far as it would among many."""
USUAL_OPINION = 0.35
EVERYWHERE = 0.25
"""A name in this share of the notes is what they are all about, so others leave it unsaid."""

_ASKS_FOR = re.compile(english.ASKS_FOR, re.IGNORECASE | re.VERBOSE)
_ASKS = re.compile(r"(?:wh\w+|how|is|are|do|does|did|can)\b", re.IGNORECASE)
_A_MOMENT = re.compile(rf"\b(?:{english.A_MOMENT})", re.IGNORECASE | re.VERBOSE)


class Asking:
    """One question, put to each of the notes that were gathered for it."""

    def __init__(self, question: Question, found: Gathered) -> None:
        self._question, self._found = question, found
        self._sentence = Sentence(question.subject)
        self._terms = {stem(term.word): term for term in found.terms}
        parts = [] if _ASKS.match(question.subject) else re.split(" and | or ", question.subject)
        self._parts = [Sentence(part).stems for part in parts]
        days = question.mentions
        self._day_words = Sentence(question.subject[slice(*days.span)] if days else "").stems

    def is_near(self, ranked: Ranked) -> bool:
        return self._found.fit(ranked.note) >= NEAR or self._found.share(ranked.note) >= 0.5

    def others_last(self, ranked: list[Ranked]) -> list[Ranked]:
        """Among the first few, a note about another person gives way."""
        first = sorted(ranked[:CONTENDERS], key=self._is_of_another_person)
        return first + ranked[CONTENDERS:]

    def answers(self, ranking: list[Ranked]) -> list[Ranked]:
        """Those with all the words, and the first few by their odds, up to one that is in doubt."""
        sure: list[Ranked] = []
        in_doubt = False
        loose = self._found.vector is not None and len(self._terms) == 1 < len(self._sentence.stems)
        for each in ranking:
            whole = self._has_the_words(each)
            # "What does he take at night?" has one telling word, and many notes may have that.
            whole = whole and not (loose and each.score < ranking[0].score - IN_CONTENTION)
            if not (whole or (each.contends and not in_doubt)) or self.rules_out(each):
                continue
            # More is asked of a second answer, and of one with only its vector to speak for it.
            weak = sure or (each.relevance is None and not self._found.weight(each.note))
            if whole or self._odds(each, ranking) >= (VERY_SURE if weak else SURE):
                sure.append(each)
            else:
                in_doubt = True
        return sure

    def _has_the_words(self, ranked: Ranked) -> bool:
        """All of them. The subject "Lena and coffee" takes in what is known of each."""
        if not self._found.weight(ranked.note):
            return False
        if self._found.share(ranked.note) == 1 or not (lacking := self.lacking(ranked)):
            return True
        missing = frozenset().union(*(word.stems for word in lacking))
        return any(part and not part & missing for part in self._parts)

    def _odds(self, ranked: Ranked, ranking: list[Ranked]) -> float:
        if self._found.vector is None:
            share = self._found.share(ranked.note)
            return share > 0.5 or (share == 0.5 and not self._sentence.english)
        signs = self.signs(ranked, ranking)
        # A person's name alone makes any note about them look like an answer.
        return 0.0 if signs["only_a_name"] and signs["relevance"] < 0 else odds("answers", signs)

    def signs(self, ranked: Ranked, ranking: list[Ranked]) -> Signs:
        note, lacking = ranked.sentence, self.lacking(ranked)
        similarity, shared = self._found.similarity(ranked.note), self._sentence.shared_with(note)
        rival = max((each.score for each in ranking[:2] if each is not ranked), default=0.0)
        return {
            "similarity": similarity,
            "lead": min(ranked.score - max(rival, USUAL_RIVAL), 0.15),
            "unread": ranked.relevance is None,
            "relevance": ranked.relevance or 0.0,
            "second_opinion": (ranked.second_opinion or USUAL_OPINION) - USUAL_OPINION,
            "words": self._found.weight(ranked.note) * self._sentence.english,
            "only_a_name": bool(shared) and all(word.capital for word in shared),
            "other_thing": self._names_another_thing(note, lacking),
        }

    def rules_out(self, ranked: Ranked) -> bool:
        """What no score may outweigh: it is of another person, code or day."""
        note = ranked.sentence
        return (
            self._is_of_another_person(ranked)
            or self._has_another_value(ranked)
            or self._lacks_what_is_asked(note)
        )

    def lacking(self, ranked: Ranked) -> list[Word]:
        wanted = self._terms.keys() - (self._day_words if self._fits_the_days(ranked) else set())
        return [
            word
            for word in self._sentence.words
            if any(self._terms[each].stem not in ranked.note.terms for each in word.stems & wanted)
        ]

    def _fits_the_days(self, ranked: Ranked) -> bool:
        days, note = self._question.mentions, ranked.note
        return note.held_then or bool(days and days.mentioned_by(note.terms))

    def _is_of_another_person(self, ranked: Ranked) -> bool:
        asked, note, lacking = self._sentence, ranked.sentence, self.lacking(ranked)
        theirs = asked.plain & english.THIRD_PERSON or any(w.name or w.kin for w in lacking)
        if theirs and note.words and note.words[0].folded == "i" and "i" not in asked.plain:
            return bool(lacking) or bool(asked.plain & english.THIRD_PERSON)
        for first, word in pairwise(asked.words):
            # "Am I allergic?" and "Mum is allergic".
            subject = note.subject_of(word) if first.folded == "i" and word.stems else None
            named = subject and (subject.capital or subject.kin or subject.folded in ("he", "she"))
            if subject and named and asked.lacks(subject) == bool(subject.stems):
                return True
        if asked.english != note.english:
            return False
        for word in lacking:
            if english.RIVALS.get(word.folded, frozenset()) & note.plain - asked.plain:
                return True
            # A note that says "Ana" may answer for "Ana Silva".
            halves = filter(None, (asked.before(word), asked.after(word)))
            in_part = any(half.name and half not in lacking for half in halves)
            rare = self._notes_with(word) < max(5, EVERYWHERE * self._found.size)
            if (word.name or word.owner) and word.capital and rare and not in_part:
                return asked.english
        return False

    def _has_another_value(self, ranked: Ranked) -> bool:
        """April's bill is not March's, and last month's "tomorrow" is not tomorrow."""
        asked, note = self._sentence, ranked.sentence
        if codes := [word for word in asked.words if word.identifier]:
            text = f" {' '.join(fold(ranked.note.content).split())} "
            # A code that is the whole question may be only the start of one.
            end = "" if len(asked.words) == 1 and " " not in codes[0].folded else " "
            if any(f" {code.folded}{end}" not in text for code in codes):
                return True
        if self._question.mentions and not self._fits_the_days(ranked):
            return "date" in note.kinds() or bool(ranked.note.days)
        return any(
            word in asked.own_values(note)
            and (other := note.after(label))
            and other.kind == word.kind
            for label, word in pairwise(asked.words)
            if label.tells and word.kind
        )

    def _names_another_thing(self, note: Sentence, lacking: list[Word]) -> bool:
        """As "the guest wifi" does for "the office wifi"."""
        return any(
            word in lacking
            and following.tells
            and following not in lacking
            and note.before(following) in note.own_words(self._sentence)
            for word, following in pairwise(self._sentence.words)
        )

    def _lacks_what_is_asked(self, note: Sentence) -> bool:
        """ "Rent is due on Friday" does not say how much."""
        asked = _ASKS_FOR.search(self._sentence.text)
        kinds = {word.kind for word in note.own_values(self._sentence)}
        if not asked or not note.english:
            return False
        if asked.lastgroup == "figure":
            return "number" not in kinds
        if asked.lastgroup == "name":
            return (
                bool(kinds)
                and len(note.own_words(self._sentence)) < 2
                and not any(word.capital for word in note.own_words(self._sentence))
            )
        wanted = kinds - {"date"} if asked.lastgroup == "time" else kinds
        return not (wanted or _A_MOMENT.search(note.text))

    def _notes_with(self, word: Word) -> int:
        return max(self._terms[each].notes for each in word.stems if each in self._terms)
