"""What two statements are to each other. Only plain signs count: the operator judges the rest."""

import re
from itertools import pairwise

from sayso.language.dates import in_the_past
from sayso.search import english
from sayso.search.sentence import Sentence, Word, value_of

# How similar two statements must be, beside the signs in their words.
SAME_MATTER = 0.4
SAME_MATTER_BY_MEANING = 0.55
RESTATED = 0.85

LOOK_UP_WORDS = 5
# The more else a sentence says, the less a "now" in it is about the other's matter.
OTHER_WORDS = 7
OTHER_WORDS_TO_DISAGREE = 3

_CHANGE = re.compile(rf"\b(?:{english.CHANGE})\b", re.VERBOSE | re.IGNORECASE)
_ADDITION = re.compile(rf"\b(?:{english.ADDITION})\b", re.VERBOSE | re.IGNORECASE)


def gives_another_value(new: Sentence, old: Sentence) -> bool:
    """The same words but for a number, a day, a name or a "not"."""
    if _are_of_different_things(new, old):
        return False
    ours, theirs = _own_words(new, old), _own_words(old, new)
    if not _shared(new, old) or _fills_the_same_place(new, old):
        return bool(_shared(new, old))
    if ours or len(theirs) > len(_shared(new, old)):
        return False
    if new.negated != old.negated:
        return not theirs
    changed = {word.kind for word in _own_values(new, old)}
    return bool(changed & {word.kind for word in _own_values(old, new)}) or (
        bool(changed) and not theirs and bool(_own_values(old, new))
    )


def tells_of_a_change(new: Sentence, old: Sentence, similarity: float | None) -> bool:
    """It says that something has changed, and the other is about that thing."""
    if not _signs(new) - _signs(old) or _are_of_different_things(new, old):
        return False
    if len(_own_words(new, old)) > OTHER_WORDS:
        return False
    if new.negated == old.negated and restates(new, old, similarity or 0.0):
        return False
    shared = _shared(new, old)
    if shared and new.plain & english.MOVED and old.plain & english.HOME:
        return True
    things = [word for word in shared if not _may_be_a_person(word, new)]
    things += [word for word in new.words if word.identifier and word.folded in old.plain]
    if similarity is None:
        return len(things) > 1
    if things:
        return similarity >= SAME_MATTER
    return similarity >= SAME_MATTER_BY_MEANING and not _have_other_subjects(new, old)


def disagree(new: Sentence, old: Sentence, similarity: float | None) -> bool:
    """Of two saved notes. The operator kept both, so this takes more than a draft's mark does."""
    brief = len(_own_words(new, old)) <= OTHER_WORDS_TO_DISAGREE
    return gives_another_value(new, old) or (brief and tells_of_a_change(new, old, similarity))


def restates(one: Sentence, other: Sentence, similarity: float) -> bool:
    return similarity >= RESTATED and may_restate(one, other)


def may_restate(one: Sentence, other: Sentence) -> bool:
    """Nothing in their words tells them apart: no value, no name, and no "not"."""
    if sorted(one.values) != sorted(other.values):
        return False
    own = [*_own_words(one, other), *_own_words(other, one)]
    if any(word.name or word.folded in english.RIVALS for word in own):
        return False
    denies = one.negated != other.negated and not own
    return not denies and not _have_other_subjects(one, other)


def looks_up(few: Sentence, note: Sentence) -> bool:
    """A few words that state nothing, all of which the note has, with more."""
    words = [word for word in few.words if word.folded not in english.ARTICLES]
    if not 0 < len(words) <= LOOK_UP_WORDS or few.plain & english.VERBS_OF_A_SENTENCE:
        return False
    if "date" in few.kinds() or few.negated != note.negated:
        return False
    has_all = all(
        not note.lacks(word) if word.stems else word.folded in note.plain for word in words
    )
    return (
        has_all
        and set(few.values) <= set(note.values)
        and bool(few.stems)
        and few.stems < note.stems
    )


