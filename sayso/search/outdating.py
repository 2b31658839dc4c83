"""Which earlier note a later one may end. The operator has the last word."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from sayso.search import english
from sayso.search.notes import Candidate
from sayso.search.scores import Signs, odds
from sayso.search.sentence import Sentence, Word

COMPARED = 5
ANNOUNCES = 0.3
"""A note with lower odds of announcing a change ends another only by giving another value."""
LIKELY_ANNOUNCES = 0.45
SURELY_ANNOUNCES = 0.9
CLEAR = 0.7
"""At these odds it is clear which note a change is about."""
MIGHT_BE_ABOUT = 3
MARKED = 0.42
"""At these odds a draft is marked as outdating a note."""
POSSIBLE = 0.1
"""At these, the two are shown together."""
PLAIN = 0.6
"""At these, a reply may say that two saved notes disagree."""
# The more else a note says, the less likely it is that its change is to the other's matter.
OTHER_WORDS = 6
OTHER_WORDS_TO_DISAGREE = 3
RESTATED = 0.94
SERIES = 3
"""So many notes that differ only by a value are a log or a table, and do not end each other."""

_ADDITION = re.compile(english.ADDITION, re.IGNORECASE)


class Ending(NamedTuple):
    odds: float
    note: Candidate
    plain: bool
    """Plain enough to tell the operator that the two disagree."""


def endings(new: Candidate, earlier: Sequence[Candidate]) -> list[Ending]:
    """The notes nearest to the new one, each with the odds that it is ended, likeliest first."""
    if new.change < ANNOUNCES:
        likest = sorted(earlier, key=new.likeness, reverse=True)[:SERIES]
        if not any(gives_another_value(new.sentence, old.sentence) for old in likest):
            return []
    found, signed = [], signs_of_ending(new, earlier)
    series = sum(signs["other_value"] for _, signs in signed) >= SERIES and new.change < PLAIN
    for old, signs in signed:
        chance = odds("ends", signs)
        if signs["other_value"]:
            chance = 0.0 if series else max(chance, PLAIN)
        elif _cannot_end(new, old):
            chance = 0.0
        brief = len(new.sentence.own_words(old.sentence)) <= OTHER_WORDS_TO_DISAGREE
        least = SURELY_ANNOUNCES if signs["only_a_name"] else PLAIN
        named = brief and new.change >= least and new.sentence.shared_with(old.sentence)
        found.append(Ending(chance, old, chance >= PLAIN and bool(signs["other_value"] or named)))
    return sorted(found, key=lambda each: (each.odds, each.note.age), reverse=True)


def ended_by(later: Candidate, notes: Sequence[Candidate]) -> list[Ending]:
    """Of saved notes. The operator kept both, so this takes more than a draft's mark does."""
    others, announces = [note for note in notes if note is not later], later.change >= PLAIN
    # Whatever came after it is no rival if it is about the same thing: that ends it in turn.
    rivals = [
        n for n in others if n.age < later.age or not (announces and _has_two_words_of(n, later))
    ]
    found = [each for each in endings(later, rivals) if each.note.age < later.age]
    # A sure change whose subject is unclear goes with each of the notes that it might be about.
    unclear = later.change >= SURELY_ANNOUNCES and all(each.odds < CLEAR for each in found)
    shown = []
    for place, each in enumerate(found):
        ours, theirs = later.sentence, each.note.sentence
        things = [w for w in ours.shared_with(theirs) if not _may_be_a_person(w, ours, theirs)]
        least = POSSIBLE if things else MARKED
        likely = each.odds >= least and len(ours.own_words(theirs)) <= OTHER_WORDS
        possible = unclear and place < MIGHT_BE_ABOUT and each.odds >= POSSIBLE
        if likely or possible:
            shown.append(each)
    return shown


def may_end(later: Candidate, note: Candidate) -> bool:
    """A quick first test."""
    return (
        not later.settled
        and note.age < later.age
        and (
            later.change >= LIKELY_ANNOUNCES
            or (
                (_has_two_words_of(later, note) or later.likeness(note) >= RESTATED - 0.1)
                and gives_another_value(later.sentence, note.sentence)
            )
        )
    )


def _has_two_words_of(one: Candidate, other: Candidate) -> bool:
    return len(one.sentence.telling & other.sentence.telling) > 1


