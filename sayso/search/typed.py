"""What someone types into a search box, as a test for rows of `items` in any state."""

import re
from typing import NamedTuple

from sayso.schemas.limits import LARGEST_NUMBER
from sayso.search.terms import any_spelling

MOST_WORDS = 12
WORD_CHARS = 60

_NUMBER = re.compile(r"#?([0-9]{1,10})")


class Typed(NamedTuple):
    """For the condition `content ~ ALL (patterns) OR number = number`."""

    patterns: list[str]
    number: int | None


def read_typed(text: str) -> Typed:
    """Each word anywhere in the note, whatever its case, accents and apostrophes."""
    words = [word.strip('"“”,;?') or word for word in text.replace("\0", " ").split()]
    patterns = [any_spelling(word[:WORD_CHARS]) for word in words[:MOST_WORDS]]
    named = _NUMBER.fullmatch(text.strip())
    if named and named[0].startswith("#"):
        patterns = [f"{named[0]}(?![0-9])"]
    return Typed(patterns, min(int(named[1]), LARGEST_NUMBER) if named else None)
