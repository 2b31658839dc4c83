"""The only ways in which people's words enter a sentence.

Wording is given references in place of words (see `schemas.references`), so it cannot inspect
them. These functions note on a reference how it is to be shown once it is looked up.
"""

from sayso.schemas.base import Dated
from sayso.schemas.references import show, show_day


def quoted(text: str) -> str:
    """A person's words, whole. Claims start a line, so no line of theirs may start one."""
    return show(text, "q")


def excerpt(text: str) -> str:
    """Their start, on one line."""
    return show(text, "e")


def last_day(until: str) -> str:
    return show(until, "y")


def dated(day: Dated) -> str:
    """As in "tomorrow (5 March 2027)". The date gives the words away, so it is kept with them."""
    return show_day(day)
