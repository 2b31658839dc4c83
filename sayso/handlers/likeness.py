"""When two texts are the same, share a subject, or fit a description.

Fingerprints and topics are stored with each item: changing either needs a migration.
"""

import re
import unicodedata
from functools import lru_cache
from hashlib import blake2b

_WORD = re.compile(r"\w+")
_FILLER = frozenset(
    """a an the my our your his her their its this that these those i we you he she it they me
    is are was were am be been has have had do does did will would to of in on at for with about
    from by and or not no longer now t s what when where who which how why know one note
    item""".split()  # noqa: SIM905
)
_CALENDAR = frozenset(
    """monday tuesday wednesday thursday friday saturday sunday january february march april may
    june july august september october november december today tomorrow""".split()  # noqa: SIM905
)
_EVENTS = "appointment appt booking visit reminder"


def canonical(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


@lru_cache(256)  # a note is looked up by it, and then stored with it
def fingerprint(text: str) -> int:
    return _hash(canonical(text))


@lru_cache(256)
def topic(text: str) -> int:
    """Equal for notes that open on the same subject: "Ana works at ...", "Dentist on Friday"."""
    return _hash(" ".join(_subject(_keywords(text[:200]))))


def seems_to_contradict(new: str, saved: str) -> bool:
    """The same subject, and a short remainder that differs."""
    ours, theirs = _keywords(new), _keywords(saved)
    subject = _subject(ours)
    if not subject or subject != _subject(theirs) or canonical(new) == canonical(saved):
        return False
    return max(len(set(ours) - set(theirs)), len(set(theirs) - set(ours))) <= 2


def fits(description: str, text: str) -> bool:
    """Every telling word of the description is in the text."""
    wanted = stems(description)
    if not wanted:
        return False
    # Scripts without spaces have no word boundaries to respect.
    unspaced = all(unicodedata.east_asian_width(letter) == "W" for letter in description)
    return wanted <= stems(text) or (unspaced and description in text)


def fits_as_an_event(description: str, text: str) -> bool:
    """ "Dentist appointment" fits "Dentist on Friday", which leaves the obvious unsaid."""
    wanted = stems(description) - stems(_EVENTS)
    return bool(wanted) and wanted <= stems(text)


def stems(text: str) -> set[str]:
    return {_stem(word) for word in _keywords(text)}


def _keywords(text: str) -> list[str]:
    return [word for word in _WORD.findall(canonical(text)) if word not in _FILLER]


def _subject(keywords: list[str]) -> list[str]:
    return keywords[:1] + [word for word in keywords[1:2] if word not in _CALENDAR]


def _stem(word: str) -> str:
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word.removesuffix(ending)
    return word


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)
