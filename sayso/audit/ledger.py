"""Checks that each claim of a turn has its row, and that each row is claimed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sayso.schemas import limits
from sayso.schemas.claims import Act, Claim, acts
from sayso.schemas.records import Item

_OF_WORDS: tuple[Act, ...] = ("updated", "filed", "dated", "guarded")
_OPENINGS: dict[str, Act] = {
    "Held": "held",
    "Saved": "saved",
    "Updated": "updated",
    "Discarded": "discarded",
    "Retracted": "retracted",
    "Revoked": "revoked",
    "Restored": "restored",
    "Erased": "erased",
    "I made brief": "rendered",
}
# Claims start a line, and the wording indents every line of a person's words.
_STATED = re.compile(
    rf"(?P<opening>{'|'.join(_OPENINGS)})"
    r" (?P<numbers>\d{1,10}(?:(?:, | and )\d{1,10})*)"
    r"(?: to (?P<last>\d{1,10})"
    r"| \(plus (?P<more>\d{1,10}) more\)"
    r"| in (?P<place>.*): the (?:held )?grant to )?"
)


class Line(NamedTuple):
    """One act on one item."""

    act: Act
    number: int
    place: str | None = None

    def __str__(self) -> str:
        place = f" in {self.place}" if self.place else ""
        return f"“{self.act.capitalize()} {self.number}{place}”"


class Ledger:
    """Claims, ticked off as the rows go by."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self._listed: Counter[Line] = Counter()
        self._unlisted: Counter[Act] = Counter()
        for act, numbers, total, place in claims:
            self._listed.update(Line(act, number, place) for number in numbers)
            self._unlisted[act] += total - len(numbers)

    def tick(self, line: Line) -> bool:
        """False if this is not claimed."""
        if self._listed[line]:
            self._listed[line] -= 1
        elif self._unlisted[line.act]:
            self._unlisted[line.act] -= 1
        else:
            return False
        return True

    def unfounded(self) -> Iterator[str]:
        yield from (str(line) for line, left in self._listed.items() if left)
        more = self._unlisted.items()
        yield from (f"“{act.capitalize()}” of {left} more" for act, left in more if left)


class Ledgers(NamedTuple):
    claimed: Ledger | None
    """Must have every row. None if it cannot be read, or is not stored yet."""
    stated: Ledger | None
    """The reply's sentences, which may be worded in any way, but must claim nothing more."""

    def tick(self, line: Line) -> bool:
        if self.stated:
            self.stated.tick(line)
        return self.claimed is None or self.claimed.tick(line)


def stated_in(message: str) -> Iterator[Claim]:
    """What a person would read as claims. This shares no code with the wording."""
    for found in filter(None, map(_STATED.match, message.splitlines())):
        numbers = [int(number) for number in re.findall(r"\d+", found["numbers"])]
        if found["last"]:
            # No import is longer, so the cut only bounds the work on a forged claim.
            last = min(int(found["last"]), numbers[0] + limits.IMPORT_NOTES)
            numbers += range(numbers[0] + 1, last + 1)
        total = len(numbers) + int(found["more"] or 0)
        yield Claim(_OPENINGS[found["opening"]], tuple(numbers), total, found["place"])


def lines_for(before: Item | None, after: Item, place: str | None) -> Iterator[tuple[Line, bool]]:
    """What a version must be claimed as, and whether that is certain."""
    done = acts(before, after)
    # Once the words are erased, it cannot be told whether they differed.
    doubtful = _OF_WORDS if before and after.state != "erased" and not after.content else ()
    for act in dict.fromkeys((*done, *doubtful)):
        yield Line(act, after.number, place), act not in doubtful
