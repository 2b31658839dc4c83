"""Whether a text fits a description, by whole words."""

import unicodedata
from functools import lru_cache

from sayso.language.tokens import fold, stem
from sayso.language.wording import table, word_set

_UNTELLING = word_set("untelling")
_stem = lru_cache(maxsize=20_000)(stem)


def canonical(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def keywords(text: str) -> list[str]:
    return [word for word in fold(text).split() if word not in _UNTELLING]


def stems(text: str) -> set[str]:
    return {_stem(word) for word in keywords(text)}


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
    wanted = stems(description) - stems(table("words")["events"])
    return bool(wanted) and wanted <= stems(text)