def _signs(sentence: Sentence) -> set[str]:
    """Its words that tell of a change."""
    return set(" ".join(_CHANGE.findall(sentence.text)).lower().split()) - english.ARTICLES


def _may_be_a_person(word: Word, sentence: Sentence) -> bool:
    """A person has many notes, so a name in common says little. "The Honda" is a thing."""
    before = sentence.before(word)
    return (word.capital or word.owner) and not (before and before.folded == "the")


def _shared(one: Sentence, other: Sentence) -> list[Word]:
    return [word for word in one.words if word.tells and not word.kind and not other.lacks(word)]


def _own_words(one: Sentence, other: Sentence) -> list[Word]:
    """Those that say what the other does not, values and signs of change aside."""
    signs = _signs(one)
    return [
        word
        for word in one.words
        if word.tells and not word.kind and other.lacks(word)
        if word.folded not in signs and word.folded not in english.NEGATIONS
    ]


def _own_values(one: Sentence, other: Sentence) -> list[Word]:
    return [word for word in one.words if word.kind and value_of(word) not in other.values]


def _are_of_different_things(new: Sentence, old: Sentence) -> bool:
    if _ADDITION.search(new.text) or _are_entries_of_a_log(new, old):
        return True
    if _named_by_other_numbers(new, old) and _named_by_other_numbers(old, new):
        return True
    ours, theirs = _own_words(new, old), _own_words(old, new)
    if any(english.RIVALS.get(word.folded, frozenset()) & old.plain - new.plain for word in ours):
        return True
    # "The front door" and "the cellar door"; "Ana's car" and "Ben's car".
    return any(
        new.before(word) in ours and old.before(word) in theirs for word in _shared(new, old)
    )


def _are_entries_of_a_log(new: Sentence, old: Sentence) -> bool:
    """What happened on one day stays true, whatever happens on another."""
    if not in_the_past(old.text):
        return False
    return "date" in old.kinds() or (in_the_past(new.text) and not _CHANGE.search(new.text))


def _named_by_other_numbers(one: Sentence, other: Sentence) -> bool:
    """ "Flat 2 pays 900": the first number says which, and only the second how much."""
    own = _own_values(one, other)
    if any(word in own and label.folded in english.LABELS for label, word in pairwise(one.words)):
        return True
    copula = next((n for n, word in enumerate(one.words) if word.folded in english.COPULAS), None)
    subject = one.words[:copula] if copula else one.words[:-1][:2]
    return any(word in own for word in subject)


def _have_other_subjects(one: Sentence, other: Sentence) -> bool:
    """Each opens with a word that the other lacks, as when two people are spoken of."""
    return all(
        ours.words
        and ours.words[0].tells
        and theirs.lacks(ours.words[0])
        and not _CHANGE.match(ours.text)
        for ours, theirs in ((one, other), (other, one))
    )


def _fills_the_same_place(new: Sentence, old: Sentence) -> bool:
    """ "My manager is Ana" and "My manager is Ben": one opening, which allows only one ending."""
    ours, theirs = ([w for w in each.words if w.folded != "now"] for each in (new, old))
    pairs = enumerate(zip(ours, theirs, strict=False))
    fork = next((n for n, (a, b) in pairs if a.folded != b.folded), None)
    if not fork or ours[fork].kind or theirs[fork].kind:
        return False
    opening = [word.folded for word in ours[:fork] if word.folded not in ("a", "an", "the")]
    placed = bool(opening) and opening[-1] in english.PREPOSITIONS
    *subject, verb = (opening[:-1] if placed else opening) or [""]
    named = ours[fork].capital and theirs[fork].capital
    if verb in english.ONE_AT_A_TIME:
        return named
    if verb not in english.COPULAS:
        return False
    one_kind = ours[fork].capital == theirs[fork].capital
    return (
        (placed and one_kind)
        or (named and len(subject) > 1)
        or bool(english.ATTRIBUTES & {*subject})
    )
