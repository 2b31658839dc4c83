"""Holds what a stored reply says against the rows that its turn wrote, both ways.

It reads the words that the person was shown, and shares no code with the wording. Stored replies
never change, so a form of claim that any release has used must stay readable here.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sayso.schemas import limits
from sayso.store.rows import VersionRow

BRIEF = "I made brief"

# Claims start a line, and the wording indents every line of a person's words.
_CLAIM = re.compile(
    rf"(?P<word>Held|Saved|Updated|Discarded|Retracted|Revoked|{BRIEF})"
    r" (?P<numbers>\d{1,10}(?:(?:, | and )\d{1,10})*)"
    r"(?: to (?P<last>\d{1,10})"
    r"| \(plus (?P<more>\d{1,10}) more\)"
    r"| in (?P<place>.*): the (?:held )?grant to )?"
)


class Claim(NamedTuple):
    word: str
    number: int
    place: str | None = None
    """The item's engagement, if that is not the turn's."""

    def __str__(self) -> str:
        return f"“{self.word} {self.number}{f' in {self.place}' if self.place else ''}”"


def claim_for(row: VersionRow, state_before: str | None, place: str | None) -> Claim:
    if row.version == 1:
        word = "Held"
    elif row.state == state_before:
        word = "Updated"
    elif row.state == "retracted":
        word = "Revoked" if row.kind == "grant" else "Retracted"
    else:
        word = "Saved" if row.state == "committed" else "Discarded"
    return Claim(word, row.number, place)


class Claims:
    """One reply's claims, ticked off as its turn's rows go by."""

    def __init__(self, message: str) -> None:
        self._listed: Counter[Claim] = Counter()
        self._unlisted: Counter[str] = Counter()
        for found in filter(None, map(_CLAIM.match, message.splitlines())):
            numbers = [int(number) for number in re.findall(r"\d+", found["numbers"])]
            if found["last"]:
                # No import is longer, so the cut only bounds the work on a forged claim.
                last = min(int(found["last"]), numbers[0] + limits.IMPORT_NOTES)
                numbers += range(numbers[0] + 1, last + 1)
            self._listed.update(Claim(found["word"], n, found["place"]) for n in numbers)
            self._unlisted[found["word"]] += int(found["more"] or 0)

    def tick(self, claim: Claim) -> bool:
        """False if the reply does not make this claim."""
        if self._listed[claim]:
            self._listed[claim] -= 1
        elif self._unlisted[claim.word]:
            self._unlisted[claim.word] -= 1
        else:
            return False
        return True

    def unfounded(self) -> Iterator[str]:
        yield from (str(claim) for claim, left in self._listed.items() if left)
        yield from (f"“{word}” of {left} more" for word, left in self._unlisted.items() if left)