def signs_of_ending(new: Candidate, earlier: Sequence[Candidate]) -> list[tuple[Candidate, Signs]]:
    ours = new.sentence
    notes_with = Counter(stem for old in earlier for stem in old.sentence.telling & ours.telling)

    def rarity(old: Candidate) -> float:
        """High if they share a word that the other notes lack."""
        return min(sum(1 / notes_with[stem] for stem in old.sentence.telling & ours.telling), 2)

    # Notes that announce changes sound alike, whatever they are about.
    nearness = {old: new.likeness(old) + 0.05 * rarity(old) - 0.08 * old.change for old in earlier}
    nearest = sorted(earlier, key=nearness.__getitem__, reverse=True)[:COMPARED]
    change = math.log((new.change + 0.02) / (1.02 - new.change))
    signed: list[tuple[Candidate, Signs]] = []
    for old in nearest:
        theirs = old.sentence
        # Another value of the same fact is no rival: a change ends both.
        rivals = (
            other
            for other in nearest
            if other is not old
            and not (rarity(old) and gives_another_value(other.sentence, theirs))
        )
        lead = min(nearness[old] - max(nearness.get(next(rivals, new), 0), 0.6), 0.12)
        shared, left = ours.shared_with(theirs), theirs.own_words(ours)
        signs = {
            "change": change,
            "change_of_like": new.change * (new.likeness(old) - 0.7),
            "lead": lead,
            "lead_of_change": new.change * lead,
            "only_a_name": bool(shared) and all(_may_be_a_person(w, ours, theirs) for w in shared),
            "other_words": bool(left and ours.own_words(theirs)) * (1 - new.change),
            "other_subject": any(word.capital and word.opens for word in left),
            "other_thing": _are_of_different_things(ours, theirs),
            "other_value": gives_another_value(ours, theirs),
        }
        signed.append((old, signs))
    return signed


def gives_another_value(new: Sentence, old: Sentence) -> bool:
    """The same words but for a number, a day, the last word or a "not"."""
    shared, ours, theirs = new.shared_with(old), new.own_words(old), old.own_words(new)
    if _ADDITION.search(new.text):
        return False
    if not shared or _are_of_different_things(new, old) or _are_entries_of_a_log(new, old):
        return False
    if ours:
        # "My manager is Ana", "Bea works at Bosch": one opening, which allows only one ending.
        opening = [word.folded for word in new.words[: new.words.index(ours[0])]]
        return (
            bool(theirs and english.ONE_AT_A_TIME.intersection(opening))
            and opening == [word.folded for word in old.words[: old.words.index(theirs[0])]]
            and (ours[0].capital == theirs[0].capital)
        )
    if new.negated != old.negated:
        return not theirs
    kinds = [{word.kind for word in a.own_values(b)} for a, b in ((new, old), (old, new))]
    return len(theirs) <= len(shared) and bool(kinds[0] & kinds[1] or (all(kinds) and not theirs))


def restates(one: Candidate, other: Candidate) -> bool:
    """They mean the same, and no value, name or "not" tells them apart."""
    ours, theirs = one.sentence, other.sentence
    if sorted(ours.values) != sorted(theirs.values) or ours.negated != theirs.negated:
        return False
    own = [*ours.own_words(theirs), *theirs.own_words(ours)]
    if any(word.capital or word.folded in english.RIVALS for word in own):
        return False
    return one.likeness(other) >= RESTATED if own else bool(ours.shared_with(theirs))


def _cannot_end(new: Candidate, old: Candidate) -> bool:
    ours, theirs = new.sentence, old.sentence
    if new.change < ANNOUNCES or restates(new, old) or _ADDITION.search(ours.text):
        return True
    own = ours.own_words(theirs)
    if (_are_of_different_things(ours, theirs) and len(own) < 2) or (
        _are_entries_of_a_log(ours, theirs) and not own
    ):
        return True
    # A name and a place in common, and each says something else of them.
    others = [w for w in ours.shared_with(theirs) if not _may_be_a_person(w, ours, theirs)]
    placed = all(ours.is_a_place(word) and theirs.is_a_place(word) for word in others)
    return (
        bool(others)
        and placed
        and len(others) < len(ours.shared_with(theirs))
        and (len(theirs.own_words(ours)) > 1)
    )


def _may_be_a_person(word: Word, ours: Sentence, theirs: Sentence) -> bool:
    """A person has many notes, so a name in common says little. One near the start is likelier a
    person than "the Honda" or "we dropped Jira" is."""
    before = ours.before(word)
    if {word.folded, before and before.folded} & english.TITLES:
        return True
    capitals = word.capital and all(w.capital for w in theirs.words if w.stems == word.stems)
    return capitals and word in ours.words[:2] and not (before and before.folded == "the")


def _are_of_different_things(new: Sentence, old: Sentence) -> bool:
    ours, theirs = new.own_words(old), old.own_words(new)
    if any(english.RIVALS.get(word.folded, frozenset()) & old.plain - new.plain for word in ours):
        return True
    if len(new.words) > 3 and new.words[1] in new.own_values(old) and not old.lacks(new.words[0]):
        # "Service 4 listens on", but not "Warfarin 4 mg at".
        verb = new.words[2].folded
        if verb.endswith("s") and verb not in english.UNITS:
            return True
    # "Flat 2" and "flat 3"; "the front door" and "the cellar door"; "Ana's car" and "Ben's car".
    return any(
        label.folded in english.LABELS and not old.lacks(label) and word in new.own_values(old)
        for label, word in pairwise(new.words)
    ) or any(new.before(w) in ours and old.before(w) in theirs for w in new.shared_with(old))


def _are_entries_of_a_log(new: Sentence, old: Sentence) -> bool:
    """What happened on one day stays true, whatever happens on another."""
    if old.past:
        return "date" in old.kinds() or new.past
    # A reading and its day: "BP 142/86 on 4 January".
    return all(
        {"date", "number"} <= {w.kind for w in a.own_values(b)} for a, b in ((new, old), (old, new))
    )
