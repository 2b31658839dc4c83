"""The kind of thing that a question asks for. "Rent is due on Friday" does not say how much."""

import re
from itertools import pairwise

from sayso.search import english
from sayso.search.sentence import Kind, Sentence

_ASKS_FOR = re.compile(english.ASKS_FOR, re.IGNORECASE | re.VERBOSE)
_A_MOMENT = re.compile(rf"\b(?:{english.A_MOMENT})", re.IGNORECASE | re.VERBOSE)


def lacks_what_is_asked(question: Sentence, note: Sentence) -> bool:
    if not (asked := _ASKS_FOR.search(question.text)):
        return False
    kinds = _kinds(note, question)
    # Someone who dictates, or writes no capitals, gives no sign of a name.
    named = note.text.islower() or any(w.capital and question.lacks(w) for w in note.words)
    described = any(
        first.folded in english.POINTERS and word.tells and not word.kind and question.lacks(word)
        for first, word in pairwise(note.words)
    )
    timed = "time" in kinds or bool(_A_MOMENT.search(note.text)) or _has_a_bare_time(note)
    match asked.lastgroup:
        case "figure":
            return "number" not in kinds
        case "time":
            return not timed
        case "moment":
            return not (timed or "date" in kinds)
        case "name":
            return not (named or described)
        case _:
            return bool(kinds) and not (named or described or kinds == {"number"})


def _has_a_bare_time(note: Sentence) -> bool:
    """As "at 6", "opens 9" and "9-5" are, and "room 314" is not."""
    return any(
        word.kind == "number"
        and (first.folded in english.BEFORE_A_TIME or not word.written.isalnum())
        for first, word in pairwise(note.words)
    )


def _kinds(note: Sentence, question: Sentence) -> set[Kind]:
    """Of the values that the note adds. The 20 of "February 20" is a date."""
    months = {at for at, word in enumerate(note.words) if word.folded in english.MONTHS}
    return {
        "date" if word.written.isdecimal() and months & {at - 1, at + 1} else word.kind
        for at, word in enumerate(note.words)
        if word.kind and word.folded not in question.plain
    }
