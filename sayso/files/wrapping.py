"""Tells a paragraph that was wrapped from notes that were written one to a line."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

NARROWEST_WRAP = 30
USUAL_WRAPS = range(70, 121)

_CLOSED = re.compile(r"[.!?。！？][\"'”’)*_`]*$")
_LEFT_OPEN = re.compile(
    r"(?:[,;(&–—]|\b(?:an?|the|and|or|but|of|to|for|with|from|by|at|in|is|are|was|not|than|that"
    r"|my|our|your|their|Dr\.?|Mrs?\.?|Ms\.?))$"
)
# A label, a field such as "**Why:** ...", a dated entry or a row of cells.
_STANDS_ALONE = re.compile(r"\*\*[^*]+(?::\*\*|\*\*:|\*\*$)|\||\[?\d{4}-\d\d-\d\d\]?(?::| [-–] )")
_IS_LABEL = re.compile(r"\*\*[^*]+\*\*$|\|.*\|$|(?:\S+ ){0,3}\S+:$")


def unwrapped(lines: Sequence[str], hanging: Sequence[bool]) -> Iterator[tuple[int, int, str]]:
    """Each note's first line, number of lines and text. A hanging line is indented in its item."""
    lines = [line.strip().removesuffix(" \\") for line in lines]
    is_prose = bool(_CLOSED.search(lines[-1]))
    breaks = list(pairwise(lines))
    runs_on = [_runs_on(above, below, is_prose) for above, below in breaks]
    # In wrapped text, some lines end with a sentence by chance.
    is_wrapped = 2 * sum(runs_on) >= len(breaks) or _is_filled(lines)
    start = 0
    for index, (above, below) in enumerate(breaks, 1):
        apart = _STANDS_ALONE.match(below) or (start == index - 1 and _IS_LABEL.match(above))
        if not hanging[index] and (apart or not (is_wrapped or runs_on[index - 1])):
            yield start, index - start, " ".join(lines[start:index])
            start = index
    yield start, len(lines) - start, " ".join(lines[start:])


def _runs_on(above: str, below: str, is_prose: bool) -> bool:
    if _LEFT_OPEN.search(above[-20:]):
        return True
    is_long = len(above) >= NARROWEST_WRAP
    if below[:1].islower():
        return is_long or not above[:1].islower()
    return is_long and is_prose and not _CLOSED.search(above)


def _is_filled(lines: Sequence[str]) -> bool:
    """Whether every line ends just where the next word would not have fitted."""
    width = max(USUAL_WRAPS.start, *map(len, lines))
    return width in USUAL_WRAPS and all(
        len(f"{above} {below.partition(' ')[0]}") > width for above, below in pairwise(lines)
    )
